//! The cut, and the Paint view.

use coppice_browser::Result;

use super::Page;

impl Page {
    /// Moves the slider of the cut's dialog.
    pub fn set_region_count(&self, regions_per_image: u32) -> Result<()> {
        let slide = format!(
            "(element.value = {regions_per_image}, element.dispatchEvent(new Event('input', {{ bubbles: true }})))"
        );
        self.tab.find("slider", "Number of regions")?.eval(&slide).map(drop)
    }

    /// Starts the cut from its dialog, and waits for the first question.
    pub fn cut(&self, features: &str, images: &str) -> Result<()> {
        self.tick(features)?;
        self.read_after(|| self.click_button(&format!("Cut {images}")))?;
        self.tiles().map(drop)
    }

    /// Drags between two points of the picture, given as shares of its width and height.
    pub fn drag_on_picture(&self, from: [f64; 2], to: [f64; 2]) -> Result<()> {
        let frame = self
            .tab
            .select(".easel .paint, .board")?
            .eval("(element.querySelector('.surface') ?? element.previousElementSibling).getBoundingClientRect().toJSON()")?;
        let along = |start: &str, length: &str, share: f64| {
            frame[start].as_f64().unwrap_or(0.0) + share * frame[length].as_f64().unwrap_or(0.0)
        };
        let point = |[x, y]: [f64; 2]| (along("x", "width", x), along("y", "height", y));
        self.tab.drag(point(from), point(to))
    }
}
