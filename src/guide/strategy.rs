//! The ways of choosing questions. Projects store these, so variants keep their order.

use serde::{Deserialize, Serialize};

/// How questions are chosen.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Strategy {
    #[default]
    Guided,
    /// Hierarchical cluster guided labeling (Wigness, Draper and Beveridge, CVPR 2015).
    Hcgl {
        order: Order,
        /// Smaller groups are passed over. The paper has no such limit.
        least_size: u32,
    },
}

/// Which of HCGL's groups comes first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Order {
    /// The greatest structural change.
    #[default]
    Delta,
    /// The most unlabelled members.
    Size,
    /// The longest path through the tree to a labelled group.
    PathLength,
}
