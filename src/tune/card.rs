//! What a model has learned from, and how well it does.

use serde::{Deserialize, Serialize};

use crate::learn::held_out::Accuracy;
use crate::learn::ontology::HitCount;
use crate::project::{ItemId, LabelId};

/// How far a project has come. Both numbers only grow.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProjectSize {
    /// The length of the log.
    pub entries: usize,
    /// Those that are grouped.
    pub images: usize,
}

impl ProjectSize {
    /// Whether it is that point, or a later one.
    pub fn covers(self, other: Self) -> bool {
        self.entries >= other.entries && self.images >= other.images
    }
}

/// The facts of one model. They are those of its training, whatever has been answered since.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ModelCard {
    pub made_of: ProjectSize,
    /// Those with a label that a person saw or imported.
    pub checked_examples: usize,
    /// Those with another label, or a prediction, that was sure.
    pub unchecked_examples: usize,
    /// Nothing if there were too few images to hold any out.
    pub accuracy: Option<Accuracy>,
    pub classes: Vec<ClassCard>,
    /// The answer for each tested image whose label was checked.
    pub held_out: Vec<(ItemId, LabelId)>,
    /// How many other images were tested.
    pub unchecked_tests: usize,
}

/// The facts of one class.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ClassCard {
    pub label: LabelId,
    pub name: String,
    pub examples: usize,
    /// On the tested images whose label was checked.
    pub hits: HitCount,
}

impl ClassCard {
    pub(super) fn new(label: LabelId, name: String) -> Self {
        Self { label, name, examples: 0, hits: HitCount::default() }
    }
}
