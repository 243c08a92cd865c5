//! One block of the transformer: attention, then a perceptron.
//!
//! Every constant factor is folded into the weights.

use std::io::Read;

use super::BLOCKS;
use super::layers::{LinearWeights, Norm, Precision};
use super::step::{Ending, Sink, Slot, Step};
use crate::vision::WeightsError;

/// The values that one head has of each query, key and value.
pub const HEAD_WIDTH: usize = 64;
/// The perceptron's hidden layer runs in slices as wide as a token, which stay in cache.
pub const SLICES: usize = 4;

/// What a block makes of the tokens, all of which it attends to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Block {
    /// It updates them all.
    Full,
    /// It does no work for those that are not wanted.
    Last,
    /// It writes one new token to `Output`, made of what the first one's query finds.
    Pooling,
}

impl Block {
    /// Takes the block's weights off the front of `packed`. A token has `width` values.
    pub fn describe(
        self,
        packed: &mut dyn Read,
        width: usize,
        precision: Precision,
        sink: Sink,
    ) -> Result<(), WeightsError> {
        use Slot::{Hidden, Keys, Normalised, Output, Queries, Tokens, Values};
        let [first_norm, second_norm] = [Norm::read(packed, width)?, Norm::read(packed, width)?];
        let mut linear = |from, to, ending| {
            let layer = LinearWeights::read(packed, [width; 2], precision)?;
            Ok::<_, WeightsError>(Step::Linear { layer, from, to, ending })
        };
        let (trunk, mixing) =
            if self == Self::Pooling { (Output, Ending::Write) } else { (Tokens, Ending::Add) };

        sink(Step::Normalise { norm: first_norm, from: Tokens, to: Normalised });
        let queries = linear(Normalised, Queries, Ending::Write)?;
        sink(linear(Normalised, Keys, Ending::Write)?);
        sink(linear(Normalised, Values, Ending::Write)?);
        if self != Self::Full {
            sink(Step::KeepFirst(Normalised));
            sink(Step::KeepFirst(Tokens));
        }
        sink(queries);
        sink(Step::Attend);
        sink(linear(Hidden, trunk, mixing)?);

        sink(Step::Normalise { norm: second_norm, from: trunk, to: Normalised });
        for _ in 0..SLICES {
            sink(linear(Normalised, Hidden, Ending::Gelu)?);
            sink(linear(Hidden, trunk, Ending::Add)?);
        }
        Ok(())
    }
}

/// All the blocks of an encoder, of which the `last` may differ.
pub fn describe_encoder(
    packed: &mut dyn Read,
    width: usize,
    precision: Precision,
    last: Block,
    sink: Sink,
) -> Result<(), WeightsError> {
    let mut blocks = std::iter::repeat_n(Block::Full, BLOCKS - 1).chain([last]);
    blocks.try_for_each(|block| block.describe(packed, width, precision, sink))
}
