//! From the published weights to the file that the site ships.

use half::f16;
use safetensors::{Dtype, SafeTensors};

use super::WeightsError;
use super::architecture::{Shape, body_and_head};

const BATCH_NORM_EPSILON: f32 = 1e-5;

/// Folds batch norm into the convolutions, drops the classifier and rounds to `f16`.
pub fn pack_mobilenet(safetensors: &[u8]) -> Result<Vec<u8>, WeightsError> {
    let tensors = SafeTensors::deserialize(safetensors).map_err(|_| WeightsError::Format)?;
    let (body, head) = body_and_head();
    let mut packed = Vec::new();
    for shape in body.iter().flat_map(|block| &block.layers).chain([&head]) {
        let values = folded(&tensors, shape)?;
        packed.extend(values.into_iter().flat_map(|value| f16::from_f32(value).to_le_bytes()));
    }
    Ok(packed)
}

/// One layer's values in the order in which `Layer::read` takes them.
fn folded(tensors: &SafeTensors, shape: &Shape) -> Result<Vec<f32>, WeightsError> {
    let Shape { names: [convolution, norm], window, inputs, outputs, .. } = shape;
    let dimensions = [*outputs, *inputs, window.size, window.size];
    let weights = tensor(tensors, format!("{convolution}.weight"), &dimensions)?;
    let statistic = |name| tensor(tensors, format!("{norm}.{name}"), &[*outputs]);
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

fn tensor(tensors: &SafeTensors, name: String, shape: &[usize]) -> Result<Vec<f32>, WeightsError> {
    match tensors.tensor(&name) {
        Ok(view) if view.dtype() == Dtype::F32 && view.shape() == shape => {
            Ok(view.data().as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())
        }
        _ => Err(WeightsError::Tensor(name)),
    }
}
