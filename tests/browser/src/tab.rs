//! One tab, worked as a person works it, whichever browser it is in.

use std::fs;
use std::path::{self, Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::browser::Engine;
use crate::connection::text;
use crate::keys::Chord;
use crate::protocol::{Point, Protocol};
use crate::wait::{PATIENCE, wait_for};

pub struct Tab {
    engine: Engine,
    protocol: Box<dyn Protocol>,
    downloads: PathBuf,
    patience: Duration,
}

/// An element of the page. It is good until the page replaces it.
pub struct Element<'tab> {
    tab: &'tab Tab,
    node: String,
}

/// A file that the page saved.
pub struct Download {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Tab {
    pub(crate) fn new(engine: Engine, protocol: Box<dyn Protocol>, downloads: PathBuf) -> Self {
        Self { engine, protocol, downloads, patience: PATIENCE }
    }

    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// Sets how long each wait may last. A script always gets at least [`PATIENCE`].
    pub fn set_patience(&mut self, patience: Duration) {
        self.patience = patience;
        self.protocol.set_patience(patience);
    }

    /// Loads `url` and waits for the load event.
    pub fn goto(&self, url: &str) -> Result<()> {
        self.protocol.goto(url).with_context(|| format!("opening {url}"))
    }

    pub fn reload(&self) -> Result<()> {
        self.protocol.reload()
    }

    pub fn close(self) -> Result<()> {
        self.protocol.close()
    }

    /// The value of a JavaScript expression, as JSON. It may use `await`, or give a promise.
    pub fn eval(&self, expression: &str) -> Result<Value> {
        self.eval_on(None, expression)
    }

    fn eval_on(&self, node: Option<&str>, expression: &str) -> Result<Value> {
        let function =
            format!("async (element) => JSON.stringify(await ({expression}\n)) ?? 'null'");
        Ok(serde_json::from_str(&self.protocol.call(&function, node)?)?)
    }

    /// Runs `script` in each document loaded from now on, before the page's own scripts.
    pub fn on_new_document(&self, script: &str) -> Result<()> {
        self.protocol.on_new_document(script)
    }

    /// Waits until a JavaScript expression is truthy.
    pub fn wait_until(&self, expression: &str) -> Result<()> {
        let test = format!("Boolean(await ({expression}\n))");
        self.wait_for(expression, || Ok((self.eval(&test)? == true).then_some(())))
    }

    /// Repeats `attempt` until it gives a value. A failure tells what the page was showing.
    pub fn wait_for<T>(&self, what: &str, attempt: impl FnMut() -> Result<Option<T>>) -> Result<T> {
        wait_for(what, self.patience, attempt).with_context(|| {
            let shown = self.eval("document.body.innerText.slice(0, 1000)").unwrap_or_default();
            format!("the page reads {shown}, with errors {:?}", self.protocol.take_errors())
        })
    }

    /// The elements that a screen reader now finds with this role and, if given, this exact name.
    pub fn find_all(&self, role: &str, name: Option<&str>) -> Result<Vec<Element<'_>>> {
        let nodes = self.protocol.nodes_by_role(role, name)?;
        Ok(nodes.into_iter().map(|node| Element { tab: self, node }).collect())
    }

    /// Whether an element with this role and accessible name is there now.
    pub fn has(&self, role: &str, name: &str) -> Result<bool> {
        Ok(!self.find_all(role, Some(name))?.is_empty())
    }

