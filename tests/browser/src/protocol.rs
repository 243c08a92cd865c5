//! What a tab needs from a browser's remote protocol.

use std::time::Duration;

use anyhow::Result;
use serde_json::Value;

use crate::keys::Chord;

/// A place in the viewport, as x and y in CSS pixels.
pub type Point = (f64, f64);

/// One tab's side of a protocol. A node is the protocol's own handle to an element.
pub trait Protocol: Send + Sync {
    fn set_patience(&mut self, patience: Duration);
    fn send(&self, method: &str, params: Value) -> Result<Value>;
    fn goto(&self, url: &str) -> Result<()>;
    fn reload(&self) -> Result<()>;
    fn close(&self) -> Result<()>;
    /// Calls an async function that gives a string, with `node` as its argument.
    fn call(&self, function: &str, node: Option<&str>) -> Result<String>;
    fn on_new_document(&self, script: &str) -> Result<()>;
    fn nodes_by_role(&self, role: &str, name: Option<&str>) -> Result<Vec<String>>;
    fn node_by_selector(&self, selector: &str) -> Result<Option<String>>;
    /// Presses the left button at the first point, moves through the rest and lets go.
    fn stroke(&self, path: &[Point], shift: bool) -> Result<()>;
    fn press(&self, chord: &Chord) -> Result<()>;
    fn set_files(&self, node: &str, paths: &[String]) -> Result<()>;
    /// A PNG in base 64.
    fn screenshot(&self) -> Result<Value>;
    fn set_viewport(&self, width: u32, height: u32) -> Result<()>;
    fn take_errors(&self) -> Vec<String>;
}
