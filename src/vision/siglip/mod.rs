//! SigLIP base: two transformers, which place pictures and words so that those that fit lie close.

mod image;
#[cfg(not(target_arch = "wasm32"))]
mod pack;
#[cfg(test)]
mod tests;
mod text;
mod vocabulary;

pub use image::{Siglip, describe};
#[cfg(not(target_arch = "wasm32"))]
pub use pack::{pack_siglip, pack_siglip_text};
pub use text::{SiglipText, prompt};
pub use vocabulary::Vocabulary;

/// The values in a token, and in what either tower gives out.
pub const FEATURES: usize = 768;
