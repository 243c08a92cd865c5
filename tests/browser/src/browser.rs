//! Starting and ending a headless browser.

use std::env;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, bail};
use serde_json::json;
use tempfile::TempDir;

use crate::chromium::{self, ChromiumTab};
use crate::connection::Connection;
use crate::firefox::{self, FirefoxTab};
use crate::processes;
use crate::protocol::Protocol;
use crate::tab::Tab;
use crate::wait::{PATIENCE, wait_for};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Chromium,
    Firefox,
}

/// What WebGPU finds in Chromium.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Graphics {
    None,
    Software,
    /// The machine's GPU, if it has one.
    Hardware,
}

/// A headless browser, which is killed when this is dropped.
pub struct Browser {
    engine: Engine,
    connection: Connection,
    process: Process,
    /// Holds the downloads, the log and a profile that is not kept. It must outlive the process.
    scratch: TempDir,
}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        processes::kill_tree(&mut self.0);
    }
}

impl Browser {
    /// Starts a browser with a new, empty profile.
    pub fn launch(engine: Engine) -> Result<Self> {
        let scratch = TempDir::new()?;
        let profile = scratch.path().join("profile");
        Self::start(engine, Graphics::None, &profile, scratch)
    }

    /// Starts Chromium with a new, empty profile.
    pub fn with_graphics(graphics: Graphics) -> Result<Self> {
        let scratch = TempDir::new()?;
        Self::start(Engine::Chromium, graphics, &scratch.path().join("profile"), scratch)
    }

    /// Starts a browser on a profile folder, whose storage lasts from one launch to the next.
    pub fn with_profile(engine: Engine, profile: impl AsRef<Path>) -> Result<Self> {
        Self::start(engine, Graphics::None, profile.as_ref(), TempDir::new()?)
    }

    fn start(engine: Engine, graphics: Graphics, profile: &Path, scratch: TempDir) -> Result<Self> {
        let (downloads, log) = (scratch.path().join("downloads"), scratch.path().join("log"));
        fs::create_dir_all(profile)?;
        fs::create_dir(&downloads)?;
        // `cargo xtask` searches for the browsers, and sets these variables.
        let (variable, usual_name, port_file) = match engine {
            Engine::Chromium => ("COPPICE_CHROME", "chromium", chromium::PORT_FILE),
            Engine::Firefox => ("COPPICE_FIREFOX", "firefox", firefox::PORT_FILE),
        };
        fs::remove_file(profile.join(port_file)).ok();
        let mut command = Command::new(env::var_os(variable).unwrap_or(usual_name.into()));
        match engine {
            Engine::Chromium => chromium::configure(&mut command, profile, graphics),
            Engine::Firefox => firefox::configure(&mut command, profile, &downloads)?,
        }
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(&log)?);
        let advice = || format!("could not start {engine:?}: set {variable} to its program");
        let mut process = Process(command.spawn().with_context(advice)?);
        let connection = wait_for("the browser to listen", PATIENCE, || {
            if let Some(status) = process.0.try_wait()? {
                bail!("{engine:?} ended with {status}:\n{}", fs::read_to_string(&log)?);
            }
            match engine {
                Engine::Chromium => chromium::connect(profile, &downloads),
                Engine::Firefox => firefox::connect(profile),
            }
        })?;
        Ok(Self { engine, connection, process, scratch })
    }

    /// Opens a blank tab the size of a laptop's screen.
    pub fn new_tab(&self) -> Result<Tab> {
        let protocol: Box<dyn Protocol> = match self.engine {
            Engine::Chromium => Box::new(ChromiumTab::open(self.connection.clone())?),
            Engine::Firefox => Box::new(FirefoxTab::open(self.connection.clone())?),
        };
        let tab = Tab::new(self.engine, protocol, self.scratch.path().join("downloads"));
        tab.set_viewport(1440, 900)?;
        Ok(tab)
    }

    /// The proportional set size of all the browser's processes. Only Linux tells it.
    pub fn memory_bytes(&self) -> Option<u64> {
        processes::memory_bytes(self.process.0.id())
    }

    /// Ends every process of the browser without warning, as a crash does.
    pub fn kill(self) {
        drop(self);
    }

    /// Quits in good order, as a person does.
    pub fn quit(mut self) -> Result<()> {
        let method = match self.engine {
            Engine::Chromium => "Browser.close",
            Engine::Firefox => "browser.close",
        };
        // The socket may close before the answer comes.
        self.connection.call(json!({ "method": method, "params": {} }), PATIENCE).ok();
        wait_for("the browser to quit", PATIENCE, || Ok(self.process.0.try_wait()?)).map(drop)
    }
}
