//! A project of a given size, with the browser profile that holds it.

use std::fs;

use std::path::PathBuf;

use std::time::Duration;

use anyhow::Result;
use coppice_browser::{Browser, Engine, Server, site_folder};

use crate::page::{Page, Reading};
use crate::{Bench, pictures};

pub struct Project {
    folder: PathBuf,
    uses_gist: bool,
    server: Server,
}

impl Project {
    /// Takes up the project of an earlier run, if that read all its images.
    pub fn of_size(bench: &Bench, size: usize) -> Result<Self> {
        Self::in_folder(bench, bench.kept(&size.to_string())?, size)
    }

    pub fn unread(bench: &Bench, size: usize) -> Result<Self> {
        Self::in_folder(bench, bench.scratch("project")?, size)
    }

    fn in_folder(bench: &Bench, folder: PathBuf, size: usize) -> Result<Self> {
        if !folder.join("images").exists() {
            pictures::multiply(bench, &folder.join("partial"), size)?;
            fs::rename(folder.join("partial"), folder.join("images"))?;
        }
        let old_port =
            fs::read_to_string(folder.join("port")).map_or(Ok(0), |port| port.parse())?;
        if old_port == 0 {
            fs::remove_dir_all(folder.join("profile")).ok();
        }
        let server = Server::on_port(site_folder(), "/", old_port)?;
        Ok(Self { folder, uses_gist: bench.options.gist, server })
    }

    pub fn images(&self) -> PathBuf {
        self.folder.join("images")
    }

    /// Where its exported features are kept.
    pub fn features(&self) -> PathBuf {
        self.folder.join("features.npy")
    }

    pub fn is_read(&self) -> bool {
        self.folder.join("port").exists()
    }

    /// As [`Page::read`], with the features that the user chose.
    pub fn read(&self, page: &Page, every: Option<Duration>) -> Result<Reading> {
        if self.uses_gist {
            self.choose_gist(page)?;
        }
        let reading = page.read(&self.images(), every)?;
        fs::write(self.folder.join("port"), self.server.port().to_string())?;
        Ok(reading)
    }

    /// Only a project has settings, so this makes one of a single image, and answers its question.
    fn choose_gist(&self, page: &Page) -> Result<()> {
        let (tab, first) = (page.tab(), pictures::list(&self.images())?.swap_remove(0));
        page.read(&first, None)?;
        tab.select("[aria-label=Settings]")?.click()?;
        page.click("GIST")?;
        tab.wait_until("!watch.find('[aria-label^=Reading]')")?;
        tab.press("Escape")?;
        page.tiles()?;
        page.name(pictures::class_of(&first.to_string_lossy()))?;
        page.time(|| tab.press("Enter"), "!watch.showsGroup()").map(drop)
    }

    /// Starts the browser, and opens the page as the site is now.
    pub fn open(&self) -> Result<(Browser, Page)> {
        let browser = Browser::with_profile(Engine::Chromium, self.folder.join("profile"))?;
        let page = Page::open(&browser, &self.server.url())?;
        Ok((browser, page))
    }

    /// Makes the browser forget the build that it has cached, and keeps the project.
    pub fn forget_site(&self) {
        fs::remove_dir_all(self.folder.join("profile/Default/Service Worker")).ok();
    }
}
