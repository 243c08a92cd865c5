//! From the published weights to the file that the site ships.

use ndarray::{Array1, Array2};

use super::{FEATURES, PATCHING};
use crate::vision::WeightsError;
use crate::vision::transformer::pack::{Affine, BlockWeights, Rounding, norm, rows, write_encoder};
use crate::vision::weights::{Published, halves};

const GRID: usize = PATCHING.grid;
const PATCH: usize = PATCHING.patch_side;
/// The patches along each side of the images that the network was last trained on.
const TRAINED_GRID: usize = 37;

/// Fits the position embeddings to the input's size, folds the layer scales into the weights before
/// them, and rounds to `f16`, in the order in which `Dinov2::new` reads.
pub fn pack_dinov2(safetensors: &[u8]) -> Result<Vec<u8>, WeightsError> {
    let published = &Published::new(safetensors)?;
    let mut packed = Vec::from_iter(halves(positions(published)?));
    Affine::for_patches(published, "embeddings.patch_embeddings.projection", FEATURES, PATCH)?
        .write(Rounding::Half, &mut packed);
    write_encoder(|index| block(published, index), Rounding::Half, &mut packed)?;
    packed.extend(norm(published, "layernorm", FEATURES)?);
    Ok(packed)
}

fn block(published: &Published, index: usize) -> Result<BlockWeights, WeightsError> {
    let name = format!("encoder.layer.{index}");
    let norm = |number| norm(published, &format!("{name}.norm{number}"), FEATURES);
    let scale =
        |number| published.tensor(&format!("{name}.layer_scale{number}.lambda1"), &[FEATURES]);
    let read = |part| Affine::read(published, &format!("{name}.attention.{part}"), &[FEATURES; 2]);
    let [expand, contract] = BlockWeights::perceptron(published, &name, FEATURES)?;
    Ok(BlockWeights {
        norms: [norm(1)?, norm(2)?],
        projections: [read("attention.query")?, read("attention.key")?, read("attention.value")?],
        mix: read("output.dense")?.scaled(scale(1)?),
        perceptron: [expand, contract.scaled(scale(2)?)],
    })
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
