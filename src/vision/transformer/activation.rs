//! What happens between the matrix products, as loops with no call or branch, which become SIMD.

use std::f32::consts::LOG2_E;

use crate::math::{ROUNDER, dot};

pub const LAYER_NORM_EPSILON: f32 = 1e-6;
/// The logit of the normal distribution function over `x`, as a polynomial in the square of `x`.
pub const GELU_SLOPE: [f32; 3] = [1.595_015_8, 0.074_011_29, -0.000_703_033_6];

/// Writes a token with a mean of zero and a variance of one.
pub fn standardise(token: &[f32], out: &mut [f32]) {
    let width = token.len() as f32;
    let mean = reduce(token, 0.0, |a, b| a + b) / width;
    out.iter_mut().zip(token).for_each(|(out, value)| *out = value - mean);
    let scale = (dot(out, out) / width + LAYER_NORM_EPSILON).sqrt().recip();
    out.iter_mut().for_each(|value| *value *= scale);
}

/// Softmax of scores that were already multiplied by log₂ e.
pub fn softmax_base_2(scores: &mut [f32]) {
    let highest = reduce(scores, f32::MIN, larger);
    scores.iter_mut().for_each(|score| *score = exp2(*score - highest));
    let scale = reduce(scores, 0.0, |a, b| a + b).recip();
    scores.iter_mut().for_each(|score| *score *= scale);
}

/// `x` times the normal distribution function, whose logit is fitted by an odd polynomial.
/// SigLIP was trained with a rougher fit, which differs by less than 0.0005.
pub fn gelu(values: &mut [f32]) {
    for x in values {
        // The fit holds up to 6, and by then the distribution function is flat.
        let square = smaller(*x * *x, 36.0);
        let slope = GELU_SLOPE[0] + square * (GELU_SLOPE[1] + square * GELU_SLOPE[2]);
        *x /= 1.0 + exp2(-LOG2_E * *x * slope);
    }
}

/// Two to the power of `x`. It levels off early enough that no product is subnormal, which is slow.
#[inline(always)]
fn exp2(x: f32) -> f32 {
    let x = smaller(larger(x, -60.0), 60.0);
    let rounded = x + ROUNDER;
    let rest = x - (rounded - ROUNDER);
    let power = 0.240_247_45 + rest * (0.055_917_86 + rest * 0.009_570_102);
    let power = 0.999_999_3 + rest * (0.693_121_8 + rest * power);
    f32::from_bits(power.to_bits().wrapping_add(rounded.to_bits() << 23))
}

/// One instruction, where `f32::max` takes several to deal with NaN.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a < b { b } else { a }
}

#[inline(always)]
fn smaller(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

/// Folds in independent lanes.
#[inline(always)]
fn reduce(values: &[f32], identity: f32, combine: impl Fn(f32, f32) -> f32) -> f32 {
    let (chunks, rest) = values.as_chunks::<16>();
    let mut lanes = [identity; 16];
    for chunk in chunks {
        lanes.iter_mut().zip(chunk).for_each(|(lane, &value)| *lane = combine(*lane, value));
    }
    lanes.iter().chain(rest).copied().fold(identity, combine)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gelu_follows_the_integral_of_the_normal_density() {
        let step = 1e-3;
        let density = |x: f64| (-x * x / 2.0).exp() / std::f64::consts::TAU.sqrt();
        let mut distribution = 0.0;
        for x in (-30_000..30_000).map(|index| f64::from(index) * step) {
            distribution += density(x - step / 2.0) * step;
            let mut found = [x as f32];
            gelu(&mut found);
            assert!((f64::from(found[0]) - x * distribution).abs() < 5e-5, "at {x}");
        }
    }

    #[test]
    fn softmax_agrees_with_the_definition_for_scores_of_any_size() {
        for spread in [0.1, 5.0, 900.0] {
            let mut scores: Vec<f32> = (0..37).map(|index| spread * (index as f32).sin()).collect();
            let powers: Vec<f64> = scores.iter().map(|&score| f64::from(score).exp2()).collect();
            softmax_base_2(&mut scores);
            for (found, power) in scores.into_iter().zip(&powers) {
                assert!((f64::from(found) - power / powers.iter().sum::<f64>()).abs() < 1e-5);
            }
        }
    }
}
