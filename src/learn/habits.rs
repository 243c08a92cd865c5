//! How the person has answered so far, as far as that bears on what is still unknown.

use std::collections::{BTreeMap, BTreeSet};

use super::corrects_tiles;
use crate::project::{LabelId, Ledger, Verdict};

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Habits {
    /// The answers that were not skips.
    pub answers: usize,
    /// The items that were imported or labelled one by one.
    pub single_labels: usize,
    /// The share of the answers that were "mixed".
    pub mixed_rate: f32,
    /// The share of the tiles that were left out, and so got no name.
    pub left_out_rate: f32,
    /// Good and Turing's estimate of the chance that the next label given is a new one.
    pub novelty: f32,
    /// See [`corrects_tiles`].
    pub corrects_tiles: bool,
}

impl Habits {
    pub fn new(ledger: &Ledger) -> Self {
        let mut uses = BTreeMap::<LabelId, usize>::new();
        let (mut answers, mut mixed, mut tiles, mut left_out_tiles) = (0, 0, 0, 0);
        for answer in ledger.answers() {
            match &answer.verdict {
                Verdict::Named { label, left_out } => {
                    let given = answer.own_labels.iter().map(|own| own.1).chain([*label]);
                    let given = given.filter_map(|label| ledger.labels().current(label));
                    for label in BTreeSet::from_iter(given) {
                        *uses.entry(label).or_default() += 1;
                    }
                    left_out_tiles += left_out.len();
                }
                Verdict::Mixed => mixed += 1,
                Verdict::Skipped => continue,
            }
            answers += 1;
            tiles += answer.shown.len();
        }
        let mut single_labels = 0;
        for (_, held) in ledger.labeling().labelled() {
            if held.source.is_vouched_for() && held.answer.is_none() {
                single_labels += 1;
                *uses.entry(held.label).or_default() += 1;
            }
        }
        let used_once = uses.values().filter(|&&count| count == 1).count();
        Self {
            answers,
            single_labels,
            mixed_rate: mixed as f32 / answers.max(1) as f32,
            left_out_rate: left_out_tiles as f32 / tiles.max(1) as f32,
            novelty: (used_once + 1) as f32 / (uses.values().sum::<usize>() + 1) as f32,
            corrects_tiles: corrects_tiles(ledger),
        }
    }
}
