//! Operations on single vectors, which give the same bits on every target.

use ndarray::ArrayView2;

/// Independent partial sums, which let the compiler use SIMD without reordering additions.
const SUMS: usize = 16;

#[inline(always)]
fn sum_over(a: &[f32], b: &[f32], term: impl Fn(f32, f32) -> f32) -> f32 {
    assert_eq!(a.len(), b.len());
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<SUMS>(), b.as_chunks::<SUMS>());
    let mut sums = [0.0; SUMS];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..SUMS {
            sums[lane] += term(a[lane], b[lane]);
        }
    }
    let rest: f32 = a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a, b)).sum();
    let quarter = |lane: usize| (sums[lane] + sums[lane + 8]) + (sums[lane + 4] + sums[lane + 12]);
    let quarters: [f32; 4] = std::array::from_fn(quarter);
    quarters.iter().sum::<f32>() + rest
}

/// The dot product.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    sum_over(a, b, |a, b| a * b)
}

/// Summed from differences, so it stays accurate for points that nearly coincide.
pub fn squared_distance(a: &[f32], b: &[f32]) -> f32 {
    sum_over(a, b, |a, b| (a - b) * (a - b))
}

/// `sum += scale * vector`.
pub fn add_scaled(sum: &mut [f32], scale: f32, vector: &[f32]) {
    assert_eq!(sum.len(), vector.len());
    for (sum, value) in sum.iter_mut().zip(vector) {
        *sum += scale * value;
    }
}

/// Scales `vector` to length one, unless it is zero, and returns the length that it had.
pub fn normalise(vector: &mut [f32]) -> f32 {
    let length = dot(vector, vector).sqrt();
    if length > 0.0 {
        vector.iter_mut().for_each(|value| *value /= length);
    }
    length
}

/// Takes out of `vector` its component along each of the orthonormal rows of `basis`.
pub(super) fn orthogonalise(vector: &mut [f32], basis: &[f32]) {
    // The second pass removes what rounding left of the first.
    for _ in 0..2 {
        for axis in basis.chunks_exact(vector.len()) {
            add_scaled(vector, -dot(vector, axis), axis);
        }
    }
}

/// Summed in `f64`, so the mean of identical rows is exactly that row.
pub(super) fn mean<'a>(rows: impl ExactSizeIterator<Item = &'a [f32]>, width: usize) -> Vec<f32> {
    let count = rows.len().max(1) as f64;
    let mut sums = vec![0.0; width];
    for row in rows {
        sums.iter_mut().zip(row).for_each(|(sum, &value)| *sum += f64::from(value));
    }
    sums.iter().map(|sum| (sum / count) as f32).collect()
}

/// The rows of a matrix in standard layout, as slices.
pub(crate) fn row_slices(matrix: ArrayView2<'_, f32>) -> Vec<&[f32]> {
    matrix.into_outer_iter().map(|row| row.to_slice().expect("standard layout")).collect()
}
