//! The Export view.

use coppice_browser::{Download, Result};

use super::Page;
use crate::files::{Files, unzip};

pub struct Export<'page>(&'page Page);

impl Page {
    /// Opens the Export view at a format.
    pub fn export(&self, format: &str) -> Result<Export<'_>> {
        self.go_to("Export")?;
        self.tick(format)?;
        Ok(Export(self))
    }

    /// Everything in the folder that [`super::scripts::FOLDER_PICKER`] lends to the page.
    pub fn chosen_folder(&self) -> Result<Files> {
        let files = self.tab.eval(
            "(async function list(folder, prefix, files) {
                for await (const [name, entry] of folder) {
                    if (entry.kind === 'directory') await list(entry, `${prefix}${name}/`, files);
                    else if (!name.endsWith('.crswap')) {
                        const bytes = await (await entry.getFile()).arrayBuffer();
                        files[prefix + name] = [...new Uint8Array(bytes)];
                    }
                }
                return files;
            })(await showDirectoryPicker(), '', {})",
        )?;
        Ok(serde_json::from_value(files)?)
    }
}

impl Export<'_> {
    pub fn download(&self, button: &str) -> Result<Download> {
        self.0.click_button(button)?;
        self.0.tab.take_download()
    }

    pub fn text(&self, button: &str) -> Result<String> {
        Ok(String::from_utf8(self.download(button)?.bytes)?)
    }

    pub fn zip(&self) -> Result<Files> {
        unzip(&self.download("Download ZIP")?.bytes)
    }
}
