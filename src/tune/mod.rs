//! Tunes MobileNetV4's last stage on the person's labels.
//!
//! The same training serves two ends. A [`Pair`] of networks gives the guide better features, and
//! one [`Model`] leaves as a file.

mod card;
mod descent;
mod flip;
mod lesson;
mod model;
mod model_plan;
mod network;
mod pair;
mod recipe;
mod schedule;
mod sorting;
#[cfg(test)]
mod tests;
mod trainer;

pub use card::{ClassCard, ModelCard, ProjectSize};
pub use flip::{Flip, Symmetry};
pub use lesson::{Example, Lesson};
pub use model::{Model, Opinion, Sorter};
pub use model_plan::{Course, ModelPlan};
pub use network::{Readout, Runner, TunedNetwork};
pub use pair::{Pair, PairPlan, PairRunner};
pub use recipe::Recipe;
pub use schedule::Milestone;
pub use sorting::{Highest, Picks, SortedFile, path_hash};
pub use trainer::Trainer;
