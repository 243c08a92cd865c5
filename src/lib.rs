//! Coppice labels folders of images a group at a time.
//!
//! Each module uses only those listed before it. All but the last three are plain Rust with no web
//! type and no I/O, so the page, the evaluator and the benchmarks run the same code.

pub mod math;

pub mod vision;

pub mod decode;

pub mod cluster;

pub mod project;

pub mod learn;

pub mod guide;

pub mod formats;

pub mod present;

pub mod interact;

pub mod simulate;

#[cfg(target_arch = "wasm32")]
pub mod browser;

#[cfg(target_arch = "wasm32")]
pub mod worker;

#[cfg(all(target_arch = "wasm32", feature = "page"))]
pub mod ui;
