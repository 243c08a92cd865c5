//! The forward pass of DINOv2-small, a vision transformer.

mod activation;
mod block;
#[cfg(not(target_arch = "wasm32"))]
mod pack;

#[cfg(not(target_arch = "wasm32"))]
pub use pack::pack_dinov2;

use super::weights::read_halves;
use super::{FeatureMap, Picture, WeightsError};
use activation::standardise;
use block::{Block, Linear, Scratch};

/// The values in a token.
pub const FEATURES: usize = 384;
const BLOCKS: usize = 12;
/// The width and height of the pixels that become one token.
const PATCH: usize = 14;
const PATCH_VALUES: usize = PATCH * PATCH * 3;
/// The patches along each side.
const GRID: usize = 16;
/// The class token, then the patches row by row.
const TOKENS: usize = 1 + GRID * GRID;

/// The network with its working memory.
pub struct Dinov2 {
    /// The tokens before any pixel is added: the class token, and where each patch lies.
    positions: Vec<f32>,
    embedding: Linear,
    blocks: Vec<Block>,
    final_gain: Vec<f32>,
    final_bias: Vec<f32>,
    scratch: Scratch,
}

impl Dinov2 {
    /// The width and height of the input.
    pub const SIDE: usize = GRID * PATCH;

    /// From weights as the build packs them.
    pub fn new(mut packed_weights: &[u8]) -> Result<Self, WeightsError> {
        let packed = &mut packed_weights;
        let network = Self {
            positions: read_halves(packed, TOKENS * FEATURES)?,
            embedding: Linear::read(packed, PATCH_VALUES, FEATURES)?,
            blocks: (0..BLOCKS).map(|_| Block::read(packed)).collect::<Result<_, _>>()?,
            final_gain: read_halves(packed, FEATURES)?,
            final_bias: read_halves(packed, FEATURES)?,
            scratch: Scratch::new(),
        };
        if packed.is_empty() { Ok(network) } else { Err(WeightsError::Length) }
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
        picture.write_network_input(Self::SIDE, &mut input);
        input
    }

    /// The first `wanted` tokens. The last block does no work for the others.
    fn run(&mut self, input: &[f32], wanted: usize) -> Vec<f32> {
        let mut tokens = self.positions.clone();
        self.embedding.add_to(&patches(input), &mut tokens[FEATURES..]);
        for (index, block) in self.blocks.iter().enumerate() {
            let updated = if index + 1 == BLOCKS { wanted } else { TOKENS };
            block.apply(&mut tokens, updated, &mut self.scratch);
        }
        let mut out = vec![0.0; wanted * FEATURES];
        standardise(&tokens[..out.len()], &mut out);
        let scaling = self.final_gain.iter().zip(&self.final_bias).cycle();
        for (value, (gain, bias)) in out.iter_mut().zip(scaling) {
            *value = *value * gain + bias;
        }
        out
    }
}

/// The input's values, one patch after another.
fn patches(input: &[f32]) -> Vec<f32> {
    assert_eq!(input.len(), GRID * GRID * PATCH_VALUES);
    let strips = input.as_chunks::<{ PATCH * 3 }>().0;
    let strips_of = |patch: usize| {
        (0..PATCH).map(move |y| strips[(patch / GRID * PATCH + y) * GRID + patch % GRID])
    };
    (0..GRID * GRID).flat_map(strips_of).collect::<Vec<_>>().into_flattened()
}

#[cfg(test)]
mod tests;
