//! Linear discriminant analysis on one view: a Gaussian for each label, all of one shape.
//!
//! It needs only sums, so it fits in one pass, and an answer can be taken out of it again.

use ndarray::{Array1, Array2, ArrayView2, Axis, aview1, s};

use super::View;
use super::evidence::{Evidence, LabelledItem};
use crate::math::{Packed, add_scaled, dot, product, row_slices, whitening};

/// Rows multiplied at once, which bounds memory whatever the number of items.
pub(super) const BATCH: usize = 512;
/// The shape starts as a sphere of this variance in all, held as firmly as so many examples.
const PRIOR_VARIANCE: f32 = 0.5;
const PRIOR_EXAMPLES: f32 = 200.0;
/// The weight that pulls each label's mean towards the centre of the collection.
const MEAN_SHRINKAGE: f32 = 0.3;
/// Real classes are not Gaussian, and log-likelihoods overstate the evidence about this much.
const TEMPERATURE: f32 = 3.0;
/// How much a label gains from being common.
const POPULARITY: f32 = 0.4;

/// Weighted sums of points, and the sums of the weights.
#[derive(Clone)]
struct Sums {
    points: Array2<f32>,
    weights: Array1<f32>,
}

impl Sums {
    fn new(count: usize, width: usize) -> Self {
        Self { points: Array2::zeros((count, width)), weights: Array1::zeros(count) }
    }

    fn add(&mut self, index: usize, weight: f32, point: &[f32]) {
        add_scaled(
            self.points.row_mut(index).into_slice().expect("standard layout"),
            weight,
            point,
        );
        self.weights[index] += weight;
    }

    fn means(&self) -> Array2<f32> {
        &self.points / &(&self.weights + MEAN_SHRINKAGE).insert_axis(Axis(1))
    }

    fn transformed(&self, matrix: &Packed) -> Self {
        Self { points: matrix.product(self.points.view()), weights: self.weights.clone() }
    }

    fn get(&self, index: usize) -> (&[f32], f32) {
        (self.points.row(index).to_slice().expect("standard layout"), self.weights[index])
    }
}

/// All that a discriminant needs to know of its items.
#[derive(Clone)]
pub(super) struct Moments {
    view: View,
    classes: Sums,
    groups: Sums,
    /// The weighted sum of each point's deviation from its class's mean times itself, with the prior.
    scatter: Array2<f32>,
    /// The weight of all that went into the scatter.
    weight: f32,
}

impl Moments {
    /// Those of the labelled items.
    pub fn new(points: ArrayView2<f32>, view: &View, evidence: &Evidence) -> Self {
        let (points, width) = (points.slice_move(s![.., view.columns.clone()]), view.columns.len());
        let prior = PRIOR_EXAMPLES * PRIOR_VARIANCE * view.share / width as f32;
        let mut moments = Self {
            view: view.clone(),
            classes: Sums::new(evidence.labels.len(), width),
            groups: Sums::new(evidence.group_count, width),
            scatter: Array2::eye(width) * prior,
            weight: PRIOR_EXAMPLES,
        };
        let mut shaping = Vec::new();
        for (index, example) in evidence.examples.iter().enumerate() {
            let Some(LabelledItem { class, weight, group, .. }) = *example else { continue };
            let point = points.row(index).to_slice().expect("rows are contiguous");
            moments.classes.add(class, weight, point);
            group.inspect(|&group| moments.groups.add(group, weight, point));
            // The spread within a coarse class is the very thing that tells its kinds apart.
            shaping.extend((!evidence.kinds.is_coarse(class)).then_some((
                point,
                class,
                weight.sqrt(),
            )));
        }
        let means = moments.classes.means();
        for batch in shaping.chunks(BATCH) {
            let mut deviations = Array2::zeros((batch.len(), width));
            for (mut row, &(point, class, scale)) in deviations.rows_mut().into_iter().zip(batch) {
                row.scaled_add(scale, &aview1(point));
                row.scaled_add(-scale, &means.row(class));
                moments.weight += scale * scale;
            }
            moments.scatter += &product(deviations.t(), deviations.view());
        }
        moments
    }

    /// With unlabelled `points` of this `weight` each, which are of no class so far.
    pub fn with_unlabelled(mut self, points: ArrayView2<f32>, weight: f32) -> Self {
        let points = points.slice(s![.., self.view.columns.clone()]);
        self.scatter.scaled_add(weight, &product(points.t(), points));
        self.weight += weight * points.nrows() as f32;
        self
    }

    /// With those points counted to each class by a weight, which has a row for each point.
    pub fn with_guesses(&self, points: ArrayView2<f32>, weights: ArrayView2<f32>) -> Self {
        let mut moments = self.clone();
        let sums = product(weights.t(), points.slice(s![.., self.view.columns.clone()]));
        moments.classes.points += &sums;
        moments.classes.weights += &weights.sum_axis(Axis(0));
        // Joining two sets takes off the guesses' share of their own mean, and adds how far the two
        // means are apart. No large sum is subtracted, so rounding cannot make the scatter negative.
        let guessed = (weights.sum_axis(Axis(0)) + f32::EPSILON).insert_axis(Axis(1));
        let known = (&self.classes.weights + MEAN_SHRINKAGE).insert_axis(Axis(1));
        let own = &sums / &guessed.sqrt();
        let apart = (sums / &guessed - self.classes.means())
            * (&guessed * &known / (&guessed + &known)).sqrt();
        moments.scatter += &(product(apart.t(), apart.view()) - product(own.t(), own.view()));
        moments
    }
}

