//! The Ward hierarchy and its structural change.

mod change;
mod dendrogram;
mod ward;

pub use change::structural_change;
pub use dendrogram::{Dendrogram, Merge, NodeId, NotATree};
pub use ward::ward;
