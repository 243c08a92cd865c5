//! Pixels to features.

mod extractor;
mod gist;
mod mobilenet;
mod picture;

pub use extractor::{Extractor, FeatureKind};
#[cfg(not(target_arch = "wasm32"))]
pub use mobilenet::pack_mobilenet;
pub use mobilenet::{MobileNet, WeightsError};
pub use picture::Picture;
