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

pub use activation::{GELU_SLOPE, LAYER_NORM_EPSILON};
pub use block::{Block, HEAD_WIDTH, describe_encoder};
pub use layers::{LinearWeights, Matrix, Norm, Precision};
pub use processor::Transformer;
pub use step::{Description, Ending, Patching, Sink, Slot, Step, Wanted};

/// Every network here has this many.
pub const BLOCKS: usize = 12;
