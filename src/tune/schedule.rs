//! When tuning is worth its time.

use serde::{Deserialize, Serialize};

use crate::project::{ItemId, LabelId, Labeling};

const LEAST_LABELS: usize = 200;
/// At this factor, all earlier tunings together take about three times as long as the last.
const GROWTH: f32 = 1.3;
/// Each tuning that wins is followed by a pass over all images, so a large collection waits for
/// this share of them to get a label.
const LEAST_NEW_SHARE: f32 = 0.02;
/// Enough to tell whether a third of the labels have changed.
const SAMPLE_SIZE: usize = 32;

/// How far labeling had come at a tuning.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Milestone {
    /// The labels that a person had seen or imported.
    checked: usize,
    sample: Vec<(ItemId, LabelId)>,
}

impl Milestone {
    /// That of these labels.
    pub fn of(labeling: &Labeling) -> Self {
        let checked = labeling.labelled().filter(|(_, held)| held.source.is_vouched_for());
        let present = checked.filter(|&(item, _)| !labeling.removed().contains(item));
        let all = Vec::from_iter(present.map(|(item, held)| (item, held.label)));
        let sample = (0..SAMPLE_SIZE).filter_map(|at| all.get(at * all.len() / SAMPLE_SIZE));
        Self { checked: all.len(), sample: sample.copied().collect() }
    }

    /// Whether most of its labels still stand. An undone import, a second one or finer labels end that.
    pub fn holds(&self, labeling: &Labeling) -> bool {
        let stands = |&&(item, label): &&(ItemId, LabelId)| labeling.label(item) == Some(label);
        3 * self.sample.iter().filter(stands).count() >= 2 * SAMPLE_SIZE
    }

    /// How many checked labels a tuning of so many images waits for, after the `last` that holds.
    pub fn next(last: Option<&Self>, image_count: usize) -> usize {
        let after = |&Self { checked, .. }| {
            let step = (checked as f32 * (GROWTH - 1.0)).max(LEAST_NEW_SHARE * image_count as f32);
            checked + step as usize
        };
        last.map_or(0, after).max(LEAST_LABELS)
    }
}
