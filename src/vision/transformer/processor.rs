//! Runs a transformer's steps on the processor.

use std::mem::take;

use ndarray::{ArrayView2, s};

use super::activation::{gelu, softmax_base_2};
use super::block::HEAD_WIDTH;
use super::layers::{LinearWeights, Matrix};
use super::step::{Ending, Patching, Sink, Slot, Step, Wanted};
use crate::math::{Finish, Packed};
use crate::vision::WeightsError;

/// A transformer with its working memory.
pub struct Transformer {
    /// The values in a token.
    width: usize,
    steps: Vec<Step<Linear>>,
    /// Each grows to what the first pass needs.
    slots: [Vec<f32>; Slot::Output as usize + 1],
}

struct Linear {
    inputs: usize,
    weights: Packed,
    bias: Vec<f32>,
}

impl Transformer {
    /// Lays out the weights of the steps that `describe` gives.
    pub fn new(
        width: usize,
        describe: impl FnOnce(Sink) -> Result<(), WeightsError>,
    ) -> Result<Self, WeightsError> {
        let mut steps = Vec::new();
        describe(&mut |step| steps.push(step.map(Linear::new)))?;
        Ok(Self { width, steps, slots: Default::default() })
    }

    /// Puts the `input` into a slot, and gives what the steps leave in `Output`.
    pub fn run(&mut self, slot: Slot, input: &[f32], wanted: Wanted) -> Vec<f32> {
        let Self { width, ref steps, ref mut slots } = *self;
        input.clone_into(&mut slots[slot as usize]);
        for step in steps {
            match *step {
                Step::Cut { patching, ref positions } => {
                    slots[Slot::Input as usize] = patches(&slots[Slot::Input as usize], patching);
                    slots[Slot::Tokens as usize].clone_from(positions);
                }
                Step::Normalise { ref norm, from, to } => {
                    let [from, to] = disjoint(slots, [from, to]);
                    norm.apply(from, to);
                }
                Step::Linear { ref layer, from, to, ending } => {
                    let [from, to] = disjoint(slots, [from, to]);
                    layer.apply(from, ending, to);
                }
                Step::Attend => {
                    let [queries, keys, values, out] =
                        disjoint(slots, [Slot::Queries, Slot::Keys, Slot::Values, Slot::Hidden]);
                    attend([queries, keys, values], width, out);
                }
                Step::KeepFirst(slot) if wanted == Wanted::Whole => {
                    slots[slot as usize].truncate(width);
                }
                Step::KeepFirst(_) => {}
            }
        }
        take(&mut slots[Slot::Output as usize])
    }
}

impl Linear {
    fn new(LinearWeights { inputs, matrix, bias }: LinearWeights) -> Self {
        let weights = match matrix {
            Matrix::Halves(halves) => {
                let values = Vec::from_iter(halves.into_iter().map(f32::from));
                Packed::half_precision(rows(&values, inputs).t())
            }
            Matrix::Bytes(bytes) => Packed::bytes(&bytes.steps, bytes.units),
        };
        Self { inputs, weights, bias }
    }

    fn apply(&self, input: &[f32], ending: Ending, out: &mut Vec<f32>) {
        out.resize(input.len() / self.inputs * self.bias.len(), 0.0);
        let accumulate = ending == Ending::Add;
        let finish = Finish { bias: Some(&self.bias), accumulate, ..Finish::default() };
        self.weights.product_into(input, finish, out);
        if ending == Ending::Gelu {
            gelu(out);
        }
    }
}

fn disjoint<const N: usize>(slots: &mut [Vec<f32>], names: [Slot; N]) -> [&mut Vec<f32>; N] {
    slots.get_disjoint_mut(names.map(|slot| slot as usize)).expect("no step works in place")
}

/// A row for each token of a square input: zeros for a class token, and else its patch's values.
fn patches(input: &[f32], patching: Patching) -> Vec<f32> {
    let Patching { grid, patch_side, class_tokens, .. } = patching;
    assert_eq!(input.len(), patching.side().pow(2) * 3);
    let strips = Vec::from_iter(input.chunks_exact(patch_side * 3));
    let strips_of = |patch: usize| {
        let (strips, top) = (&strips, patch / grid * patch_side);
        (top..top + patch_side).map(move |y| strips[y * grid + patch % grid])
    };
    let zeros = vec![0.0; class_tokens * patching.depth()];
    Vec::from_iter([&zeros[..]].into_iter().chain((0..grid * grid).flat_map(strips_of))).concat()
}

fn attend([queries, keys, values]: [&[f32]; 3], width: usize, out: &mut Vec<f32>) {
    let (heads, count, all) = (width / HEAD_WIDTH, queries.len() / width, keys.len() / width);
    out.resize(queries.len(), 0.0);
    let (mut head, mut attention) = (vec![[0.0; HEAD_WIDTH]; count], vec![0.0; count * all]);
    for index in 0..heads {
        let columns = s![.., index * HEAD_WIDTH..(index + 1) * HEAD_WIDTH];
        let keys = Packed::new(rows(keys, width).slice(columns).t());
        let values = Packed::new(rows(values, width).slice(columns));

        let queries = queries.as_chunks().0[index..].iter().step_by(heads);
        head.iter_mut().zip(queries).for_each(|(head, query)| *head = *query);
        keys.product_into(head.as_flattened(), Finish::default(), &mut attention);
        attention.chunks_exact_mut(all).for_each(softmax_base_2);
        values.product_into(&attention, Finish::default(), head.as_flattened_mut());
        let results = out.as_chunks_mut().0[index..].iter_mut().step_by(heads);
        results.zip(&head).for_each(|(result, head)| *result = *head);
    }
}

fn rows(values: &[f32], width: usize) -> ArrayView2<'_, f32> {
    ArrayView2::from_shape((values.len() / width, width), values).expect("whole rows")
}
