//! Ontological bagging (Xu, Wang, Wang and Huang): a bag of classifiers shaped like the label tree.
//!
//! 1. [`training_sample`] picks the labelled items to learn from, and [`Windows`] holds what is
//!    needed of each one's image.
//! 2. From a [`TrainingSet`] each [`Member`] is trained on its own, so workers can share the job.
//! 3. The [`Ensemble`] of them scores one image at a time, and [`back_off`] settles on a label.
//! 4. [`super::classifiers::Comparison`] tells whether it does better than the quick classifier.

mod assessment;
mod attributes;
mod compact;
mod encoder;
mod ensemble;
mod hierarchy;
mod member;
mod node;
mod recipe;
mod sample;
mod scaling;
mod svm;
#[cfg(test)]
mod tests;
mod training_set;
mod windows;

pub use super::scores::{Scores, back_off, likeliest};
pub use assessment::{Assessment, HitCount};
pub use ensemble::Ensemble;
pub use member::Member;
pub use recipe::{MEMBERS, Recipe};
pub use sample::{MOST_EXAMPLES, training_sample};
pub use training_set::{Example, TrainingSet};
pub use windows::{Window, Windows};
