//! The start screen.

use coppice_browser::Result;

use super::Page;

pub struct Start<'page>(&'page Page);

impl Page {
    /// Leaves the open project, which loads the page anew.
    pub fn all_projects(&self) -> Result<Start<'_>> {
        self.click_button("All projects")?;
        // A script fails while one document gives way to the next.
        let arrived = || Ok(self.shows("Drop a folder of images").unwrap_or(false).then_some(()));
        self.tab.wait_for("the start screen", arrived)?;
        Ok(Start(self))
    }
}

impl Start<'_> {
    /// Waits until just these projects are listed, in this order.
    pub fn expect(&self, names: &[&str]) -> Result<()> {
        let listed = "[...document.querySelectorAll('.card strong')].map((name) => name.innerText)";
        let matches = || Ok((self.0.tab.eval(listed)? == serde_json::json!(names)).then_some(()));
        self.0.tab.wait_for(&format!("the projects {names:?}"), matches)
    }

    pub fn open(&self, name: &str) -> Result<()> {
        self.0.click_starting(".card", name)
    }

    /// Asks to delete a project, and answers the question that follows with `button`.
    pub fn delete(&self, name: &str, button: &str) -> Result<()> {
        self.0.click_button(&format!("Delete {name}"))?;
        self.0.dialog(&format!("Delete “{name}”?"))?.close_with(button)
    }
}
