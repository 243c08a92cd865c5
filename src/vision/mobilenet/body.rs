//! Runs blocks of convolutions, one after another.

use std::mem::swap;

use super::architecture::LayerBlock;
use super::layer::{Activations, Convolution};
use super::weights::LayerWeights;
use crate::vision::Picture;
use crate::vision::picture::IMAGENET_STATISTICS;

/// MobileNetV4's blocks, or the first few of them, with their working memory.
pub struct Body {
    blocks: Vec<LayerBlock<Convolution>>,
    /// What passes from block to block.
    trunk: Activations,
    /// What passes between the layers of a block.
    branch: Activations,
    spare: Activations,
}

impl Body {
    /// Lays the weights out for the kernel.
    pub fn new(blocks: &[LayerBlock<LayerWeights>]) -> Self {
        let blocks = blocks.iter().map(|block| block.map(Convolution::new)).collect();
        let [trunk, branch, spare] = Default::default();
        Self { blocks, trunk, branch, spare }
    }

    /// What the last block makes of the picture, squashed to a square of this side.
    pub fn map(&mut self, picture: &Picture, side: usize) -> &Activations {
        picture.write_network_input(side, IMAGENET_STATISTICS, self.input(side));
        self.run(|_| {})
    }

    /// The mean of that map's pixels.
    pub fn pooled(&mut self, picture: &Picture, side: usize) -> Vec<f32> {
        let mut mean = Activations::default();
        self.map(picture, side).pool(&mut mean);
        mean.values().to_vec()
    }

    /// Room for a normalised input: rows of pixels of three channels.
    pub(super) fn input(&mut self, side: usize) -> &mut [f32] {
        self.trunk.reshape(side, 3)
    }

    /// Shows `watch` what each block takes in, and what the last gives out.
    pub(super) fn run(&mut self, mut watch: impl FnMut(&Activations)) -> &Activations {
        let Self { blocks, trunk, branch, spare } = self;
        for LayerBlock { layers, residual } in blocks {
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
        trunk
    }
}
