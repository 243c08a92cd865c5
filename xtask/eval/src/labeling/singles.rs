//! The baselines that ask about one image at a time. As in the page, each question is chosen
//! while the one before it is still on screen.

use std::ops::RangeInclusive;

use coppice::math::{add_scaled, dot};
use ndarray::{Array2, ArrayView2};

use super::scorer::{RIDGE, Scorer, kernel};
use crate::finish::FINISHED;

/// The scoring classifier on the training images, brought up to date one label at a time.
struct Learner<'a> {
    features: Vec<&'a [f32]>,
    /// The inverse of the regularised Gram matrix, by rows.
    inverse: Vec<Vec<f32>>,
    /// A row for each class. Those not yet met are zero, so their number gives nothing away.
    scores: Vec<Vec<f32>>,
}

/// The two highest scores of each image, and the class of the higher.
struct Ranking {
    class: Vec<u32>,
    first: Vec<f32>,
    second: Vec<f32>,
}

impl<'a> Learner<'a> {
    fn new(scorer: &'a Scorer) -> Self {
        let (count, width) = scorer.train.dim();
        let rows = scorer.train.rows().into_iter();
        Self {
            features: rows.map(|row| row.to_slice().expect("standard layout")).collect(),
            inverse: (Array2::eye(width) / RIDGE)
                .rows()
                .into_iter()
                .map(|row| row.to_vec())
                .collect(),
            scores: vec![vec![0.0; count]; scorer.class_count],
        }
    }

    /// Recursive least squares, which gives exactly what training anew would.
    fn learn(&mut self, item: usize, class: usize) {
        let direction: Vec<f32> =
            self.inverse.iter().map(|row| dot(row, self.features[item])).collect();
        let effect: Vec<f32> = self.features.iter().map(|row| dot(row, &direction)).collect();
        let damping = (1.0 + effect[item]).recip();
        for (row, step) in self.inverse.iter_mut().zip(&direction) {
            add_scaled(row, -damping * step, &direction);
        }
        for (index, scores) in self.scores.iter_mut().enumerate() {
            let error = f32::from(index == class) - scores[item];
            add_scaled(scores, damping * error, &effect);
        }
    }

    fn ranking(&self) -> Ranking {
        let count = self.features.len();
        let mut ranking =
            Ranking { class: vec![0; count], first: vec![0.0; count], second: vec![0.0; count] };
        for (class, scores) in (0..).zip(&self.scores) {
            let places = ranking.class.iter_mut().zip(&mut ranking.first).zip(&mut ranking.second);
            for (((best, first), second), &score) in places.zip(scores) {
                *second = second.max(score.min(*first));
                *best = if score > *first { class } else { *best };
                *first = first.max(score);
            }
        }
        ranking
    }
}

impl Ranking {
    fn margin(&self, item: usize) -> f32 {
        self.first[item] - self.second[item]
    }
}

/// Margin sampling. Returns the images in the order asked, a number within `asks` if there are
/// so many, and how many it took until the collection was finished.
pub fn margin(
    scorer: &Scorer,
    truth: &[usize],
    asks: RangeInclusive<usize>,
) -> (Vec<usize>, usize) {
    let mut learner = Learner::new(scorer);
    let mut open = Vec::from_iter(1..truth.len());
    let mut asked = vec![0];
    let mut cost = None;
    let (least, most) = asks.into_inner();
    while !open.is_empty() && asked.len() < cost.map_or(most, |_| least) {
        let (on_screen, ranking) = (asked[asked.len() - 1], learner.ranking());
        let is_wrong = |&&item: &&usize| ranking.class[item] as usize != truth[item];
        let wrong = open.iter().chain([&on_screen]).filter(is_wrong).count();
        if wrong as f64 <= (1.0 - FINISHED) * truth.len() as f64 {
            cost.get_or_insert(asked.len() - 1);
        }
        let closest = (0..open.len())
            .min_by(|&a, &b| ranking.margin(open[a]).total_cmp(&ranking.margin(open[b])));
        asked.extend(closest.map(|place| open.remove(place)));
        learner.learn(on_screen, truth[on_screen]);
    }
    (asked, cost.unwrap_or(truth.len()))
}

/// Uncertainty herding: greedy kernel coverage, with each image weighted by one less its margin.
/// It chooses among the first images, as many as `embedding` has rows.
pub fn herding(
    embedding: ArrayView2<f32>,
    scorer: &Scorer,
    truth: &[usize],
    budget: usize,
) -> Vec<usize> {
    let truth = &truth[..embedding.nrows()];
    let mut learner = Learner::new(scorer);
    let kernel = kernel(embedding, embedding);
    let mut coverage = vec![0.0; truth.len()];
    // For each image, the candidates that would still cover it better than it is.
    let mut closer: Vec<Vec<u32>> = vec![(0..truth.len() as u32).collect(); truth.len()];
    let mut asked: Vec<usize> = Vec::new();
    while asked.len() < budget.min(truth.len()) {
        let ranking = learner.ranking();
        let mut gains = vec![0.0; truth.len()];
        for (item, likeness) in kernel.rows().into_iter().enumerate() {
            let uncertainty = (1.0 - ranking.margin(item)).max(0.0);
            for &candidate in &closer[item] {
                gains[candidate as usize] +=
                    uncertainty * (likeness[candidate as usize] - coverage[item]);
            }
        }
        asked.iter().for_each(|&item| gains[item] = f32::MIN);
        let chosen = super::scorer::best(ndarray::aview1(&gains));
        for (item, likeness) in kernel.rows().into_iter().enumerate() {
            if likeness[chosen] > coverage[item] {
                coverage[item] = likeness[chosen];
                closer[item].retain(|&candidate| likeness[candidate as usize] > likeness[chosen]);
            }
        }
        asked.last().into_iter().for_each(|&on_screen| learner.learn(on_screen, truth[on_screen]));
        asked.push(chosen);
    }
    asked
}
