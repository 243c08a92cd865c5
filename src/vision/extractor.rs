//! Runs any network on pictures.

use std::io::Read;

use super::gist::Gist;
use super::{Dinov2, FeatureMap, MobileNet, Network, Picture, Segmentation, Siglip, WeightsError};

/// Describes pictures one after another, keeping its working memory between them.
pub struct Extractor(Method);

enum Method {
    MobileNet(Box<MobileNet>),
    Gist(Box<Gist>),
    Dinov2(Box<Dinov2>),
    Siglip(Box<Siglip>),
}

impl Extractor {
    /// Takes the weights as the build packs them. GIST reads none.
    pub fn new(network: Network, packed: &mut dyn Read) -> Result<Self, WeightsError> {
        Ok(Self(match network {
            Network::MobileNet => Method::MobileNet(Box::new(MobileNet::new(packed)?)),
            Network::Gist => Method::Gist(Box::new(Gist::new())),
            Network::Dinov2 => Method::Dinov2(Box::new(Dinov2::new(packed)?)),
            Network::Siglip => Method::Siglip(Box::new(Siglip::new(packed)?)),
        }))
    }

    /// The features of the whole picture, squashed to a square.
    pub fn describe(&mut self, picture: &Picture) -> Vec<f32> {
        match &mut self.0 {
            Method::MobileNet(network) => network.describe(picture),
            Method::Gist(gist) => gist.describe(picture),
            Method::Dinov2(network) => network.describe(picture),
            Method::Siglip(network) => network.describe(picture),
        }
    }

    /// The features of the whole picture and, from the same pass, the network's last maps, finest
    /// first: 14 × 14 × 96 and 7 × 7 × 960 for MobileNet, 16 × 16 × 384 for DINOv2, none for the rest.
    pub fn describe_with_maps(&mut self, picture: &Picture) -> (Vec<f32>, Vec<FeatureMap>) {
        match &mut self.0 {
            Method::MobileNet(network) => network.describe_with_maps(picture),
            Method::Gist(_) | Method::Siglip(_) => (self.describe(picture), Vec::new()),
            Method::Dinov2(network) => {
                let (features, map) = network.describe_with_map(picture);
                (features, vec![map])
            }
        }
    }

    /// A row for each region of the mask or, with none, one for the whole picture. Nothing if the
    /// network has no map for regions.
    pub fn describe_items(
        &mut self,
        picture: &Picture,
        mask: Option<&Segmentation>,
    ) -> Option<Vec<Vec<f32>>> {
        match mask {
            None => Some(vec![self.describe(picture)]),
            Some(mask) => Some(self.feature_map(picture)?.pool(mask)),
        }
    }

    /// The map that regions' features are pooled from. GIST and SigLIP have none.
    pub fn feature_map(&mut self, picture: &Picture) -> Option<FeatureMap> {
        let (_, maps) = self.describe_with_maps(picture);
        (!maps.is_empty()).then(|| FeatureMap::stacked(&maps))
    }
}
