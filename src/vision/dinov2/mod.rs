//! The forward pass of DINOv2-small, a vision transformer.

#[cfg(not(target_arch = "wasm32"))]
mod pack;

use std::io::Read;

#[cfg(not(target_arch = "wasm32"))]
pub use pack::pack_dinov2;

use super::picture::IMAGENET_STATISTICS;
use super::transformer::{Encoder, Linear, Norm, Precision, patches};
use super::weights::{expect_end, read_halves};
use super::{FeatureMap, Picture, WeightsError};

/// The values in a token.
pub const FEATURES: usize = 384;
/// The width and height of the pixels that become one token.
const PATCH: usize = 14;
/// The patches along each side.
const GRID: usize = 16;
/// The class token, then the patches row by row.
const TOKENS: usize = 1 + GRID * GRID;

/// The network with its working memory.
pub struct Dinov2 {
    /// The tokens before any pixel is added: the class token, and where each patch lies.
    positions: Vec<f32>,
    embedding: Linear,
    encoder: Encoder,
    final_norm: Norm,
}

impl Dinov2 {
    /// The width and height of the input.
    pub const SIDE: usize = GRID * PATCH;

    /// From weights as the build packs them.
    pub fn new(packed: &mut dyn Read) -> Result<Self, WeightsError> {
        let network = Self {
            positions: read_halves(packed, TOKENS * FEATURES)?,
            embedding: Linear::read(packed, [PATCH * PATCH * 3, FEATURES], Precision::Half)?,
            encoder: Encoder::read(packed, FEATURES, Precision::Half)?,
            final_norm: Norm::read(packed, FEATURES)?,
        };
        expect_end(packed).map(|()| network)
    }

    /// The class token of the whole picture, squashed to a square.
    pub fn describe(&mut self, picture: &Picture) -> Vec<f32> {
        self.run(&Self::input(picture), 1)
    }

    /// The class token and the patches' tokens.
    pub fn describe_with_map(&mut self, picture: &Picture) -> (Vec<f32>, FeatureMap) {
        let mut tokens = self.forward(&Self::input(picture));
        let class_token = tokens.drain(..FEATURES).collect();
        (class_token, FeatureMap::new(GRID, tokens))
    }

    /// Every token of an input that is already normalised: rows of pixels of three channels.
    pub fn forward(&mut self, input: &[f32]) -> Vec<f32> {
        self.run(input, TOKENS)
    }

    fn input(picture: &Picture) -> Vec<f32> {
        let mut input = vec![0.0; Self::SIDE * Self::SIDE * 3];
        picture.write_network_input(Self::SIDE, IMAGENET_STATISTICS, &mut input);
        input
    }

    /// The first `wanted` tokens.
    fn run(&mut self, input: &[f32], wanted: usize) -> Vec<f32> {
        let (mut tokens, mut out) = (self.positions.clone(), Vec::new());
        self.embedding.add_to(&patches(input, GRID, PATCH), &mut tokens[FEATURES..]);
        self.encoder.run(&mut tokens, wanted);
        self.final_norm.apply(&tokens, &mut out);
        out
    }
}

#[cfg(test)]
mod tests;
