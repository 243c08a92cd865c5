//! The two kinds of layers that have weights.

use std::io::Read;

use half::f16;

use super::activation::standardise;
use crate::vision::WeightsError;
use crate::vision::weights::{Quantised, read_bytes, read_halves};

/// How a layer's weights are shipped.
#[derive(Debug, Clone, Copy)]
pub enum Precision {
    Half,
    /// Whole steps, in one byte each.
    Byte,
}

/// `input · weights + bias`, as it is shipped.
#[derive(Clone)]
pub struct LinearWeights {
    pub inputs: usize,
    pub matrix: Matrix,
    pub bias: Vec<f32>,
}

/// A row of inputs for each output.
#[derive(Clone)]
pub enum Matrix {
    Halves(Vec<f16>),
    Bytes(Quantised),
}

impl LinearWeights {
    /// Takes the matrix, then the biases, off the front of `packed`.
    pub fn read(
        packed: &mut dyn Read,
        [inputs, outputs]: [usize; 2],
        precision: Precision,
    ) -> Result<Self, WeightsError> {
        let matrix = match precision {
            Precision::Half => {
                let bytes = read_bytes(packed, 2 * outputs * inputs)?;
                Matrix::Halves(
                    bytes.as_chunks().0.iter().copied().map(f16::from_le_bytes).collect(),
                )
            }
            Precision::Byte => Matrix::Bytes(Quantised::read(packed, outputs, inputs)?),
        };
        Ok(Self { inputs, matrix, bias: read_halves(packed, outputs)? })
    }
}

/// Layer normalisation. Folding its gains into the next layer would make that layer's weights so
/// uneven that rounding them loses four times as much.
#[derive(Clone)]
pub struct Norm {
    pub gain: Vec<f32>,
    pub bias: Vec<f32>,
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
