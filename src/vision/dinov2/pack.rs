//! From the published weights to the file that the site ships.

use std::f32::consts::LOG2_E;

use ndarray::{Array1, Array2, Axis, s};

use super::block::{HEAD_WIDTH, SLICES};
use super::{BLOCKS, FEATURES, GRID, PATCH, PATCH_VALUES};
use crate::vision::WeightsError;
use crate::vision::weights::{Published, halves};

/// The patches along each side of the images that the network was last trained on.
const TRAINED_GRID: usize = 37;

/// Fits the position embeddings to the input's size, folds the layer norms and scales into the
/// weights beside them, and rounds to `f16`, in the order in which `Dinov2::new` reads.
pub fn pack_dinov2(safetensors: &[u8]) -> Result<Vec<u8>, WeightsError> {
    let published = &Published::new(safetensors)?;
    let mut packed = Vec::from_iter(halves(positions(published)?));
    packed.extend(embedding(published)?.bytes());
    for index in 0..BLOCKS {
        let layers = block(published, &format!("encoder.layer.{index}"))?;
        packed.extend(layers.iter().flat_map(Affine::bytes));
    }
    for name in ["layernorm.weight", "layernorm.bias"] {
        packed.extend(halves(published.tensor(name, &[FEATURES])?));
    }
    Ok(packed)
}

/// `input · weights + bias`.
struct Affine {
    weights: Array2<f32>,
    bias: Array1<f32>,
}

impl Affine {
    /// The layer whose published weights have `shape`, which begins with the outputs.
    fn read(published: &Published, name: &str, shape: &[usize]) -> Result<Self, WeightsError> {
        let weights = published.tensor(&format!("{name}.weight"), shape)?;
        let bias = published.tensor(&format!("{name}.bias"), &shape[..1])?.into();
        Ok(Self { weights: rows(weights, shape[1..].iter().product()).reversed_axes(), bias })
    }

    /// Takes over the gain and bias of the layer norm that comes before.
    fn after_norm(self, published: &Published, norm: &str) -> Result<Self, WeightsError> {
        let Self { weights: gain, bias } = Self::read(published, norm, &[FEATURES])?;
        let shift = (&self.weights * &bias.insert_axis(Axis(1))).sum_axis(Axis(0));
        Ok(Self { weights: self.weights * gain.t(), bias: self.bias + shift })
    }

    /// Takes over a factor for each output, or one for all.
    fn scaled(self, factors: Vec<f32>) -> Self {
        let factors = Array1::from(factors);
        Self { weights: self.weights * &factors, bias: self.bias * &factors }
    }

    /// The part that gives the `index`th run of `width` outputs.
    fn outputs(&self, index: usize, width: usize) -> Self {
        let range = index * width..(index + 1) * width;
        let weights = self.weights.slice(s![.., range.clone()]).to_owned();
        Self { weights, bias: self.bias.slice(s![range]).to_owned() }
    }

    /// The part that reads the `index`th run of `width` inputs. The parts add up to the whole.
    fn inputs(&self, index: usize, width: usize) -> Self {
        let weights = self.weights.slice(s![index * width..(index + 1) * width, ..]).to_owned();
        Self { weights, bias: &self.bias * f32::from(index == 0) }
    }

    fn bytes(&self) -> impl Iterator<Item = u8> {
        halves(self.weights.iter().chain(&self.bias).copied())
    }
}

fn block(published: &Published, name: &str) -> Result<Vec<Affine>, WeightsError> {
    let read = |part: &str, outputs, inputs| {
        Affine::read(published, &format!("{name}.{part}"), &[outputs, inputs])
    };
    let scale = |part| published.tensor(&format!("{name}.{part}.lambda1"), &[FEATURES]);
    let projection = |part| {
        read(&format!("attention.attention.{part}"), FEATURES, FEATURES)?
            .after_norm(published, &format!("{name}.norm1"))
    };
    let query = projection("query")?.scaled(vec![LOG2_E / (HEAD_WIDTH as f32).sqrt()]);
    let projections = [query, projection("key")?, projection("value")?];
    let mix = read("attention.output.dense", FEATURES, FEATURES)?.scaled(scale("layer_scale1")?);
    let expand = read("mlp.fc1", SLICES * FEATURES, FEATURES)?
        .after_norm(published, &format!("{name}.norm2"))?;
    let contract = read("mlp.fc2", FEATURES, SLICES * FEATURES)?.scaled(scale("layer_scale2")?);

    let slice = |index| [expand.outputs(index, FEATURES), contract.inputs(index, FEATURES)];
    Ok(projections.into_iter().chain([mix]).chain((0..SLICES).flat_map(slice)).collect())
}

fn embedding(published: &Published) -> Result<Affine, WeightsError> {
    let name = "embeddings.patch_embeddings.projection";
    let Affine { weights, bias } = Affine::read(published, name, &[FEATURES, 3, PATCH, PATCH])?;
    let channels_last = (0..PATCH_VALUES).map(|value| value % 3 * PATCH * PATCH + value / 3);
    Ok(Affine { weights: weights.select(Axis(0), &Vec::from_iter(channels_last)), bias })
}

fn positions(published: &Published) -> Result<Array2<f32>, WeightsError> {
    let class_token = published.tensor("embeddings.cls_token", &[1, 1, FEATURES])?;
    let shape = [1, 1 + TRAINED_GRID * TRAINED_GRID, FEATURES];
    let trained = rows(published.tensor("embeddings.position_embeddings", &shape)?, FEATURES);

    let mut positions = rows(class_token, FEATURES) + trained.row(0);
    for patch in 0..GRID * GRID {
        let mut position = Array1::zeros(FEATURES);
        for (y, y_weight) in cubic_taps(patch / GRID) {
            for (x, x_weight) in cubic_taps(patch % GRID) {
                position.scaled_add(y_weight * x_weight, &trained.row(1 + y * TRAINED_GRID + x));
            }
        }
        positions.push_row(position.view()).expect("rows are equally long");
    }
    Ok(positions)
}

/// The trained patches that one of ours lies between, with PyTorch's bicubic weights.
fn cubic_taps(patch: usize) -> [(usize, f32); 4] {
    const A: f32 = -0.75;
    let centre = (patch as f32 + 0.5) * TRAINED_GRID as f32 / GRID as f32 - 0.5;
    [-1.0, 0.0, 1.0, 2.0].map(|offset| {
        let tap = centre.floor() + offset;
        let weight = match (tap - centre).abs() {
            near @ ..=1.0 => ((A + 2.0) * near - (A + 3.0)) * near * near + 1.0,
            far => A * (((far - 5.0) * far + 8.0) * far - 4.0),
        };
        ((tap as usize).min(TRAINED_GRID - 1), weight)
    })
}

fn rows(values: Vec<f32>, width: usize) -> Array2<f32> {
    Array2::from_shape_vec((values.len() / width, width), values).expect("the shape was checked")
}
