//! A simulated annotator, which answers from the ground truth and drives the page's own code.

mod annotator;
#[cfg(test)]
mod estimate_tests;
mod judging;
#[cfg(test)]
mod name_tests;
mod simulation;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod tree_tests;

pub use annotator::{Annotator, Manner};
pub use judging::judge_predictions;
pub use simulation::{Simulation, stand_in_images};
