//! The forward pass of MobileNetV4-conv-small, up to its classifier.

mod architecture;
mod layer;
#[cfg(not(target_arch = "wasm32"))]
mod pack;

use std::io::Read;
use std::mem::swap;

#[cfg(not(target_arch = "wasm32"))]
pub use pack::pack_mobilenet;

use super::picture::IMAGENET_STATISTICS;
use super::weights::expect_end;
use super::{FeatureMap, Picture, WeightsError};
use architecture::{LayerBlock, body_and_head};
use layer::{Activations, Convolution};

pub const FEATURES: usize = 1280;
/// The sides of the maps that are handed out.
const KEPT_SIDES: [usize; 2] = [14, 7];

/// The network with its working memory.
pub struct MobileNet {
    body: Vec<LayerBlock<Convolution>>,
    head: Convolution,
    /// What passes from block to block.
    trunk: Activations,
    /// What passes between the layers of a block.
    branch: Activations,
    spare: Activations,
}

impl MobileNet {
    /// The width and height of the input.
    pub const SIDE: usize = 224;

    /// From weights as the build packs them.
    pub fn new(packed: &mut dyn Read) -> Result<Self, WeightsError> {
        let mut read = |shape| Convolution::read(shape, packed);
        let (blocks, head) = body_and_head();
        let mut body = Vec::new();
        for LayerBlock { layers, residual } in blocks {
            let layers = layers.into_iter().map(&mut read).collect::<Result<_, _>>()?;
            body.push(LayerBlock { layers, residual });
        }
        let head = read(head)?;
        expect_end(packed)?;
        let [trunk, branch, spare] = Default::default();
        Ok(Self { body, head, trunk, branch, spare })
    }

    /// The features of the whole picture, squashed to a square.
    pub fn describe(&mut self, picture: &Picture) -> Vec<f32> {
        picture.write_network_input(
            Self::SIDE,
            IMAGENET_STATISTICS,
            self.trunk.reshape(Self::SIDE, 3),
        );
        self.run(|_| {})
    }

    /// The same, with the last map of each of the two coarsest sizes.
    pub fn describe_with_maps(&mut self, picture: &Picture) -> (Vec<f32>, Vec<FeatureMap>) {
        picture.write_network_input(
            Self::SIDE,
            IMAGENET_STATISTICS,
            self.trunk.reshape(Self::SIDE, 3),
        );
        let mut kept = KEPT_SIDES.map(|side| (side, Vec::new()));
        let features = self.run(|map| {
            for (_, values) in kept.iter_mut().filter(|(side, _)| *side == map.side()) {
                map.values().clone_into(values);
            }
        });
        (features, kept.map(|(side, values)| FeatureMap::new(side, values)).into())
    }

    /// The features of an input that is already normalised: rows of pixels of three channels.
    pub fn forward(&mut self, input: &[f32]) -> Vec<f32> {
        self.trunk.reshape(Self::SIDE, 3).copy_from_slice(input);
        self.run(|_| {})
    }

    /// Shows `watch` what each block takes in, and what the last gives out.
    fn run(&mut self, mut watch: impl FnMut(&Activations)) -> Vec<f32> {
        let Self { body, head, trunk, branch, spare } = self;
        for LayerBlock { layers, residual } in body {
            watch(trunk);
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
        watch(trunk);
        trunk.pool(branch);
        head.apply(branch, false, spare);
        spare.values().to_vec()
    }
}

#[cfg(test)]
mod tests;
