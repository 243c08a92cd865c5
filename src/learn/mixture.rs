//! A Gaussian mixture that learns from the labels, the names and the unlabelled items together.
//!
//! Unlabelled items count towards each class by their chances, and the chances are worked out again
//! a few times: expectation maximisation, with the labels held fixed.

use ndarray::{Array1, Array2, ArrayView2, Axis};

use super::Space;
use super::discriminant::{BATCH, Discriminant, Moments};
use super::evidence::Evidence;
use super::names::Names;
use super::shortlist::Shortlist;
use super::weighing::{self, at_most, weighted_sum};

/// So many unlabelled items stand for all of them.
const MOST_GUESSES: usize = 1_500;
/// What each of those counts, beside a label.
const GUESS_WEIGHT: f32 = 0.3;
/// Twice the dimensions of a view.
const LEAST_ITEMS: usize = 256;
const ROUNDS: usize = 4;
/// The views' scores are softened by this for the guesses, so that a class does not run away with them.
const CAUTION: f32 = 0.67;
/// In log-odds, how much likelier an image that good names fit is of the list than not.
const NAMED_HEAD_START: f32 = 4.0;
/// How firmly, in labels, the weights are held to where they start.
const FIRMNESS: f32 = 10.0;
/// Keeps the names' weight finite where no view predicts anything.
const LEAST_VIEW_WEIGHT: f32 = 0.5;

pub(super) struct Mixture<'a, 's> {
    space: &'a Space<'s>,
    evidence: &'a Evidence,
    names: Option<&'a Names>,
    /// One for each view.
    discriminants: Vec<Discriminant>,
    /// One for each view, and then the names'.
    weights: Vec<f32>,
    /// From 0 to 1: how far the names alone have predicted the labels, or seem likely to.
    name_credit: f32,
}

impl<'a, 's> Mixture<'a, 's> {
    pub fn fit(
        space: &'a Space<'s>,
        evidence: &'a Evidence,
        names: Option<&'a Names>,
        name_credit: f32,
    ) -> Self {
        let moments = |view| Moments::new(space.points, view, evidence);
        let moments = Vec::from_iter(space.views.iter().map(moments));
        let discriminant = |it: &Moments| Discriminant::new(it.clone());
        let mut mixture = Self {
            space,
            evidence,
            names,
            discriminants: moments.iter().map(discriminant).collect(),
            weights: space.views.iter().map(|view| view.share).collect(),
            name_credit,
        };
        mixture.weights.extend(names.map(|_| name_credit));
        mixture.settle(moments);
        if mixture.weights.len() > 1 {
            let (tested, targets) = weighing::targets(evidence, weighing::MOST_TARGETS);
            let tested_points = space.points.select(Axis(0), &tested);
            let opinions = mixture.opinions(&tested, tested_points.view());
            let weights = weighing::fit(&opinions, &targets, &mixture.weights, FIRMNESS);
            // How sure to be is for the calibration to say.
            let of_views = weights[..space.views.len()].iter().sum::<f32>().max(LEAST_VIEW_WEIGHT);
            mixture.weights = weights.iter().map(|weight| weight / of_views).collect();
        }

        mixture
    }

    /// Each item's likeliest classes, with log-odds against a class that nobody has named yet. A
    /// labelled item is scored as if its answer had not been given.
    pub fn shortlists(&self) -> Vec<Shortlist> {
        let (Evidence { examples, kinds, .. }, mut shortlists) = (self.evidence, Vec::new());
        for points in self.space.points.axis_chunks_iter(Axis(0), BATCH) {
            let items = Vec::from_iter(shortlists.len()..shortlists.len() + points.nrows());
            let mut scores = self.scores(&items, points, &self.weights);
            for (&item, scores) in items.iter().zip(scores.rows_mut()) {
                let scores = scores.into_slice().expect("standard layout");
                let kept = examples[item].map(|example| kinds.highest(example.class, scores));
                shortlists.push(Shortlist::best_of(scores, kept));
            }
        }
        shortlists
    }

    fn settle(&mut self, labelled: Vec<Moments>) {
        let unlabelled = (0..self.space.points.nrows()).filter(|&it| self.evidence.is_open(it));
        let items = at_most(unlabelled.collect(), MOST_GUESSES);
        // Guesses drift away from the labels in a small collection, and follow the strays in groups
        // that were named by most of their tiles. Only names can hold that in check.
        let may_drift = self.space.points.nrows() < LEAST_ITEMS
            || self.space.is_of_parts
            || self.evidence.has_majority_labels();
        if items.is_empty() || (may_drift && self.names.is_none()) {
            return;
        }
        let points = self.space.points.select(Axis(0), &items);
        let widened = |moments: Moments| moments.with_unlabelled(points.view(), GUESS_WEIGHT);
        let moments = Vec::from_iter(labelled.into_iter().map(widened));
        for round in 0..ROUNDS {
            // At first a class with no example has only its name, which nothing must outvote.
            let (views_say, unnamed) = match round {
                0 => (1.0 - self.name_credit, -NAMED_HEAD_START * self.name_credit),
                _ => (CAUTION, 0.0),
            };
            let mut weights = self.weights.clone();
            weights[..moments.len()].iter_mut().for_each(|weight| *weight *= views_say);
            let mut guesses = self.scores(&items, points.view(), &weights);
            for mut row in guesses.rows_mut() {
                let top = row.fold(unnamed, |top, &score| top.max(score));
                row.mapv_inplace(|score| (score - top).exp());
                row *= GUESS_WEIGHT / (row.sum() + (unnamed - top).exp());
            }
            let fit =
                |it: &Moments| Discriminant::new(it.with_guesses(points.view(), guesses.view()));
            self.discriminants = moments.iter().map(fit).collect();
        }
    }

    fn opinions(&self, items: &[usize], points: ArrayView2<f32>) -> Vec<Array2<f32>> {
        let of_views = self.discriminants.iter().map(|it| it.scores(items, points, self.evidence));
        of_views.chain(self.names.map(|names| names.scores(items, points))).collect()
    }

    fn scores(&self, items: &[usize], points: ArrayView2<f32>, weights: &[f32]) -> Array2<f32> {
        let mut scores = weighted_sum(&self.opinions(items, points), weights);
        // Where names lead, a class must earn its size, or one with no images takes half of another.
        let sizes: Array1<f32> = self.discriminants[0].sizes() + 1e-3;
        let of_views: f32 = weights[..self.discriminants.len()].iter().sum();
        scores += &((&sizes / sizes.mean().unwrap_or(1.0)).ln() * self.name_credit * of_views);
        for scores in scores.rows_mut() {
            self.evidence.kinds.hand_down(scores.into_slice().expect("standard layout"));
        }
        scores
    }
}
