//! Networks' weights: as published, and packed as half floats or as bytes.

use std::io::Read;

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

/// Takes `count` bytes off the front of `packed`.
pub fn read_bytes(packed: &mut dyn Read, count: usize) -> Result<Vec<u8>, WeightsError> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(count).map_err(|_| WeightsError::Length)?;
    let read = packed.take(count as u64).read_to_end(&mut bytes);
    read.is_ok_and(|read| read == count).then_some(bytes).ok_or(WeightsError::Length)
}

/// Takes `count` little-endian `f16` off the front of `packed`.
pub fn read_halves(packed: &mut dyn Read, count: usize) -> Result<Vec<f32>, WeightsError> {
    let bytes = read_bytes(packed, 2 * count)?;
    Ok(bytes.as_chunks().0.iter().map(|&pair| f16::from_le_bytes(pair).to_f32()).collect())
}

/// Fails if anything is left.
pub fn expect_end(packed: &mut dyn Read) -> Result<(), WeightsError> {
    read_bytes(packed, 1).map_or(Ok(()), |_| Err(WeightsError::Length))
}

/// A matrix in whole steps, with one size of step for each row.
#[derive(Clone)]
pub struct Quantised {
    /// Row by row.
    pub steps: Vec<i8>,
    pub units: Vec<f32>,
}

impl Quantised {
    /// With this many steps to each row's root mean square, or fewer if its largest value would not
    /// fit a byte. Coarser steps use fewer of a byte's values, and so compress better.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn new(matrix: ndarray::ArrayView2<f32>, fineness: f32) -> Self {
        let (mut steps, mut units) = (Vec::with_capacity(matrix.len()), Vec::new());
        for row in matrix.rows() {
            let spread = (row.dot(&row) / row.len() as f32).sqrt();
            let largest = row.fold(0.0, |largest, value| value.abs().max(largest));
            let unit = (spread / fineness).max(largest / f32::from(i8::MAX));
            steps.extend(row.iter().map(|value| (value / unit).round() as i8));
            units.push(unit);
        }
        Self { steps, units }
    }

    #[cfg(not(target_arch = "wasm32"))]
    pub fn write(&self, packed: &mut Vec<u8>) {
        packed.extend(self.units.iter().flat_map(|unit| unit.to_le_bytes()));
        packed.extend_from_slice(bytemuck::cast_slice(&self.steps));
    }

    pub fn read(packed: &mut dyn Read, rows: usize, width: usize) -> Result<Self, WeightsError> {
        let units = read_bytes(packed, 4 * rows)?;
        let units = units.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        let steps = read_bytes(packed, rows * width)?.into_iter().map(u8::cast_signed).collect();
        Ok(Self { steps, units })
    }

    pub fn row(&self, index: usize) -> impl Iterator<Item = f32> {
        let (width, unit) = (self.steps.len() / self.units.len(), self.units[index]);
        self.steps[index * width..][..width].iter().map(move |&steps| f32::from(steps) * unit)
    }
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
