//! The forward pass of MobileNetV4-conv-small, up to its classifier.

mod architecture;
mod body;
mod layer;
#[cfg(not(target_arch = "wasm32"))]
mod pack;
mod weights;

use std::io::Read;

pub use architecture::{EARLY_BLOCKS, LayerBlock};
pub use body::Body;

#[cfg(not(target_arch = "wasm32"))]
pub use pack::pack_mobilenet;
pub use weights::{LayerWeights, MobileNetWeights};

use super::picture::IMAGENET_STATISTICS;

use super::{FeatureMap, Picture, WeightsError};

use layer::{Activations, Convolution};

pub const FEATURES: usize = 1280;
/// The sides of the maps that are handed out.
const KEPT_SIDES: [usize; 2] = [14, 7];

/// The network with its working memory.
pub struct MobileNet {
    body: Body,
    head: Convolution,
}

impl MobileNet {
    /// The width and height of the input.
    pub const SIDE: usize = 224;

    /// From weights as the build packs them.
    pub fn new(packed: &mut dyn Read) -> Result<Self, WeightsError> {
        let MobileNetWeights { body, head } = MobileNetWeights::read(packed)?;
        Ok(Self { body: Body::new(&body), head: Convolution::new(&head) })
    }

    /// The features of the whole picture, squashed to a square.
    pub fn describe(&mut self, picture: &Picture) -> Vec<f32> {
        picture.write_network_input(Self::SIDE, IMAGENET_STATISTICS, self.body.input(Self::SIDE));
        self.run(|_| {})
    }

    /// The same, with the last map of each of the two coarsest sizes.
    pub fn describe_with_maps(&mut self, picture: &Picture) -> (Vec<f32>, Vec<FeatureMap>) {
        picture.write_network_input(Self::SIDE, IMAGENET_STATISTICS, self.body.input(Self::SIDE));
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
        self.body.input(Self::SIDE).copy_from_slice(input);
        self.run(|_| {})
    }

    fn run(&mut self, watch: impl FnMut(&Activations)) -> Vec<f32> {
        let [mut pooled, mut features] = Default::default();
        self.body.run(watch).pool(&mut pooled);
        self.head.apply(&pooled, false, &mut features);
        features.values().to_vec()
    }
}

#[cfg(test)]
mod tests;
