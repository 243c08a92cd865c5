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
    Box,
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
    /// Whether an item has no picture of its own, so that its features are pooled from a network's
    /// maps of its image. SigLIP and tuning cannot see such items.
    pub is_pooled: bool,
    /// The tab that shows these items in their pictures, if they are parts of those.
    pub picture_tab: Option<&'static str>,
    /// What removing one is called, if that is an answer to a question.
    pub refusal_name: Option<&'static str>,
}

impl ItemKind {
    /// In the order in which they are offered.
    pub const ALL: [Self; 3] = [Self::Image, Self::Region, Self::Box];

    /// The kind's row in the table of kinds.
    pub fn traits(self) -> &'static KindTraits {
        match self {
            Self::Image => &KindTraits {
                noun: "image",
                switch_name: "Whole images",
                remake_name: None,
                is_pooled: false,
                picture_tab: None,
                refusal_name: None,
            },
            Self::Region => &KindTraits {
                noun: "region",
                switch_name: "Label regions",
                remake_name: Some("Change the size of regions…"),
                is_pooled: true,
                picture_tab: Some("Paint"),
                refusal_name: None,
            },
            Self::Box => &KindTraits {
                noun: "box",
                switch_name: "Label boxes",
                remake_name: None,
                is_pooled: false,
                picture_tab: Some("Draw"),
                refusal_name: Some("Not an object"),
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
    Boxes,
}

impl CollectionId {
    /// Those whose items have pictures of their own.
    pub const PICTURED: [Self; 2] = [Self::Images, Self::Boxes];

    /// What its items are.
    pub fn kind(self) -> ItemKind {
        match self {
            Self::Images => ItemKind::Image,
            Self::Regions(_) => ItemKind::Region,
            Self::Boxes => ItemKind::Box,
        }
    }

    /// An entry of the project's log as it concerns this collection. Every step stays, even if it
    /// is left empty, so that undo and redo count the same in both logs.
    pub fn view(self, entry: &Entry) -> Entry {
        let step = match &entry.action {
            Action::Do(step) if self != Self::Images => step,
            _ => return entry.clone(),
        };
        let unwrap = |change: &Change| match (self, change) {
            (Self::Regions(own), Change::OnRegions { layer, change }) if *layer == own.number => {
                Some((**change).clone())
            }
            (Self::Boxes, Change::OnBoxes(change)) => Some((**change).clone()),
            (Self::Boxes, Change::Place(placement)) => {
                Some(Change::Add { items: placement.items() })
            }
            (_, Change::OnRegions { .. } | Change::OnBoxes(_) | Change::Place(_)) => None,
            (_, shared) => (!shared.names_items()).then(|| shared.clone()),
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
        let wrap = |change: Change| match self {
            Self::Regions(layer) if change.names_items() => {
                Change::OnRegions { layer: layer.number, change: Box::new(change) }
            }
            Self::Boxes if change.names_items() => Change::OnBoxes(Box::new(change)),
            _ => change,
        };
        Step { changes: step.changes.into_iter().map(wrap).collect() }
    }
}

impl Ledger {
    /// The collections that are in force: the whole images, then at most one of each other kind.
    pub fn collections(&self) -> impl Iterator<Item = CollectionId> + use<> {
        let boxes = self.placements().next().map(|_| CollectionId::Boxes);
        [CollectionId::Images]
            .into_iter()
            .chain(self.layer().map(CollectionId::Regions))
            .chain(boxes)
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
