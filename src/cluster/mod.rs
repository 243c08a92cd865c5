//! The Ward hierarchy and its structural change.
