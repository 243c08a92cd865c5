//! The choice of features.

use serde::{Deserialize, Serialize};

use super::gist::{self, Gist};
use super::{MobileNet, Picture, WeightsError, mobilenet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FeatureKind {
    /// What MobileNetV4 hands to its classifier.
    MobileNet,
    /// Oriented energy on a coarse grid, which needs no weights.
    Gist,
}

impl FeatureKind {
    /// How many values describe a picture.
    pub fn dimensions(self) -> usize {
        match self {
            Self::MobileNet => mobilenet::FEATURES,
            Self::Gist => gist::FEATURES,
        }
    }
}

/// Describes pictures one after another, keeping its working memory between them.
pub struct Extractor(Method);

enum Method {
    MobileNet(Box<MobileNet>),
    Gist(Box<Gist>),
}

impl Extractor {
    /// Takes the weights that `pack_mobilenet` wrote.
    pub fn mobilenet(packed_weights: &[u8]) -> Result<Self, WeightsError> {
        Ok(Self(Method::MobileNet(Box::new(MobileNet::new(packed_weights)?))))
    }

    pub fn gist() -> Self {
        Self(Method::Gist(Box::new(Gist::new())))
    }

    pub fn kind(&self) -> FeatureKind {
        match self.0 {
            Method::MobileNet(_) => FeatureKind::MobileNet,
            Method::Gist(_) => FeatureKind::Gist,
        }
    }

    /// The features of the whole picture, squashed to a square.
    pub fn describe(&mut self, picture: &Picture) -> Vec<f32> {
        match &mut self.0 {
            Method::MobileNet(network) => network.describe(picture),
            Method::Gist(gist) => gist.describe(picture),
        }
    }
}
