//! Networks' weights: as published, and packed as little-endian `f16`.

use half::f16;

/// Why a network cannot be made from some weights.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum WeightsError {
    #[error("The network's weights are incomplete, or belong to another network.")]
    Length,
    #[error("The network's weights are not a safetensors file.")]
    Format,
    #[error("The weights belong to another network: {0} is missing or has another shape.")]
    Tensor(String),
}

/// Takes `count` values off the front of `packed`.
pub fn read_halves(packed: &mut &[u8], count: usize) -> Result<Vec<f32>, WeightsError> {
    let bytes = packed.split_off(..2 * count).ok_or(WeightsError::Length)?;
    Ok(bytes.as_chunks().0.iter().map(|&pair| f16::from_le_bytes(pair).to_f32()).collect())
}

#[cfg(not(target_arch = "wasm32"))]
pub fn halves(values: impl IntoIterator<Item = f32>) -> impl Iterator<Item = u8> {
    values.into_iter().flat_map(|value| f16::from_f32(value).to_le_bytes())
}

/// A safetensors file.
#[cfg(not(target_arch = "wasm32"))]
pub struct Published<'a>(safetensors::SafeTensors<'a>);

#[cfg(not(target_arch = "wasm32"))]
impl<'a> Published<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self, WeightsError> {
        safetensors::SafeTensors::deserialize(bytes).map(Self).map_err(|_| WeightsError::Format)
    }

    pub fn tensor(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, WeightsError> {
        match self.0.tensor(name) {
            Ok(view) if view.dtype() == safetensors::Dtype::F32 && view.shape() == shape => {
                Ok(view.data().as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())
            }
            _ => Err(WeightsError::Tensor(name.to_owned())),
        }
    }
}
