//! SigLIP's image tower.

use std::io::{self, Read};

use super::FEATURES;
use crate::math::normalise;
use crate::vision::transformer::{
    BLOCKS, Block, Patching, Precision, Sink, Slot, Transformer, Wanted, describe_encoder,
};
use crate::vision::weights::expect_end;
use crate::vision::{Picture, WeightsError};

/// Pixels go from −1 to 1.
pub(super) const PATCHING: Patching =
    Patching { grid: 14, patch_side: 16, class_tokens: 0, statistics: [(0.5, 0.5); 3] };

/// The image tower's [`crate::vision::Description`].
pub fn describe(packed: &mut dyn Read, sink: Sink) -> Result<(), WeightsError> {
    PATCHING.describe(packed, FEATURES, Precision::Byte, sink)?;
    describe_encoder(packed, FEATURES, Precision::Byte, Block::Full, sink)?;
    Block::Pooling.describe(packed, FEATURES, Precision::Byte, sink)?;
    expect_end(packed)
}

/// The image tower on the processor.
pub struct Siglip(Transformer);

impl Siglip {
    /// The width and height of the input.
    pub const SIDE: usize = PATCHING.side();

    /// From weights as the build packs them.
    pub fn new(packed: &mut dyn Read) -> Result<Self, WeightsError> {
        Transformer::new(FEATURES, |sink| describe(packed, sink)).map(Self)
    }

    /// How long one picture would take, on the `clock`. It times a few runs of one empty block.
    pub fn estimate_time(clock: impl Fn() -> f64) -> f64 {
        const RUNS: usize = 5;
        let block = Transformer::new(FEATURES, |sink| {
            Block::Full.describe(&mut io::repeat(0), FEATURES, Precision::Byte, sink)
        });
        let mut block = block.expect("zeros never end");
        let tokens = vec![0.0; PATCHING.tokens() * FEATURES];
        let mut times = [0.0; RUNS].map(|_| {
            let start = clock();
            block.run(Slot::Tokens, &tokens, Wanted::Whole);
            clock() - start
        });
        times.sort_by(f64::total_cmp);
        // The patches, the head and decoding together come to about half a block.
        times[RUNS / 2] * (BLOCKS as f64 + 0.5)
    }

    /// The features of the whole picture, squashed to a square. Their length is one.
    pub fn describe(&mut self, picture: &Picture) -> Vec<f32> {
        let mut input = vec![0.0; Self::SIDE * Self::SIDE * 3];
        picture.write_network_input(Self::SIDE, PATCHING.statistics, &mut input);
        let mut features = self.forward(&input);
        normalise(&mut features);
        features
    }

    /// The output for an input that is already normalised: rows of pixels of three channels.
    pub fn forward(&mut self, input: &[f32]) -> Vec<f32> {
        self.0.run(Slot::Input, input, Wanted::Whole)
    }
}
