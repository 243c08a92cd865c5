//! The numeric code as a wasm module of its own, for benchmarks and tests.
//!
//! A matrix crosses to JavaScript as a row-major `Float32Array`, and comes in with its width.
#![cfg(target_arch = "wasm32")]

mod contests;
mod gpu;

use coppice::cluster::{self, Dendrogram};
use coppice::math::{self, LocalSearcher, Reduction};
use coppice::vision::{self, Extractor, MobileNet};
use futures::executor::block_on;
use ndarray::{Array2, ArrayView2};
use wasm_bindgen::prelude::*;

fn matrix(values: &[f32], width: usize) -> Result<ArrayView2<'_, f32>, JsError> {
    Ok(ArrayView2::from_shape((values.len() / width, width), values)?)
}

fn values(matrix: Array2<f32>) -> Vec<f32> {
    matrix.into_raw_vec_and_offset().0
}

#[wasm_bindgen]
pub fn product(a: &[f32], a_width: usize, b: &[f32], b_width: usize) -> Result<Vec<f32>, JsError> {
    Ok(values(math::product(matrix(a, a_width)?, matrix(b, b_width)?)))
}

/// Fits a reduction on a sample of `features`, and applies it to all of them.
#[wasm_bindgen]
pub fn reduce(features: &[f32], width: usize) -> Result<Vec<f32>, JsError> {
    let features = matrix(features, width)?;
    let sample = features.select(ndarray::Axis(0), &Reduction::sample_rows(features.nrows()));
    Ok(values(Reduction::fit(sample.view()).apply(features)))
}

/// The ids of the `k` nearest neighbours of each point in turn.
#[wasm_bindgen]
pub fn neighbours(points: &[f32], width: usize, k: usize) -> Result<Vec<u32>, JsError> {
    let found =
        block_on(math::nearest_neighbours(matrix(points, width)?, k, &LocalSearcher, |_| {}));
    Ok((0..found.len()).flat_map(|query| found.ids(query)).copied().collect())
}

/// Ward's hierarchy, built on this thread.
#[wasm_bindgen]
pub struct Ward(Dendrogram);

#[wasm_bindgen]
impl Ward {
    #[wasm_bindgen(constructor)]
    pub fn new(points: &[f32], width: usize) -> Result<Self, JsError> {
        Ok(Self(block_on(cluster::ward(matrix(points, width)?, &LocalSearcher, |_| {})).0))
    }

    pub fn heights(&self) -> Vec<f32> {
        self.0.nodes().map(|node| self.0.height(node)).collect()
    }

    #[wasm_bindgen(js_name = structuralChange)]
    pub fn structural_change(&self, points: &[f32], width: usize) -> Result<Vec<f32>, JsError> {
        Ok(cluster::structural_change(matrix(points, width)?, &self.0))
    }
}

#[wasm_bindgen]
pub struct Picture(vision::Picture);

#[wasm_bindgen]
impl Picture {
    #[wasm_bindgen(constructor)]
    pub fn new(width: u32, height: u32, rgba: &[u8]) -> Self {
        Self(vision::Picture::from_rgba(width, height, rgba))
    }

    /// The RGBA pixels at another size.
    pub fn resized(&self, width: u32, height: u32) -> Vec<u8> {
        self.0.resized(width, height).to_rgba()
    }
}

/// SLIC's regions.
#[wasm_bindgen]
pub struct Regions(vision::Segmentation);

#[wasm_bindgen]
impl Regions {
    #[wasm_bindgen(constructor)]
    pub fn new(picture: &Picture, regions: u32) -> Self {
        Self(vision::slic(&picture.0, regions))
    }

    /// The region of each pixel, row by row.
    pub fn pixels(&self) -> Vec<u32> {
        let runs = (0..self.0.height()).flat_map(|y| self.0.row(y));
        runs.flat_map(|(columns, region)| columns.map(move |_| region)).collect()
    }
}

#[wasm_bindgen]
pub struct Dinov2(vision::Dinov2);

#[wasm_bindgen]
impl Dinov2 {
    #[wasm_bindgen(constructor)]
    pub fn new(mut packed_weights: &[u8]) -> Result<Self, JsError> {
        Ok(Self(vision::Dinov2::new(&mut packed_weights)?))
    }

    /// The pass alone, on 224 × 224 × 3 normalised values. Gives all 257 tokens.
    pub fn forward(&mut self, input: &[f32]) -> Vec<f32> {
        self.0.forward(input)
    }

    /// Resizing, normalising and the pass, for the class token.
    pub fn describe(&mut self, picture: &Picture) -> Vec<f32> {
        self.0.describe(&picture.0)
    }
}

#[wasm_bindgen]
pub struct Siglip(vision::Siglip);

#[wasm_bindgen]
impl Siglip {
    #[wasm_bindgen(constructor)]
    pub fn new(mut packed_weights: &[u8]) -> Result<Self, JsError> {
        Ok(Self(vision::Siglip::new(&mut packed_weights)?))
    }

    /// The pass alone, on 224 × 224 × 3 normalised values.
    pub fn forward(&mut self, input: &[f32]) -> Vec<f32> {
        self.0.forward(input)
    }
}

#[wasm_bindgen]
pub struct SiglipText(vision::SiglipText);

#[wasm_bindgen]
impl SiglipText {
    #[wasm_bindgen(constructor)]
    pub fn new(mut packed_weights: &[u8]) -> Result<Self, JsError> {
        Ok(Self(vision::SiglipText::new(&mut packed_weights)?))
    }

    pub fn describe(&mut self, text: &str) -> Vec<f32> {
        self.0.describe(text)
    }
}

#[wasm_bindgen]
pub struct Network(MobileNet);

#[wasm_bindgen]
impl Network {
    #[wasm_bindgen(constructor)]
    pub fn new(mut packed_weights: &[u8]) -> Result<Self, JsError> {
        Ok(Self(MobileNet::new(&mut packed_weights)?))
    }

    /// The pass alone, on 224 × 224 × 3 normalised values.
    pub fn forward(&mut self, input: &[f32]) -> Vec<f32> {
        self.0.forward(input)
    }

    /// Resizing, normalising and the pass.
    pub fn describe(&mut self, picture: &Picture) -> Vec<f32> {
        self.0.describe(&picture.0)
    }
}

#[wasm_bindgen]
pub struct Gist(Extractor);

#[wasm_bindgen]
impl Gist {
    #[wasm_bindgen(constructor)]
    #[expect(clippy::new_without_default, reason = "only JavaScript makes one")]
    pub fn new() -> Self {
        Self(
            Extractor::new(vision::Network::Gist, &mut std::io::empty())
                .expect("it reads no weights"),
        )
    }

    pub fn describe(&mut self, picture: &Picture) -> Vec<f32> {
        self.0.describe(&picture.0)
    }
}
