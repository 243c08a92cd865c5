//! The inner loops, each written once over [`lanes::Lanes`]. All of the crate's `unsafe` is here.
#![allow(unsafe_code)]

mod arithmetic;
mod depthwise;
mod lanes;
mod multiply;

pub use arithmetic::{Floats, Integers};
pub use depthwise::{Depthwise, FilterWindow};
pub use lanes::integers_are_faster;
pub use multiply::{PANEL, multiply};

/// What happens to a sum on its way from the registers to memory.
#[derive(Clone, Copy, Default)]
pub struct Finish<'a> {
    /// One value for each column, added to every row.
    pub bias: Option<&'a [f32]>,
    /// Add what the output already holds: a residual connection.
    pub accumulate: bool,
    /// Replace negative results by zero.
    pub relu: bool,
}
