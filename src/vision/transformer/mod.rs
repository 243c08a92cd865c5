//! The transformer that DINOv2 and both of SigLIP's towers are made of.
//!
//! A network is described once, as a list of [`Step`]s. [`Transformer`] runs that list on the
//! processor, and `gpu` turns it into kernels.

mod activation;
mod block;
mod layers;
#[cfg(not(target_arch = "wasm32"))]
pub mod pack;
mod processor;
mod step;

pub use block::{Block, describe_encoder};
pub use layers::{LinearWeights, Norm, Precision};
pub use processor::Transformer;
pub use step::{Description, Ending, Patching, Sink, Slot, Step, Wanted};
#[cfg(any(target_arch = "wasm32", feature = "native-gpu"))]
pub use {
    activation::GELU_SLOPE, activation::LAYER_NORM_EPSILON, block::HEAD_WIDTH, layers::Matrix,
};

/// Every network here has this many.
pub const BLOCKS: usize = 12;
