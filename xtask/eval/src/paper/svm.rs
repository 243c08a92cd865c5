//! A support vector machine with a Gaussian kernel, one class against the rest.

use coppice::math::{add_scaled, product};
use ndarray::{Array1, Array2, ArrayView2, Axis};

use crate::figure::share;
use crate::labeling::best;
use crate::trial::Images;

const COST: f32 = 10.0;
const TOLERANCE: f32 = 0.02;
const MOST_PASSES: usize = 50;

/// The kernels of one split, on which any set of labels can be trained and tested.
pub struct Svm {
    train: Array2<f32>,
    test: Images,
}

impl Svm {
    /// The kernel's width is the mean squared distance between two training images.
    pub fn new(train: &Images, test: &Images) -> Self {
        let within = squared_distances(train.rows.view(), train.rows.view());
        let width = 2.0 * train.rows.var_axis(Axis(0), 0.0).sum();
        // The added constant stands in for a bias term.
        let kernel = |distances: Array2<f32>| {
            distances.mapv_into(|distance| (-distance / width).exp() + 0.1)
        };
        let rows = kernel(squared_distances(test.rows.view(), train.rows.view()));
        Self { train: kernel(within), test: Images::new(rows, test.truth.clone()) }
    }

    /// Test accuracy after training on pairs of a training image and its class.
    pub fn accuracy(&self, labels: &[(usize, usize)]) -> f64 {
        let Some(last) = labels.iter().map(|label| label.1).max() else { return 0.0 };
        let items = Vec::from_iter(labels.iter().map(|label| label.0));
        let kernel = Array2::from_shape_fn((items.len(), items.len()), |(i, j)| {
            self.train[[items[i], items[j]]]
        });
        let mut weights = Array2::zeros((self.train.nrows(), last + 1));
        for (class, mut column) in weights.columns_mut().into_iter().enumerate() {
            let signs = Vec::from_iter(
                labels.iter().map(|label| if label.1 == class { 1.0 } else { -1.0 }),
            );
            items
                .iter()
                .zip(dual_weights(&kernel, &signs))
                .for_each(|(&item, weight)| column[item] = weight);
        }
        let scores = product(self.test.rows.view(), weights.view());
        let guesses = scores.rows().into_iter().map(best);
        share(
            guesses.zip(&self.test.truth).filter(|&(guess, &class)| guess == class).count(),
            self.test.len(),
        )
    }
}

/// Coordinate descent on the dual problem. A weight has the sign of its example.
fn dual_weights(kernel: &Array2<f32>, signs: &[f32]) -> Vec<f32> {
    let (mut weights, mut outputs) = (vec![0.0; signs.len()], vec![0.0; signs.len()]);
    for _ in 0..MOST_PASSES {
        let mut is_settled = true;
        for (index, (row, sign)) in kernel.rows().into_iter().zip(signs).enumerate() {
            let best = weights[index] + (sign - outputs[index]) / row[index];
            let step = sign * (sign * best).clamp(0.0, COST) - weights[index];
            if step.abs() > TOLERANCE {
                weights[index] += step;
                add_scaled(&mut outputs, step, row.as_slice().expect("standard layout"));
                is_settled = false;
            }
        }
        if is_settled {
            break;
        }
    }
    weights
}

fn squared_distances(a: ArrayView2<f32>, b: ArrayView2<f32>) -> Array2<f32> {
    let lengths =
        |rows: ArrayView2<f32>| -> Array1<f32> { rows.map_axis(Axis(1), |row| row.dot(&row)) };
    -2.0 * product(a, b.t()) + lengths(a).insert_axis(Axis(1)) + lengths(b)
}
