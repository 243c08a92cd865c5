//! SigLIP's image tower.

use std::io::{self, Read};

use super::FEATURES;
use crate::math::normalise;
use crate::vision::transformer::{BLOCKS, Block, Encoder, Linear, Precision, Scratch, patches};
use crate::vision::weights::{expect_end, read_halves};
use crate::vision::{Picture, WeightsError};

/// The width and height of the pixels that become one token.
pub(super) const PATCH: usize = 16;
/// The patches along each side.
const GRID: usize = 14;
pub(super) const TOKENS: usize = GRID * GRID;
/// Pixels go from −1 to 1.
const STATISTICS: [(f32, f32); 3] = [(0.5, 0.5); 3];

/// The image tower with its working memory.
pub struct Siglip {
    positions: Vec<f32>,
    embedding: Linear,
    encoder: Encoder,
    head: Block,
}

impl Siglip {
    /// The width and height of the input.
    pub const SIDE: usize = GRID * PATCH;

    /// From weights as the build packs them.
    pub fn new(packed: &mut dyn Read) -> Result<Self, WeightsError> {
        let network = Self {
            positions: read_halves(packed, TOKENS * FEATURES)?,
            embedding: Linear::read(packed, [PATCH * PATCH * 3, FEATURES], Precision::Byte)?,
            encoder: Encoder::read(packed, FEATURES, Precision::Byte)?,
            head: Block::read(packed, FEATURES, Precision::Byte)?,
        };
        expect_end(packed).map(|()| network)
    }

    /// How long one picture would take, on the `clock`. It times a few runs of one empty block.
    pub fn estimate_time(clock: impl Fn() -> f64) -> f64 {
        const RUNS: usize = 5;
        let block = Block::read(&mut io::repeat(0), FEATURES, Precision::Byte);
        let block = block.expect("zeros never end");
        let (mut tokens, mut scratch) = (vec![0.0; TOKENS * FEATURES], Scratch::default());
        let mut times = [0.0; RUNS].map(|_| {
            let start = clock();
            block.apply(&mut tokens, TOKENS, &mut scratch);
            clock() - start
        });
        times.sort_by(f64::total_cmp);
        // The patches, the head and decoding together come to about half a block.
        times[RUNS / 2] * (BLOCKS as f64 + 0.5)
    }

    /// The features of the whole picture, squashed to a square. Their length is one.
    pub fn describe(&mut self, picture: &Picture) -> Vec<f32> {
        let mut input = vec![0.0; Self::SIDE * Self::SIDE * 3];
        picture.write_network_input(Self::SIDE, STATISTICS, &mut input);
        let mut features = self.forward(&input);
        normalise(&mut features);
        features
    }

    /// The output for an input that is already normalised: rows of pixels of three channels.
    pub fn forward(&mut self, input: &[f32]) -> Vec<f32> {
        let mut tokens = self.positions.clone();
        self.embedding.add_to(&patches(input, GRID, PATCH), &mut tokens);
        self.encoder.run(&mut tokens, TOKENS);
        self.head.pool(&tokens, &mut self.encoder.scratch)
    }
}
