//! Features to the short unit vectors that clustering and learning work on.

use nalgebra::DMatrix;
use ndarray::{Array2, ArrayView2};

use super::vector::{mean, normalise, orthogonalise, row_slices};
use super::{Packed, noise, product};

const MOST_DIMENSIONS: usize = 128;
/// Directions carried along beyond those wanted, which makes the last wanted ones converge.
const SPARE_DIMENSIONS: usize = 32;
const ITERATIONS: usize = 3;
const MOST_SAMPLE_ROWS: usize = 3000;
/// A vector with less than this share of its length outside the basis so far is rounding error.
const NEGLIGIBLE: f32 = 1e-6;

/// Centres, normalises, projects on at most 128 principal axes and normalises again.
#[derive(Clone, Debug)]
pub struct Reduction {
    mean: Vec<f32>,
    axes: Packed,
    dimensions: usize,
}

impl Reduction {
    /// Which of `count` rows to fit on: a few thousand at most, ascending and evenly spread.
    pub fn sample_rows(count: usize) -> Vec<usize> {
        let taken = count.min(MOST_SAMPLE_ROWS) as u64;
        (0..taken).map(|index| (index * count as u64 / taken) as usize).collect()
    }

    /// Finds the principal components of a sample, which has one row an item.
    pub fn fit(sample: ArrayView2<f32>) -> Self {
        assert!(sample.ncols() > 0, "features must have a width");
        let sample = sample.as_standard_layout();
        let mean = mean(row_slices(sample.view()).into_iter(), sample.ncols());
        let axes = principal_axes(centred_unit_rows(sample.view(), &mean).view());
        Self { mean, axes: Packed::new(axes.t()), dimensions: axes.nrows() }
    }

    /// The width of what [`Self::apply`] returns: at least one.
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// Reduces each row on its own, so rows may come in batches. A row at the mean becomes zero.
    pub fn apply(&self, rows: ArrayView2<f32>) -> Array2<f32> {
        let mut reduced = self.axes.product(centred_unit_rows(rows, &self.mean).view());
        normalise_rows(&mut reduced);
        reduced
    }
}

fn centred_unit_rows(rows: ArrayView2<f32>, mean: &[f32]) -> Array2<f32> {
    assert_eq!(rows.ncols(), mean.len(), "rows must be as wide as those that were fitted");
    let mut centred = rows.as_standard_layout().into_owned();
    centred -= &ndarray::aview1(mean);
    normalise_rows(&mut centred);
    centred
}

fn normalise_rows(rows: &mut Array2<f32>) {
    for row in rows.rows_mut() {
        normalise(row.into_slice().expect("standard layout"));
    }
}

/// The leading right singular vectors of `data`, one in each row, by subspace iteration.
fn principal_axes(data: ArrayView2<f32>) -> Array2<f32> {
    let (count, width) = data.dim();
    let packed = Packed::new(data);
    // Random mixtures of the rows: a start that already leans towards the leading axes.
    let mut mixtures = noise(MOST_DIMENSIONS + SPARE_DIMENSIONS, count, 0);
    let mut basis = Array2::zeros((0, width));
    for _ in 0..=ITERATIONS {
        basis = orthonormal_rows(packed.product(mixtures.view()), count.min(width));
        mixtures = product(data, basis.t()).reversed_axes();
    }
    let size = basis.nrows();
    if size == 0 {
        // Nothing varies, so one axis is as good as another.
        return Array2::from_elem((1, width), (width as f32).sqrt().recip());
    }
    let covariance = product(mixtures.view(), mixtures.t());
    let eigen =
        DMatrix::from_fn(size, size, |i, j| f64::from(covariance[[i, j]])).symmetric_eigen();
    let mut order: Vec<usize> = (0..size).collect();
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    let rotation = Array2::from_shape_fn((size.min(MOST_DIMENSIONS), size), |(axis, i)| {
        eigen.eigenvectors[(i, order[axis])] as f32
    });
    product(rotation.view(), basis.view())
}

/// Gram-Schmidt, which leaves out dependent rows and stops at `most`.
fn orthonormal_rows(mut rows: Array2<f32>, most: usize) -> Array2<f32> {
    let width = rows.ncols();
    let mut basis = Vec::new();
    for row in rows.rows_mut() {
        let row = row.into_slice().expect("standard layout");
        normalise(row);
        orthogonalise(row, &basis);
        if normalise(row) > NEGLIGIBLE && basis.len() < most * width {
            basis.extend_from_slice(row);
        }
    }
    Array2::from_shape_vec((basis.len() / width, width), basis).expect("whole rows")
}

#[cfg(test)]
mod tests {
    use ndarray::s;

    use super::*;

    #[test]
    fn keeps_nearly_as_much_variance_as_a_dense_solver() {
        let spectrum = ndarray::Array1::from_shape_fn(260, |i| (1.0 + i as f32).powf(-0.5));
        let data = noise(600, 260, 1) * spectrum;
        let covariance = data.t().dot(&data);
        let dense = DMatrix::from_fn(260, 260, |i, j| covariance[[i, j]]);
        let mut values: Vec<f32> = dense.symmetric_eigenvalues().iter().copied().collect();
        values.sort_by(|a, b| b.total_cmp(a));

        let axes = principal_axes(data.view());
        let overlap = axes.dot(&axes.t()) - Array2::<f32>::eye(128);
        assert!(overlap.iter().all(|value| value.abs() < 1e-4));
        let kept = data.dot(&axes.t()).pow2().sum();
        assert!(kept > 0.998 * values[..128].iter().sum::<f32>());
    }

    #[test]
    fn keeps_every_angle_when_the_rank_is_low() {
        for (count, rank, width) in [(2, 2, 1280), (40, 40, 300), (300, 5, 200), (50, 3, 3)] {
            let data = noise(count, rank, 1).dot(&noise(rank, width, 2)) + 3.0;
            let reduction = Reduction::fit(data.view());
            let before = centred_unit_rows(data.view(), &reduction.mean);
            let after = reduction.apply(data.view());
            let change = before.dot(&before.t()) - after.dot(&after.t());
            assert!(change.iter().all(|value| value.abs() < 1e-3), "{count} x {width}");
            assert_eq!(reduction.apply(data.slice(s![1..2, ..])), after.slice(s![1..2, ..]));
        }
    }

    #[test]
    fn rows_that_do_not_vary_become_one_zero() {
        for (count, width, value) in [(0, 4, 0.0), (1, 1, 0.3), (7, 200, 0.1), (3, 5, 0.0)] {
            let data = Array2::from_elem((count, width), value);
            let reduction = Reduction::fit(data.view());
            assert_eq!(reduction.dimensions(), 1);
            assert_eq!(reduction.apply(data.view()), Array2::<f32>::zeros((count, 1)));
        }
    }

    #[test]
    fn the_sample_spans_the_collection() {
        assert_eq!(Reduction::sample_rows(3), [0, 1, 2]);
        let rows = Reduction::sample_rows(100_000);
        assert_eq!(rows.len(), MOST_SAMPLE_ROWS);
        assert!(rows.windows(2).all(|pair| (33..=34).contains(&(pair[1] - pair[0]))));
    }
}
