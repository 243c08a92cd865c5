//! Drives real browsers for tests and benchmarks, with no driver program in between.
//!
//! A [`Server`] serves a folder, a [`Browser`] opens a [`Tab`] on it, and an [`App`] works the
//! page in that tab by its accessible names. [`Drawn`] makes pictures to drop on it.

mod app;
mod browser;
mod chromium;
mod connection;
mod drawn;
mod firefox;
mod keys;
mod processes;
mod protocol;
mod server;
mod tab;
mod wait;

use std::path::{Path, PathBuf};

pub use anyhow::Result;
pub use app::App;
pub use browser::{Browser, Engine, Graphics};
pub use drawn::Drawn;
pub use protocol::Point;
pub use server::Server;
pub use tab::{Download, Element, Tab};
pub use wait::{PATIENCE, wait_for};

/// The built site: `COPPICE_SITE`, or else the checkout's `dist/`.
pub fn site_folder() -> PathBuf {
    let dist = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../dist");
    std::env::var_os("COPPICE_SITE").map_or_else(dist, PathBuf::from)
}
