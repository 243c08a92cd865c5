//! Page objects: the page as a whole here, and each view and dialog in a module.

mod dialogs;
mod explore;
mod export;
mod label;
mod regions;
mod review;
pub mod scripts;
mod start;

use std::ops::Deref;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use anyhow::ensure;
use coppice_browser::{App, Browser, Drawn, Engine, Graphics, Result, Server, Tab, site_folder};
use serde_json::json;
use tempfile::TempDir;

use crate::files::Labels;

/// Coppice in a browser of its own. A test ends with [`Page::finish`].
pub struct Page {
    app: App,
    browser: Rc<Browser>,
    pub server: Rc<Server>,
    profile: Rc<TempDir>,
}

impl Deref for Page {
    type Target = App;

    fn deref(&self) -> &App {
        &self.app
    }
}

impl Page {
    /// The start screen of a first visit, in Chromium.
    pub fn new() -> Result<Self> {
        Self::prepared(Engine::Chromium, "")
    }

    /// A first visit, in which `script` runs before the page's own.
    pub fn prepared(engine: Engine, script: &str) -> Result<Self> {
        let (server, profile) = (Server::new(site_folder())?, TempDir::new()?);
        let browser = Browser::with_profile(engine, &profile)?;
        Self::visit(browser.into(), server.into(), profile.into(), |tab| {
            tab.on_new_document(script)
        })
    }

    /// The same in a Chromium whose WebGPU has a software adapter.
    pub fn with_webgpu(script: &str) -> Result<Self> {
        let (server, browser) =
            (Server::new(site_folder())?, Browser::with_graphics(Graphics::Software)?);
        Self::visit(browser.into(), server.into(), TempDir::new()?.into(), |tab| {
            tab.on_new_document(script)
        })
    }

    /// A new project of the folder's images, all read.
    pub fn with(folder: impl AsRef<Path>) -> Result<Self> {
        let page = Self::new()?;
        page.read(folder)?;
        Ok(page)
    }

    /// A new project of `each` drawn pictures in each class.
    pub fn with_drawn(classes: usize, each: u32) -> Result<(Self, Drawn)> {
        let drawn = Drawn::new(classes, each)?;
        Ok((Self::with(drawn.folder())?, drawn))
    }

    fn visit(
        browser: Rc<Browser>,
        server: Rc<Server>,
        profile: Rc<TempDir>,
        prepare: impl FnOnce(&Tab) -> Result<()>,
    ) -> Result<Self> {
        let tab = browser.new_tab()?;
        prepare(&tab)?;
        Ok(Self { app: App::open_in(tab, &server.url())?, browser, server, profile })
    }

    pub fn set_patience(&mut self, patience: Duration) {
        self.app.tab.set_patience(patience);
    }

    pub fn second_tab(&self) -> Result<Self> {
        Self::visit(self.browser.clone(), self.server.clone(), self.profile.clone(), |_| Ok(()))
    }

    pub fn close_tab(self) -> Result<()> {
        self.finish()?;
        self.app.tab.close()
    }

    /// Ends the browser in the given way, starts it again and opens the site's plain address.
    pub fn restart(self, end: impl FnOnce(Browser) -> Result<()>) -> Result<Self> {
        self.restart_prepared(end, |_| Ok(()))
    }

    /// Kills the browser without warning, and comes back to the site.
    pub fn crash(self) -> Result<Self> {
        self.restart(|browser| {
            browser.kill();
            Ok(())
        })
    }

    pub fn restart_prepared(
        self,
        end: impl FnOnce(Browser) -> Result<()>,
        prepare: impl FnOnce(&Tab) -> Result<()>,
    ) -> Result<Self> {
        self.finish()?;
        let engine = self.tab.engine();
        end(Rc::into_inner(self.browser).expect("no other tab is open"))?;
        let browser = Browser::with_profile(engine, &*self.profile)?;
        Self::visit(browser.into(), self.server, self.profile, prepare)
    }

    /// Does what a browser does when it evicts the site.
    pub fn lose_storage(&self) -> Result<()> {
        let origin = self.tab.eval("location.origin")?;
        let everything = json!({ "origin": origin, "storageTypes": "indexeddb" });
        self.tab.devtools("Storage.clearDataForOrigin", everything).map(drop)
    }

    /// Fails if the page or a worker has logged an error.
    pub fn finish(&self) -> Result<()> {
        let errors = self.tab.take_errors()?;
        ensure!(errors.is_empty(), "the console has errors: {errors:#?}");
        Ok(())
    }

