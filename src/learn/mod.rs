//! From the log to a calibrated belief about every item.
//!
//! A Gaussian mixture names each item's few likeliest labels, its neighbours vote among them,
//! and the result is calibrated. No item's own answer has a say in its belief, so the same beliefs
//! serve to predict, to calibrate and to doubt.

mod appraisal;
mod beliefs;
mod calibration;
pub mod classifiers;
mod confidence;
mod discriminant;
mod evidence;
mod habits;
pub mod held_out;
mod kinds;
mod mixture;
mod names;
pub mod ontology;
mod outlook;
mod predictions;
mod prompts;
mod scores;
mod shortlist;
mod space;
mod trust;
mod votes;
mod weighing;

pub use appraisal::Appraisal;
pub use beliefs::Beliefs;
pub use evidence::corrects_tiles;
pub use outlook::Outlook;
pub use predictions::{Prediction, Predictions};
pub use prompts::{Meaning, prompts};
pub use shortlist::softmax;
pub use space::{PromptAxis, Space, View};
pub use trust::{PageSigns, Trust};
