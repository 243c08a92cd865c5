//! Two networks that each learn half of the labels, and describe the images of the other half.
//!
//! A network knows its own examples by heart, wrong labels too. Here no image is described by a
//! network that had its label, so every doubt and accuracy that rests on these features stays true.

use serde::{Deserialize, Serialize};

use super::{Example, Lesson, Recipe, Runner, TunedNetwork};
use crate::guide::Guide;
use crate::learn::{Appraisal, Predictions};
use crate::project::{ItemId, ItemSet, Labeling, Ledger};
use crate::vision::Picture;

/// What each of the two is to learn.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PairPlan {
    pub class_count: usize,
    pub halves: [Vec<Example>; 2],
    /// The items of each half, and the first copy of each one's picture.
    pub learned: [ItemSet; 2],
}

impl PairPlan {
    /// See [`super::Trainer::new`]. It keeps a whole tuning within four minutes on two cores.
    pub const EFFORT: usize = 7_000;

    /// Fails with how the untuned features do, if tuning cannot be expected to beat them.
    pub fn if_promising(guide: &Guide, ledger: &Ledger) -> Result<Self, Appraisal> {
        let plan = Self::new(ledger.labeling(), &guide.first_copies());
        let items = plan.iter().flat_map(|plan| plan.halves.iter().flatten().map(|it| it.item));
        let untuned = guide.appraise_untuned(&items.collect(), ledger);
        plan.filter(|_| untuned.leaves_room()).ok_or(untuned)
    }

    /// `first_copies` names for each item the first of the copies of its picture, which stay together.
    /// Nothing unless there are two classes to tell apart, and an example for each network.
    pub(super) fn new(labeling: &Labeling, first_copies: &[ItemId]) -> Option<Self> {
        // A prediction would carry one half's labels over to the other.
        let Lesson { labels, mut examples } = Lesson::new(labeling, &Predictions::default());
        examples.retain(|example| example.item.index() < first_copies.len());
        examples.truncate(Recipe::MOST_EXAMPLES);
        examples.sort_by(|a, b| a.classes.cmp(&b.classes));
        let (mut halves, mut learned): ([Vec<_>; 2], [ItemSet; 2]) = Default::default();
        for example in examples {
            let items = [example.item, first_copies[example.item.index()]];
            let half = half_with(&learned, items)
                .unwrap_or(usize::from(halves[1].len() < halves[0].len()));
            learned[half].extend(items);
            halves[half].push(example);
        }
        let is_possible = labels.len() >= 2 && halves.iter().all(|half| !half.is_empty());
        is_possible.then_some(Self { class_count: labels.len(), halves, learned })
    }

    /// The examples of both halves.
    pub fn examples(&self) -> Vec<Example> {
        self.halves.concat()
    }
}

/// The two networks, with the items that each has learned from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    pub networks: [TunedNetwork; 2],
    pub learned: [ItemSet; 2],
}

/// A pair with its working memory.
pub struct PairRunner {
    runners: [Runner; 2],
    learned: [ItemSet; 2],
}

impl PairRunner {
    /// Lays the weights out for the kernel.
    pub fn new(Pair { networks, learned }: &Pair) -> Self {
        Self { runners: networks.each_ref().map(Runner::new), learned: learned.clone() }
    }

    /// The items that either has learned from.
    pub fn learned(&self) -> ItemSet {
        self.learned.iter().flat_map(ItemSet::iter).collect()
    }

    /// The features of an item by a network that has had the label of neither it nor its first
    /// copy, and which network that is.
    pub fn describe(
        &mut self,
        picture: &Picture,
        item: ItemId,
        first_copy: ItemId,
    ) -> (usize, Vec<f32>) {
        let half = half_with(&self.learned, [item, first_copy]).unwrap_or(first_copy.index() % 2);
        (1 - half, self.runners[1 - half].describe(picture))
    }
}

fn half_with(learned: &[ItemSet; 2], items: [ItemId; 2]) -> Option<usize> {
    items.into_iter().find_map(|item| learned.iter().position(|half| half.contains(item)))
}
