//! Classifiers.

mod classifier;
pub mod ontology;
mod predictions;

pub use classifier::predict;
pub use predictions::{Prediction, Predictions};
