//! Classifiers.

mod classifier;
mod predictions;

pub use classifier::predict;
pub use predictions::{Prediction, Predictions};
