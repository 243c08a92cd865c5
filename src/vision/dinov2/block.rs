//! One block of the transformer: attention, then a perceptron.
//!
//! The gains and biases of the layer norms, and every constant factor, are folded into the weights.

use ndarray::{ArrayView2, s};

use super::activation::{gelu, softmax_base_2, standardise};
use super::{FEATURES, TOKENS};
use crate::math::{Finish, Packed};
use crate::vision::WeightsError;
use crate::vision::weights::read_halves;

const HEADS: usize = 6;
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
        let weights = Packed::half_precision(matrix(&weights, outputs));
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
    /// The queries, keys and values, each with the heads side by side.
    projections: [Linear; 3],
    mix: Linear,
    /// The way into each slice of the hidden layer, and the way out.
    slices: Vec<[Linear; 2]>,
}

pub struct Scratch {
    standardised: Vec<f32>,
    /// The heads' results side by side, and later a slice of the hidden layer.
    hidden: Vec<f32>,
    projected: [Vec<f32>; 3],
    attention: Vec<f32>,
}

impl Scratch {
    pub fn new() -> Self {
        let tokens_of = |width| vec![0.0; TOKENS * width];
        Self {
            standardised: tokens_of(FEATURES),
            hidden: tokens_of(FEATURES),
            projected: [FEATURES; 3].map(tokens_of),
            attention: tokens_of(TOKENS),
        }
    }
}

impl Block {
    pub fn read(packed: &mut &[u8]) -> Result<Self, WeightsError> {
        let mut read = || Linear::read(packed, FEATURES, FEATURES);
        Ok(Self {
            projections: [read()?, read()?, read()?],
            mix: read()?,
            slices: (0..SLICES).map(|_| Ok([read()?, read()?])).collect::<Result<_, _>>()?,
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

    fn attend(&self, count: usize, scratch: &mut Scratch) {
        let Scratch { standardised, hidden, projected, attention } = scratch;
        let lengths = [count, TOKENS, TOKENS].map(|tokens| tokens * FEATURES);
        for ((projection, out), length) in self.projections.iter().zip(&mut *projected).zip(lengths)
        {
            projection.write_to(&standardised[..length], &mut out[..length]);
        }
        let attention = &mut attention[..count * TOKENS];
        let mut head = vec![[0.0; HEAD_WIDTH]; count];
        for index in 0..HEADS {
            let [queries, keys, values] = &*projected;
            let columns = s![.., index * HEAD_WIDTH..(index + 1) * HEAD_WIDTH];
            let keys = Packed::new(matrix(keys, FEATURES).slice(columns).t());
            let values = Packed::new(matrix(values, FEATURES).slice(columns));

            let queries = queries.as_chunks().0[index..].iter().step_by(HEADS);
            head.iter_mut().zip(queries).for_each(|(head, query)| *head = *query);
            keys.product_into(head.as_flattened(), Finish::default(), attention);
            attention.chunks_exact_mut(TOKENS).for_each(softmax_base_2);
            values.product_into(attention, Finish::default(), head.as_flattened_mut());
            let results = hidden.as_chunks_mut().0[index..].iter_mut().step_by(HEADS);
            results.zip(&head).for_each(|(result, head)| *result = *head);
        }
    }
}

fn matrix(values: &[f32], width: usize) -> ArrayView2<'_, f32> {
    ArrayView2::from_shape((values.len() / width, width), values).expect("whole rows")
}
