//! The one network that leaves as a file.

use serde::{Deserialize, Serialize};

use super::{Runner, TunedNetwork};
use crate::learn::softmax;
use crate::vision::Picture;

/// A tuned network that stands without its project.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// Of each class.
    pub names: Vec<String>,
    pub network: TunedNetwork,
}

/// What a model makes of one picture.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Opinion {
    /// The likeliest.
    pub class: usize,
    pub confidence: f32,
    /// See [`TunedNetwork::unusualness`].
    pub unusualness: f32,
}

/// A model with its working memory.
pub struct Sorter {
    network: TunedNetwork,
    runner: Runner,
}

impl Sorter {
    /// Lays the weights out for the kernel.
    pub fn new(network: TunedNetwork) -> Self {
        Self { runner: Runner::new(&network), network }
    }

    /// The log-odds of each class.
    pub fn scores(&mut self, picture: &Picture) -> Vec<f32> {
        self.network.readout.scores(&self.runner.describe(picture)).to_vec()
    }

    /// The answer that the exported file gives too.
    pub fn opinion(&mut self, picture: &Picture) -> Opinion {
        let features = self.runner.describe(picture);
        let (class, confidence) = likeliest(self.network.readout.scores(&features));
        Opinion { class, confidence, unusualness: self.network.unusualness(&features) }
    }
}

/// The class with the highest score, and its chance.
pub(super) fn likeliest(mut scores: ndarray::Array1<f32>) -> (usize, f32) {
    softmax(scores.view_mut());
    scores.into_iter().enumerate().fold((0, 0.0), |best, it| if it.1 > best.1 { it } else { best })
}
