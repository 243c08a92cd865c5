//! What the networks' tests share.

use crate::math::{dot, squared_distance};

/// The safetensors file that an environment variable names.
pub fn published(variable: &str) -> Vec<u8> {
    std::fs::read(std::env::var(variable).expect("the variable names the weights")).unwrap()
}

/// The input that PyTorch's outputs were computed for.
pub fn waves(side: usize) -> Vec<f32> {
    let value = |index: usize| {
        let [channel, x, y] = [index % 3, index / 3 % side, index / 3 / side].map(|n| n as f32);
        (0.05 * (channel + 1.0) * x).sin() + (0.03 * y + channel).cos()
    };
    (0..side * side * 3).map(value).collect()
}

pub fn relative_error(found: &[f32], expected: &[f32]) -> f32 {
    (squared_distance(found, expected) / dot(expected, expected)).sqrt()
}
