//! Cuts into regions, and brush strokes, in the log.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Action, Change, ImageId, LabelId, Ledger, Step, Stroke};

/// One cut of the images into regions. Cutting at another size makes a new layer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Layer {
    pub number: u32,
    pub regions_per_image: u32,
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

    /// A number that no layer of this log has had.
    pub fn next_layer_number(&self) -> u32 {
        self.past_layers().map(|layer| layer.number + 1).max().unwrap_or(0)
    }

    /// The brush strokes on each image, oldest first. They belong to no layer, and outlast all.
    pub fn strokes(&self) -> BTreeMap<ImageId, Vec<PaintedStroke<'_>>> {
        let mut strokes: BTreeMap<ImageId, Vec<PaintedStroke>> = BTreeMap::new();
        let mut counts: BTreeMap<ImageId, u32> = BTreeMap::new();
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
    use super::*;

    const LAYER: Layer = Layer { number: 1, regions_per_image: 50 };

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
