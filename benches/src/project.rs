//! A project of a given size, with the browser profile that holds it.

use std::fs;
use std::io;
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use coppice_browser::{Browser, Engine, Server, site_folder};

use crate::page::{Page, Reading};
use crate::{Bench, pictures};

pub struct Project {
    folder: PathBuf,
    port: u16,
    uses_gist: bool,
    _server: Server,
}

impl Project {
    /// Takes up the project of an earlier run, if that read all its images.
    pub fn of_size(bench: &Bench, size: usize) -> Result<Self> {
        let folder = bench.kept(&size.to_string())?;
        if !folder.join("images").exists() {
            pictures::multiply(bench, &folder.join("partial"), size)?;
            fs::rename(folder.join("partial"), folder.join("images"))?;
        }
        let old_port =
            fs::read_to_string(folder.join("port")).map_or(Ok(0), |port| port.parse())?;
        if old_port == 0 {
            fs::remove_dir_all(folder.join("profile")).ok();
        }
        let server = Server::at(site_folder(), "/")?;
        Ok(Self {
            folder,
            port: relay(old_port, &server)?,
            uses_gist: bench.options.gist,
            _server: server,
        })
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
        fs::write(self.folder.join("port"), self.port.to_string())?;
        Ok(reading)
    }

    /// Only a project has settings, so this makes one of a single image, and answers its question.
    fn choose_gist(&self, page: &Page) -> Result<()> {
        let (tab, first) = (page.tab(), pictures::list(&self.images())?.swap_remove(0));
        page.read(&first, None)?;
        tab.select("[aria-label=Settings]")?.click()?;
        page.click("GIST")?;
        tab.wait_until("!watch.find('[role=progressbar]')")?;
        tab.press("Escape")?;
        page.tiles()?;
        page.name(pictures::class_of(&first.to_string_lossy()))?;
        page.time(|| tab.press("Enter"), "!watch.showsGroup()").map(drop)
    }

    /// Starts the browser, and opens the page as the site is now.
    pub fn open(&self) -> Result<(Browser, Page)> {
        let browser = Browser::with_profile(Engine::Chromium, self.folder.join("profile"))?;
        let page = Page::open(&browser, &format!("http://127.0.0.1:{}/", self.port))?;
        Ok((browser, page))
    }

    /// Makes the browser forget the build that it has cached, and keeps the project.
    pub fn forget_site(&self) {
        fs::remove_dir_all(self.folder.join("profile/Default/Service Worker")).ok();
    }
}

/// Passes a port of our choice on to the server, since a profile's storage belongs to one origin.
fn relay(port: u16, server: &Server) -> Result<u16> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).context("its port is taken")?;
    let (port, url) = (listener.local_addr()?.port(), server.url());
    let address = url.trim_start_matches("http://").trim_end_matches('/').to_owned();
    thread::spawn(move || -> io::Result<()> {
        loop {
            let (client, host) = (listener.accept()?.0, TcpStream::connect(&address)?);
            for (mut from, mut to) in [(client.try_clone()?, host.try_clone()?), (host, client)] {
                thread::spawn(move || {
                    io::copy(&mut from, &mut to).and(to.shutdown(Shutdown::Write))
                });
            }
        }
    });
    Ok(port)
}
