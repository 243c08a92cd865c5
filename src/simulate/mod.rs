//! The simulated annotator and its measures.
