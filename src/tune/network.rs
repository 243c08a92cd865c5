//! A tuned network as plain data, and running it.

use ndarray::{Array1, Array2, aview1};
use serde::{Deserialize, Serialize};

use super::Flip;
use crate::math::add_scaled;
use crate::vision::{Body, LayerBlock, LayerWeights, Picture};

/// A linear classifier.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Readout {
    /// A row for each feature, and a column for each class.
    pub slopes: Array2<f32>,
    pub offsets: Array1<f32>,
}

impl Readout {
    /// The log-odds of each class.
    pub fn scores(&self, features: &[f32]) -> Array1<f32> {
        let mut scores = self.offsets.clone();
        for (&value, slopes) in features.iter().zip(self.slopes.rows()) {
            scores.scaled_add(value, &slopes);
        }
        scores
    }
}

/// All that it takes to get from a picture to its class.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TunedNetwork {
    /// Pictures are squashed to a square of this side.
    pub side: usize,
    /// Features are the mean over these.
    pub flips: Vec<Flip>,
    pub blocks: Vec<LayerBlock<LayerWeights>>,
    pub readout: Readout,
    /// The direction of each class's mean features, a row each.
    pub centres: Array2<f32>,
}

impl TunedNetwork {
    /// From 0 to 1: how unlike every class these features are.
    pub fn unusualness(&self, features: &[f32]) -> f32 {
        let features = aview1(features);
        let nearest = self.centres.dot(&features).fold(0.0, |most: f32, &it| most.max(it));
        1.0 - nearest / features.dot(&features).sqrt().max(f32::MIN_POSITIVE)
    }
}

/// A tuned network's blocks, with their working memory.
pub struct Runner {
    side: usize,
    flips: Vec<Flip>,
    body: Body,
}

impl Runner {
    /// Lays the weights out for the kernel.
    pub fn new(network: &TunedNetwork) -> Self {
        Self { side: network.side, flips: network.flips.clone(), body: Body::new(&network.blocks) }
    }

    /// What the readout takes.
    pub fn describe(&mut self, picture: &Picture) -> Vec<f32> {
        let square = picture.resized(self.side as u32, self.side as u32);
        let (share, mut mean) = ((self.flips.len() as f32).recip(), Vec::new());
        for flip in &self.flips {
            let features = self.body.pooled(&flip.of(&square), self.side);
            mean.resize(features.len(), 0.0);
            add_scaled(&mut mean, share, &features);
        }
        mean
    }
}
