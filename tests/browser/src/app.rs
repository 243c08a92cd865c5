//! Coppice's page, worked through the roles and names that it promises to keep.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;
use walkdir::WalkDir;

use crate::browser::{Browser, Engine};
use crate::tab::{Element, Tab};

pub struct App {
    pub tab: Tab,
}

impl App {
    /// Opens the page in a new tab, and waits until it has started.
    pub fn open(browser: &Browser, url: &str) -> Result<Self> {
        Self::open_in(browser.new_tab()?, url)
    }

    /// Like [`App::open`], in a tab that has been prepared.
    pub fn open_in(tab: Tab, url: &str) -> Result<Self> {
        tab.goto(url)?;
        let app = Self { tab };
        app.wait_until_started()?;
        Ok(app)
    }

    pub fn reload(&self) -> Result<()> {
        self.tab.reload()?;
        self.wait_until_started()
    }

    fn wait_until_started(&self) -> Result<()> {
        let starting = "#loading, .splash .busy, .shell:not(:has(main))";
        self.tab.wait_until(&format!("!document.querySelector('{starting}')"))
    }

    /// Waits until the service worker has the whole site.
    pub fn wait_until_cached(&self) -> Result<()> {
        self.tab.wait_until(
            "(await navigator.serviceWorker.getRegistration())?.active?.state === 'activated'",
        )
    }

    /// Drops a folder. Firefox cannot be sent a drop, so there its files are picked instead, and
    /// their paths are their bare names.
    pub fn drop_folder(&self, folder: impl AsRef<Path>) -> Result<()> {
        self.begin_reading(|| match self.tab.engine() {
            Engine::Chromium => self.tab.drop_paths(&[folder]),
            Engine::Firefox => {
                let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
                let mut files =
                    entries.map(|entry| Ok(entry?.into_path())).collect::<Result<Vec<_>>>()?;
                files.retain(|path| path.is_file());
                let picker = "input[type=file][multiple]:not([webkitdirectory])";
                self.tab.select(picker)?.set_files(&files)
            }
        })
    }

    /// Makes a gesture that sets off reading, and waits until that has begun. It may be over
    /// between two looks, so the page itself keeps watch.
    pub fn begin_reading(&self, gesture: impl FnOnce() -> Result<()>) -> Result<()> {
        self.tab.eval(
            "(() => {
                window.hasBegunReading = false;
                new MutationObserver((_, observer) => {
                    hasBegunReading = Boolean(document.querySelector('[role=progressbar]'));
                    if (hasBegunReading) observer.disconnect();
                }).observe(document.body, { childList: true, subtree: true });
            })()",
        )?;
        gesture()?;
        self.tab.wait_until("hasBegunReading || document.querySelector('[role=progressbar]')")
    }

    pub fn is_reading(&self) -> Result<bool> {
        self.tab.has("progressbar", "Reading images")
    }

    /// Waits until every dropped file is read and the full hierarchy stands.
    pub fn wait_until_read(&self) -> Result<()> {
        self.tab.wait_for("reading to end", || Ok((!self.is_reading()?).then_some(())))
    }

    /// Waits for a question, and gives the paths of its tiles in the order shown.
    pub fn tiles(&self) -> Result<Vec<String>> {
        let paths = "element.isConnected && element.getAttribute('aria-busy') !== 'true'
            ? [...element.querySelectorAll('[role=option]')].map((tile) => tile.ariaLabel)
            : []";
        self.tab.wait_for("a group", || {
            let tiles: Vec<String> =
                serde_json::from_value(self.tab.find("listbox", "Group")?.eval(paths)?)?;
            Ok((!tiles.is_empty()).then_some(tiles))
        })
    }

    pub fn tile(&self, path: &str) -> Result<Element<'_>> {
        self.tab.find("option", path)
    }

    /// Clicks a tile, which leaves it out of the answer.
    pub fn leave_out(&self, path: &str) -> Result<()> {
        self.tile(path)?.click()
    }

    /// Gives the selected tiles a label, by typing its name.
    pub fn label(&self, name: &str) -> Result<()> {
        self.tab.find("combobox", "Label")?.click()?;
        self.tab.type_text(name)?;
        self.tab.press("Enter")
    }

    pub fn mixed(&self) -> Result<()> {
        self.click_button("Mixed")
    }

    pub fn undo(&self) -> Result<()> {
        self.click_button("Undo")
    }

    /// Waits for a button to be there and enabled, and clicks it.
    pub fn click_button(&self, name: &str) -> Result<()> {
        let enabled = "element.isConnected && !element.matches(':disabled, [aria-disabled=true]')";
        let button = self.tab.wait_for(&format!("{name:?} to be enabled"), || {
            let button = self.tab.find("button", name)?;
            Ok((button.eval(enabled)? == true).then_some(button))
        })?;
        button.click()
    }

    /// Whether the page says that every answer is on disk.
    pub fn is_saved(&self) -> Result<bool> {
        let statuses = self.tab.find_all("status", None)?;
        let texts = statuses.iter().map(Element::text).collect::<Result<Vec<_>>>()?;
        Ok(texts.iter().any(|text| text == "Saved"))
    }

    pub fn wait_saved(&self) -> Result<()> {
        self.tab.wait_for("\"Saved\"", || Ok(self.is_saved()?.then_some(())))
    }

    /// Clicks "Export JSON" and reads the file that it downloads.
    pub fn export_json(&self) -> Result<Value> {
        self.click_button("Export JSON")?;
        Ok(serde_json::from_slice(&self.tab.take_download()?.bytes)?)
    }
}
