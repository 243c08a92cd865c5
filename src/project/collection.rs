//! The sets of items that a project can label, and how each of them sees the log.
//!
//! All collections share one log and one label tree, but each numbers its own items.
//! [`CollectionId::view`] turns the log into one in which a collection's items are simply the
//! items, so nothing that labels, learns or asks needs to know which collection it works on.

use serde::{Deserialize, Serialize};

use super::{Action, Change, Entry, Layer, Ledger, Step};

/// What the items of a collection are. Stored, so it only gains variants at its end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ItemKind {
    Image,
    Region,
}

/// All that the views need to know about a kind of items.
#[derive(Debug)]
pub struct KindTraits {
    /// What one item is called.
    pub noun: &'static str,
    /// The button that switches to these items.
    pub switch_name: &'static str,
    /// The button in Settings that makes the items anew, if they are made at all.
    pub remake_name: Option<&'static str>,
    /// Whether an item is a part of a picture. Such tiles are square and have no original file,
    /// and their features come from a network's maps.
    pub is_part: bool,
    /// Whether the Paint view shows these items in their pictures.
    pub is_painted: bool,
}

impl ItemKind {
    /// In the order in which they are offered.
    pub const ALL: [Self; 2] = [Self::Image, Self::Region];

    /// The kind's row in the table of kinds.
    pub fn traits(self) -> &'static KindTraits {
        match self {
            Self::Image => &KindTraits {
                noun: "image",
                switch_name: "Whole images",
                remake_name: None,
                is_part: false,
                is_painted: false,
            },
            Self::Region => &KindTraits {
                noun: "region",
                switch_name: "Label regions",
                remake_name: Some("Change the size of regions…"),
                is_part: true,
                is_painted: true,
            },
        }
    }
}

/// Names one of a project's tables of items.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum CollectionId {
    /// The whole images, which every project has.
    Images,
    /// The regions of one cut.
    Regions(Layer),
}

impl CollectionId {
    /// What its items are.
    pub fn kind(self) -> ItemKind {
        match self {
            Self::Images => ItemKind::Image,
            Self::Regions(_) => ItemKind::Region,
        }
    }

    /// An entry of the project's log as it concerns this collection. Every step stays, even if it
    /// is left empty, so that undo and redo count the same in both logs.
    pub fn view(self, entry: &Entry) -> Entry {
        let (Self::Regions(own), Action::Do(step)) = (self, &entry.action) else {
            return entry.clone();
        };
        let unwrap = |change: &Change| match change {
            Change::OnRegions { layer, change } => {
                (*layer == own.number).then(|| (**change).clone())
            }
            shared => (!shared.names_items()).then(|| shared.clone()),
        };
        let changes = step.changes.iter().filter_map(unwrap).collect();
        Entry { time_ms: entry.time_ms, action: Action::Do(Step { changes }) }
    }

    /// The project's whole log as it concerns this collection.
    pub fn view_all(self, log: &Ledger) -> Ledger {
        log.entries().iter().map(|entry| self.view(entry)).collect()
    }

    /// A step that was made on this collection's items, as the project's log holds it.
    pub fn wrap(self, step: Step) -> Step {
        let Self::Regions(layer) = self else { return step };
        let wrap = |change: Change| match change.names_items() {
            true => Change::OnRegions { layer: layer.number, change: Box::new(change) },
            false => change,
        };
        Step { changes: step.changes.into_iter().map(wrap).collect() }
    }
}

impl Ledger {
    /// The collections that are in force: the whole images, then at most one of each other kind.
    pub fn collections(&self) -> impl Iterator<Item = CollectionId> + use<> {
        [CollectionId::Images].into_iter().chain(self.layer().map(CollectionId::Regions))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::project::testing::any_ledger;

    fn regions(number: u32) -> CollectionId {
        CollectionId::Regions(Layer { number, regions_per_image: 50 })
    }

    proptest! {
        #[test]
        fn a_collection_keeps_its_labels_to_itself_and_shares_the_tree(said in any_ledger(20)) {
            let mut project = Ledger::default();
            for entry in said.entries() {
                project.record(0, match entry.action.clone() {
                    Action::Do(step) => Action::Do(regions(1).wrap(step)),
                    other => other,
                });
            }
            prop_assert_eq!(regions(1).view_all(&project).labeling().clone(), said.labeling().clone());
            for unlabelled in [&project, &regions(2).view_all(&project), &regions(1).view_all(&said)] {
                prop_assert_eq!(unlabelled.labels(), said.labels());
                prop_assert_eq!(unlabelled.labeling().labelled().count(), 0);
            }
        }
    }
}
