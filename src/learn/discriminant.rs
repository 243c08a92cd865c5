//! Linear discriminant analysis: a Gaussian for each label, all of one shape.
//!
//! It needs only sums, so it fits in one pass, and an answer can be taken out of it again.

use nalgebra::DMatrix;
use ndarray::{Array2, ArrayView2, Axis};

use super::evidence::{Evidence, LabelledItem};
use super::shortlist::Shortlist;
use crate::math::{Packed, add_scaled, dot, product, row_slices};

/// Rows multiplied at once, which bounds memory whatever the number of items.
const BATCH: usize = 512;
/// The shape starts as a sphere of this variance in all, held as firmly as so many examples.
const PRIOR_VARIANCE: f32 = 0.5;
const PRIOR_EXAMPLES: f32 = 200.0;
/// The weight that pulls each label's mean towards the centre of the collection.
const MEAN_SHRINKAGE: f32 = 0.3;
/// Real classes are not Gaussian, and log-likelihoods overstate the evidence about this much.
const TEMPERATURE: f32 = 3.0;
/// How much a label gains from being common.
const POPULARITY: f32 = 0.4;

/// A weighted sum of points, and the sum of the weights.
struct Sums {
    points: Array2<f32>,
    weights: Vec<f32>,
}

impl Sums {
    fn by(
        count: usize,
        rows: &[&[f32]],
        evidence: &Evidence,
        key: impl Fn(&LabelledItem) -> Option<usize>,
    ) -> Self {
        let mut sums =
            Self { points: Array2::zeros((count, rows[0].len())), weights: vec![0.0; count] };
        for (row, example) in rows.iter().zip(&evidence.examples) {
            let Some((example, key)) = example.and_then(|example| Some((example, key(&example)?)))
            else {
                continue;
            };
            add_scaled(
                sums.points.row_mut(key).into_slice().expect("standard layout"),
                example.weight,
                row,
            );
            sums.weights[key] += example.weight;
        }
        sums
    }

    fn means(&self) -> Array2<f32> {
        let weights = ndarray::aview1(&self.weights).insert_axis(Axis(1));
        &self.points / &weights.mapv(|weight| weight + MEAN_SHRINKAGE)
    }

    fn transformed(self, matrix: &Packed) -> Self {
        Self { points: matrix.product(self.points.view()), ..self }
    }

    fn get(&self, index: usize) -> (&[f32], f32) {
        (self.points.row(index).to_slice().expect("standard layout"), self.weights[index])
    }
}

/// Each item's likeliest classes, with log-odds against a class that nobody has named yet. A
/// labelled item is scored as if its answer had not been given.
pub(super) fn held_out_scores(points: ArrayView2<f32>, evidence: &Evidence) -> Vec<Shortlist> {
    let rows = row_slices(points);
    let classes = Sums::by(evidence.labels.len(), &rows, evidence, |example| Some(example.class));
    let groups = Sums::by(evidence.group_count, &rows, evidence, |example| example.group);
    let (matrix, total_weight) = whitening(points, evidence, &classes);
    let whitening = Packed::new(matrix.view());
    let (classes, groups) = (classes.transformed(&whitening), groups.transformed(&whitening));

    let means = classes.means();
    let score = |alignment: f32, mean: &[f32], weight: f32| {
        (alignment - dot(mean, mean) / 2.0) / TEMPERATURE + POPULARITY * weight.ln()
    };
    let offsets: Vec<f32> = (row_slices(means.view()).into_iter().zip(&classes.weights))
        .map(|(mean, &weight)| score(0.0, mean, weight))
        .collect();
    let (whitened_means, mean_products) =
        (row_slices(means.view()), product(means.view(), means.t()));
    // Whitening the means twice spares whitening the items that have no label.
    let means = Packed::new(product(matrix.view(), means.t()).view());

    let mut shortlists = Vec::with_capacity(points.nrows());
    let (mut mean, mut deviation) = (vec![0.0; points.ncols()], vec![0.0; points.ncols()]);
    for (batch, examples) in
        points.axis_chunks_iter(Axis(0), BATCH).zip(evidence.examples.chunks(BATCH))
    {
        let labelled = Vec::from_iter((0..examples.len()).filter(|&row| examples[row].is_some()));
        let whitened = whitening.product(batch.select(Axis(0), &labelled).view());
        let mut whitened = row_slices(whitened.view()).into_iter();
        let mut scores = means.product(batch);
        for (&example, scores) in examples.iter().zip(scores.rows_mut()) {
            let scores = scores.into_slice().expect("standard layout");
            let mut own_score = None;
            if let Some(LabelledItem { class, weight, group, .. }) = example {
                let point = whitened.next().expect("one for each example");
                deviation.copy_from_slice(point);
                add_scaled(&mut deviation, -1.0, whitened_means[class]);
                let share =
                    if evidence.kinds.is_coarse(class) { 0.0 } else { weight / total_weight };
                let correction = shape_correction(point, &deviation, share);
                for (alignment, to_own_mean) in scores.iter_mut().zip(mean_products.row(class)) {
                    *alignment += correction(*alignment - to_own_mean);
                }

                let (all, all_weight) = classes.get(class);
                let (own, own_weight, scale) = match group.map(|group| groups.get(group)) {
                    Some((sum, weight)) => (sum, weight, 1.0),
                    None => (point, weight, weight),
                };
                let rest = all_weight - own_weight;
                // With nothing else to go by, a label can only be taken at its word.
                if rest > 0.0 {
                    let share = (rest + MEAN_SHRINKAGE).recip();
                    for ((mean, all), own) in mean.iter_mut().zip(all).zip(own) {
                        *mean = (all - scale * own) * share;
                    }
                    let alignment = dot(point, &mean) + correction(dot(&deviation, &mean));
                    own_score = Some((class, score(alignment, &mean, rest)));
                }
            }
            for (score, offset) in scores.iter_mut().zip(&offsets) {
                *score = *score / TEMPERATURE + offset;
            }
            if let Some((class, score)) = own_score {
                scores[class] = score;
            }
            evidence.kinds.hand_down(scores);
            let kept = example.map(|example| evidence.kinds.highest(example.class, scores));
            shortlists.push(Shortlist::best_of(scores, kept));
        }
    }
    shortlists
}

