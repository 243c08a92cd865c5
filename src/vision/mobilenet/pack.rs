//! From the published weights to the file that the site ships.

use super::architecture::{LayerShape, body_and_head};
use crate::vision::weights::{Published, WeightsError, halves};

const BATCH_NORM_EPSILON: f32 = 1e-5;

/// Folds batch norm into the convolutions, drops the classifier and rounds to `f16`.
pub fn pack_mobilenet(safetensors: &[u8]) -> Result<Vec<u8>, WeightsError> {
    let tensors = Published::new(safetensors)?;
    let (body, head) = body_and_head();
    let mut packed = Vec::new();
    for shape in body.iter().flat_map(|block| &block.layers) {
        packed.extend(halves(folded(&tensors, shape)?));
    }
    packed.extend(halves(folded(&tensors, &head)?.into_iter().map(coarsened)));
    // Low bytes are noise and high ones are not, so they compress better apart.
    let plane = |first| packed.iter().copied().skip(first).step_by(2);
    Ok(plane(0).chain(plane(1)).collect())
}

/// To seven bits after the point, where a half float has ten. The last layer has half of all the
/// weights, and nothing after it magnifies their rounding, so this saves 0.4 MB of the first visit.
fn coarsened(value: f32) -> f32 {
    half::bf16::from_f32(value).to_f32()
}

/// One layer's values in the order in which `LayerWeights::read` takes them.
fn folded(tensors: &Published, shape: &LayerShape) -> Result<Vec<f32>, WeightsError> {
    let LayerShape { names: [convolution, norm], window, inputs, outputs, .. } = shape;
    let dimensions = [*outputs, *inputs, window.size, window.size];
    let weights = tensors.tensor(&format!("{convolution}.weight"), &dimensions)?;
    let statistic = |name| tensors.tensor(&format!("{norm}.{name}"), &[*outputs]);
    let (gain, bias) = (statistic("weight")?, statistic("bias")?);
    let (mean, variance) = (statistic("running_mean")?, statistic("running_var")?);
    let scale = |output: usize| gain[output] / (variance[output] + BATCH_NORM_EPSILON).sqrt();

    let taps = window.size * window.size;
    let mut values = Vec::new();
    for tap in 0..taps {
        for input in 0..*inputs {
            let weight = |output| weights[(output * inputs + input) * taps + tap];
            values.extend((0..*outputs).map(|output| weight(output) * scale(output)));
        }
    }
    values.extend((0..*outputs).map(|output| bias[output] - mean[output] * scale(output)));
    Ok(values)
}
