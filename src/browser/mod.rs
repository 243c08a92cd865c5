//! The browser's services, as plain async Rust: files, pixels, storage and workers.

pub mod assets;
mod bindings;
pub mod blob;
pub mod blob_writer;
mod database;
mod fault;
pub mod folder;
pub mod incoming;
pub mod library;
pub mod link;
pub mod pixels;
pub mod pool;
pub mod store;
pub mod tab;

pub use fault::{Fault, Result};
