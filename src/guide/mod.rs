//! What to ask next.
