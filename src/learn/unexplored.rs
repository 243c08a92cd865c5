//! Allows for kinds of things that have no label yet. No labelled item is of such a kind, so
//! calibrating on the person's own labels cannot show these mistakes.

use std::collections::{BTreeMap, BTreeSet};

use super::Predictions;
use super::calibration::logistic;
use crate::project::{ItemId, LabelId, Ledger, Source, Verdict};

/// In log-odds. Fitted like the weights in `confidence`.
const MOST_LOSS: f32 = 4.0;

impl Predictions {
    /// Lowers the confidence of everything that no answer has reached. This is for people to read:
    /// planning by it would spread the questions too thin.
    pub fn allowing_for_unexplored(mut self, ledger: &Ledger) -> Self {
        let is_guess = |&index: &usize| {
            let source = ledger.labeling().source(ItemId::from_index(index));
            source.is_none_or(|source| source == Source::Accepted)
        };
        let guesses = Vec::from_iter((0..self.doubt.len()).filter(is_guess));
        let share = guesses.len() as f32 / self.doubt.len().max(1) as f32;
        let loss = MOST_LOSS * share * unexplored(ledger);
        let lowered = |chance: f32| logistic((chance / (1.0 - chance)).ln() - loss);
        for index in guesses {
            self.doubt[index] = 1.0 - lowered(1.0 - self.doubt[index]);
            if let Some(prediction) = &mut self.likeliest[index] {
                prediction.confidence = lowered(prediction.confidence);
            }
        }
        self
    }
}

/// The share of the tiles so far that hint at a missing label: those left out, and those of mixed
/// groups, as far as new labels still turn up.
fn unexplored(ledger: &Ledger) -> f32 {
    let mut uses = BTreeMap::<LabelId, usize>::new();
    let (mut tiles, mut unnamed, mut mixed) = (0, 0, 0);
    for answer in ledger.answers() {
        match &answer.verdict {
            Verdict::Named { label, left_out } => {
                let given = answer.own_labels.iter().map(|own| own.1).chain([*label]);
                let given = given.filter_map(|label| ledger.labels().current(label));
                for label in BTreeSet::from_iter(given) {
                    *uses.entry(label).or_default() += 1;
                }
                unnamed += left_out.len();
            }
            Verdict::Mixed => mixed += answer.shown.len(),
            Verdict::Skipped => continue,
        }
        tiles += answer.shown.len();
    }
    // Good and Turing's estimate of the chance that the next label is new.
    let used_once = uses.values().filter(|&&count| count == 1).count();
    let novelty = used_once as f32 / (uses.values().sum::<usize>() + 1) as f32;
    (unnamed as f32 + novelty * mixed as f32) / tiles.max(1) as f32
}
