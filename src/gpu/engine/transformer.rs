//! Turns a transformer's steps into dispatches.

use std::collections::HashMap;

use ndarray::{Array2, ArrayView2, s};
use wgpu::Buffer;

use super::device::Gpu;
use super::kernels::{self, Scalar, Tile};
use super::pass::{Pass, Recording};
use crate::vision::WeightsError;
use crate::vision::transformer::{LinearWeights, Matrix, Sink, Slot, Step, Wanted};

/// A transformer whose matrices are on the device, as packed as they were shipped.
pub struct Transformer {
    /// The values in a token.
    width: usize,
    steps: Vec<Step<Linear>>,
}

struct Linear {
    is_bytes: bool,
    /// A row of outputs for each input, padded with zeros to whole tiles.
    weights: Buffer,
    /// A factor for each output, and then a bias for each.
    scaling: Buffer,
}

/// A row for each token of each picture.
#[derive(Clone)]
struct Tensor {
    buffer: Buffer,
    scalar: Scalar,
    tokens: usize,
    width: usize,
}

impl Transformer {
    /// Uploads the weights of the steps that `describe` gives, which begin with a cut.
    pub fn new(
        gpu: &Gpu,
        width: usize,
        describe: impl FnOnce(Sink) -> Result<(), WeightsError>,
    ) -> Result<Self, WeightsError> {
        let mut steps = Vec::new();
        describe(&mut |step| steps.push(step.map(|layer| Linear::new(gpu, layer))))?;
        Ok(Self { width, steps })
    }

    pub fn pass(&self, gpu: &Gpu, wanted: Wanted, capacity: usize, tile: Tile) -> Pass {
        let Some(Step::Cut { patching, .. }) = self.steps.first() else {
            panic!("a network for pictures begins with a cut");
        };
        let recording = Recording::new(gpu, patching.side(), capacity);
        let mut lowering = Lowering {
            recording,
            wanted,
            tile,
            width: self.width,
            made: [].into(),
            slots: [].into(),
        };
        self.steps.iter().for_each(|step| lowering.add(step));
        let output = lowering.slots.remove(&Slot::Output).expect("a network has an output");
        lowering.recording.finish(output.buffer, output.tokens * output.width)
    }
}

impl Linear {
    fn new(gpu: &Gpu, LinearWeights { inputs, matrix, bias }: LinearWeights) -> Self {
        let is_bytes = matches!(matrix, Matrix::Bytes(_));
        let (weights, factors) = match matrix {
            Matrix::Halves(halves) => (upload_turned(gpu, &halves, inputs), vec![1.0; bias.len()]),
            // The kernel reads a byte as a share of 127.
            Matrix::Bytes(bytes) => (
                upload_turned(gpu, &bytes.steps, inputs),
                bytes.units.iter().map(|unit| unit * 127.0).collect(),
            ),
        };
        Self { is_bytes, weights, scaling: gpu.upload(&[factors, bias].concat()) }
    }
}

fn upload_turned<T: bytemuck::Pod + Default>(gpu: &Gpu, rows: &[T], inputs: usize) -> Buffer {
    let outputs = rows.len() / inputs;
    let rows = ArrayView2::from_shape((outputs, inputs), rows).expect("whole rows");
    let padded = [inputs.next_multiple_of(Tile::DEPTH), outputs.next_multiple_of(Tile::COLUMNS)];
    let mut turned = Array2::<T>::default(padded);
    turned.slice_mut(s![..inputs, ..outputs]).assign(&rows.t());
    gpu.upload(turned.as_slice().expect("standard layout"))
}

struct Lowering<'a> {
    recording: Recording<'a>,
    wanted: Wanted,
    tile: Tile,
    width: usize,
    /// Working memory, by its slot and its number of tokens.
    made: HashMap<(Slot, usize), Tensor>,
    /// What each slot holds after the steps so far.
    slots: HashMap<Slot, Tensor>,
}

