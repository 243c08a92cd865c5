//! Linear least squares.

use nalgebra::DMatrix;
use ndarray::{Array2, ArrayView2};

use super::product;

/// The matrix that takes each row of `inputs` closest to its row of `outputs`, where the squares of
/// its values cost `penalty`, which is above zero.
pub fn ridge(inputs: ArrayView2<f32>, outputs: ArrayView2<f32>, penalty: f32) -> Array2<f32> {
    let gram = product(inputs.t(), inputs) + Array2::<f32>::eye(inputs.ncols()) * penalty;
    let whitening = whitening(gram.view());
    product(whitening.view(), product(whitening.t(), product(inputs.t(), outputs).view()).view())
}

/// The matrix after which rows of this covariance spread equally in every direction. The covariance
/// is positive definite.
pub fn whitening(covariance: ArrayView2<f32>) -> Array2<f32> {
    let width = covariance.ncols();
    let covariance = DMatrix::from_fn(width, width, |i, j| f64::from(covariance[[i, j]]));
    let factor = covariance.cholesky().expect("it is positive definite").unpack();
    let inverse =
        factor.solve_lower_triangular(&DMatrix::identity(width, width)).expect("no zero pivot");
    Array2::from_shape_fn((width, width), |(i, j)| inverse[(j, i)] as f32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::noise;

    #[test]
    fn the_gradient_of_the_penalised_error_vanishes() {
        for rows in [0, 3, 200] {
            let (inputs, outputs) = (noise(rows, 9, 1), noise(rows, 4, 2));
            let found = ridge(inputs.view(), outputs.view(), 0.5);
            let gradient = inputs.t().dot(&(inputs.dot(&found) - &outputs)) + 0.5 * &found;
            assert!(gradient.iter().all(|value| value.abs() < 1e-3));
        }
    }
}