pub(super) struct Discriminant {
    moments: Moments,
    whitening: Packed,
    /// Whitened, like the means.
    classes: Sums,
    groups: Sums,
    means: Array2<f32>,
    mean_products: Array2<f32>,
    /// The means whitened twice, which spares whitening the items that have no label.
    slopes: Packed,
}

impl Discriminant {
    pub fn new(moments: Moments) -> Self {
        let matrix = whitening((&moments.scatter / moments.weight).view());
        let whitening = Packed::new(matrix.view());
        let classes = moments.classes.transformed(&whitening);
        let means = classes.means();
        Self {
            groups: moments.groups.transformed(&whitening),
            mean_products: product(means.view(), means.t()),
            slopes: Packed::new(product(matrix.view(), means.t()).view()),
            moments,
            whitening,
            classes,
            means,
        }
    }

    /// The weight of each class, guesses included.
    pub fn sizes(&self) -> &Array1<f32> {
        &self.classes.weights
    }

    /// For each of the `items`, whose rows are `points`, the log-odds of each class against one
    /// that nobody has named yet. A labelled item is scored as if its answer had not been given.
    pub fn scores(
        &self,
        items: &[usize],
        points: ArrayView2<f32>,
        evidence: &Evidence,
    ) -> Array2<f32> {
        let points = points.slice(s![.., self.moments.view.columns.clone()]);
        let offset =
            |class: usize| score(0.0, self.mean_products[[class, class]], self.sizes()[class]);
        let offsets = Array1::from_shape_fn(self.means.nrows(), offset);
        let example = |(row, &item): (usize, &usize)| Some((row, evidence.examples[item]?));
        let (rows, examples): (Vec<_>, Vec<_>) =
            items.iter().enumerate().filter_map(example).unzip();
        let whitened = self.whitening.product(points.select(Axis(0), &rows).view());

        let mut alignments = self.slopes.product(points);
        let mut own_scores = Vec::new();
        for ((&row, example), point) in rows.iter().zip(examples).zip(row_slices(whitened.view())) {
            let alignments = alignments.row_mut(row).into_slice().expect("standard layout");
            let own = self.hold_out(example, point, alignments, evidence);
            own_scores.extend(own.map(|score| ([row, example.class], score)));
        }
        let mut scores = alignments / TEMPERATURE + offsets;
        own_scores.into_iter().for_each(|(place, score)| scores[place] = score);
        scores
    }

    /// Takes an example out of its whitened point's `alignments` with the means, and gives the score
    /// of its own class without its answer.
    fn hold_out(
        &self,
        LabelledItem { class, weight, group, .. }: LabelledItem,
        point: &[f32],
        alignments: &mut [f32],
        evidence: &Evidence,
    ) -> Option<f32> {
        let mut deviation = point.to_vec();
        add_scaled(
            &mut deviation,
            -1.0,
            self.means.row(class).to_slice().expect("standard layout"),
        );
        let share =
            if evidence.kinds.is_coarse(class) { 0.0 } else { weight / self.moments.weight };
        let correction = shape_correction(point, &deviation, share);
        for (alignment, to_own_mean) in alignments.iter_mut().zip(self.mean_products.row(class)) {
            *alignment += correction(*alignment - to_own_mean);
        }

        let (all, all_weight) = self.classes.get(class);
        let (own, own_weight, scale) = match group.map(|group| self.groups.get(group)) {
            Some((sum, weight)) => (sum, weight, 1.0),
            None => (point, weight, weight),
        };
        let rest = all_weight - own_weight;
        // With nothing else to go by, a label can only be taken at its word.
        (rest > 0.0).then(|| {
            let share = (rest + MEAN_SHRINKAGE).recip();
            let mean =
                Vec::from_iter(all.iter().zip(own).map(|(all, own)| (all - scale * own) * share));
            let alignment = dot(point, &mean) + correction(dot(&deviation, &mean));
            score(alignment, dot(&mean, &mean), rest)
        })
    }
}

/// From a whitened point's dot product with a class's mean, and that mean's with itself.
fn score(alignment: f32, mean_square: f32, weight: f32) -> f32 {
    (alignment - mean_square / 2.0) / TEMPERATURE + POPULARITY * weight.max(1e-3).ln()
}

/// An example's `deviation` from its class's mean makes up a `share` of the shape, which favours
/// that class. This gives what taking it out adds to the point's log-likelihood under any mean, from
/// that mean's dot product with the deviation (the Sherman–Morrison formula). All are whitened.
fn shape_correction(point: &[f32], deviation: &[f32], share: f32) -> impl Fn(f32) -> f32 + use<> {
    let gain = share / (1.0 - share * dot(deviation, deviation)).max(f32::EPSILON);
    let of_point = dot(point, deviation);
    move |of_mean| gain * of_mean * (of_point - of_mean / 2.0)
}
