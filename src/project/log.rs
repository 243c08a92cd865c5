//! The entries of the log. They are stored as they stand here: see [`super::stored`].

use serde::{Deserialize, Serialize};

use super::{
    Answer, ItemId, ItemSet, LabelError, LabelId, LabelName, LabelTree, Layer, Source, Stroke,
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// Milliseconds from 1970, UTC.
    pub time_ms: u64,
    pub action: Action,
}

/// Undo and redo are entries too, so the log only ever grows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    Do(Step),
    Undo,
    Redo,
}

/// The changes that one undo takes back together.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub changes: Vec<Change>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
    CreateLabel {
        id: LabelId,
        name: LabelName,
        parent: Option<LabelId>,
    },
    RenameLabel {
        id: LabelId,
        name: LabelName,
    },
    MoveLabel {
        id: LabelId,
        parent: Option<LabelId>,
    },
    MergeLabels {
        from: LabelId,
        into: LabelId,
    },
    DeleteLabel {
        id: LabelId,
    },
    Answer(Answer),
    /// Labels items outside a group's answer: in review, by import or by accepting predictions.
    Assign {
        items: ItemSet,
        label: LabelId,
        source: Source,
    },
    /// Takes the items' labels off, as wrong.
    Unlabel {
        items: ItemSet,
    },
    /// Leaves the items out of all questions and exports.
    Remove {
        items: ItemSet,
    },
    Restore {
        items: ItemSet,
    },
    /// Puts a new layer of regions in force. Undo stops here: the labels were carried over to it.
    Cut(Layer),
    /// A change whose items are the regions of one layer.
    OnRegions {
        layer: u32,
        change: Box<Change>,
    },
    /// A brush stroke, which mends what no region follows.
    Paint {
        image: ItemId,
        stroke: Stroke,
        label: LabelId,
    },
}

impl Step {
    pub(super) fn new_layer(&self) -> Option<Layer> {
        self.changes.iter().find_map(|change| match change {
            Change::Cut(layer) => Some(*layer),
            _ => None,
        })
    }

    pub fn answers(&self) -> impl Iterator<Item = &Answer> {
        self.changes.iter().filter_map(|change| match change {
            Change::Answer(answer) => Some(answer),
            _ => None,
        })
    }
}

impl From<Change> for Step {
    fn from(change: Change) -> Self {
        Self { changes: vec![change] }
    }
}

impl Change {
    /// Does to the label tree whatever this change does to it.
    pub(super) fn reshape(&self, labels: &mut LabelTree) -> Result<(), LabelError> {
        match self {
            Self::CreateLabel { id, name, parent } => labels.create(*id, name, *parent),
            Self::RenameLabel { id, name } => labels.rename(*id, name),
            Self::MoveLabel { id, parent } => labels.reparent(*id, *parent),
            Self::MergeLabels { from, into } => labels.merge(*from, *into),
            Self::DeleteLabel { id } => labels.delete(*id),
            Self::Assign { label, .. } => labels.get(*label).map(drop).ok_or(LabelError::Missing),
            _ => Ok(()),
        }
    }

    /// Whether the change means something else for images than for regions.
    pub(super) fn names_items(&self) -> bool {
        matches!(
            self,
            Self::Answer(_)
                | Self::Assign { .. }
                | Self::Unlabel { .. }
                | Self::Remove { .. }
                | Self::Restore { .. }
        )
    }
}
