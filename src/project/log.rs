//! The entries of the log. They are stored as they stand here: see `storage::record`.

use serde::{Deserialize, Serialize};

use super::{
    Answer, ImageId, ItemId, ItemSet, LabelError, LabelId, LabelName, LabelTree, Layer, Placement,
    Source, Stroke,
};

/// One line of the log.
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

/// One part of a step. Stored, so it only gains variants at its end.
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
    /// A [`Change::Cut`] whose earlier layer was not kept, so that undo stops here. Only logs of
    /// the first release hold it.
    FinalCut(Layer),
    /// A change whose items are the regions of one layer.
    OnRegions {
        layer: u32,
        change: Box<Change>,
    },
    /// A brush stroke, which mends what no region follows.
    Paint {
        image: ImageId,
        stroke: Stroke,
        label: LabelId,
    },
    /// Puts a new layer of regions in force.
    Cut(Layer),
    /// Takes the items' labels off and keeps them blank: nothing is predicted or inherited for them.
    Clear {
        items: ItemSet,
    },
    /// Takes strokes off an image. They are numbered from zero in the order of its [`Change::Paint`]s.
    Erase {
        image: ImageId,
        strokes: Vec<u32>,
    },
    /// An answer about an earlier layer, in terms of this one, with the labels that are left of it.
    /// The classifier needs to know which labels were given together.
    Carried {
        answer: Answer,
        labels: Vec<(LabelId, Source, ItemSet)>,
    },
    DescribeLabel {
        id: LabelId,
        description: Option<LabelName>,
    },
    /// Removes the items for good. Their pictures are wiped, so undo stops here.
    Delete {
        items: ItemSet,
    },
    /// Brings boxes into being.
    Place(Placement),
    /// A change whose items are boxes.
    OnBoxes(Box<Change>),
    /// What a [`Change::Place`] is in the boxes' own view. Its items do not exist unless it is in force.
    Add {
        items: ItemSet,
    },
    /// A moved box takes over all that was said of the old one, which is gone.
    Succeed {
        old: ItemId,
        new: ItemId,
    },
    /// Gives items a label that says too little, such as "animal". They count as unlabelled, so that
    /// they are asked about, and can inherit and be predicted.
    AssignBroad {
        items: ItemSet,
        label: LabelId,
    },
}

impl Step {
    /// The layer that the step puts in force, if it is a cut.
    pub fn new_layer(&self) -> Option<Layer> {
        self.changes.iter().find_map(|change| match change {
            Change::Cut(layer) | Change::FinalCut(layer) => Some(*layer),
            _ => None,
        })
    }

    /// The items that it deletes for good.
    pub fn deleted(&self) -> impl Iterator<Item = ItemId> {
        let sets = self.changes.iter().filter_map(|change| match change {
            Change::Delete { items } => Some(items),
            _ => None,
        });
        sets.flat_map(ItemSet::iter)
    }

    /// The answers that the person gave in this step.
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
            Self::DescribeLabel { id, description } => labels.describe(*id, description.clone()),
            Self::MoveLabel { id, parent } => labels.reparent(*id, *parent),
            Self::MergeLabels { from, into } => labels.merge(*from, *into),
            Self::DeleteLabel { id } => labels.delete(*id),
            Self::Assign { label, .. } | Self::AssignBroad { label, .. } => {
                labels.get(*label).map(drop).ok_or(LabelError::Missing)
            }
            _ => Ok(()),
        }
    }

    /// Whether the change means something else in each collection.
    pub(super) fn names_items(&self) -> bool {
        matches!(
            self,
            Self::Answer(_)
                | Self::Assign { .. }
                | Self::Unlabel { .. }
                | Self::Remove { .. }
                | Self::Restore { .. }
                | Self::Delete { .. }
                | Self::Clear { .. }
                | Self::Carried { .. }
                | Self::Succeed { .. }
                | Self::AssignBroad { .. }
        )
    }
}
