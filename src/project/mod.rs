//! Items, the label tree and the log of answers.
//!
//! A project is a [`Catalog`] of the images that came in and a [`Ledger`] of what the person said
//! about them. Both only ever grow, and everything else is derived from them.

mod answer;
mod carry_over;
mod catalog;
mod collection;
mod edit;
mod item_table;
mod items;
mod label_name;
mod label_tree;
mod labeling;
mod layer;
mod ledger;
mod log;
mod mask;
mod placement;
mod rect;

#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;

pub use answer::{Answer, Verdict};
pub use carry_over::{CarryOver, lost_labels};
pub use catalog::{
    Arrival, ArrivedFile, Catalog, ContentHash, DropId, FileFacts, Image, ImagePath, Outcome,
};
pub use collection::{CollectionId, ItemKind, KindTraits};
pub use edit::{Edit, PATH_SEPARATOR};
pub use item_table::{Item, ItemBlock, Items, Part};
pub use items::{ImageId, ItemId, ItemSet, MAX_ITEMS};
pub use label_name::{LabelName, MAX_NAME_CHARS, name_key};
pub use label_tree::{Label, LabelError, LabelId, LabelTree};
pub use labeling::{Assignment, Labeling, Source};
pub use layer::{Layer, PaintedStroke};
pub use ledger::Ledger;
pub use log::{Action, Change, Entry, Step};
pub use mask::Stroke;
pub use placement::Placement;
pub use rect::Rect;
