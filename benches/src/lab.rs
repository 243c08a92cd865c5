//! A page on which the probe and the peers run side by side. Its scripts are in `web/`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use coppice_browser::{Browser, Server, Tab, site_folder};
use serde::de::DeserializeOwned;

use crate::page::{self, value};
use crate::{Bench, peers};

const PAGE: &str = r#"<!doctype html><link rel="icon" href="data:,"><input type="file" multiple>"#;

/// The site, the probe and the scripts, served from one folder.
pub struct Lab {
    pub folder: PathBuf,
    server: Server,
}

/// The laboratory's page, open in a browser of its own.
pub struct Visit {
    tab: Tab,
    _browser: Browser,
}

impl Lab {
    pub fn new(bench: &Bench) -> Result<Self> {
        let folder = bench.scratch("lab")?;
        let probe = peers::setting("COPPICE_PROBE")?.join("relaxed");
        for source in [site_folder(), probe, peers::own("web")] {
            for entry in fs::read_dir(source)? {
                let entry = entry?;
                fs::copy(entry.path(), folder.join(entry.file_name()))?;
            }
        }
        fs::write(folder.join("lab.html"), PAGE)?;
        Ok(Self { server: Server::new(&folder)?, folder })
    }

    pub fn visit(&self) -> Result<Visit> {
        self.visit_in(page::launch()?)
    }

    pub fn visit_in(&self, browser: Browser) -> Result<Visit> {
        let tab = page::patient_tab(&browser)?;
        tab.goto(&format!("{}lab.html", self.server.url()))?;
        tab.eval("import('./lab.js').then(() => ours('ready'))")?;
        Ok(Visit { tab, _browser: browser })
    }
}

impl Visit {
    pub fn value<T: DeserializeOwned>(&self, expression: &str) -> Result<T> {
        value(&self.tab, expression)
    }

    /// Starts a peer's worker, which scripts can then call by that name.
    pub fn start_peer(&self, name: &str) -> Result<()> {
        self.start_worker(name, "peer.js")
    }

    pub fn start_worker(&self, name: &str, script: &str) -> Result<()> {
        self.value(&format!("void (window.{name} = start('{script}'))"))
    }

    /// Makes these the files that `files()` gives.
    pub fn pick(&self, files: &[impl AsRef<Path>]) -> Result<()> {
        self.tab.select("input")?.set_files(files)
    }
}
