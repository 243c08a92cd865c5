//! The dialogs, and the ways to open them.

use std::path::Path;

use coppice_browser::Result;
use serde_json::json;

use super::Page;

pub struct Dialog<'page>(&'page Page);

impl Page {
    /// Waits for a dialog whose title starts so.
    pub fn dialog(&self, title: &str) -> Result<Dialog<'_>> {
        self.tab.wait_until(&super::starting_with("dialog[open] h2", title))?;
        Ok(Dialog(self))
    }

    /// Opens the dialog that has the same name as its button.
    pub fn open_dialog(&self, name: &str) -> Result<Dialog<'_>> {
        self.click_button(name)?;
        self.dialog(name)
    }

    pub fn edit_label(&self, name: &str) -> Result<Dialog<'_>> {
        self.click_button(&format!("Edit {name}"))?;
        self.dialog(&format!("“{name}”"))
    }

    /// Drops a label file, which shows what importing it would change.
    pub fn offer(&self, file: impl AsRef<Path>) -> Result<Dialog<'_>> {
        self.tab.drop_paths(&[file])?;
        self.dialog("Import ")
    }

    /// Pastes class names, which shows what adding them would change.
    pub fn paste_names(&self, names: &str) -> Result<Dialog<'_>> {
        self.open_dialog("Add or import")?;
        self.tab.find("textbox", "Class names")?.click()?;
        self.tab.devtools("Input.insertText", json!({ "text": names }))?;
        self.click_button("Add these names")?;
        self.dialog("Add class names")
    }

    pub fn import_folder_names(&self) -> Result<()> {
        self.open_dialog("Add or import")?;
        self.click_button("Use folder names")?;
        self.dialog("Label by folder names")?.close_with("Import")
    }
}

impl Dialog<'_> {
    /// Waits until the dialog holds this text.
    pub fn says(self, text: &str) -> Result<Self> {
        let dialog = "document.querySelector('dialog[open]')";
        self.0.tab.wait_until(&format!("{dialog}?.innerText.includes({})", json!(text)))?;
        Ok(self)
    }

    /// Clicks the button whose name starts so, and waits for the dialog to go.
    pub fn close_with(self, button: &str) -> Result<()> {
        self.0.click_starting("dialog button", button)?;
        self.wait_until_closed()
    }

    pub fn escape(self) -> Result<()> {
        self.0.press("Escape")?;
        self.wait_until_closed()
    }

    pub fn wait_until_closed(self) -> Result<()> {
        self.0.tab.wait_until("!document.querySelector('dialog')")
    }
}
