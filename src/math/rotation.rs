//! Orthogonal Procrustes analysis.

use nalgebra::DMatrix;
use ndarray::{Array2, ArrayView2};

use super::transposed_product;

/// The matrix that takes each of the `rows` closest to its row of `targets`, and keeps every length
/// and angle. It has `width` columns, which is no fewer than either has.
pub fn nearest_rotation(
    rows: ArrayView2<f32>,
    targets: ArrayView2<f32>,
    width: usize,
) -> Array2<f32> {
    let overlap = transposed_product(rows, targets);
    let padded =
        DMatrix::from_fn(width, width, |i, j| overlap.get((i, j)).map_or(0.0, |&it| f64::from(it)));
    let parts = padded.svd(true, true);
    let rotation = parts.u.expect("asked for") * parts.v_t.expect("asked for");
    Array2::from_shape_fn((rows.ncols(), width), |(i, j)| rotation[(i, j)] as f32)
}

#[cfg(test)]
mod tests {
    use ndarray::s;

    use super::*;
    use crate::math::noise;

    #[test]
    fn it_undoes_a_rotation_and_keeps_what_the_targets_lack() {
        let targets = noise(50, 6, 1);
        let turned = &targets.slice(s![.., ..;-1]) * -1.0;
        for (known, most_error) in [(6, 1e-6), (2, 0.05)] {
            let wanted = targets.slice(s![.., ..known]);
            let found = turned.dot(&nearest_rotation(turned.view(), wanted, 6));
            let change = found.dot(&found.t()) - targets.dot(&targets.t());
            assert!(change.iter().all(|it| it.abs() < 1e-3));
            let error = (&found.slice(s![.., ..known]) - &wanted).pow2().mean().unwrap();
            assert!(error < most_error, "{error}");
        }
    }
}
