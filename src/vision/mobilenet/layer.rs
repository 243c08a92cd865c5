//! One convolution, on square maps with channels last.

use super::weights::LayerWeights;
use crate::math::{Depthwise, FilterWindow, Finish, Packed};

/// A square of pixels. The buffer only grows, so that a pass allocates and clears nothing.
#[derive(Default)]
pub struct Activations {
    side: usize,
    channels: usize,
    buffer: Vec<f32>,
}

impl Activations {
    /// The pixels along each side.
    pub fn side(&self) -> usize {
        self.side
    }

    /// The channels of each pixel in turn, row by row.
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
    window: FilterWindow,
    relu: bool,
    filters: Filters,
    bias: Vec<f32>,
}

enum Filters {
    Dense(Packed),
    Depthwise(Depthwise),
}

impl Convolution {
    pub fn new(weights: &LayerWeights) -> Self {
        let LayerWeights { window, relu, ref filters, ref bias } = *weights;
        let filters = match weights.is_depthwise() {
            true => Filters::Depthwise(Depthwise::new(window, filters.view())),
            false => Filters::Dense(Packed::new(filters.view())),
        };
        Self { window, relu, filters, bias: bias.clone() }
    }

    /// Writes the result to `out` or, with `accumulate`, adds it to what is there.
    pub fn apply(&self, input: &Activations, accumulate: bool, out: &mut Activations) {
        let (window, outputs, relu) = (self.window, self.bias.len(), self.relu);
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
                let mut patches = vec![0.0; side * window.size.pow(2) * input.channels];
                for (y, out) in out.chunks_exact_mut(side * outputs).enumerate() {
                    self.gather_patches(input, y, &mut patches);
                    filters.product_into(&patches, finish, out);
                }
            }
        }
    }

    /// Copies what the window sees at each pixel of output row `y` into a row of `patches`.
    fn gather_patches(&self, input: &Activations, y: usize, patches: &mut [f32]) {
        let (window, channels) = (self.window, input.channels);
        let (tap_rows, top) = window.taps(y, input.side);
        for (x, patch) in patches.chunks_exact_mut(window.size.pow(2) * channels).enumerate() {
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
