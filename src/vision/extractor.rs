//! The choice of features.

use serde::{Deserialize, Serialize};

use super::gist::{self, Gist};
use super::{Dinov2, FeatureMap, MobileNet, Picture, WeightsError, dinov2, mobilenet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FeatureKind {
    /// What MobileNetV4 hands to its classifier.
    MobileNet,
    /// Oriented energy on a coarse grid, which needs no weights.
    Gist,
    /// The class token of DINOv2-small: far slower, and better at fine distinctions.
    Dinov2,
}

impl FeatureKind {
    /// How many values describe a picture.
    pub fn dimensions(self) -> usize {
        match self {
            Self::MobileNet => mobilenet::FEATURES,
            Self::Gist => gist::FEATURES,
            Self::Dinov2 => dinov2::FEATURES,
        }
    }
}

/// Describes pictures one after another, keeping its working memory between them.
pub struct Extractor(Method);

enum Method {
    MobileNet(Box<MobileNet>),
    Gist(Box<Gist>),
    Dinov2(Box<Dinov2>),
}

impl Extractor {
    /// Takes the weights that `pack_mobilenet` wrote.
    pub fn mobilenet(packed_weights: &[u8]) -> Result<Self, WeightsError> {
        Ok(Self(Method::MobileNet(Box::new(MobileNet::new(packed_weights)?))))
    }

    /// Takes the weights that `pack_dinov2` wrote.
    pub fn dinov2(packed_weights: &[u8]) -> Result<Self, WeightsError> {
        Ok(Self(Method::Dinov2(Box::new(Dinov2::new(packed_weights)?))))
    }

    pub fn gist() -> Self {
        Self(Method::Gist(Box::new(Gist::new())))
    }

    pub fn kind(&self) -> FeatureKind {
        match self.0 {
            Method::MobileNet(_) => FeatureKind::MobileNet,
            Method::Gist(_) => FeatureKind::Gist,
            Method::Dinov2(_) => FeatureKind::Dinov2,
        }
    }

    /// The features of the whole picture, squashed to a square.
    pub fn describe(&mut self, picture: &Picture) -> Vec<f32> {
        match &mut self.0 {
            Method::MobileNet(network) => network.describe(picture),
            Method::Gist(gist) => gist.describe(picture),
            Method::Dinov2(network) => network.describe(picture),
        }
    }

    /// The features of the whole picture and, from the same pass, the network's last maps, finest
    /// first: 14 × 14 × 96 and 7 × 7 × 960 for MobileNet, 16 × 16 × 384 for DINOv2, none for GIST.
    pub fn describe_with_maps(&mut self, picture: &Picture) -> (Vec<f32>, Vec<FeatureMap>) {
        match &mut self.0 {
            Method::MobileNet(network) => network.describe_with_maps(picture),
            Method::Gist(gist) => (gist.describe(picture), Vec::new()),
            Method::Dinov2(network) => {
                let (features, map) = network.describe_with_map(picture);
                (features, vec![map])
            }
        }
    }

    /// The map that regions' features are pooled from. GIST has none.
    pub fn feature_map(&mut self, picture: &Picture) -> Option<FeatureMap> {
        let (_, maps) = self.describe_with_maps(picture);
        (!maps.is_empty()).then(|| FeatureMap::stacked(&maps))
    }
}
