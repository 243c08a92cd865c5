//! From the published weights to the two files that the site ships.
//!
//! The steps are as fine as lets both files download in 150 MB.

use kitoken::Kitoken;
use ndarray::Array2;

use super::{FEATURES, image, text};
use crate::vision::WeightsError;
use crate::vision::transformer::pack::{Affine, BlockWeights, Rounding, norm, rows, write_encoder};
use crate::vision::weights::{Published, Quantised, halves};

const IMAGE_ROUNDING: Rounding = Rounding::Steps(20.0);
const TEXT_ROUNDING: Rounding = Rounding::Steps(10.0);
const PIECE_STEPS: f32 = 6.0;
/// For the first and last layers, which are small and touch everything.
const FINEST: Rounding = Rounding::Steps(f32::INFINITY);

/// The image tower, in the order in which `Siglip::new` reads.
pub fn pack_siglip(safetensors: &[u8]) -> Result<Vec<u8>, WeightsError> {
    let published = &Published::new(safetensors)?;
    let mut packed = positions(published, "vision_model", image::PATCHING.tokens())?;
    let name = "vision_model.embeddings.patch_embedding";
    Affine::for_patches(published, name, FEATURES, image::PATCHING.patch_side)?
        .write(FINEST, &mut packed);
    write_encoder(|index| block(published, "vision_model", index), IMAGE_ROUNDING, &mut packed)?;
    pooling_head(published)?.write(IMAGE_ROUNDING, &mut packed);
    Ok(packed)
}

/// The text tower with its SentencePiece model, in the order in which `SiglipText::new` reads.
pub fn pack_siglip_text(safetensors: &[u8], sentencepiece: &[u8]) -> Result<Vec<u8>, WeightsError> {
    let published = &Published::new(safetensors)?;
    let tokenizer = Kitoken::from_sentencepiece_slice(sentencepiece);
    let tokenizer = tokenizer.map_err(|_| WeightsError::Format)?.to_vec();
    let mut packed = [&(tokenizer.len() as u32).to_le_bytes()[..], &tokenizer].concat();

    let name = "text_model.embeddings.token_embedding.weight";
    let pieces = rows(published.tensor(name, &[text::PIECES, FEATURES])?, FEATURES);
    Quantised::new(pieces.view(), PIECE_STEPS).write(&mut packed);
    packed.extend(positions(published, "text_model", text::TOKENS)?);
    write_encoder(|index| block(published, "text_model", index), TEXT_ROUNDING, &mut packed)?;
    packed.extend(norm(published, "text_model.final_layer_norm", FEATURES)?);
    Affine::read(published, "text_model.head", &[FEATURES; 2])?.write(FINEST, &mut packed);
    Ok(packed)
}

fn positions(published: &Published, tower: &str, count: usize) -> Result<Vec<u8>, WeightsError> {
    let name = format!("{tower}.embeddings.position_embedding.weight");
    Ok(halves(published.tensor(&name, &[count, FEATURES])?).collect())
}

fn block(published: &Published, tower: &str, index: usize) -> Result<BlockWeights, WeightsError> {
    let name = format!("{tower}.encoder.layers.{index}");
    let norm = |number| norm(published, &format!("{name}.layer_norm{number}"), FEATURES);
    let projection =
        |part| Affine::read(published, &format!("{name}.self_attn.{part}_proj"), &[FEATURES; 2]);
    Ok(BlockWeights {
        norms: [norm(1)?, norm(2)?],
        projections: [projection("q")?, projection("k")?, projection("v")?],
        mix: projection("out")?,
        perceptron: BlockWeights::perceptron(published, &name, FEATURES)?,
    })
}

/// The head asks one learnt query whatever the picture, so that query is all bias.
fn pooling_head(published: &Published) -> Result<BlockWeights, WeightsError> {
    let name = "vision_model.head";
    let tensor = |part, shape: &[usize]| published.tensor(&format!("{name}.{part}"), shape);
    let all = Affine {
        weights: rows(tensor("attention.in_proj_weight", &[3 * FEATURES, FEATURES])?, FEATURES),
        bias: tensor("attention.in_proj_bias", &[3 * FEATURES])?.into(),
    };
    let [query, key, value] = [0, 1, 2].map(|index| all.outputs(index, FEATURES));
    let probe = ndarray::Array1::from(tensor("probe", &[1, 1, FEATURES])?);
    let query = Affine {
        bias: query.weights.dot(&probe) + query.bias,
        weights: Array2::zeros([FEATURES; 2]),
    };
    Ok(BlockWeights {
        norms: [
            norm(published, "vision_model.post_layernorm", FEATURES)?,
            norm(published, &format!("{name}.layernorm"), FEATURES)?,
        ],
        projections: [query, key, value],
        mix: Affine::read(published, &format!("{name}.attention.out_proj"), &[FEATURES; 2])?,
        perceptron: BlockWeights::perceptron(published, name, FEATURES)?,
    })
}
