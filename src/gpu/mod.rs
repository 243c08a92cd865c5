//! The networks on a GPU, through WebGPU, and the rules for when to use it.
//!
//! A [`GpuExtractor`] exists only once it has matched the processor's features for a [`Trial`], and a
//! [`Balance`] shares pictures between the two. Outside a browser, all that needs `wgpu` is behind the
//! feature `native-gpu`.

mod balance;
#[cfg(any(target_arch = "wasm32", feature = "native-gpu"))]
mod engine;
mod trial;

pub use balance::{Balance, Device, Devices};
#[cfg(any(target_arch = "wasm32", feature = "native-gpu"))]
pub use engine::{Abilities, Adapters, Gpu, GpuError, GpuExtractor};
pub use trial::{SIDE, Task, Trial, square};
