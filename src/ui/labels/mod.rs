//! The ways to name a label: in the tree, by typing, and as a chip.

mod chip;
mod input;
mod main_button;
mod tree;

pub use chip::{Chip, Chosen, colour};
pub use input::LabelInput;
pub use main_button::MainButton;
pub use tree::LabelPanel;
