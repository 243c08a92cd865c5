//! Semantic grouping (section 3.1): the part of the label tree that has examples.

use std::collections::{BTreeMap, VecDeque};
use std::iter;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Scores;
use crate::project::{LabelId, LabelTree};

/// Labels are known here by their place in `labels`, where siblings stand together.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Hierarchy {
    pub labels: Vec<LabelId>,
    /// From the top down.
    pub forks: Vec<Fork>,
}

/// The root, or a label with children.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Fork {
    parent: Option<usize>,
    pub children: Range<usize>,
    /// The share of the parent's chance that its children get.
    passed_on: f32,
}

impl Hierarchy {
    /// Also returns, for each label, the numbers of the examples that are within it.
    pub fn new(examples: &[LabelId], tree: &LabelTree) -> (Self, Vec<Vec<usize>>) {
        let mut families: BTreeMap<_, BTreeMap<LabelId, Vec<usize>>> = BTreeMap::new();
        for (example, &label) in examples.iter().enumerate() {
            for step in tree.lineage(label) {
                let family = families.entry(tree.parent(step)).or_default();
                family.entry(step).or_default().push(example);
            }
        }
        let (mut labels, mut forks, mut groups) = (Vec::new(), Vec::new(), Vec::<Vec<_>>::new());
        let mut parents = VecDeque::from([None::<usize>]);
        while let Some(parent) = parents.pop_front() {
            let Some(family) = families.remove(&parent.map(|place| labels[place])) else {
                continue;
            };
            let children = labels.len()..labels.len() + family.len();
            labels.extend(family.keys().copied());
            groups.extend(family.into_values());
            let passed_on = parent.map_or(1.0, |parent| {
                let kinds = tree.iter().filter(|(_, kind)| kind.parent == Some(labels[parent]));
                share_passed_on(groups[parent].len(), &groups[children.clone()], kinds.count())
            });
            parents.extend(children.clone().map(Some));
            forks.push(Fork { parent, children, passed_on });
        }
        (Self { labels, forks }, groups)
    }

    /// The chance of being within each label: the product of the probabilities on its path.
    pub fn path_chances(&self, margins: &[f32], sharpness: f32) -> Vec<f32> {
        let mut chances = Vec::with_capacity(margins.len());
        for Fork { parent, children, passed_on } in &self.forks {
            let margins = &margins[children.clone()];
            let best = margins.iter().copied().fold(f32::MIN, f32::max);
            chances.extend(margins.iter().map(|margin| (sharpness * (margin - best)).exp()));
            let total: f32 = chances[children.clone()].iter().sum();
            let scale = parent.map_or(1.0, |parent| chances[parent]) * passed_on / total;
            chances[children.clone()].iter_mut().for_each(|chance| *chance *= scale);
        }
        chances
    }

    /// Averages several members' opinions of one image.
    pub fn scores(&self, opinions: &[Vec<f32>], sharpness: f32) -> Scores {
        let mut scores: Scores = self.labels.iter().map(|&label| (label, 0.0)).collect();
        for margins in opinions {
            for (score, chance) in iter::zip(&mut scores, self.path_chances(margins, sharpness)) {
                score.1 += chance / opinions.len() as f32;
            }
        }
        for fork in &self.forks {
            if let Some(parent) = fork.parent {
                scores[parent].1 *= 1.0 - fork.passed_on;
            }
        }
        scores
    }
}

/// A few sedans do not make every car one: examples that are only called "car" count for the
/// children as far as its `kinds` have examples. Nothing tells an only child from its parent.
fn share_passed_on(examples: usize, children: &[Vec<usize>], kinds: usize) -> f32 {
    let exact = children.iter().map(Vec::len).sum::<usize>() as f32 / examples as f32;
    let covered = if children.len() == 1 { 0.0 } else { children.len() as f32 / kinds as f32 };
    exact + (1.0 - exact) * covered
}
