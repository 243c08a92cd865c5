//! Pixels, and words, to features.

mod dinov2;
mod extractor;
mod feature_map;
mod fingerprint;
mod gist;
mod mobilenet;
mod network;
mod picture;
mod segmentation;
mod siglip;
mod slic;
#[cfg(test)]
pub(crate) mod testing;
pub(crate) mod transformer;
mod weights;

pub use dinov2::Dinov2;
pub use extractor::Extractor;
pub use feature_map::FeatureMap;
pub use fingerprint::Fingerprint;
pub use mobilenet::{Body, EARLY_BLOCKS, LayerBlock, LayerWeights, MobileNet, MobileNetWeights};
pub use network::{Network, NetworkTraits, batch_limit};
pub use picture::{IMAGENET_STATISTICS, Picture};
pub(crate) use segmentation::spans;
pub use segmentation::{Bounds, Segmentation};
pub use siglip::{Siglip, SiglipText, Vocabulary, prompt};
pub use slic::{DEFAULT_REGIONS, slic};
pub use transformer::{Description, Wanted};
pub use weights::WeightsError;
#[cfg(not(target_arch = "wasm32"))]
pub use {
    dinov2::pack_dinov2, mobilenet::pack_mobilenet, siglip::pack_siglip, siglip::pack_siglip_text,
};
