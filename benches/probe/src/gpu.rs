//! Both back ends, on squares that come one after another in three bytes a pixel.

use coppice::gpu::{Adapters, Gpu, GpuExtractor, SIDE, Task, Trial};
use coppice::vision::{Extractor, Network, Picture};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct OnProcessor(Network, Extractor);

#[wasm_bindgen]
impl OnProcessor {
    #[wasm_bindgen(constructor)]
    pub fn new(network: JsValue, mut packed_weights: &[u8]) -> Result<Self, JsError> {
        let network = serde_wasm_bindgen::from_value(network)?;
        Ok(Self(network, Extractor::new(network, &mut packed_weights)?))
    }

    pub fn describe(&mut self, square: Vec<u8>) -> Vec<f32> {
        self.1.describe(&Picture::new(SIDE as u32, SIDE as u32, square))
    }

    pub fn trial(&mut self) -> ProcessorTrial {
        ProcessorTrial(Trial::new(Task { network: self.0, is_for_regions: false }, &mut self.1))
    }
}

#[wasm_bindgen]
pub struct ProcessorTrial(Trial);

#[wasm_bindgen]
pub struct OnGpu(GpuExtractor);

#[wasm_bindgen]
impl OnGpu {
    pub async fn open(packed_weights: &[u8], trial: &ProcessorTrial) -> Result<Self, JsError> {
        let gpu = Gpu::open(Adapters::SoftwareToo).await?;
        Ok(Self(GpuExtractor::new(gpu, &mut &*packed_weights, &trial.0).await?))
    }

    pub fn batch(&self) -> usize {
        self.0.batch()
    }

    pub async fn describe(&mut self, squares: &[u8]) -> Result<Vec<f32>, JsError> {
        Ok(self.0.describe(squares, &[]).await?.concat().concat())
    }
}
