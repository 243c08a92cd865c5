//! How much each network, and the names, count: as much as they predict the person's own labels.

use nalgebra::{DMatrix, DVector};
use ndarray::Array2;

use super::evidence::{Evidence, LabelledItem};
use super::shortlist::softmax;

/// So many labels stand for all of them.
pub(super) const MOST_TARGETS: usize = 1_000;
const STEPS: usize = 6;
const SLIP_RATE: f32 = 0.02;

/// A label to predict.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub class: usize,
    pub weight: f32,
}

/// The sum of some tables of scores, each times its weight.
pub(super) fn weighted_sum(opinions: &[Array2<f32>], weights: &[f32]) -> Array2<f32> {
    let mut sum = Array2::zeros(opinions[0].dim());
    opinions.iter().zip(weights).for_each(|(scores, &weight)| sum.scaled_add(weight, scores));
    sum
}

/// The weights, none negative, under which the `opinions` make the targets likeliest. Each opinion
/// has a row of log-odds for each target. They stay near `priors` while there are few targets.
pub(super) fn fit(
    opinions: &[Array2<f32>],
    targets: &[Target],
    priors: &[f32],
    firmness: f32,
) -> Vec<f32> {
    let (size, priors) = (priors.len(), DVector::from_column_slice(priors));
    let mut weights = priors.clone();
    for _ in 0..STEPS {
        let mut chances = weighted_sum(opinions, weights.as_slice());
        chances.rows_mut().into_iter().for_each(softmax);
        let mut gradient = firmness * (&priors - &weights);
        let mut curvature = firmness * DMatrix::identity(size, size);
        for (row, target) in targets.iter().enumerate() {
            let scores = Vec::from_iter(opinions.iter().map(|scores| scores.row(row)));
            let weighted = Vec::from_iter(scores.iter().map(|scores| scores * &chances.row(row)));
            let means = Vec::from_iter(weighted.iter().map(|it| it.sum()));
            // A label that is taken for a slip has no say.
            let slip = SLIP_RATE / chances.ncols() as f32;
            let weight = target.weight * chances[[row, target.class]]
                / (chances[[row, target.class]] + slip);
            for i in 0..size {
                gradient[i] += weight * (scores[i][target.class] - means[i]);
                for j in 0..size {
                    curvature[(i, j)] +=
                        weight * (weighted[i].dot(&scores[j]) - means[i] * means[j]);
                }
            }
        }
        // Newton's method, with steps kept short so that it cannot diverge.
        let step = curvature.try_inverse().map_or(0.0 * &gradient, |inverse| inverse * &gradient);
        weights = (weights + step.cap_magnitude(0.3)).map(|weight| weight.max(0.0));
    }
    weights.as_slice().to_vec()
}

/// At most so many of the labels that are of no coarse class, with their items.
pub(super) fn targets(evidence: &Evidence, most: usize) -> (Vec<usize>, Vec<Target>) {
    let Evidence { examples, kinds, group_count, .. } = evidence;
    let mut group_weights = vec![0.0; *group_count];
    for example in examples.iter().flatten() {
        example.group.inspect(|&group| group_weights[group] += example.weight);
    }
    let target = |(item, example): (usize, &Option<LabelledItem>)| {
        let LabelledItem { class, weight, group, .. } = (*example)?;
        // The members of a group are alike, so they are far from independent tests.
        let weight = weight / group.map_or(1.0, |it| f32::sqrt(group_weights[it])).max(1.0);
        (!kinds.is_coarse(class)).then_some((item, Target { class, weight }))
    };
    at_most(examples.iter().enumerate().filter_map(target).collect(), most).into_iter().unzip()
}

/// An even sample.
pub(super) fn at_most<T>(all: Vec<T>, most: usize) -> Vec<T> {
    let stride = all.len().div_ceil(most).max(1);
    all.into_iter().step_by(stride).collect()
}
