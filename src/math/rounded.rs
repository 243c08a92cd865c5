//! Rows of a matrix as 16-bit integers.

use super::dot;

/// Every row is scaled to this length. Then each value fits an `i16`, and by the Cauchy–Schwarz
/// inequality each sum in a product of two rows fits an `i32`, however long they are.
const LENGTH: f32 = 32_000.0;

/// Adding this to a small number leaves the nearest whole number in the lowest bits.
pub const ROUNDER: f32 = (3 << 22) as f32;

pub struct Rounded {
    /// Two `i16` in each, row by row. A row of odd width ends with a zero.
    pub pairs: Vec<u32>,
    /// What one stands for in each row.
    pub units: Vec<f32>,
}

impl Rounded {
    pub fn new(values: &[f32], rows: usize, width: usize) -> Self {
        let pair_count = width.div_ceil(2);
        let mut pairs = vec![0; rows * pair_count];
        let round_row = |row: usize| {
            let values = &values[row * width..][..width];
            let unit = dot(values, values).sqrt() / LENGTH;
            let scale = if unit > 0.0 { unit.recip() } else { 0.0 };
            let integers: &mut [i16] = bytemuck::cast_slice_mut(&mut pairs[row * pair_count..]);
            for (integer, value) in integers.iter_mut().zip(values) {
                *integer = (value * scale + ROUNDER).to_bits() as i16;
            }
            unit
        };
        let units = (0..rows).map(round_row).collect();
        Self { pairs, units }
    }
}
