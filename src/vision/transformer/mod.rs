//! The transformer encoder that DINOv2 and both of SigLIP's towers are made of.

mod activation;
mod block;
mod layers;
#[cfg(not(target_arch = "wasm32"))]
pub mod pack;

use std::io::Read;

pub use block::{Block, Scratch};
pub use layers::{Linear, Norm, Precision};

use super::WeightsError;

/// Every network here has this many.
pub const BLOCKS: usize = 12;

/// The blocks of an encoder, with their working memory.
pub struct Encoder {
    width: usize,
    blocks: Vec<Block>,
    pub scratch: Scratch,
}

impl Encoder {
    /// Takes the blocks off the front of `packed`. A token has `width` values.
    pub fn read(
        packed: &mut dyn Read,
        width: usize,
        precision: Precision,
    ) -> Result<Self, WeightsError> {
        let blocks = (0..BLOCKS).map(|_| Block::read(packed, width, precision));
        Ok(Self { width, blocks: blocks.collect::<Result<_, _>>()?, scratch: Scratch::default() })
    }

    /// Leaves the first `wanted` tokens. The last block does no work for the others.
    pub fn run(&mut self, tokens: &mut Vec<f32>, wanted: usize) {
        let count = tokens.len() / self.width;
        for (index, block) in self.blocks.iter().enumerate() {
            let updated = if index + 1 == BLOCKS { wanted } else { count };
            block.apply(tokens, updated, &mut self.scratch);
        }
        tokens.truncate(wanted * self.width);
    }
}

/// The values of a square input with `grid` patches along each side, one patch after another.
pub fn patches(input: &[f32], grid: usize, patch_side: usize) -> Vec<f32> {
    assert_eq!(input.len(), (grid * patch_side).pow(2) * 3);
    let strips = Vec::from_iter(input.chunks_exact(patch_side * 3));
    let strips_of = |patch: usize| {
        let (strips, top) = (&strips, patch / grid * patch_side);
        (top..top + patch_side).map(move |y| strips[y * grid + patch % grid])
    };
    Vec::from_iter((0..grid * grid).flat_map(strips_of)).concat()
}
