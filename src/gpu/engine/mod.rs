//! Everything that talks to the device.

mod device;
mod extractor;
mod kernels;
mod mobilenet;
mod pass;
#[cfg(test)]
mod tests;
mod transformer;

pub use device::{Abilities, Adapters, Gpu, GpuError};
pub use extractor::GpuExtractor;
