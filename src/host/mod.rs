//! The page's host of a [`crate::session::Session`]: it carries out the session's effects with the
//! browser's storage and workers, and reports back. It also runs what changes nothing in the
//! session, such as exports and the loading of pictures.

pub mod box_imports;
pub mod closer_look;
pub mod copies;
mod describer;
mod describing;
mod effects;
mod enclosures;
pub mod exports;
mod files;
mod gpu;
pub mod guides;
pub mod imports;
mod landmarks;
mod listing;
pub mod log_folder;
pub mod model;
pub mod originals;
pub mod pictures;
pub mod projects;
mod readers;
pub mod sorting;
mod stages;
mod state;
mod trainers;
pub mod training;
pub mod training_set;
mod tuning;

pub use describer::expected_seconds;
pub use files::{offer_files, resume_reading};
pub use gpu::known_gpu_seconds;
pub use state::{Host, Output};
