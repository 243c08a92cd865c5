//! The direction of greatest variance, by Lanczos iteration on the rows themselves.

use super::vector::{add_scaled, dot, mean, normalise, orthogonalise};

/// Iteration ends when the residual is this small beside the eigenvalue.
const TOLERANCE: f64 = 1e-5;
/// Reached only where the leading eigenvalues all but coincide, and no direction is the right one.
const MOST_STEPS: usize = 96;

/// The leading unit eigenvector of the covariance of `rows`, or `None` if they are all the same.
///
/// The covariance matrix is never formed. `start` must not be orthogonal to the answer.
pub fn leading_direction(rows: &[&[f32]], start: &[f32]) -> Option<Vec<f32>> {
    if rows.iter().all(|row| *row == rows[0]) {
        return None;
    }
    let width = start.len();
    let mean = mean(rows.iter().copied(), width);
    let mut centred = vec![0.0; width];
    let mut basis = Vec::new();
    let mut projected = Tridiagonal::default();
    let mut next = start.to_vec();
    normalise(&mut next);
    let weights = loop {
        basis.extend_from_slice(&next);
        let latest = &basis[basis.len() - width..];
        next.fill(0.0);
        for row in rows {
            for ((centred, value), mean) in centred.iter_mut().zip(*row).zip(&mean) {
                *centred = value - mean;
            }
            add_scaled(&mut next, dot(&centred, latest), &centred);
        }
        projected.diagonal.push(dot(&next, latest).into());
        orthogonalise(&mut next, &basis);
        let coupling = f64::from(normalise(&mut next));

        let (value, weights) = projected.leading_pair();
        let residual = coupling * weights[weights.len() - 1];
        if residual <= TOLERANCE * value || weights.len() == width.min(MOST_STEPS) {
            break weights;
        }
        projected.beside.push(coupling);
    };
    let mut direction = vec![0.0; width];
    for (weight, axis) in weights.iter().zip(basis.chunks_exact(width)) {
        add_scaled(&mut direction, *weight as f32, axis);
    }
    Some(direction)
}

/// The covariance as the Lanczos basis sees it: symmetric, and positive beside the diagonal.
#[derive(Default)]
struct Tridiagonal {
    diagonal: Vec<f64>,
    beside: Vec<f64>,
}

impl Tridiagonal {
    /// The largest eigenvalue and its unit eigenvector. This runs at every step, where a full
    /// decomposition would cost more than the step itself.
    fn leading_pair(&self) -> (f64, Vec<f64>) {
        let size = self.diagonal.len();
        let largest = |values: &[f64]| values.iter().copied().fold(0.0, f64::max);
        let mut low = largest(&self.diagonal);
        if size == 1 {
            return (low, vec![1.0]);
        }
        let mut high = low + 3.0 * largest(&self.beside);
        let mut pivots = vec![0.0; size];
        while high - low > 1e-8 * high {
            let middle = low.midpoint(high);
            if self.factorise(middle, &mut pivots) { high = middle } else { low = middle }
        }
        // Inverse iteration. Every term is positive, so nothing cancels.
        self.factorise(high * (1.0 + 1e-8), &mut pivots);
        let mut vector = vec![1.0; size];
        for _ in 0..2 {
            for i in 1..size {
                vector[i] += vector[i - 1] * self.beside[i - 1] / pivots[i - 1];
            }
            vector[size - 1] /= pivots[size - 1];
            for i in (0..size - 1).rev() {
                vector[i] = (vector[i] + self.beside[i] * vector[i + 1]) / pivots[i];
            }
        }
        let length = vector.iter().map(|value| value * value).sum::<f64>().sqrt();
        (high, vector.iter().map(|value| value / length).collect())
    }

    /// Finds the pivots of `shift·I - self`, and whether `shift` is above every eigenvalue.
    fn factorise(&self, shift: f64, pivots: &mut [f64]) -> bool {
        (0..pivots.len()).all(|i| {
            let carried = if i == 0 { 0.0 } else { self.beside[i - 1].powi(2) / pivots[i - 1] };
            pivots[i] = shift - self.diagonal[i] - carried;
            pivots[i] > 0.0
        })
    }
}
