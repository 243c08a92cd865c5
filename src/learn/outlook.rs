//! The finish line: how much of the collection is right now, and how far there is to go.
//!
//! The margins are quantile regressions, and the answers left a regression in logarithms, over
//! simulated sessions: see `docs/estimates.md`.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Predictions;
use super::habits::Habits;
use crate::project::{ItemId, Labeling, Source};

/// There is no evidence before this many answers, or this many labels given one by one.
const LEAST_ANSWERS: usize = 3;
const LEAST_SINGLE_LABELS: usize = 20;
/// With only one label in use, it takes this many times as much to believe that there is no other.
const LONE_LABEL_FACTOR: usize = 3;
/// Answers are no longer worth it once they could put right less than this share of the collection.
const LEAST_GAIN: f32 = 0.01;
/// The share of a careful person's answers that are taken to be slips.
const SLIP_RATE: f32 = 0.04;

/// An estimate of how much is right now, and of how much work is left.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Outlook {
    /// The least and the most that is right, counting a prediction where there is no label.
    pub right: [f32; 2],
    /// Roughly, counting each corrected tile as an answer. Zero means that it is time to check and stop.
    pub answers_left: u32,
    /// The share of the inherited labels that is right.
    pub inherited_right: f32,
    /// How far off the predictions' mean confidence may be, as a share of the collection.
    pub prediction_margin: f32,
}

/// Some items, and how many of them are expected to be right.
#[derive(Clone, Copy, Default)]
struct ExpectedRight {
    items: f32,
    right: f32,
}

impl ExpectedRight {
    fn count(&mut self, chance: f32) {
        self.items += 1.0;
        self.right += chance;
    }

    fn wrong(self) -> f32 {
        self.items - self.right
    }

    /// Grows with the number of items, and is greatest when half of them are right.
    fn spread(self) -> f32 {
        (self.right * self.wrong()).max(0.0).sqrt()
    }
}

impl std::ops::Add for ExpectedRight {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { items: self.items + other.items, right: self.right + other.right }
    }
}

impl Outlook {
    /// `group_chances` are those of [`super::Trust`], one for each item.
    pub(super) fn new(
        predictions: &Predictions,
        group_chances: &[Option<f32>],
        habits: Habits,
        labeling: &Labeling,
    ) -> Option<Self> {
        let [mut guessed, mut inherited, mut by_majority, mut checked, mut imported] =
            [ExpectedRight::default(); 5];
        let (mut labels, mut disputed_imports) = (BTreeSet::new(), 0.0);
        for (item, &group_chance) in (0..).map(ItemId).zip(group_chances) {
            if labeling.removed().contains(item) || labeling.blank().contains(item) {
                continue;
            }
            labels.extend(labeling.label(item));
            match (labeling.source(item), group_chance) {
                (Some(Source::Seen), Some(chance)) => by_majority.count(chance),
                (Some(Source::Seen), None) => checked.count(1.0),
                (_, Some(chance)) => inherited.count(chance),
                (Some(Source::Imported), None) => {
                    imported.count(1.0);
                    disputed_imports += f32::from(predictions.suggestion(item, labeling).is_some());
                }
                (_, None) => guessed.count(1.0 - predictions.doubt(item)),
            }
        }
        let factor = if labels.len() > 1 { 1 } else { LONE_LABEL_FACTOR };
        if labels.is_empty()
            || (habits.answers < factor * LEAST_ANSWERS
                && habits.single_labels < factor * LEAST_SINGLE_LABELS)
        {
            return None;
        }

        let grouped = inherited + by_majority;
        let all = guessed + grouped + checked + imported;
        let evidence = habits.answers + habits.single_labels / LEAST_SINGLE_LABELS;
        let inexperience = (evidence as f32).sqrt().recip();
        let sampling = all.spread() / all.items.sqrt();
        // One slip in a class's first group can take the whole class along.
        let exposed = checked.items + f32::from(habits.corrects_tiles) * inherited.items;
        let slips = exposed * (SLIP_RATE + 0.2 / labels.len() as f32);
        // Nothing but the pictures vouches for an imported label.
        let below = 0.22 * guessed.spread()
            + 1.7 * inexperience * grouped.spread()
            + 3.6 * sampling
            + slips
            + disputed_imports;
        let above = (0.2 + 0.8 * inexperience) * guessed.spread()
            + (0.2 + 0.3 * inexperience) * grouped.spread()
            + 2.8 * sampling;
        Some(Self {
            right: [all.right - below, all.right + above]
                .map(|it| (it / all.items).clamp(0.0, 1.0)),
            answers_left: answers_left(guessed + inherited, all.items, habits),
            prediction_margin: (0.2 + 0.5 * inexperience) * guessed.spread() / all.items,
            inherited_right: inherited.right / inherited.items.max(1.0),
        })
    }
}

/// For a person who corrects tiles it is mostly the mistakes among the `unseen` items that cost.
/// For one who does not, it is how often groups have to be split.
fn answers_left(unseen: ExpectedRight, item_count: f32, habits: Habits) -> u32 {
    if unseen.wrong() < LEAST_GAIN * item_count {
        return 0;
    }
    let (mistakes, pages) = (unseen.wrong().ln(), (unseen.items / 36.0).ln_1p());
    let answers = if habits.corrects_tiles {
        -0.07 + 1.07 * mistakes - 0.23 * pages
            + 0.26 * habits.mixed_rate
            + 3.27 * habits.left_out_rate
    } else {
        0.94 + 0.34 * mistakes + 0.47 * pages + 4.45 * habits.mixed_rate
    };
    answers.exp().clamp(1.0, unseen.items).round() as u32
}