    /// Drops a folder or file of images, and waits until it is read.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<()> {
        self.read_after(|| self.drop_folder(path))
    }

    /// Makes a gesture that sets off reading or grouping, and waits until that is over.
    pub fn read_after(&self, gesture: impl FnOnce() -> Result<()>) -> Result<()> {
        self.begin_reading(gesture)?;
        self.wait_until_idle()
    }

    /// Waits for an open project in which nothing is being read.
    pub fn wait_until_idle(&self) -> Result<()> {
        self.tab.wait_until(
            "document.querySelector('[role=status]') && !document.querySelector('[role=progressbar]')",
        )
    }

    /// The JSON export, had without moving the focus or closing a dialog.
    pub fn labels(&self) -> Result<Labels> {
        let button = starting_with("button", "Export JSON");
        self.tab.wait_until(&button)?;
        self.tab.eval(&format!("{button}.click()"))?;
        Labels::parse(&self.tab.take_download()?.bytes)
    }

    pub fn wait_for_text(&self, text: &str) -> Result<()> {
        self.tab.wait_until(&format!("document.body.innerText.includes({})", json!(text)))
    }

    pub fn shows(&self, text: &str) -> Result<bool> {
        Ok(self.tab.eval(&format!("document.body.innerText.includes({})", json!(text)))? == true)
    }

    pub fn wait_for_alert(&self, text: &str) -> Result<()> {
        self.tab.wait_until(&format!(
            "[...document.querySelectorAll('[role=alert]')]
                .some((alert) => alert.innerText.includes({}))",
            json!(text)
        ))
    }

    /// Presses each of the keys, which are set apart by spaces.
    pub fn press(&self, keys: &str) -> Result<()> {
        keys.split(' ').try_for_each(|key| self.tab.press(key))
    }

    /// Clicks the first element of a kind whose text starts so, for names that hold numbers.
    pub fn click_starting(&self, selector: &str, text: &str) -> Result<()> {
        self.tab.click_at(self.middle_of(selector, text)?)
    }

    fn middle_of(&self, selector: &str, text: &str) -> Result<(f64, f64)> {
        let element = starting_with(selector, text);
        self.tab.wait_until(&element)?;
        let middle = self.tab.eval(&format!(
            "((element) => {{
                element.scrollIntoView({{ block: 'nearest', behavior: 'instant' }});
                const {{ x, y, width, height }} = element.getBoundingClientRect();
                return [x + width / 2, y + height / 2];
            }})({element})"
        ))?;
        Ok(serde_json::from_value(middle)?)
    }

    /// Clicks a radio button or check box by the start of its label.
    pub fn tick(&self, label: &str) -> Result<()> {
        self.click_starting("label", label)
    }

    /// Chooses from a menu. Its list is the system's own, which no protocol can click.
    pub fn choose(&self, menu: &str, option: &str) -> Result<()> {
        let choose = format!(
            "(() => {{
                element.value = [...element.options].find((o) => o.text.trim() === {}).value;
                element.dispatchEvent(new Event('change', {{ bubbles: true }}));
            }})()",
            json!(option)
        );
        self.tab.find("combobox", menu)?.eval(&choose).map(drop)
    }

    /// Replaces the text of a field.
    pub fn fill(&self, role: &str, name: &str, text: &str) -> Result<()> {
        let field = self.tab.find(role, name)?;
        field.click()?;
        field.eval("element.select()")?;
        self.tab.type_text(text)
    }

    /// The paths of the tiles that match a selector.
    fn paths(&self, selector: &str) -> Result<Vec<String>> {
        let tiles = format!("[...document.querySelectorAll({})]", json!(selector));
        Ok(serde_json::from_value(self.tab.eval(&format!("{tiles}.map((t) => t.ariaLabel)"))?)?)
    }

    /// The paths of the selected tiles, in the Label or Review view.
    pub fn selected(&self) -> Result<Vec<String>> {
        self.paths("main [role=option][aria-label][aria-selected=true]")
    }

    /// Turns to a kind of items that the project has.
    pub fn switch_to(&self, kind: &str) -> Result<()> {
        self.click_button(kind)?;
        self.wait_until_shown(kind)
    }

    pub fn wait_until_shown(&self, kind: &str) -> Result<()> {
        self.tab.wait_until(&format!(
            "document.querySelector('.switch[aria-pressed=true]')?.textContent === '{kind}'"
        ))
    }

    pub fn go_to(&self, view: &str) -> Result<()> {
        self.tab.find("link", view)?.click()
    }
}

/// An expression for the first enabled, visible element of a kind whose text starts so.
fn starting_with(selector: &str, text: &str) -> String {
    format!(
        "[...document.querySelectorAll({})].find((element) => element.checkVisibility()
            && !element.disabled && element.innerText.trim().startsWith({}))",
        json!(selector),
        json!(text)
    )
}
