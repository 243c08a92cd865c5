//! "How good is it now?": a random sample of every label, and what its answers imply.

mod report;

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg32;

pub use report::{LabelReport, NextStep, SpotReport};

use super::{MAX_TILES, Question, Reason};
use crate::learn::Predictions;
use crate::project::{ItemId, ItemSet, LabelId, Ledger};

/// Shared among the labels by their size, before each is rounded up.
const SAMPLE_SIZE: usize = 5 * MAX_TILES;

/// A random sample of the items, to measure how many labels and predictions are right.
#[derive(Debug, Clone, PartialEq)]
pub struct SpotCheck {
    /// The items that had each label, or else prediction, at the draw.
    strata: BTreeMap<LabelId, ItemSet>,
    /// Each sampled item with that label.
    sample: Vec<(ItemId, LabelId)>,
    /// The sampled items that had only a prediction.
    predicted: ItemSet,
}

impl SpotCheck {
    /// Draws the sample. The same state gives the same sample.
    pub fn draw(item_count: usize, ledger: &Ledger, predictions: &Predictions) -> Self {
        let labeling = ledger.labeling();
        let mut strata: BTreeMap<LabelId, ItemSet> = BTreeMap::new();
        let items = (0..item_count).map(ItemId::from_index);
        for item in items.filter(|&item| !labeling.removed().contains(item)) {
            if let Some(label) = predictions.label_or_prediction(item, labeling) {
                strata.entry(label).or_default().insert(item);
            }
        }
        let total: usize = strata.values().map(ItemSet::len).sum();
        let mut random = Pcg32::seed_from_u64(ledger.entries().len() as u64);
        let mut sample = Vec::new();
        for (&label, members) in &strata {
            let count = (SAMPLE_SIZE * members.len()).div_ceil(total);
            let members = Vec::from_iter(members.iter());
            sample.extend(members.choose_multiple(&mut random, count).map(|&item| (item, label)));
        }
        let predicted =
            sample.iter().map(|drawn| drawn.0).filter(|&it| labeling.get(it).is_none()).collect();
        Self { strata, sample, predicted }
    }

    /// The sample as pages, on which each tile is tagged with what it has.
    pub fn questions(&self) -> Vec<Question> {
        self.pages().map(|page| Question::proposing(page, Reason::SpotCheck)).collect()
    }

    /// The check's answers teach the classifier, so the predictions that are exported after it are
    /// not those that it showed. These items stand for the new ones, once they are held out.
    pub fn to_hold_out(&self) -> &ItemSet {
        &self.predicted
    }

    fn pages(&self) -> impl Iterator<Item = &[(ItemId, LabelId)]> {
        let pages = self.sample.len().div_ceil(MAX_TILES).max(1);
        self.sample.chunks(self.sample.len().div_ceil(pages).max(1))
    }
}