impl Lowering<'_> {
    fn add(&mut self, step: &Step<Linear>) {
        let (gpu, width) = (self.recording.gpu, self.width);
        match *step {
            Step::Cut { patching, ref positions } => {
                let (tokens, pixels) = (patching.tokens(), self.recording.pixels.clone());
                let depth = patching.depth().next_multiple_of(Tile::DEPTH);
                let patches = self.target(Slot::Input, tokens, depth);
                let kernel = kernels::Cut { patching, depth, output: patches.scalar };
                self.recording.dispatch(&kernel, &[&pixels, &patches.buffer]);
                let target = self.target(Slot::Tokens, tokens, width);
                self.copy(&gpu.upload(positions), 0, &target);
            }
            Step::Normalise { ref norm, from, to } => {
                let Tensor { buffer, tokens, .. } = self.slots[&from].clone();
                let (target, subgroup) =
                    (self.target(to, tokens, width), gpu.abilities.subgroup_size);
                let (threads, subgroups) = (subgroup.unwrap_or(32), subgroup.is_some());
                let kernel =
                    kernels::Normalise { tokens, width, output: target.scalar, threads, subgroups };
                let scaling = gpu.upload(&[&norm.gain[..], &norm.bias].concat());
                self.recording.dispatch(&kernel, &[&buffer, &scaling, &target.buffer]);
            }
            Step::Linear { ref layer, from, to, ending } => {
                let Tensor { buffer, scalar, tokens, width: depth } = self.slots[&from].clone();
                let Linear { is_bytes, ref weights, ref scaling } = *layer;
                let (target, tile) = (self.target(to, tokens, width), self.tile);
                let (input, output) = (scalar, target.scalar);
                let kernel =
                    kernels::Linear { tokens, depth, width, input, output, is_bytes, ending, tile };
                self.recording.dispatch(&kernel, &[&buffer, weights, scaling, &target.buffer]);
            }
            Step::Attend => {
                let [queries, keys, values] =
                    [Slot::Queries, Slot::Keys, Slot::Values].map(|slot| self.slots[&slot].clone());
                let target = self.target(Slot::Hidden, queries.tokens, width);
                let kernel = kernels::Attention {
                    queries: queries.tokens,
                    keys: keys.tokens,
                    width,
                    scalar: target.scalar,
                };
                let buffers = [&queries, &keys, &values, &target].map(|tensor| &tensor.buffer);
                self.recording.dispatch(&kernel, &buffers);
            }
            Step::KeepFirst(slot)
                if self.wanted == Wanted::Whole && self.slots[&slot].tokens > 1 =>
            {
                let source = self.slots[&slot].clone();
                let target = self.target(slot, 1, width);
                self.copy(&source.buffer, source.bytes_per_picture(), &target);
            }
            Step::KeepFirst(_) => {}
        }
    }

    /// Where a step writes to this slot.
    fn target(&mut self, slot: Slot, tokens: usize, width: usize) -> Tensor {
        // Tokens are sums of all blocks' results, and too large and too fine for half floats. A single
        // patch's token also strays much further in them than the whole picture's does.
        let has_halves = self.recording.gpu.abilities.halves && self.wanted == Wanted::Whole;
        let is_half = has_halves && !matches!(slot, Slot::Tokens | Slot::Output);
        let scalar = if is_half { Scalar::Half } else { Scalar::Single };
        let tensor = self.made.entry((slot, tokens)).or_insert_with(|| {
            let buffer = self.recording.storage(tokens * width * scalar.bytes());
            Tensor { buffer, scalar, tokens, width }
        });
        self.slots.insert(slot, tensor.clone());
        tensor.clone()
    }

    /// Fills each picture's part of `target` from places in `source` that lie so far apart.
    fn copy(&mut self, source: &Buffer, stride_bytes: usize, target: &Tensor) {
        let kernel = kernels::Spread { bytes: target.bytes_per_picture(), stride_bytes };
        self.recording.dispatch(&kernel, &[source, &target.buffer]);
    }
}

impl Tensor {
    fn bytes_per_picture(&self) -> usize {
        self.tokens * self.width * self.scalar.bytes()
    }
}
