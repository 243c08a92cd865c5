//! Classifiers.

mod predictions;

pub use predictions::{Prediction, Predictions};
