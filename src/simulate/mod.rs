//! A simulated annotator, which answers from the ground truth and drives the page's own code.

mod annotator;
#[cfg(test)]
mod estimate_tests;
mod judging;
mod session;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod tree_tests;

pub use annotator::{Annotator, Manner};
pub use judging::judge_predictions;
pub use session::Simulation;
