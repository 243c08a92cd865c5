//! The description of a transformer, which says nothing of what runs it.

use std::io::Read;

use super::layers::{LinearWeights, Norm, Precision};
use crate::vision::WeightsError;
use crate::vision::weights::read_halves;

/// Takes the steps one at a time, so that only one block's weights are ever in memory twice.
pub type Sink<'a> = &'a mut dyn FnMut(Step);

/// Reads all of a network's packed weights, and gives its steps in order.
pub type Description = fn(&mut dyn Read, Sink) -> Result<(), WeightsError>;

/// A place in working memory, which holds a row for each token.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Slot {
    /// Normalised pixels at first, and then cut into patches.
    Input,
    Tokens,
    Normalised,
    Queries,
    Keys,
    Values,
    /// The heads' results side by side, and later a slice of the perceptron's hidden layer.
    Hidden,
    Output,
}

/// What becomes of a linear layer's result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Write,
    /// It is written after the activation.
    Gelu,
    /// It is added to what the slot holds.
    Add,
}

/// What a pass over a picture gives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    /// The features of the whole picture.
    Whole,
    /// Every token: the class token, and then the patches row by row.
    AllTokens,
}

/// One operation. `L` is a linear layer's weights, in the form that a back end keeps them in.
#[derive(Clone)]
pub enum Step<L = LinearWeights> {
    /// Cuts `Input` into patches, and starts `Tokens` from their positions.
    Cut {
        patching: Patching,
        positions: Vec<f32>,
    },
    Normalise {
        norm: Norm,
        from: Slot,
        to: Slot,
    },
    Linear {
        layer: L,
        from: Slot,
        to: Slot,
        ending: Ending,
    },
    /// From `Queries`, `Keys` and `Values` to `Hidden`. Scores are powers of two.
    Attend,
    /// Drops every row but the first, unless all tokens are wanted.
    KeepFirst(Slot),
}

impl Step {
    /// The same step, with its layer in another form.
    pub fn map<L>(self, convert: impl FnOnce(LinearWeights) -> L) -> Step<L> {
        match self {
            Self::Cut { patching, positions } => Step::Cut { patching, positions },
            Self::Normalise { norm, from, to } => Step::Normalise { norm, from, to },
            Self::Linear { layer, from, to, ending } => {
                Step::Linear { layer: convert(layer), from, to, ending }
            }
            Self::Attend => Step::Attend,
            Self::KeepFirst(slot) => Step::KeepFirst(slot),
        }
    }
}

/// How a square picture becomes tokens.
#[derive(Debug, Clone, Copy)]
pub struct Patching {
    /// The patches along each side.
    pub grid: usize,
    /// The width and height of the pixels that become one token.
    pub patch_side: usize,
    /// The tokens before the first patch's, which have no pixels.
    pub class_tokens: usize,
    /// The mean and standard deviation of each channel.
    pub statistics: [(f32, f32); 3],
}

impl Patching {
    /// The width and height of the picture.
    pub const fn side(self) -> usize {
        self.grid * self.patch_side
    }

    /// How many there are in all.
    pub const fn tokens(self) -> usize {
        self.class_tokens + self.grid * self.grid
    }

    /// The values in one patch.
    pub const fn depth(self) -> usize {
        3 * self.patch_side * self.patch_side
    }

    /// The steps from pixels to tokens of `width` values.
    pub fn describe(
        self,
        packed: &mut dyn Read,
        width: usize,
        precision: Precision,
        sink: Sink,
    ) -> Result<(), WeightsError> {
        let mut positions = read_halves(packed, self.tokens() * width)?;
        let mut layer = LinearWeights::read(packed, [self.depth(), width], precision)?;
        // With the bias among the positions, a class token can go through the layer as zeros.
        for position in positions.chunks_exact_mut(width).skip(self.class_tokens) {
            crate::math::add_scaled(position, 1.0, &layer.bias);
        }
        layer.bias.fill(0.0);
        sink(Step::Cut { patching: self, positions });
        sink(Step::Linear { layer, from: Slot::Input, to: Slot::Tokens, ending: Ending::Add });
        Ok(())
    }
}