/// An example's `deviation` from its class's mean makes up a `share` of the shape, which favours
/// that class. This gives what taking it out adds to the point's log-likelihood under any mean, from
/// that mean's dot product with the deviation (the Sherman–Morrison formula). All are whitened.
fn shape_correction(point: &[f32], deviation: &[f32], share: f32) -> impl Fn(f32) -> f32 + use<> {
    let gain = share / (1.0 - share * dot(deviation, deviation)).max(f32::EPSILON);
    let of_point = dot(point, deviation);
    move |of_mean| gain * of_mean * (of_point - of_mean / 2.0)
}

/// The matrix after which the spread within classes is the same in every direction, and the weight
/// of all that went into it.
fn whitening(points: ArrayView2<f32>, evidence: &Evidence, classes: &Sums) -> (Array2<f32>, f32) {
    let width = points.ncols();
    let mut scatter = Array2::eye(width) * (PRIOR_EXAMPLES * PRIOR_VARIANCE / width as f32);
    let means = classes.means();
    let (rows, means) = (row_slices(points), row_slices(means.view()));
    let examples: Vec<(&[f32], LabelledItem)> = rows
        .into_iter()
        .zip(&evidence.examples)
        .filter_map(|(row, example)| Some((row, (*example)?)))
        // The spread within a coarse class is the very thing that tells its kinds apart.
        .filter(|(_, example)| !evidence.kinds.is_coarse(example.class))
        .collect();
    for batch in examples.chunks(BATCH) {
        let mut deviations = Vec::with_capacity(batch.len() * width);
        for (row, example) in batch {
            let scale = example.weight.sqrt();
            deviations.extend(
                row.iter().zip(means[example.class]).map(|(value, mean)| scale * (value - mean)),
            );
        }
        let deviations =
            ArrayView2::from_shape((batch.len(), width), &deviations).expect("whole rows");
        scatter += &product(deviations.t(), deviations);
    }
    let total = (classes.weights.iter().enumerate())
        .filter_map(|(class, weight)| (!evidence.kinds.is_coarse(class)).then_some(weight))
        .sum::<f32>()
        + PRIOR_EXAMPLES;
    let covariance = DMatrix::from_fn(width, width, |i, j| f64::from(scatter[[i, j]] / total));
    let factor = covariance.cholesky().expect("the prior makes it positive definite").unpack();
    let inverse =
        factor.solve_lower_triangular(&DMatrix::identity(width, width)).expect("no zero pivot");
    (Array2::from_shape_fn((width, width), |(i, j)| inverse[(j, i)] as f32), total)
}
