//! A support vector machine with the squared hinge loss, by coordinate descent on its dual.
//!
//! It works from the examples' dot products, which one matrix product gives for all classes.

use rand::seq::SliceRandom;
use rand_pcg::Pcg32;

use crate::math::add_scaled;

/// The square of the constant feature that stands in for a bias.
const BIAS_FEATURE: f32 = 0.3;
/// How far a margin may be from where it belongs.
const TOLERANCE: f32 = 0.02;
const MOST_SWEEPS: usize = 30;

/// The weight vector is the sum of the examples, each times its coefficient.
pub(super) struct Solution {
    pub coefficients: Vec<f32>,
    pub bias: f32,
}

/// Separates the examples that are `inside` from the rest. Each has its own `softness`, 1 / 2C.
pub(super) fn solve(
    dot_products: &[&[f32]],
    inside: &[bool],
    softness: &[f32],
    random: &mut Pcg32,
) -> Solution {
    let (mut coefficients, mut bias) = (vec![0.0; inside.len()], 0.0);
    let mut outputs = vec![0.0; inside.len()];
    let mut order: Vec<usize> = (0..inside.len()).collect();
    for _ in 0..MOST_SWEEPS {
        order.shuffle(random);
        let mut is_settled = true;
        for &example in &order {
            let (row, softness) = (dot_products[example], softness[example]);
            let sign = if inside[example] { 1.0 } else { -1.0 };
            let weight: f32 = sign * coefficients[example];
            let shortfall = 1.0 - sign * (outputs[example] + bias) - softness * weight;
            let curvature = row[example] + BIAS_FEATURE + softness;
            let change = (shortfall / curvature).max(-weight);
            if change.abs() * curvature > TOLERANCE {
                is_settled = false;
                coefficients[example] += sign * change;
                bias += sign * change * BIAS_FEATURE;
                add_scaled(&mut outputs, sign * change, row);
            }
        }
        if is_settled {
            break;
        }
    }
    Solution { coefficients, bias }
}

#[cfg(test)]
mod tests {
    use ndarray::{Array1, aview1};
    use rand::SeedableRng;

    use super::*;
    use crate::math::{noise, row_slices};

    #[test]
    fn agrees_with_gradient_descent_on_the_primal() {
        let (points, softness) = (noise(60, 12, 1) / 2.0, 1.0);
        let inside: Vec<bool> = points.outer_iter().map(|p| p[0] + p[1] * p[2] > 0.1).collect();
        let signs = aview1(&inside).mapv(|inside| if inside { 1.0 } else { -1.0 });
        let (mut weights, mut bias) = (Array1::<f32>::zeros(12), 0.0);
        for _ in 0..2000 {
            let shortfalls = 1.0 - &signs * (points.dot(&weights) + bias);
            let pull = &signs * shortfalls.mapv(|shortfall: f32| shortfall.max(0.0)) / softness;
            weights += &((pull.dot(&points) - &weights) * 0.01);
            bias += (pull.sum() * BIAS_FEATURE - bias) * 0.01;
        }

        let products = points.dot(&points.t());
        let mut random = Pcg32::seed_from_u64(0);
        let found = solve(&row_slices(products.view()), &inside, &[softness; 60], &mut random);
        let error = aview1(&found.coefficients).dot(&points) - weights;
        assert!(error.iter().all(|error| error.abs() < 0.05), "{error}");
        assert!((found.bias - bias).abs() < 0.05);
    }
}
