//! Cross-validation: what the classifier makes of items that it was told nothing about.

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::{Beliefs, Predictions, Space};
use crate::project::{ItemId, ItemSet, LabelId, Labeling, Ledger, Source};

/// Each fold is one more fit, and a large collection hardly misses a fifth of its labels.
fn fold_count(item_count: usize) -> usize {
    if item_count > 20_000 { 5 } else { 10 }
}

/// Deals the items into folds at random. `first_copies` names for each item the first of its copies,
/// or itself, and copies stay together.
pub fn folds(items: &ItemSet, first_copies: &[ItemId]) -> Vec<ItemSet> {
    let items = || items.iter().filter(|item| item.index() < first_copies.len());
    let sets: ItemSet = items().map(|item| first_copies[item.index()]).collect();
    let mut sets = Vec::from_iter(sets.iter());
    sets.shuffle(&mut Pcg32::seed_from_u64(0));
    let mut folds = vec![ItemSet::new(); fold_count(first_copies.len())];
    let mut fold_of = vec![0; first_copies.len()];
    for (turn, original) in sets.into_iter().enumerate() {
        fold_of[original.index()] = turn % folds.len();
    }
    for item in items() {
        folds[fold_of[first_copies[item.index()].index()]].insert(item);
    }
    folds.retain(|fold| !fold.is_empty());
    folds
}

/// The prediction for each item of one fold, by a classifier that is fitted without the whole fold.
/// An item has none if no label is left.
pub fn predict(fold: &ItemSet, space: &Space, ledger: &Ledger) -> Vec<(ItemId, LabelId)> {
    // Accepted labels came from a classifier that knew the fold.
    let accepted = ledger.labeling().labelled().filter(|(_, held)| held.source == Source::Accepted);
    let hidden = fold.iter().chain(accepted.map(|(item, _)| item)).collect();
    let likeliest = Beliefs::without(&hidden, space, ledger).predictions.likeliest;
    fold.iter().filter_map(|item| Some((item, (*likeliest.get(item.index())?)?.label))).collect()
}

/// With fewer labels than this to test on, chance alone moves an accuracy by several points.
const LEAST_TESTED: usize = 100;

/// How often a classifier would be right on more images like those of the collection.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Accuracy {
    pub share: f32,
    /// How far off that may be, where the labels to test it on are few or unchecked.
    pub margin: f32,
}

impl Accuracy {
    /// The guide chooses which items get a label, first easy ones and then hard ones, so those alone
    /// are no fair test: the others count too, by their confidence. Imported labels are a fair test.
    pub fn new(
        held_out: &BTreeMap<ItemId, LabelId>,
        predictions: &Predictions,
        labeling: &Labeling,
    ) -> Option<Self> {
        let labels = labeling.labels();
        let (mut tested, mut right, mut chosen, mut inherited_doubt) = (0, 0.0, 0, 0.0);
        for (item, held) in labeling.labelled().filter(|(_, held)| held.source != Source::Accepted)
        {
            let Some(&predicted) = held_out.get(&item) else { continue };
            let agrees =
                labels.current(predicted).is_some_and(|it| labels.is_within(it, held.label));
            let worth = if held.source == Source::Inherited {
                predictions.outlook?.inherited_right
            } else {
                1.0
            };
            right += f32::from(agrees) * worth;
            inherited_doubt += 1.0 - worth;
            tested += 1;
            chosen += usize::from(held.source != Source::Imported);
        }
        let is_guess = |&item: &ItemId| {
            let is_unlabelled = labeling.source(item).is_none_or(|it| it == Source::Accepted);
            is_unlabelled && !labeling.removed().contains(item) && !labeling.blank().contains(item)
        };
        let guesses =
            Vec::from_iter((0..predictions.doubt.len()).map(ItemId::from_index).filter(is_guess));
        let (mut counted, mut margin) = (tested, 0.0);
        if !guesses.is_empty() && 2 * chosen >= tested {
            right += guesses.iter().map(|&item| 1.0 - predictions.doubt(item)).sum::<f32>();
            (counted, margin) = (tested + guesses.len(), predictions.outlook?.prediction_margin);
        }
        let share = right / counted as f32;
        margin += 0.5 * inherited_doubt / counted as f32;
        if tested < LEAST_TESTED {
            margin = margin.max(Self::on_sample(share, tested).margin);
        }
        (tested > 0).then_some(Self { share, margin })
    }

    /// A share of a fair sample, with Agresti and Coull's 95% interval, which is not empty at 100%.
    pub fn on_sample(share: f32, tested: usize) -> Self {
        let size = tested as f32 + 4.0;
        let adjusted = (share * tested as f32 + 2.0) / size;
        Self { share, margin: 2.0 * (adjusted * (1.0 - adjusted) / size).sqrt() }
    }

    /// With a further, independent reason to be off by as much as `margin`.
    pub fn widened(self, margin: f32) -> Self {
        Self { margin: self.margin.hypot(margin), ..self }
    }

    /// That of another classifier, which is right more often by `lead` on the same items.
    pub fn shifted(self, lead: f32) -> Self {
        Self { share: (self.share + lead).clamp(0.0, 1.0), ..self }
    }

    /// Whether the share can stand alone. If not, only its range is shown.
    pub fn is_precise(self) -> bool {
        self.margin <= 0.015
    }

    /// The lowest and highest share within the margin.
    pub fn range(self) -> [f32; 2] {
        [self.share - self.margin, self.share + self.margin].map(|it| it.clamp(0.0, 1.0))
    }
}
