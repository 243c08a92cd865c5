//! The browser's services, as plain async Rust: files, pixels, storage and workers.

pub mod assets;
mod bindings;
pub mod blob;
pub mod blob_writer;
pub mod database;
mod fault;
pub mod folder;
pub mod incoming;
pub mod link;
pub mod pixels;
pub mod pool;
pub mod tab;
pub mod walk;
