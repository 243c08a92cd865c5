//! One block of the transformer: attention, then a perceptron.
//!
//! The gains and biases of the layer norms, and every constant factor, are folded into the weights.

use ndarray::ArrayView2;

use super::activation::{gelu, softmax_base_2, standardise};
use super::{FEATURES, TOKENS};
use crate::math::{Finish, Packed};
use crate::vision::WeightsError;
use crate::vision::weights::read_halves;

pub const HEADS: usize = 6;
pub const HEAD_WIDTH: usize = FEATURES / HEADS;
/// The perceptron's hidden layer runs in slices as wide as a token, which stay in cache.
pub const SLICES: usize = 4;

pub struct Linear {
    weights: Packed,
    bias: Vec<f32>,
}

impl Linear {
    /// Takes a row of outputs for each input, then a row of biases, off the front of `packed`.
    pub fn read(packed: &mut &[u8], inputs: usize, outputs: usize) -> Result<Self, WeightsError> {
        let weights = read_halves(packed, inputs * outputs)?;
        let weights = Packed::new(matrix(&weights, outputs));
        Ok(Self { weights, bias: read_halves(packed, outputs)? })
    }

    pub fn add_to(&self, input: &[f32], out: &mut [f32]) {
        let finish = Finish { bias: Some(&self.bias), accumulate: true, ..Finish::default() };
        self.weights.product_into(input, finish, out);
    }

    fn write_to(&self, input: &[f32], out: &mut [f32]) {
        let finish = Finish { bias: Some(&self.bias), ..Finish::default() };
        self.weights.product_into(input, finish, out);
    }
}

pub struct Block {
    /// Each head's query, key and value.
    heads: Vec<[Linear; 3]>,
    mix: Linear,
    /// The way into each slice of the hidden layer, and the way out.
    slices: Vec<[Linear; 2]>,
}

pub struct Scratch {
    standardised: Vec<f32>,
    /// The heads' results side by side, and later a slice of the hidden layer.
    hidden: Vec<f32>,
    head: Vec<f32>,
    attention: Vec<f32>,
}

impl Scratch {
    pub fn new() -> Self {
        let [standardised, hidden, head, attention] =
            [FEATURES, FEATURES, HEAD_WIDTH, TOKENS].map(|width| vec![0.0; TOKENS * width]);
        Self { standardised, hidden, head, attention }
    }
}

impl Block {
    pub fn read(packed: &mut &[u8]) -> Result<Self, WeightsError> {
        let mut read = |outputs| Linear::read(packed, FEATURES, outputs);
        Ok(Self {
            heads: (0..HEADS)
                .map(|_| Ok([read(HEAD_WIDTH)?, read(HEAD_WIDTH)?, read(HEAD_WIDTH)?]))
                .collect::<Result<_, _>>()?,
            mix: read(FEATURES)?,
            slices: (0..SLICES)
                .map(|_| Ok([read(FEATURES)?, read(FEATURES)?]))
                .collect::<Result<_, _>>()?,
        })
    }

    /// Updates the first `count` tokens, which attend to all of them.
    pub fn apply(&self, tokens: &mut [f32], count: usize, scratch: &mut Scratch) {
        standardise(tokens, &mut scratch.standardised);
        self.attend(count, scratch);

        let length = count * FEATURES;
        let (tokens, hidden) = (&mut tokens[..length], &mut scratch.hidden[..length]);
        self.mix.add_to(hidden, tokens);

        let standardised = &mut scratch.standardised[..length];
        standardise(tokens, standardised);
        for [expand, contract] in &self.slices {
            expand.write_to(standardised, hidden);
            gelu(hidden);
            contract.add_to(hidden, tokens);
        }
    }

    fn attend(
        &self,
        count: usize,
        Scratch { standardised, hidden, head, attention }: &mut Scratch,
    ) {
        let attention = &mut attention[..count * TOKENS];
        for (index, [query, key, value]) in self.heads.iter().enumerate() {
            key.write_to(standardised, head);
            let keys = Packed::new(matrix(head, HEAD_WIDTH).t());
            value.write_to(standardised, head);
            let values = Packed::new(matrix(head, HEAD_WIDTH));

            let head = &mut head[..count * HEAD_WIDTH];
            query.write_to(&standardised[..count * FEATURES], head);
            keys.product_into(head, Finish::default(), attention);
            attention.chunks_exact_mut(TOKENS).for_each(softmax_base_2);
            values.product_into(attention, Finish::default(), head);
            for (token, result) in hidden.chunks_mut(FEATURES).zip(head.chunks(HEAD_WIDTH)) {
                token[index * HEAD_WIDTH..][..HEAD_WIDTH].copy_from_slice(result);
            }
        }
    }
}

fn matrix(values: &[f32], width: usize) -> ArrayView2<'_, f32> {
    ArrayView2::from_shape((values.len() / width, width), values).expect("whole rows")
}
