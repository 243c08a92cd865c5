//! Pixels to features.
