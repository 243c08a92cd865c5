//! The two kinds of layers that have weights.

use std::io::Read;

use ndarray::ArrayView2;

use super::activation::standardise;
use crate::math::{Finish, Packed};
use crate::vision::WeightsError;
use crate::vision::weights::{Quantised, read_halves};

/// How a layer's weights are shipped.
#[derive(Debug, Clone, Copy)]
pub enum Precision {
    Half,
    /// Whole steps, in one byte each.
    Byte,
}

/// `input · weights + bias`.
pub struct Linear {
    weights: Packed,
    bias: Vec<f32>,
}

impl Linear {
    /// Takes a row of inputs for each output, then the biases, off the front of `packed`.
    pub fn read(
        packed: &mut dyn Read,
        [inputs, outputs]: [usize; 2],
        precision: Precision,
    ) -> Result<Self, WeightsError> {
        let weights = match precision {
            Precision::Half => {
                Packed::half_precision(matrix(&read_halves(packed, outputs * inputs)?, inputs).t())
            }
            Precision::Byte => {
                let Quantised { steps, units } = Quantised::read(packed, outputs, inputs)?;
                Packed::bytes(&steps, units)
            }
        };
        Ok(Self { weights, bias: read_halves(packed, outputs)? })
    }

    pub fn add_to(&self, input: &[f32], out: &mut [f32]) {
        let finish = Finish { bias: Some(&self.bias), accumulate: true, ..Finish::default() };
        self.weights.product_into(input, finish, out);
    }

    pub fn write_to(&self, input: &[f32], out: &mut [f32]) {
        let finish = Finish { bias: Some(&self.bias), ..Finish::default() };
        self.weights.product_into(input, finish, out);
    }
}

/// Layer normalisation. Folding its gains into the next layer would make that layer's weights so
/// uneven that rounding them loses four times as much.
pub struct Norm {
    gain: Vec<f32>,
    bias: Vec<f32>,
}

impl Norm {
    pub fn read(packed: &mut dyn Read, width: usize) -> Result<Self, WeightsError> {
        Ok(Self { gain: read_halves(packed, width)?, bias: read_halves(packed, width)? })
    }

    pub fn apply(&self, tokens: &[f32], out: &mut Vec<f32>) {
        let width = self.gain.len();
        out.resize(tokens.len(), 0.0);
        for (token, out) in tokens.chunks_exact(width).zip(out.chunks_exact_mut(width)) {
            standardise(token, out);
            for ((value, gain), bias) in out.iter_mut().zip(&self.gain).zip(&self.bias) {
                *value = *value * gain + bias;
            }
        }
    }
}

pub(super) fn matrix(values: &[f32], width: usize) -> ArrayView2<'_, f32> {
    ArrayView2::from_shape((values.len() / width, width), values).expect("whole rows")
}
