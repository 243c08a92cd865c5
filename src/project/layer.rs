//! Regions in the log.
//!
//! Regions are numbered apart from images, and anew each time the images are cut at another size.
//! Each cut is a layer. All layers share one log and one label tree: a change to regions is wrapped
//! in [`Change::OnRegions`], and [`Layer::view`] turns the log into one in which the regions are
//! simply the items. So nothing that labels, learns or asks needs to know which it works on.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Action, Change, Entry, ItemId, LabelId, Ledger, Step, Stroke};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layer {
    pub number: u32,
    pub regions_per_image: u32,
}

impl Layer {
    /// The entry as it concerns this layer's regions. Every step stays, even if it is left empty,
    /// so that undo and redo count the same in both logs.
    pub fn view(self, entry: &Entry) -> Entry {
        let unwrap = |change: &Change| match change {
            Change::OnRegions { layer, change } => {
                (*layer == self.number).then(|| (**change).clone())
            }
            shared => (!shared.names_items()).then(|| shared.clone()),
        };
        let action = match &entry.action {
            Action::Do(step) => {
                Action::Do(Step { changes: step.changes.iter().filter_map(unwrap).collect() })
            }
            other => other.clone(),
        };
        Entry { time_ms: entry.time_ms, action }
    }

    /// A step that was made on this layer's regions, as the project's log holds it.
    pub fn wrap(self, step: Step) -> Step {
        let wrap = |change: Change| match change.names_items() {
            true => Change::OnRegions { layer: self.number, change: Box::new(change) },
            false => change,
        };
        Step { changes: step.changes.into_iter().map(wrap).collect() }
    }
}

/// A brush stroke that is on its image now.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PaintedStroke<'a> {
    /// What [`Change::Erase`] knows it by.
    pub number: u32,
    pub stroke: &'a Stroke,
    pub label: LabelId,
}

impl Ledger {
    /// The layer in force, if the images have been cut into regions.
    pub fn layer(&self) -> Option<Layer> {
        self.steps().rev().find_map(Step::new_layer)
    }

    /// Every layer that is in force, or that undo or redo may put in force.
    pub fn reachable_layers(&self) -> Vec<Layer> {
        self.steps().chain(self.undone_steps()).filter_map(Step::new_layer).collect()
    }

    /// Every layer that was ever in force.
    pub fn past_layers(&self) -> impl Iterator<Item = Layer> {
        self.entries().iter().filter_map(|entry| match &entry.action {
            Action::Do(step) => step.new_layer(),
            Action::Undo | Action::Redo => None,
        })
    }

    /// The brush strokes on each image, oldest first. They belong to no layer, and outlast all.
    pub fn strokes(&self) -> BTreeMap<ItemId, Vec<PaintedStroke<'_>>> {
        let mut strokes: BTreeMap<ItemId, Vec<PaintedStroke>> = BTreeMap::new();
        let mut counts: BTreeMap<ItemId, u32> = BTreeMap::new();
        for change in self.steps().flat_map(|step| &step.changes) {
            match change {
                Change::Paint { image, stroke, label } => {
                    let count = counts.entry(*image).or_default();
                    let number = std::mem::replace(count, *count + 1);
                    if let Some(label) = self.labels().current(*label) {
                        strokes.entry(*image).or_default().push(PaintedStroke {
                            number,
                            stroke,
                            label,
                        });
                    }
                }
                Change::Erase { image, strokes: erased } => {
                    strokes.entry(*image).or_default().retain(|it| !erased.contains(&it.number));
                }
                _ => {}
            }
        }
        strokes
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::project::testing::any_ledger;

    const LAYER: Layer = Layer { number: 1, regions_per_image: 50 };

    fn seen_from(layer: Layer, ledger: &Ledger) -> Ledger {
        ledger.entries().iter().map(|entry| layer.view(entry)).collect()
    }

    proptest! {
        #[test]
        fn a_layer_keeps_its_labels_to_itself_and_shares_the_tree(regions in any_ledger(20)) {
            let mut project = Ledger::default();
            for entry in regions.entries() {
                project.record(0, match entry.action.clone() {
                    Action::Do(step) => Action::Do(LAYER.wrap(step)),
                    other => other,
                });
            }
            prop_assert_eq!(seen_from(LAYER, &project).labeling().clone(), regions.labeling().clone());
            let other = seen_from(Layer { number: 2, ..LAYER }, &project);
            for unlabelled in [&project, &other, &seen_from(LAYER, &regions)] {
                prop_assert_eq!(unlabelled.labels(), regions.labels());
                prop_assert_eq!(unlabelled.labeling().labelled().count(), 0);
            }
        }
    }

    #[test]
    fn a_cut_can_be_undone_unless_the_layer_before_it_is_gone() {
        let (mut ledger, finer) = (Ledger::default(), Layer { number: 2, regions_per_image: 90 });
        ledger.record(0, Action::Do(Change::FinalCut(LAYER).into()));
        ledger.record(0, Action::Do(Change::Cut(finer).into()));
        assert!(ledger.next_to_undo().is_some());
        ledger.record(0, Action::Undo);
        assert_eq!((ledger.layer(), ledger.next_to_undo()), (Some(LAYER), None));
        assert_eq!(ledger.reachable_layers(), [LAYER, finer]);
    }
}
