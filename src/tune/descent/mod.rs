//! Gradient descent on the last stage of MobileNetV4 and a linear classifier after it.

mod batch_norm;
mod layer;
mod optimiser;
#[cfg(test)]
mod tests;

use std::mem::swap;

pub use layer::Maps;
use ndarray::{Array1, Array2, ArrayView3, ArrayViewMut3, Axis};

use self::layer::Layer;
use self::optimiser::Parameter;
use super::network::Readout;
use crate::learn::softmax;
use crate::math::{add_scaled, product};
use crate::vision::{LayerBlock, LayerWeights};

/// How far a step moves each kind of weight at the peak rate.
const FILTER_RATE: f32 = 0.0075;
const NORM_RATE: f32 = 0.002;
const CLASSIFIER_RATE: f32 = 0.002;
/// The share of each label that is spread over all classes, since some labels are wrong.
const SMOOTHING: f32 = 0.1;

/// The weights that learn, with what they made of the last batch.
pub struct Learner {
    blocks: Vec<LayerBlock<Layer>>,
    /// Takes features less their `centre` and over their `spread` to a score for each class.
    slopes: Parameter,
    offsets: Parameter,
    centre: Array1<f32>,
    spread: f32,
    gradients: [Maps; 3],
}

impl Learner {
    /// Starts from these blocks, which do on the `sample` what they did, and favours no class.
    pub fn new(blocks: &[LayerBlock<LayerWeights>], class_count: usize, sample: &Maps) -> Self {
        let (mut learning, mut maps) = (Vec::new(), sample.clone());
        for block in blocks {
            let entering = maps.clone();
            learning.push(block.map(|weights| {
                let mut layer = Layer::new(weights, &maps);
                layer.forward(&maps);
                maps.clone_from(&layer.output);
                layer
            }));
            if block.residual {
                add_scaled(&mut maps.values, 1.0, &entering.values);
            }
        }
        let features = pooled(&maps);
        let centre = features.mean_axis(Axis(0)).expect("the sample has a map");
        let variance = (features - &centre).pow2().mean().unwrap_or(0.0);
        Self {
            blocks: learning,
            slopes: Parameter::new(Array2::zeros((centre.len(), class_count))),
            offsets: Parameter::new(Array2::zeros((1, class_count))),
            // Maps that are all alike have no spread to go by.
            spread: variance.sqrt().max(1e-2),
            centre,
            gradients: Default::default(),
        }
    }

    /// Learns from a batch, in which each map is of one of its `classes`, at a share of the peak
    /// rate. Gives the maps' features.
    pub fn step(&mut self, maps: &Maps, classes: &[&[usize]], rate: f32) -> Array2<f32> {
        let features = self.forward(maps);
        self.backward(maps, &features, classes);
        for layer in self.blocks.iter_mut().flat_map(|block| &mut block.layers) {
            if layer.is_pointwise() {
                layer.filters.muon_step(rate * FILTER_RATE);
            }
            layer.norm.gain.adam_step(rate * NORM_RATE);
            layer.norm.shift.adam_step(rate * NORM_RATE);
        }
        self.slopes.adam_step(rate * CLASSIFIER_RATE);
        self.offsets.adam_step(rate * CLASSIFIER_RATE);
        features
    }

    /// The blocks and the classifier as they have become.
    pub fn finish(self) -> (Vec<LayerBlock<LayerWeights>>, Readout) {
        let slopes = self.slopes.values / self.spread;
        let offsets = &self.offsets.values.row(0) - self.centre.dot(&slopes);
        let blocks = self.blocks.iter().map(|block| block.map(Layer::weights));
        (blocks.collect(), Readout { slopes, offsets })
    }

    fn forward(&mut self, maps: &Maps) -> Array2<f32> {
        let mut input = maps;
        for LayerBlock { layers, residual } in &mut self.blocks {
            let (entering, count) = (input, layers.len());
            for (place, layer) in (1..).zip(layers) {
                layer.forward(input);
                if *residual && place == count {
                    add_scaled(&mut layer.output.values, 1.0, &entering.values);
                }
                input = &layer.output;
            }
        }
        pooled(input)
    }

    fn chances(&self, features: &Array2<f32>) -> (Array2<f32>, Array2<f32>) {
        let standardised = (features - &self.centre) / self.spread;
        let mut chances = product(standardised.view(), self.slopes.values.view());
        chances += &self.offsets.values;
        chances.rows_mut().into_iter().for_each(softmax);
        (standardised, chances)
    }

    /// Finds every gradient of the batch's mean cross-entropy.
    fn backward(&mut self, maps: &Maps, features: &Array2<f32>, classes: &[&[usize]]) {
        let (standardised, mut by_scores) = self.chances(features);

        for (mut row, &classes) in by_scores.rows_mut().into_iter().zip(classes) {
            // Where any of several classes would be right, each is wanted as far as it is likely.
            let wanted = Vec::from_iter(classes.iter().map(|&class| row[class].max(1e-20)));
            let scale = (1.0 - SMOOTHING) / wanted.iter().sum::<f32>();
            classes.iter().zip(wanted).for_each(|(&class, wanted)| row[class] -= scale * wanted);
            row -= SMOOTHING / row.len() as f32;
        }
        by_scores /= classes.len() as f32;
        self.slopes.gradient = product(standardised.t(), by_scores.view());
        self.offsets.gradient = by_scores.sum_axis(Axis(0)).insert_axis(Axis(0));
        let by_features = product(by_scores.view(), self.slopes.values.t()) / self.spread;

        let [gradient, next, bypassing] = &mut self.gradients;
        unpool(&by_features, output_of(&self.blocks).unwrap_or(maps).side, gradient);
        for index in (0..self.blocks.len()).rev() {
            let (earlier, later) = self.blocks.split_at_mut(index);
            let (entering, block) = (output_of(earlier).unwrap_or(maps), &mut later[0]);
            if block.residual {
                bypassing.values.clone_from(&gradient.values);
            }
            for place in (0..block.layers.len()).rev() {
                let (before, rest) = block.layers.split_at_mut(place);
                let input = before.last().map_or(entering, |layer| &layer.output);
                rest[0].backward(input, gradient);
                // Going back through the largest layer is not worth it for one batch norm.
                if index == 0 && !before.iter().any(Layer::is_pointwise) {
                    return;
                }
                rest[0].pass_back(input, gradient, next);
                swap(gradient, next);
            }
            if block.residual {
                add_scaled(&mut gradient.values, 1.0, &bypassing.values);
            }
        }
    }
}

fn output_of(blocks: &[LayerBlock<Layer>]) -> Option<&Maps> {
    Some(&blocks.last()?.layers.last()?.output)
}

/// The mean pixel of each map.
fn pooled(maps: &Maps) -> Array2<f32> {
    let shape = (maps.count(), maps.side * maps.side, maps.channels);
    let pixels = ArrayView3::from_shape(shape, &maps.values).expect("whole maps");
    pixels.mean_axis(Axis(1)).expect("a map has a pixel")
}

/// From the gradient by each map's mean to that by its pixels.
fn unpool(by_means: &Array2<f32>, side: usize, by_pixels: &mut Maps) {
    let (count, channels) = by_means.dim();
    let values = by_pixels.reshape(count, side, channels);
    let mut pixels = ArrayViewMut3::from_shape((count, side * side, channels), values);
    let shares = (by_means / (side * side) as f32).insert_axis(Axis(1));
    pixels.as_mut().expect("whole maps").assign(&shares);
}
