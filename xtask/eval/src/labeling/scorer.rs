//! The one classifier that scores every strategy: kernel ridge regression on random landmarks.

use coppice::math::{add_scaled, product};
use nalgebra::DMatrix;
use ndarray::{Array2, ArrayView1, ArrayView2, Axis, s};

use crate::figure::share;
use crate::trial::Images;

const LANDMARKS: usize = 768;
pub const RIDGE: f32 = 0.3;
/// Keeps the landmarks' kernel matrix invertible when two of them are alike.
const JITTER: f32 = 1e-3;

/// A label that a strategy hands back.
#[derive(Debug, Clone, Copy)]
pub struct Vote {
    pub item: usize,
    pub class: usize,
    pub weight: f32,
}

#[derive(Debug, Clone, Copy)]
pub struct Score {
    pub accuracy: f64,
    /// The mean over the classes in the test set.
    pub recall: f64,
}

pub struct Scorer {
    /// Nyström features of the training images.
    pub train: Array2<f32>,
    test: Images,
    pub class_count: usize,
}

impl Scorer {
    /// The training images are in random order, so the first ones are the landmarks.
    pub fn new(train: ArrayView2<f32>, test: Images, class_count: usize) -> Self {
        let landmarks = train.slice(s![..LANDMARKS.min(train.nrows()), ..]);
        let count = landmarks.nrows();
        let factor =
            regularised(&kernel(landmarks, landmarks), JITTER).cholesky().expect("jitter").unpack();
        let inverse =
            factor.solve_lower_triangular(&DMatrix::identity(count, count)).expect("jitter");
        let features =
            |rows: ArrayView2<f32>| product(kernel(rows, landmarks).view(), transposed(&inverse));
        Self {
            train: features(train),
            test: Images { rows: features(test.rows.view()), ..test },
            class_count,
        }
    }

    /// Trains on the votes, and gives each test image a class.
    pub fn classify(&self, votes: &[Vote]) -> Vec<usize> {
        let mut rows =
            self.train.select(Axis(0), &Vec::from_iter(votes.iter().map(|vote| vote.item)));
        let mut sums = DMatrix::zeros(rows.ncols(), self.class_count);
        for (mut row, vote) in rows.rows_mut().into_iter().zip(votes) {
            add_scaled(
                sums.column_mut(vote.class).as_mut_slice(),
                vote.weight,
                row.as_slice().expect("standard layout"),
            );
            row *= vote.weight.sqrt();
        }
        let gram = regularised(&product(rows.t(), rows.view()), RIDGE);
        let weights = gram.cholesky().expect("the ridge makes it positive definite").solve(&sums);
        let scores = product(self.test.rows.view(), transposed(&weights).t());
        scores.rows().into_iter().map(best).collect()
    }

    pub fn score(&self, votes: &[Vote]) -> Score {
        self.score_answers(self.classify(votes))
    }

    /// Given a class for each test image.
    pub fn score_answers(&self, answers: Vec<usize>) -> Score {
        let mut tallies = vec![(0, 0); self.class_count];
        for (guess, &class) in answers.into_iter().zip(&self.test.truth) {
            tallies[class].0 += usize::from(guess == class);
            tallies[class].1 += 1;
        }
        tallies.retain(|&(_, count)| count > 0);
        Score {
            accuracy: share(tallies.iter().map(|tally| tally.0).sum(), self.test.len()),
            recall: tallies.iter().map(|&(right, count)| share(right, count)).sum::<f64>()
                / tallies.len() as f64,
        }
    }
}

pub fn kernel(a: ArrayView2<f32>, b: ArrayView2<f32>) -> Array2<f32> {
    product(a, b.t()).mapv_into(|cosine| (2.0 * (cosine - 1.0)).exp())
}

/// The place of the highest score.
pub fn best(scores: ArrayView1<f32>) -> usize {
    scores.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1)).map_or(0, |best| best.0)
}

fn regularised(square: &Array2<f32>, ridge: f32) -> DMatrix<f32> {
    let size = square.nrows();
    DMatrix::from_fn(size, size, |i, j| square[[j, i]] + if i == j { ridge } else { 0.0 })
}

/// nalgebra stores columns where ndarray stores rows.
fn transposed(matrix: &DMatrix<f32>) -> ArrayView2<'_, f32> {
    ArrayView2::from_shape((matrix.ncols(), matrix.nrows()), matrix.as_slice()).expect("same size")
}
