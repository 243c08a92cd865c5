//! The forward pass of DINOv2-small, a vision transformer.

#[cfg(not(target_arch = "wasm32"))]
mod pack;

use std::io::Read;

#[cfg(not(target_arch = "wasm32"))]
pub use pack::pack_dinov2;

use super::picture::IMAGENET_STATISTICS;
use super::transformer::{
    Block, Norm, Patching, Precision, Sink, Slot, Step, Transformer, Wanted, describe_encoder,
};
use super::weights::expect_end;
use super::{FeatureMap, Picture, WeightsError};

/// The values in a token.
pub const FEATURES: usize = 384;
const PATCHING: Patching =
    Patching { grid: 16, patch_side: 14, class_tokens: 1, statistics: IMAGENET_STATISTICS };

/// The network's [`super::Description`].
pub fn describe(packed: &mut dyn Read, sink: Sink) -> Result<(), WeightsError> {
    PATCHING.describe(packed, FEATURES, Precision::Half, sink)?;
    describe_encoder(packed, FEATURES, Precision::Half, Block::Last, sink)?;
    let norm = Norm::read(packed, FEATURES)?;
    sink(Step::Normalise { norm, from: Slot::Tokens, to: Slot::Output });
    expect_end(packed)
}

/// The network on the processor.
pub struct Dinov2(Transformer);

impl Dinov2 {
    /// The width and height of the input.
    pub const SIDE: usize = PATCHING.side();

    /// From weights as the build packs them.
    pub fn new(packed: &mut dyn Read) -> Result<Self, WeightsError> {
        Transformer::new(FEATURES, |sink| describe(packed, sink)).map(Self)
    }

    /// The class token of the whole picture, squashed to a square.
    pub fn describe(&mut self, picture: &Picture) -> Vec<f32> {
        self.0.run(Slot::Input, &Self::input(picture), Wanted::Whole)
    }

    /// The class token and the patches' tokens.
    pub fn describe_with_map(&mut self, picture: &Picture) -> (Vec<f32>, FeatureMap) {
        Self::split(self.forward(&Self::input(picture)))
    }

    /// Parts all of a picture's tokens into the class token and the patches' map.
    pub fn split(mut tokens: Vec<f32>) -> (Vec<f32>, FeatureMap) {
        let class_token = tokens.drain(..FEATURES).collect();
        (class_token, FeatureMap::new(PATCHING.grid, tokens))
    }

    /// Every token of an input that is already normalised: rows of pixels of three channels.
    pub fn forward(&mut self, input: &[f32]) -> Vec<f32> {
        self.0.run(Slot::Input, input, Wanted::AllTokens)
    }

    fn input(picture: &Picture) -> Vec<f32> {
        let mut input = vec![0.0; Self::SIDE * Self::SIDE * 3];
        picture.write_network_input(Self::SIDE, PATCHING.statistics, &mut input);
        input
    }
}

#[cfg(test)]
mod tests;
