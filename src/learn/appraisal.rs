//! Whether one more view of the items would predict the person's labels better.

use ndarray::{Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use super::discriminant::{Discriminant, Moments};
use super::evidence::Evidence;
use super::shortlist::softmax;
use super::weighing::{self, Target, weighted_sum};
use super::{Space, View};
use crate::project::{ItemSet, Ledger};

/// The gain must be this many standard errors, so that chance seldom wins.
const LEAST_SIGNIFICANCE: f32 = 2.0;
/// The other views keep some say, since they alone know the classes that have no label yet.
const MOST_SHARE: f32 = 0.7;
const GOOD_ENOUGH: f32 = 0.98;
/// No label counts as less likely than this, since some are slips.
const LEAST_CHANCE: f32 = 0.002;

/// How the quick classifier did on some labels, each of them held out in turn.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Appraisal {
    pub tested: usize,
    pub right_without: usize,
    pub right_with: usize,
    /// The part of each point that the new view deserves, if it does better.
    pub share: Option<f32>,
}

impl Appraisal {
    /// `candidate` has a row for each item, of which only the `described` ones are read. With
    /// none, the space is tested as it is.
    pub fn new(
        space: &Space,
        candidate: Option<ArrayView2<f32>>,
        described: &ItemSet,
        ledger: &Ledger,
    ) -> Self {
        let labelled = ledger.labeling().labelled().map(|(item, _)| item);
        let hidden = labelled.filter(|&item| !described.contains(item)).collect();
        let evidence = Evidence::new(space.points.nrows(), ledger, &hidden, std::iter::empty());
        let (tested, targets) = weighing::targets(&evidence, described.len().max(1));
        let opinion = |points: ArrayView2<f32>, view: &View| {
            let discriminant = Discriminant::new(Moments::new(points, view, &evidence));
            discriminant.scores(&tested, points.select(Axis(0), &tested).view(), &evidence)
        };
        let mut opinions = Vec::from_iter(space.views.iter().map(|it| opinion(space.points, it)));
        let mut priors = Vec::from_iter(space.views.iter().map(|view| view.share));
        let (_, without) = outcomes(&opinions, &targets, &priors);
        if let Some(rows) = candidate {
            opinions.push(opinion(rows, &View { columns: 0..rows.ncols(), share: 1.0 }));
            priors.push(0.0);
        }
        let (weights, with) = outcomes(&opinions, &targets, &priors);

        let gains =
            Vec::from_iter(with.iter().zip(&without).map(|(a, b)| a.log_chance - b.log_chance));
        let chance_level = gains.iter().map(|gain| gain * gain).sum::<f32>().sqrt();
        let is_significant = gains.iter().sum::<f32>() > LEAST_SIGNIFICANCE * chance_level;
        let [right_without, right_with] =
            [without, with].map(|outcomes| outcomes.iter().filter(|it| it.is_right).count());
        let share = (weights[weights.len() - 1] / weights.iter().sum::<f32>()).min(MOST_SHARE);
        let share = (is_significant && right_with > right_without).then_some(share);
        Self { tested: tested.len(), right_without, right_with, share }
    }

    /// Whether the views that there are get enough wrong for another to do clearly better.
    pub fn leaves_room(self) -> bool {
        (self.right_without as f32) < GOOD_ENOUGH * self.tested as f32
    }
}

struct Outcome {
    is_right: bool,
    log_chance: f32,
}

/// The best weights for the opinions, and how each target fares under them.
fn outcomes(
    opinions: &[Array2<f32>],
    targets: &[Target],
    priors: &[f32],
) -> (Vec<f32>, Vec<Outcome>) {
    let weights = weighing::fit(opinions, targets, priors, 1.0);
    let mut chances = weighted_sum(opinions, &weights);
    chances.rows_mut().into_iter().for_each(softmax);
    let outcomes = chances.rows().into_iter().zip(targets).map(|(chances, target)| {
        let chance = chances[target.class];
        // A tie is no hit: where no view helps, all classes tie.
        let is_right = chances.iter().filter(|&&other| other >= chance).count() == 1;
        Outcome { is_right, log_chance: (chance + LEAST_CHANCE).ln() }
    });
    (weights, outcomes.collect())
}
