//! Finding the browsers that the tests drive, and getting one where there is none.

use std::env::consts::{ARCH, OS};

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::Value;
use xshell::{Shell, cmd};

use crate::host;

pub struct Browser {
    /// The variable that names the program, to these commands and to the tests.
    pub variable: &'static str,
    /// Names on `PATH`, then the usual places on macOS and Windows.
    places: &'static [&'static str],
    debian_package: &'static str,
    download: Option<fn(&Shell) -> Result<PathBuf>>,
}

pub const CHROME: Browser = Browser {
    variable: "COPPICE_CHROME",
    places: &[
        "google-chrome",
        "google-chrome-stable",
        "chromium",
        "chromium-browser",
        "chrome",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        "/Applications/Chromium.app/Contents/MacOS/Chromium",
        r"C:\Program Files\Google\Chrome\Application\chrome.exe",
        r"C:\Program Files (x86)\Google\Chrome\Application\chrome.exe",
        r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
    ],
    debian_package: "chromium",
    download: Some(chrome_for_testing),
};

pub const FIREFOX: Browser = Browser {
    variable: "COPPICE_FIREFOX",
    places: &[
        "firefox",
        "firefox-esr",
        "/Applications/Firefox.app/Contents/MacOS/firefox",
        r"C:\Program Files\Mozilla Firefox\firefox.exe",
    ],
    debian_package: "firefox-esr",
    download: None,
};

impl Browser {
    pub fn find(&self, sh: &Shell) -> Option<PathBuf> {
        let installed = || self.places.iter().find_map(|place| which::which(place).ok());
        sh.var_os(self.variable).map(PathBuf::from).or_else(installed)
    }

    /// Finds or gets the browser, and names it to the programs run from now on.
    pub fn provide(&self, sh: &Shell) -> Result<()> {
        let get = || match (self.install_package(sh), self.download) {
            (Err(_), Some(download)) => download(sh),
            (installed, _) => installed,
        };
        let program = self.find(sh).map_or_else(get, Ok).with_context(|| {
            format!("the browser is missing. Install it, or set {} to its program", self.variable)
        })?;
        sh.set_var(self.variable, program);
        Ok(())
    }

    fn install_package(&self, sh: &Shell) -> Result<PathBuf> {
        host::install_packages(sh, &[self.debian_package])?;
        self.find(sh).context("its package has no program of the usual name")
    }
}

/// Google's stable build for automation, which runs from any folder.
fn chrome_for_testing(sh: &Shell) -> Result<PathBuf> {
    const INDEX: &str = "https://googlechromelabs.github.io/chrome-for-testing/\
                         last-known-good-versions-with-downloads.json";
    const MAC: &str = "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing";
    let (platform, program) = match (OS, ARCH) {
        ("linux", "x86_64") => ("linux64", "chrome"),
        ("macos", "aarch64") => ("mac-arm64", MAC),
        ("macos", "x86_64") => ("mac-x64", MAC),
        ("windows", _) => ("win64", "chrome.exe"),
        _ => bail!("Chrome for Testing is not made for {OS} on {ARCH}"),
    };
    let name = format!("chrome-{platform}");
    let folder = host::cached(&name)?;
    if !folder.exists() {
        let staging = host::cached("chrome-download")?;
        let (index, archive) = (staging.join("index.json"), staging.join("chrome.zip"));
        host::download(sh, INDEX, &index)?;
        let index: Value = serde_json::from_str(&sh.read_file(index)?)?;
        let mut builds =
            index["channels"]["Stable"]["downloads"]["chrome"].as_array().into_iter().flatten();
        let url =
            builds.find(|build| build["platform"] == platform).and_then(|b| b["url"].as_str());
        host::download(sh, url.context("no stable Chrome is listed")?, &archive)?;
        unzip(sh, &archive, &staging)?;
        std::fs::rename(staging.join(name), &folder)?;
        sh.remove_path(staging)?;
    }
    Ok(folder.join(program))
}

fn unzip(sh: &Shell, archive: &Path, folder: &Path) -> Result<()> {
    match OS {
        "windows" => cmd!(sh, "tar -xf {archive} -C {folder}").run()?,
        _ => cmd!(sh, "unzip -q -o {archive} -d {folder}").run()?,
    }
    Ok(())
}
