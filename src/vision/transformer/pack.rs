//! From a transformer's published weights to the bytes that its layers read.

use std::f32::consts::LOG2_E;

use ndarray::{Array1, Array2, Axis, s};

use super::BLOCKS;
use super::block::{HEAD_WIDTH, SLICES};
use crate::vision::WeightsError;
use crate::vision::weights::{Published, Quantised, halves};

/// How finely weights are kept.
#[derive(Debug, Clone, Copy)]
pub enum Rounding {
    Half,
    /// See [`Quantised::new`].
    Steps(f32),
}

/// `weights · input + bias`.
pub struct Affine {
    pub weights: Array2<f32>,
    pub bias: Array1<f32>,
}

impl Affine {
    /// The layer whose published weights have `shape`, which begins with the outputs.
    pub fn read(published: &Published, name: &str, shape: &[usize]) -> Result<Self, WeightsError> {
        let weights = published.tensor(&format!("{name}.weight"), shape)?;
        let bias = published.tensor(&format!("{name}.bias"), &shape[..1])?.into();
        Ok(Self { weights: rows(weights, shape[1..].iter().product()), bias })
    }

    /// The layer that makes a token of a patch, whose values have their channels last.
    pub fn for_patches(
        published: &Published,
        name: &str,
        width: usize,
        side: usize,
    ) -> Result<Self, WeightsError> {
        let Self { weights, bias } = Self::read(published, name, &[width, 3, side, side])?;
        let order = (0..3 * side * side).map(|value| value % 3 * side * side + value / 3);
        Ok(Self { weights: weights.select(Axis(1), &Vec::from_iter(order)), bias })
    }

    /// Takes over a factor for each output, or one for all.
    pub fn scaled(self, factors: Vec<f32>) -> Self {
        let factors = Array1::from(factors);
        let bias = self.bias * &factors;
        Self { weights: self.weights * factors.insert_axis(Axis(1)), bias }
    }

    /// The part that gives the `index`th run of `width` outputs.
    pub fn outputs(&self, index: usize, width: usize) -> Self {
        let range = index * width..(index + 1) * width;
        let weights = self.weights.slice(s![range.clone(), ..]).to_owned();
        Self { weights, bias: self.bias.slice(s![range]).to_owned() }
    }

    /// The part that reads the `index`th run of `width` inputs. The parts add up to the whole.
    fn inputs(&self, index: usize, width: usize) -> Self {
        let weights = self.weights.slice(s![.., index * width..(index + 1) * width]).to_owned();
        Self { weights, bias: &self.bias * f32::from(index == 0) }
    }

    /// For [`super::LinearWeights::read`].
    pub fn write(&self, rounding: Rounding, packed: &mut Vec<u8>) {
        match rounding {
            Rounding::Half => packed.extend(halves(self.weights.iter().copied())),
            Rounding::Steps(steps) => Quantised::new(self.weights.view(), steps).write(packed),
        }
        packed.extend(halves(self.bias.iter().copied()));
    }
}

/// For [`super::Norm::read`].
pub fn norm(published: &Published, name: &str, width: usize) -> Result<Vec<u8>, WeightsError> {
    let Affine { weights, bias } = Affine::read(published, name, &[width])?;
    Ok(halves(weights.into_iter().chain(bias)).collect())
}

/// The weights of one block.
pub struct BlockWeights {
    pub norms: [Vec<u8>; 2],
    /// The queries, keys and values.
    pub projections: [Affine; 3],
    pub mix: Affine,
    /// The way into the hidden layer, and the way out.
    pub perceptron: [Affine; 2],
}

impl BlockWeights {
    /// The perceptron of the block that is called `name`.
    pub fn perceptron(
        published: &Published,
        name: &str,
        width: usize,
    ) -> Result<[Affine; 2], WeightsError> {
        Ok([
            Affine::read(published, &format!("{name}.mlp.fc1"), &[SLICES * width, width])?,
            Affine::read(published, &format!("{name}.mlp.fc2"), &[width, SLICES * width])?,
        ])
    }

    /// For [`super::Block::describe`].
    pub fn write(self, rounding: Rounding, packed: &mut Vec<u8>) {
        let Self { norms, projections: [query, key, value], mix, perceptron } = self;
        let (width, [expand, contract]) = (mix.bias.len(), perceptron);
        let query = query.scaled(vec![LOG2_E / (HEAD_WIDTH as f32).sqrt()]);
        let slice = |index| [expand.outputs(index, width), contract.inputs(index, width)];
        packed.extend(norms.concat());
        for layer in [query, key, value, mix].into_iter().chain((0..SLICES).flat_map(slice)) {
            layer.write(rounding, packed);
        }
    }
}

/// For [`super::describe_encoder`], given the block of each number.
pub fn write_encoder(
    block: impl Fn(usize) -> Result<BlockWeights, WeightsError>,
    rounding: Rounding,
    packed: &mut Vec<u8>,
) -> Result<(), WeightsError> {
    (0..BLOCKS).try_for_each(|index| block(index).map(|block| block.write(rounding, packed)))
}

pub fn rows(values: Vec<f32>, width: usize) -> Array2<f32> {
    Array2::from_shape_vec((values.len() / width, width), values).expect("the shape was checked")
}
