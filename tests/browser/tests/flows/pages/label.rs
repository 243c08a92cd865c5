//! The Label view, beyond what the driver's `App` does.

use coppice_browser::{Drawn, Result};
use serde_json::json;

use super::Page;

/// The class that most of the drawn pictures have.
fn majority(tiles: &[String]) -> &'static str {
    let classes: Vec<_> = tiles.iter().filter_map(|path| Drawn::class_of(path)).collect();
    let count = |class: &&str| classes.iter().filter(|other| *other == class).count();
    classes.iter().copied().max_by_key(count).expect("the tiles are drawn pictures")
}

impl Page {
    /// The tiles of the question on screen, or none if there is no question yet.
    pub fn tiles_now(&self) -> Result<Vec<String>> {
        self.paths("[aria-label=Group] [role=option]")
    }

    /// Waits for a question and gives its tiles, or `None` once nothing is left to ask.
    pub fn question(&self) -> Result<Option<Vec<String>>> {
        self.tab.wait_for("a group or the end", || {
            let tiles = self.tiles_now()?;
            Ok(match tiles.is_empty() {
                true => self.shows("Nothing left to ask")?.then_some(None),
                false => Some(Some(tiles)),
            })
        })
    }

    /// Names the group after most of its tiles, leaving the others out. Gives those it named.
    pub fn answer_by_majority(&self) -> Result<Vec<String>> {
        let tiles = self.tiles()?;
        let class = majority(&tiles);
        let (named, others): (Vec<_>, Vec<_>) =
            tiles.into_iter().partition(|path| Drawn::class_of(path) == Some(class));
        others.iter().try_for_each(|path| self.leave_out(path))?;
        self.label(class)?;
        Ok(named)
    }

    pub fn answer_to_the_end(&self) -> Result<()> {
        for _ in 0..100 {
            if self.question()?.is_none() {
                return Ok(());
            }
            self.answer_by_majority()?;
        }
        anyhow::bail!("the questions do not end")
    }

    /// Types a name and Enter, wherever the focus is.
    pub fn type_name(&self, name: &str) -> Result<()> {
        self.tab.type_text(name)?;
        self.tab.press("Enter")
    }

    pub fn typed(&self) -> Result<String> {
        Ok(serde_json::from_value(self.tab.find("combobox", "Label")?.eval("element.value")?)?)
    }

    /// Presses a key of another layout than the American, by what it types and where it lies.
    pub fn press_at(&self, key: &str, code: &str) -> Result<()> {
        for (kind, text) in [("keyDown", key), ("keyUp", "")] {
            let event = json!({ "type": kind, "key": key, "code": code, "text": text });
            self.tab.devtools("Input.dispatchKeyEvent", event)?;
        }
        Ok(())
    }

    /// What the main button says, and whether it can be pressed.
    pub fn main_button(&self) -> Result<(String, bool)> {
        let says = "[element.innerText.replace(/[\\s↵]+/g, ' ').trim(), !element.disabled]";
        Ok(serde_json::from_value(self.tab.select("button.main")?.eval(says)?)?)
    }

    /// Clicks twice as a hand does, slowly enough for the next page to appear in between.
    pub fn double_click(&self, selector: &str, text: &str) -> Result<()> {
        let point = self.middle_of(selector, text)?;
        self.mouse(point, "left", 1)?;
        std::thread::sleep(std::time::Duration::from_millis(300));
        self.mouse(point, "left", 2)
    }

    pub fn right_click(&self, path: &str) -> Result<()> {
        self.mouse(self.tile(path)?.middle()?, "right", 1)
    }

    fn mouse(&self, (x, y): (f64, f64), button: &str, count: u32) -> Result<()> {
        for kind in ["mousePressed", "mouseReleased"] {
            let event =
                json!({ "type": kind, "x": x, "y": y, "button": button, "clickCount": count });
            self.tab.devtools("Input.dispatchMouseEvent", event)?;
        }
        Ok(())
    }

    /// Clicks a label in the tree.
    pub fn pick(&self, label: &str) -> Result<()> {
        self.click_starting("aside button", label)
    }

    /// Clicks one of the small tools that appear on a tile under the pointer.
    pub fn use_tool(&self, path: &str, title: &str) -> Result<()> {
        let (x, y) = self.tile(path)?.middle()?;
        let hover = json!({ "type": "mouseMoved", "x": x, "y": y });
        self.tab.devtools("Input.dispatchMouseEvent", hover)?;
        self.tab.select(&format!("[aria-label={}] [title^={}]", json!(path), json!(title)))?.click()
    }
}
