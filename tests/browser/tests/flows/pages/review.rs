//! The Review view.

use coppice_browser::Result;
use serde_json::json;

use super::Page;

const TILES: &str = "[aria-label=Images] [role=option]";

pub struct Review<'page>(&'page Page);

impl Page {
    /// Opens the Review view, sorted by path.
    pub fn review(&self) -> Result<Review<'_>> {
        self.go_to("Review")?;
        self.choose("Order", "By path")?;
        self.tab.select(TILES)?;
        Ok(Review(self))
    }
}

impl Review<'_> {
    /// The tiles that are drawn now.
    pub fn tiles(&self) -> Result<Vec<String>> {
        self.0.paths(TILES)
    }

    /// Waits until the drawn tiles pass a test, since some orders come from a worker.
    pub fn wait_for(&self, what: &str, test: impl Fn(&[String]) -> bool) -> Result<Vec<String>> {
        self.0.tab.wait_for(what, || Ok(Some(self.tiles()?).filter(|tiles| test(tiles))))
    }

    pub fn expect(&self, paths: &[impl AsRef<str>]) -> Result<()> {
        let paths: Vec<&str> = paths.iter().map(AsRef::as_ref).collect();
        self.wait_for(&format!("the tiles {paths:?}"), |tiles| tiles == paths).map(drop)
    }

    pub fn select(&self, paths: &[impl AsRef<str>]) -> Result<()> {
        paths.iter().try_for_each(|path| self.0.tile(path.as_ref())?.click())
    }

    pub fn label(&self, paths: &[impl AsRef<str>], name: &str) -> Result<()> {
        self.select(paths)?;
        self.0.label(name)
    }

    pub fn scroll_to_end(&self) -> Result<()> {
        self.0.tab.find("listbox", "Images")?.eval("element.scrollTo(0, 1e9)").map(drop)
    }

    /// The colours at the corners of a tile's picture, in reading order.
    pub fn corners(&self, path: &str) -> Result<[[u8; 3]; 4]> {
        let picture = self.0.tab.select(&format!("[aria-label={}] img[src]", json!(path)))?;
        let colours = picture.eval(
            "element.decode().then(() => {
                const { naturalWidth: width, naturalHeight: height } = element;
                const canvas = new OffscreenCanvas(width, height).getContext('2d');
                canvas.drawImage(element, 0, 0);
                return [[0, 0], [width - 1, 0], [0, height - 1], [width - 1, height - 1]]
                    .map(([x, y]) => [...canvas.getImageData(x, y, 1, 1).data.slice(0, 3)]);
            })",
        )?;
        Ok(serde_json::from_value(colours)?)
    }
}
