//! The Explore view.

use anyhow::Context;
use coppice_browser::Result;

use super::Page;

pub struct Explore<'page>(&'page Page);

impl Page {
    pub fn explore(&self) -> Result<Explore<'_>> {
        self.go_to("Explore")?;
        self.tab.select(".block img[src]")?;
        Ok(Explore(self))
    }

    /// Puts the whole collection on screen as one question, and gives its tiles.
    pub fn ask_about_everything(&self) -> Result<Vec<String>> {
        let explore = self.explore()?;
        explore.click_a_picture()?;
        self.tab.type_text(&",".repeat(20))?;
        explore.open_branch()
    }
}

impl Explore<'_> {
    pub fn click_a_picture(&self) -> Result<()> {
        self.0.tab.select(".block")?.click()
    }

    pub fn picture_width(&self) -> Result<f64> {
        self.0.tab.select(".block")?.eval("element.offsetWidth")?.as_f64().context("no width")
    }

    /// How many images the chosen branch holds.
    pub fn branch_size(&self) -> Result<usize> {
        let heading = self.0.tab.select(".action-bar h2")?.text()?;
        Ok(heading.trim_end_matches(" images").parse()?)
    }

    pub fn open_branch(&self) -> Result<Vec<String>> {
        self.0.click_button("Open branch")?;
        self.0.wait_for_text("The group you chose")?;
        self.0.tiles()
    }
}
