//! SigLIP's text tower, and the sentences that it is given.

use std::io::Read;

use kitoken::Kitoken;

use super::FEATURES;
use crate::math::normalise;
use crate::vision::WeightsError;
use crate::vision::transformer::{
    Block, Ending, LinearWeights, Norm, Precision, Sink, Slot, Step, Transformer, Wanted,
    describe_encoder,
};
use crate::vision::weights::{Quantised, expect_end, read_bytes, read_halves};

pub(super) const TOKENS: usize = 64;
/// How many different tokens there are.
pub(super) const PIECES: usize = 32_000;
/// Ends a text, and fills the rest of the input.
const END: u32 = 1;

/// The sentence that stands for a picture of something.
pub fn prompt(subject: &str) -> String {
    format!("a photo of a {subject}")
}

/// The steps from tokens to features.
fn describe(packed: &mut dyn Read, sink: Sink) -> Result<(), WeightsError> {
    describe_encoder(packed, FEATURES, Precision::Byte, Block::Last, sink)?;
    let norm = Norm::read(packed, FEATURES)?;
    sink(Step::Normalise { norm, from: Slot::Tokens, to: Slot::Normalised });
    let layer = LinearWeights::read(packed, [FEATURES; 2], Precision::Byte)?;
    sink(Step::Linear { layer, from: Slot::Normalised, to: Slot::Output, ending: Ending::Write });
    Ok(())
}

/// The text tower with its working memory.
pub struct SiglipText {
    tokenizer: Kitoken,
    pieces: Quantised,
    positions: Vec<f32>,
    transformer: Transformer,
}

impl SiglipText {
    /// From weights as the build packs them.
    pub fn new(packed: &mut dyn Read) -> Result<Self, WeightsError> {
        let length = u32::from_le_bytes(read_bytes(packed, 4)?.as_chunks().0[0]);
        let tokenizer = Kitoken::from_slice(&read_bytes(packed, length as usize)?);
        let network = Self {
            tokenizer: tokenizer.map_err(|_| WeightsError::Length)?,
            pieces: Quantised::read(packed, PIECES, FEATURES)?,
            positions: read_halves(packed, TOKENS * FEATURES)?,
            transformer: Transformer::new(FEATURES, |sink| describe(packed, sink))?,
        };
        expect_end(packed).map(|()| network)
    }

    /// Where the text lies among the image tower's features. Its length is one. Only its first
    /// forty words or so count.
    pub fn describe(&mut self, text: &str) -> Vec<f32> {
        let pieces = self.tokenize(text).into_iter().chain(std::iter::repeat(END));
        let token = |(piece, position): (u32, &[f32])| {
            let values = self.pieces.row(piece as usize).zip(position);
            Vec::from_iter(values.map(|(value, position)| value + position))
        };
        let mut tokens = Vec::from_iter(pieces.zip(self.positions.chunks(FEATURES)).map(token));
        // The last token sums up the text. Attention knows no order, so it can come first.
        tokens.reverse();
        let mut features = self.transformer.run(Slot::Tokens, &tokens.concat(), Wanted::Whole);
        normalise(&mut features);
        features
    }

    /// The network was trained on lower case without punctuation.
    pub(super) fn tokenize(&self, text: &str) -> Vec<u32> {
        let plain = text.to_lowercase().replace(|letter: char| letter.is_ascii_punctuation(), "");
        let plain = Vec::from_iter(plain.split_whitespace()).join(" ");
        let mut pieces = self.tokenizer.encode(plain, false).expect("any byte has a piece");
        pieces.truncate(TOKENS - 1);
        pieces
    }
}
