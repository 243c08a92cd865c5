//! One block of the transformer: attention, then a perceptron.
//!
//! Every constant factor is folded into the weights.

use std::io::Read;

use ndarray::s;

use super::activation::{gelu, softmax_base_2};
use super::layers::{Linear, Norm, Precision, matrix};
use crate::math::{Finish, Packed};
use crate::vision::WeightsError;

pub const HEAD_WIDTH: usize = 64;
/// The perceptron's hidden layer runs in slices as wide as a token, which stay in cache.
pub const SLICES: usize = 4;

pub struct Block {
    width: usize,
    norms: [Norm; 2],
    /// The queries, keys and values, each with the heads side by side.
    projections: [Linear; 3],
    mix: Linear,
    /// The way into each slice of the hidden layer, and the way out.
    slices: Vec<[Linear; 2]>,
}

/// Working memory, which grows to what the first pass needs.
#[derive(Default)]
pub struct Scratch {
    normalised: Vec<f32>,
    /// The heads' results side by side, and later a slice of the hidden layer.
    hidden: Vec<f32>,
    projected: [Vec<f32>; 3],
    attention: Vec<f32>,
}

impl Block {
    pub fn read(
        packed: &mut dyn Read,
        width: usize,
        precision: Precision,
    ) -> Result<Self, WeightsError> {
        let norms = [Norm::read(packed, width)?, Norm::read(packed, width)?];
        let mut read = || Linear::read(packed, [width; 2], precision);
        Ok(Self {
            width,
            norms,
            projections: [read()?, read()?, read()?],
            mix: read()?,
            slices: (0..SLICES).map(|_| Ok([read()?, read()?])).collect::<Result<_, _>>()?,
        })
    }

    /// Updates the first `count` tokens, which attend to all of them.
    pub fn apply(&self, tokens: &mut [f32], count: usize, scratch: &mut Scratch) {
        self.attend(tokens, count, scratch);
        let updated = &mut tokens[..count * self.width];
        self.mix.add_to(&scratch.hidden, updated);
        self.apply_perceptron(updated, scratch);
    }

    /// Attention pooling: one new token, made of what the first one's query finds in all of them.
    pub fn pool(&self, tokens: &[f32], scratch: &mut Scratch) -> Vec<f32> {
        self.attend(tokens, 1, scratch);
        let mut pooled = vec![0.0; self.width];
        self.mix.write_to(&scratch.hidden, &mut pooled);
        self.apply_perceptron(&mut pooled, scratch);
        pooled
    }

    fn attend(&self, tokens: &[f32], count: usize, scratch: &mut Scratch) {
        let Scratch { normalised, hidden, projected, attention } = scratch;
        let (width, heads, all) = (self.width, self.width / HEAD_WIDTH, tokens.len() / self.width);
        self.norms[0].apply(tokens, normalised);
        let lengths = [count, all, all].map(|tokens| tokens * width);
        for ((projection, out), length) in self.projections.iter().zip(&mut *projected).zip(lengths)
        {
            out.resize(length, 0.0);
            projection.write_to(&normalised[..length], out);
        }
        attention.resize(count * all, 0.0);
        hidden.resize(count * width, 0.0);
        let mut head = vec![[0.0; HEAD_WIDTH]; count];
        for index in 0..heads {
            let [queries, keys, values] = &*projected;
            let columns = s![.., index * HEAD_WIDTH..(index + 1) * HEAD_WIDTH];
            let keys = Packed::new(matrix(keys, width).slice(columns).t());
            let values = Packed::new(matrix(values, width).slice(columns));

            let queries = queries.as_chunks().0[index..].iter().step_by(heads);
            head.iter_mut().zip(queries).for_each(|(head, query)| *head = *query);
            keys.product_into(head.as_flattened(), Finish::default(), attention);
            attention.chunks_exact_mut(all).for_each(softmax_base_2);
            values.product_into(attention, Finish::default(), head.as_flattened_mut());
            let results = hidden.as_chunks_mut().0[index..].iter_mut().step_by(heads);
            results.zip(&head).for_each(|(result, head)| *result = *head);
        }
    }

    fn apply_perceptron(&self, tokens: &mut [f32], scratch: &mut Scratch) {
        let Scratch { normalised, hidden, .. } = scratch;
        self.norms[1].apply(tokens, normalised);
        for [expand, contract] in &self.slices {
            expand.write_to(normalised, hidden);
            gelu(hidden);
            contract.add_to(hidden, tokens);
        }
    }
}
