//! Coarse labels. "Car" is learnt like any class, and then hands its odds down to the kinds of car.
//! So it tells cars from horses, and is no rival of "sedan".

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::shortlist::Shortlist;
use crate::project::{LabelId, LabelTree};

/// What a coarse class keeps of its odds even when every kind of it has examples.
const LEAST_KEPT: f32 = 1e-3;

/// How the classes nest. A class is coarse if a kind of it has examples too.
pub(super) struct Kinds {
    /// For each class, the classes within it that are not coarse, ascending.
    finest: Vec<Vec<usize>>,
    /// The coarse classes, deepest first. Each keeps a share of its odds for the kinds of it that
    /// have no example yet: a few sedans do not make every car one.
    kept: Vec<(usize, f32)>,
}

impl Kinds {
    /// `labels` are those of the classes, ascending.
    pub fn new(labels: &[LabelId], tree: &LabelTree) -> Self {
        let above =
            |label| tree.lineage(label).skip(1).filter_map(|step| labels.binary_search(&step).ok());
        let coarse: BTreeSet<usize> = labels.iter().flat_map(|&label| above(label)).collect();
        let mut finest = vec![Vec::new(); labels.len()];
        for class in (0..labels.len()).filter(|class| !coarse.contains(class)) {
            above(labels[class]).for_each(|ancestor| finest[ancestor].push(class));
        }
        let (parents, mut leaves) = (tree.parents(), vec![0_usize; labels.len()]);
        for (leaf, _) in tree.iter().filter(|(label, _)| !parents.contains(label)) {
            above(leaf).for_each(|ancestor| leaves[ancestor] += 1);
        }
        let share_kept = |class: usize| 1.0 - finest[class].len() as f32 / leaves[class] as f32;
        let mut kept: Vec<_> =
            coarse.into_iter().map(|class| (class, share_kept(class).max(LEAST_KEPT))).collect();
        kept.sort_by_key(|&(class, _)| Reverse(tree.lineage(labels[class]).count()));
        Self { finest, kept }
    }

    pub fn is_coarse(&self, class: usize) -> bool {
        !self.finest[class].is_empty()
    }

    /// Shares each coarse class's odds among its kinds, in proportion to their own.
    pub fn hand_down(&self, log_odds: &mut [f32]) {
        for &(class, kept) in &self.kept {
            let kinds = &self.finest[class];
            let theirs = log_sum(kinds.iter().map(|&kind| log_odds[kind]));
            let handed = log_odds[class] + (1.0 - kept).ln();
            let gain = log_sum([theirs, handed].into_iter()) - theirs;
            kinds.iter().for_each(|&kind| log_odds[kind] += gain);
            log_odds[class] += kept.ln();
        }
    }

    /// The kind of `class` with the highest score, or itself if it is not coarse.
    pub fn highest(&self, class: usize, scores: &[f32]) -> usize {
        let kinds = self.finest[class].iter().copied();
        kinds.max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(class)
    }

    /// The likeliest class with its chance, where a coarse one gives way to its likeliest kind.
    pub fn likeliest(&self, chances: &Shortlist) -> (usize, f32) {
        let best = chances.best();
        self.likeliest_kind(best.0, chances).unwrap_or(best)
    }

    /// The likeliest kind of an item that is known to be a `class`, and its chance given that.
    pub fn given(&self, class: usize, chances: &Shortlist) -> Option<(usize, f32)> {
        let (kind, chance) = self.likeliest_kind(class, chances)?;
        Some((kind, chance / chances.total(|other| other == class || self.has(class, other))))
    }

    fn likeliest_kind(&self, class: usize, chances: &Shortlist) -> Option<(usize, f32)> {
        if !self.is_coarse(class) {
            return None;
        }
        let kinds = chances.iter().filter(|&(kind, chance)| chance > 0.0 && self.has(class, kind));
        kinds.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn has(&self, class: usize, kind: usize) -> bool {
        self.finest[class].binary_search(&kind).is_ok()
    }
}

/// The logarithm of the sum of the numbers whose logarithms are given.
fn log_sum(logs: impl Iterator<Item = f32> + Clone) -> f32 {
    let top = logs.clone().fold(f32::MIN, f32::max);
    top + logs.map(|log| (log - top).exp()).sum::<f32>().ln()
}
