//! One convolution, on square maps with channels last.

use std::io::Read;

use ndarray::ArrayView2;

use super::architecture::LayerShape;
use crate::math::{Depthwise, Finish, Packed};
use crate::vision::weights::{WeightsError, read_halves};

/// A square of pixels. The buffer only grows, so that a pass allocates and clears nothing.
#[derive(Default)]
pub struct Activations {
    side: usize,
    channels: usize,
    buffer: Vec<f32>,
}

impl Activations {
    pub fn side(&self) -> usize {
        self.side
    }

    pub fn values(&self) -> &[f32] {
        &self.buffer[..self.side * self.side * self.channels]
    }

    /// Sets the shape and hands out the values, which are whatever the buffer held.
    pub fn reshape(&mut self, side: usize, channels: usize) -> &mut [f32] {
        (self.side, self.channels) = (side, channels);
        let length = side * side * channels;
        self.buffer.resize(self.buffer.len().max(length), 0.0);
        &mut self.buffer[..length]
    }

    /// Writes the mean of all pixels to `out`.
    pub fn pool(&self, out: &mut Self) {
        let mean = out.reshape(1, self.channels);
        mean.fill(0.0);
        for pixel in self.values().chunks_exact(self.channels) {
            crate::math::add_scaled(mean, 1.0 / (self.side * self.side) as f32, pixel);
        }
    }
}

pub struct Convolution {
    shape: LayerShape,
    filters: Filters,
    bias: Vec<f32>,
}

enum Filters {
    Dense(Packed),
    Depthwise(Depthwise),
}

impl Convolution {
    /// Takes a layer off the front of `packed`: little-endian `f16`, with a row of output channels
    /// for each tap and input channel, then a row of biases.
    pub fn read(shape: LayerShape, packed: &mut dyn Read) -> Result<Self, WeightsError> {
        let weights = read_halves(packed, shape.depth() * shape.outputs)?;
        let bias = read_halves(packed, shape.outputs)?;
        let weights = ArrayView2::from_shape((shape.depth(), shape.outputs), &weights);
        let weights = weights.expect("counted above");
        let filters = match shape.inputs {
            1 => Filters::Depthwise(Depthwise::new(shape.window, weights)),
            _ => Filters::Dense(Packed::new(weights)),
        };
        Ok(Self { shape, filters, bias })
    }

    /// Writes the result to `out` or, with `accumulate`, adds it to what is there.
    pub fn apply(&self, input: &Activations, accumulate: bool, out: &mut Activations) {
        let LayerShape { window, outputs, relu, .. } = self.shape;
        let side = window.output_side(input.side);
        let out = out.reshape(side, outputs);
        let finish = Finish { bias: Some(&self.bias), accumulate, relu };
        match &self.filters {
            Filters::Depthwise(filters) => {
                assert!(!accumulate, "no block ends in a depthwise layer");
                filters.apply(input.values(), input.side, &self.bias, relu, out);
            }
            Filters::Dense(filters) if window.size == 1 => {
                filters.product_into(input.values(), finish, out);
            }
            Filters::Dense(filters) => {
                // One row of the output at a time, so that the patches stay in cache.
                let mut patches = vec![0.0; side * self.shape.depth()];
                for (y, out) in out.chunks_exact_mut(side * outputs).enumerate() {
                    self.gather_patches(input, y, &mut patches);
                    filters.product_into(&patches, finish, out);
                }
            }
        }
    }

    /// Copies what the window sees at each pixel of output row `y` into a row of `patches`.
    fn gather_patches(&self, input: &Activations, y: usize, patches: &mut [f32]) {
        let (window, channels) = (self.shape.window, input.channels);
        let (tap_rows, top) = window.taps(y, input.side);
        for (x, patch) in patches.chunks_exact_mut(self.shape.depth()).enumerate() {
            let (tap_columns, left) = window.taps(x, input.side);
            if tap_rows.len() < window.size || tap_columns.len() < window.size {
                patch.fill(0.0);
            }
            let length = tap_columns.len() * channels;
            for (row, tap_row) in (top..).zip(tap_rows.clone()) {
                let source = &input.buffer[(row * input.side + left) * channels..][..length];
                let target = (tap_row * window.size + tap_columns.start) * channels;
                patch[target..][..length].copy_from_slice(source);
            }
        }
    }
}
