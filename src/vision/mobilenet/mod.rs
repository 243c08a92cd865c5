//! The forward pass of MobileNetV4-conv-small, up to its classifier.

mod architecture;
mod layer;
#[cfg(not(target_arch = "wasm32"))]
mod pack;

use std::mem::swap;

#[cfg(not(target_arch = "wasm32"))]
pub use pack::pack_mobilenet;

use super::Picture;
use architecture::{Block, body_and_head};
use layer::{Layer, Map};

pub const FEATURES: usize = 1280;
/// ImageNet's mean and standard deviation for each channel, which the network was trained with.
const CHANNEL_STATISTICS: [(f32, f32); 3] = [(0.485, 0.229), (0.456, 0.224), (0.406, 0.225)];

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum WeightsError {
    #[error("The network's weights are incomplete, or belong to another network.")]
    Length,
    #[error("The network's weights are not a safetensors file.")]
    Format,
    #[error("The weights are not those of MobileNetV4: {0} is missing or has another shape.")]
    Tensor(String),
}

/// The network with its working memory.
pub struct MobileNet {
    body: Vec<Block<Layer>>,
    head: Layer,
    /// What passes from block to block.
    trunk: Map,
    /// What passes between the layers of a block.
    branch: Map,
    spare: Map,
}

impl MobileNet {
    /// The width and height of the input.
    pub const SIDE: usize = 224;

    pub fn new(mut packed_weights: &[u8]) -> Result<Self, WeightsError> {
        let mut read = |shape| Layer::read(shape, &mut packed_weights);
        let (blocks, head) = body_and_head();
        let mut body = Vec::new();
        for Block { layers, residual } in blocks {
            let layers = layers.into_iter().map(&mut read).collect::<Result<_, _>>()?;
            body.push(Block { layers, residual });
        }
        let head = read(head)?;
        if !packed_weights.is_empty() {
            return Err(WeightsError::Length);
        }
        let [trunk, branch, spare] = Default::default();
        Ok(Self { body, head, trunk, branch, spare })
    }

    /// The features of the whole picture, squashed to a square.
    pub fn describe(&mut self, picture: &Picture) -> Vec<f32> {
        let square = picture.resized(Self::SIDE as u32, Self::SIDE as u32);
        let scaling =
            CHANNEL_STATISTICS.map(|(mean, spread)| (1.0 / 255.0 / spread, mean / spread));
        let input = self.trunk.reshape(Self::SIDE, 3).as_chunks_mut::<3>().0;
        for (input, pixel) in input.iter_mut().zip(square.rgb().as_chunks::<3>().0) {
            for (channel, (scale, offset)) in scaling.into_iter().enumerate() {
                input[channel] = f32::from(pixel[channel]) * scale - offset;
            }
        }
        self.run()
    }

    /// The features of an input that is already normalised: rows of pixels of three channels.
    pub fn forward(&mut self, input: &[f32]) -> Vec<f32> {
        self.trunk.reshape(Self::SIDE, 3).copy_from_slice(input);
        self.run()
    }

    fn run(&mut self) -> Vec<f32> {
        let Self { body, head, trunk, branch, spare } = self;
        for Block { layers, residual } in body {
            let (first, rest) = layers.split_first().expect("a block has layers");
            first.apply(trunk, false, branch);
            let Some((last, middle)) = rest.split_last() else {
                swap(trunk, branch);
                continue;
            };
            for layer in middle {
                layer.apply(branch, false, spare);
                swap(branch, spare);
            }
            last.apply(branch, *residual, trunk);
        }
        trunk.pool(branch);
        head.apply(branch, false, spare);
        spare.values().to_vec()
    }
}

#[cfg(test)]
mod tests;
