//! A vector at one byte a value.

use serde::{Deserialize, Serialize};

/// Each value is one of 256 even steps from the lowest to the highest.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Compact {
    lowest: f32,
    step: f32,
    #[serde(with = "serde_bytes")]
    codes: Vec<u8>,
}

impl Compact {
    pub fn new(values: &[f32]) -> Self {
        // Zero is kept in range, so that the many zeros after a ReLU come back exactly.
        let lowest = values.iter().copied().fold(0.0, f32::min);
        let highest = values.iter().copied().fold(0.0, f32::max);
        let step = ((highest - lowest) / f32::from(u8::MAX)).max(f32::MIN_POSITIVE);
        let codes = values.iter().map(|value| ((value - lowest) / step + 0.5) as u8).collect();
        Self { lowest, step, codes }
    }

    pub fn values(&self) -> impl Iterator<Item = f32> + '_ {
        let Self { lowest, step, .. } = *self;
        self.codes.iter().map(move |&code| lowest + step * f32::from(code))
    }

    pub fn to_vec(&self) -> Vec<f32> {
        self.values().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_come_back_within_half_a_step() {
        let values = [-1.0, 0.013, 0.7, 1.55];
        for (before, after) in values.iter().zip(Compact::new(&values).values()) {
            assert!((before - after).abs() <= 0.005);
        }
        assert_eq!(Compact::new(&[0.0; 3]).to_vec(), [0.0; 3]);
    }
}
