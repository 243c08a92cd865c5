//! The real page, timed from inside by `web/watch.js`.
//!
//! It is worked by selectors, since a query by role would switch on the accessibility tree, which
//! slows every change to the page.

use std::collections::BTreeMap;
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use coppice_browser::{App, Browser, Download, Element, Engine, Tab};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::pictures::class_of;

/// How long anything but reading may take.
const PATIENCE: Duration = Duration::from_secs(600);

pub fn launch() -> Result<Browser> {
    Browser::launch(Engine::Chromium)
}

pub fn patient_tab(browser: &Browser) -> Result<Tab> {
    let mut tab = browser.new_tab()?;
    tab.set_patience(PATIENCE);
    Ok(tab)
}

pub fn value<T: DeserializeOwned>(tab: &Tab, expression: &str) -> Result<T> {
    serde_json::from_value(tab.eval(expression)?).with_context(|| format!("in {expression}"))
}

/// Milliseconds from the drop to each stage.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reading {
    pub listed: f64,
    pub first_group: f64,
    pub read: f64,
    pub grouped: f64,
}

pub struct Page {
    pub app: App,
}

impl Page {
    pub fn open(browser: &Browser, url: &str) -> Result<Self> {
        let tab = patient_tab(browser)?;
        // The block keeps the script's names from becoming globals.
        tab.on_new_document(concat!("{", include_str!("../web/watch.js"), "}"))?;
        Ok(Self { app: App::open_in(tab, url)? })
    }

    pub fn tab(&self) -> &Tab {
        &self.app.tab
    }

    pub fn value<T: DeserializeOwned>(&self, expression: &str) -> Result<T> {
        value(self.tab(), expression)
    }

    /// Drops a folder on a page that has all its parts, and waits for the finished hierarchy.
    /// With `every`, a person answers a group that often meanwhile.
    pub fn read(&self, folder: &Path, every: Option<Duration>) -> Result<Reading> {
        self.app.wait_until_cached()?;
        self.tab().eval("watch.forgetMarks()")?;
        self.tab().drop_paths(&[folder])?;
        self.tab().wait_until("watch.marks.listed")?;
        let mut answered = Instant::now();
        while self.value("!watch.marks.grouped")? {
            sleep(Duration::from_millis(250));
            let is_due = every.is_some_and(|every| answered.elapsed() > every);
            if is_due && self.value("watch.showsGroup()")? {
                self.answer(Duration::ZERO)?;
                answered = Instant::now();
            }
        }
        self.tiles()?;
        self.value("watch.sinceDrop()")
    }

    /// Waits for a group, and gives its tiles' paths.
    pub fn tiles(&self) -> Result<Vec<String>> {
        self.tab().wait_until("watch.takesAnswer()")?;
        self.value("watch.tiles()")
    }

    /// Answers as the quick annotator does, `pause` after the group appeared: with the class of
    /// more than half the tiles, or else "mixed". Waits for the next group.
    pub fn answer(&self, pause: Duration) -> Result<()> {
        let (appeared, tiles) = (Instant::now(), self.tiles()?);
        let mut votes = BTreeMap::<&str, usize>::new();
        tiles.iter().for_each(|path| *votes.entry(class_of(path)).or_default() += 1);
        let majority = votes.into_iter().find(|&(_, count)| 2 * count > tiles.len());
        if let Some((class, _)) = majority {
            self.name(class)?;
        }
        sleep(pause.saturating_sub(appeared.elapsed()));
        let key = if majority.is_some() { "Enter" } else { "," };
        self.act(|| self.tab().press(key), &format!("watch.showsGroup({})", json!(tiles)))
    }

    /// Puts a name into the Label box.
    pub fn name(&self, name: &str) -> Result<()> {
        self.tab().select("[role=combobox]")?.eval("element.focus()")?;
        self.tab().devtools("Input.insertText", json!({ "text": name })).map(drop)
    }

    /// Gives an input, and waits for the first frame in which `outcome` holds.
    pub fn act(&self, input: impl FnOnce() -> Result<()>, outcome: &str) -> Result<()> {
        self.tab().eval(&format!("void (watch.waiting = watch.painted(() => {outcome}))"))?;
        input()?;
        self.tab().eval("watch.waiting").map(drop).with_context(|| format!("awaiting {outcome}"))
    }

    /// The milliseconds from input to frame of each [`Page::act`] since the last call.
    pub fn take_waits(&self) -> Result<Vec<f64>> {
        self.value("watch.takeWaits()")
    }

    /// The milliseconds of one [`Page::act`].
    pub fn time(&self, input: impl FnOnce() -> Result<()>, outcome: &str) -> Result<f64> {
        self.act(input, outcome)?;
        self.take_waits()?.pop().context("the page kept no time")
    }

    /// Waits for an enabled control whose text starts with `name`.
    pub fn control(&self, name: &str) -> Result<Element<'_>> {
        self.tab().wait_until(&format!("watch.mark({})", json!(name)))?;
        self.tab().select("[data-marked]")
    }

    pub fn click(&self, name: &str) -> Result<()> {
        self.control(name)?.click()
    }

    /// Exports from the Export view. Gives the milliseconds until the file was on disk.
    pub fn export(&self, format: &str) -> Result<(f64, Download)> {
        self.click("Export")?;
        self.click(format)?;
        let button = self.control("Download")?;
        let began = Instant::now();
        button.click()?;
        let file = self.tab().take_download()?;
        Ok((began.elapsed().as_secs_f64() * 1e3, file))
    }

    /// Imports every image's true class from a CSV file, which is written beside `folder`. Gives
    /// the milliseconds to see what it would change, and then to have it applied.
    pub fn import_classes(&self, folder: &Path) -> Result<[f64; 2]> {
        let file = folder.with_extension("csv");
        let mut table = csv::Writer::from_path(&file)?;
        table.write_record(["path", "label"])?;
        for image in crate::pictures::list(folder)? {
            let path = image.strip_prefix(folder)?.to_string_lossy();
            table.write_record([&path, class_of(&path)])?;
        }
        table.flush()?;
        let preview = self.time(|| self.tab().drop_paths(&[&file]), "watch.find('.changes')")?;
        let confirm = || self.tab().select("dialog button.primary")?.click();
        Ok([preview, self.time(confirm, "!watch.find('dialog[open]')")?])
    }
}
