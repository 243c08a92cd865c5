//! One convolution with its batch norm, forwards and backwards, on a batch of square maps.

use ndarray::{Array2, ArrayView2, Axis, aview1, s};

use super::batch_norm::BatchNorm;
use super::optimiser::Parameter;
use crate::math::{Depthwise, FilterWindow, Finish, Packed, transposed_product};
use crate::vision::LayerWeights;

/// Maps of one size, one after another, with channels last.
#[derive(Clone, Default)]
pub struct Maps {
    pub side: usize,
    pub channels: usize,
    pub values: Vec<f32>,
}

impl Maps {
    pub fn count(&self) -> usize {
        self.values.len() / self.map_length()
    }

    pub fn map_length(&self) -> usize {
        self.side * self.side * self.channels
    }

    /// Sets the shape and hands out the values, which are whatever the buffer held.
    pub fn reshape(&mut self, count: usize, side: usize, channels: usize) -> &mut [f32] {
        (self.side, self.channels) = (side, channels);
        self.values.resize(count * self.map_length(), 0.0);
        &mut self.values
    }

    fn pixels(&self) -> ArrayView2<'_, f32> {
        let shape = (self.values.len() / self.channels, self.channels);
        ArrayView2::from_shape(shape, &self.values).expect("whole pixels")
    }
}

pub struct Layer {
    window: FilterWindow,
    relu: bool,
    /// Each has a root mean square of one at first, since the batch norm undoes any scale.
    pub filters: Parameter,
    /// The filters as they are and as they run backwards, if they are depthwise. Those do not
    /// learn, which costs no accuracy.
    depthwise: Option<[Depthwise; 2]>,
    pub norm: BatchNorm,
    normalised: Maps,
    pub output: Maps,
}

impl Layer {
    /// A pointwise or depthwise layer that does on this `input` what its weights did.
    pub fn new(weights: &LayerWeights, input: &Maps) -> Self {
        let LayerWeights { window, relu, ref filters, ref bias } = *weights;
        let scales = filters.pow2().mean_axis(Axis(0)).expect("a filter has weights").sqrt() + 1e-8;
        let filters = Parameter::new(filters / &scales);
        let depthwise = weights.is_depthwise().then(|| {
            let unstrided = FilterWindow { stride: 1, ..window };
            let reversed = filters.values.slice(s![..;-1, ..]);
            [Depthwise::new(window, filters.values.view()), Depthwise::new(unstrided, reversed)]
        });
        let mut sums = Maps::default();
        convolve(window, &filters.values, depthwise.as_ref(), input, &mut sums);
        let norm = BatchNorm::unfolding(&sums.values, &scales.to_vec(), bias);
        Self { window, relu, filters, depthwise, norm, normalised: sums, output: Maps::default() }
    }

    pub fn is_pointwise(&self) -> bool {
        self.depthwise.is_none()
    }

    pub fn forward(&mut self, input: &Maps) {
        let sums = &mut self.normalised;
        convolve(self.window, &self.filters.values, self.depthwise.as_ref(), input, sums);
        let output = self.output.reshape(sums.count(), sums.side, sums.channels);
        let floor = if self.relu { 0.0 } else { f32::NEG_INFINITY };
        self.norm.forward(&mut sums.values, floor, output);
    }

    /// Works out the gradients of its parameters from that by its output, which becomes that by its sums.
    pub fn backward(&mut self, input: &Maps, gradient: &mut Maps) {
        if self.relu {
            for (gradient, &output) in gradient.values.iter_mut().zip(&self.output.values) {
                *gradient = if output > 0.0 { *gradient } else { 0.0 };
            }
        }
        self.norm.backward(&self.normalised.values, &mut gradient.values);
        if self.is_pointwise() {
            self.filters.gradient = transposed_product(input.pixels(), gradient.pixels());
        }
    }

    /// From the gradient by its sums to that by its input.
    pub fn pass_back(&self, input: &Maps, by_sums: &Maps, by_input: &mut Maps) {
        let by_input = by_input.reshape(input.count(), input.side, input.channels);
        let Some([_, reversed]) = &self.depthwise else {
            let filters = Packed::new(self.filters.values.t());
            return filters.product_into(&by_sums.values, Finish::default(), by_input);
        };
        let (channels, stride) = (input.channels, self.window.stride);
        let (no_bias, mut spread) = (vec![0.0; channels], vec![0.0; input.map_length()]);
        let maps = by_sums.values.chunks_exact(by_sums.map_length());
        for (map, by_input) in maps.zip(by_input.chunks_exact_mut(input.map_length())) {
            // Each pixel goes back to where its window was centred, with zeros between.
            for (place, pixel) in map.chunks_exact(channels).enumerate() {
                let centre = stride * (place / by_sums.side * input.side + place % by_sums.side);
                spread[centre * channels..][..channels].copy_from_slice(pixel);
            }
            reversed.apply(&spread, input.side, &no_bias, false, by_input);
        }
    }

    /// With the batch norm folded in again.
    pub fn weights(&self) -> LayerWeights {
        let (scales, bias) = self.norm.folded();
        let filters = &self.filters.values * &aview1(&scales);
        LayerWeights { window: self.window, relu: self.relu, filters, bias }
    }
}

fn convolve(
    window: FilterWindow,
    filters: &Array2<f32>,
    depthwise: Option<&[Depthwise; 2]>,
    input: &Maps,
    sums: &mut Maps,
) {
    let (side, channels) = (window.output_side(input.side), filters.ncols());
    let sums = sums.reshape(input.count(), side, channels);
    let Some([depthwise, _]) = depthwise else {
        return Packed::new(filters.view()).product_into(&input.values, Finish::default(), sums);
    };
    let (no_bias, maps) = (vec![0.0; channels], input.values.chunks_exact(input.map_length()));
    for (map, sums) in maps.zip(sums.chunks_exact_mut(side * side * channels)) {
        depthwise.apply(map, input.side, &no_bias, false, sums);
    }
}
