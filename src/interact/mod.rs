//! What a person's gestures mean, and what they put in the log.
//!
//! Every key press and every button that can give a label goes through [`Gestures`], which makes
//! a [`Command`] of it or drops it. Each view's own state, a [`Page`], a [`Selection`] or a
//! [`Painter`], turns that command into a [`Reaction`]: at most one step of undo, and what to say.

mod box_editor;
mod command;
mod gestures;
mod keys;
mod label_box;
mod page;
mod painter;
mod pointer;
mod queue;
mod reaction;
mod selection;
#[cfg(test)]
mod tests;

pub use box_editor::{BoxEditor, BoxedImage};
pub use command::{Choice, Command, View};
pub use gestures::{CommandTarget, Focus, Gestures, Input, LOOKING_MS, Response, Showing};
pub use keys::KeyPress;
pub use label_box::LabelBox;
pub use page::{MainAction, Page, TileState, TileView};
pub use painter::{CutImage, Painter, ShownPredictions, Tool};
pub use pointer::{Click, Pointer};
pub use queue::Queue;
pub use reaction::{Offer, Reaction, Situation};
pub use selection::{Listed, Selection};