    /// Waits for an element with this role and accessible name.
    pub fn find(&self, role: &str, name: &str) -> Result<Element<'_>> {
        let first = || Ok(self.find_all(role, Some(name))?.into_iter().next());
        self.wait_for(&format!("the {role} {name:?}"), first)
    }

    /// Waits for an element that matches a CSS selector.
    pub fn select(&self, selector: &str) -> Result<Element<'_>> {
        let node = self.wait_for(selector, || self.protocol.node_by_selector(selector))?;
        Ok(Element { tab: self, node })
    }

    pub fn click_at(&self, point: Point) -> Result<()> {
        self.protocol.stroke(&[point], false)
    }

    /// Drags in a straight line with the left button down.
    pub fn drag(&self, from: Point, to: Point) -> Result<()> {
        let path = [0.0, 0.25, 0.5, 0.75, 1.0]
            .map(|share| (from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1)));
        self.protocol.stroke(&path, false)
    }

    /// Presses a key, such as `m`, `Enter`, `Space` or `Control+z`.
    pub fn press(&self, chord: &str) -> Result<()> {
        self.protocol.press(&Chord::parse(chord)?)
    }

    /// Types into whatever has the focus, a key at a time.
    pub fn type_text(&self, text: &str) -> Result<()> {
        text.chars().try_for_each(|character| self.protocol.press(&Chord::typing(character)))
    }

    /// Drops files and folders on the middle of the page, as from a file manager. Chromium only.
    pub fn drop_paths(&self, paths: &[impl AsRef<Path>]) -> Result<()> {
        let middle = self.eval("[innerWidth / 2, innerHeight / 2]")?;
        let data = json!({ "items": [], "files": absolute(paths)?, "dragOperationsMask": 1 });
        for kind in ["dragEnter", "dragOver", "drop"] {
            let event = json!({ "type": kind, "x": middle[0], "y": middle[1], "data": data });
            self.devtools("Input.dispatchDragEvent", event)?;
        }
        Ok(())
    }

    /// Waits for a download to finish, and takes it out of the browser's folder.
    pub fn take_download(&self) -> Result<Download> {
        let path = self.wait_for("a download", || finished_download(&self.downloads))?;
        let bytes = fs::read(&path)?;
        fs::remove_file(&path)?;
        Ok(Download { name: path.strip_prefix(&self.downloads)?.display().to_string(), bytes })
    }

    /// Saves the viewport as a PNG file.
    pub fn screenshot(&self, path: impl AsRef<Path>) -> Result<()> {
        let encoded = text(&self.protocol.screenshot()?["data"])?;
        Ok(fs::write(path, data_encoding::BASE64.decode(encoded.as_bytes())?)?)
    }

    pub fn set_viewport(&self, width: u32, height: u32) -> Result<()> {
        self.protocol.set_viewport(width, height)
    }

    /// Sets the system's colour scheme as the page sees it. Chromium only.
    pub fn set_dark(&self, dark: bool) -> Result<()> {
        let scheme = if dark { "dark" } else { "light" };
        let features = json!([{ "name": "prefers-color-scheme", "value": scheme }]);
        self.devtools("Emulation.setEmulatedMedia", json!({ "features": features })).map(drop)
    }

    /// Cuts the page off from the network. Chromium only. A service worker is not cut off, so
    /// switch the [`Server`](crate::Server) off as well.
    pub fn set_offline(&self, offline: bool) -> Result<()> {
        self.devtools("Network.enable", json!({}))?;
        let conditions = json!({
            "offline": offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1,
        });
        self.devtools("Network.emulateNetworkConditions", conditions).map(drop)
    }

    /// Sends any DevTools command to this tab. Chromium only.
    pub fn devtools(&self, method: &str, params: Value) -> Result<Value> {
        ensure!(self.engine == Engine::Chromium, "only Chromium has {method}");
        self.protocol.send(method, params)
    }

    /// Console errors, uncaught exceptions and policy violations since the last call.
    pub fn take_errors(&self) -> Result<Vec<String>> {
        // A round trip through the page's event loop brings in the events still on their way.
        self.eval("new Promise((resolve) => setTimeout(resolve))")?;
        Ok(self.protocol.take_errors())
    }
}

impl Element<'_> {
    /// Like [`Tab::eval`], with this element as `element`.
    pub fn eval(&self, expression: &str) -> Result<Value> {
        self.tab.eval_on(Some(&self.node), expression)
    }

    pub fn text(&self) -> Result<String> {
        text(&self.eval("element.textContent.trim()")?)
    }

    pub fn attribute(&self, name: &str) -> Result<Option<String>> {
        Ok(serde_json::from_value(self.eval(&format!("element.getAttribute({})", json!(name)))?)?)
    }

    /// Scrolls the element into view and gives its middle.
    pub fn middle(&self) -> Result<Point> {
        let middle = self.eval(
            "(() => {
                element.scrollIntoView({ block: 'nearest', behavior: 'instant' });
                const { x, y, width, height } = element.getBoundingClientRect();
                if (width * height === 0) throw new Error('The element is not on screen.');
                return [x + width / 2, y + height / 2];
            })()",
        )?;
        Ok(serde_json::from_value(middle)?)
    }

    pub fn click(&self) -> Result<()> {
        self.tab.click_at(self.middle()?)
    }

    pub fn shift_click(&self) -> Result<()> {
        self.tab.protocol.stroke(&[self.middle()?], true)
    }

    /// Chooses files in an `<input type="file">`, as its picker would.
    pub fn set_files(&self, paths: &[impl AsRef<Path>]) -> Result<()> {
        self.tab.protocol.set_files(&self.node, &absolute(paths)?)
    }
}

fn absolute(paths: &[impl AsRef<Path>]) -> Result<Vec<String>> {
    let resolve = |path: &Path| {
        ensure!(path.exists(), "there is no {}", path.display());
        Ok(path::absolute(path)?.display().to_string())
    };
    paths.iter().map(|path| resolve(path.as_ref())).collect()
}

fn finished_download(folder: &Path) -> Result<Option<PathBuf>> {
    let mut finished = None;
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().display().to_string();
        let is_partial =
            name.starts_with('.') || name.ends_with(".crdownload") || name.ends_with(".part");
        // Firefox reserves the final name with an empty file.
        if is_partial || !entry.metadata().is_ok_and(|file| file.len() > 0) {
            return Ok(None);
        }
        finished = Some(entry.path());
    }
    Ok(finished)
}
