//! Tuning in the background, the model that leaves, and sorting a folder with it.

use std::fs;

use coppice_browser::{Drawn, Result};
use image::{ImageFormat, Rgb};

use crate::files::{Disk, encode, unzip};
use crate::pages::Page;

/// A busy picture with a small mark, which is all that tells its class.
fn marked(number: u32, is_cross: bool) -> Vec<u8> {
    let mut picture = Drawn::picture(number as usize / 2 % 6, number, 64, 64);
    let [left, top] = [7, 11].map(|step| 4 + number * step % 44);
    for (x, y) in (0..144).map(|place| (place % 12, place / 12)) {
        let is_inked = match is_cross {
            true => (5..7).contains(&x) || (5..7).contains(&y),
            false => (3..9).contains(&x) && (3..9).contains(&y),
        };
        picture.put_pixel(left + x, top + y, Rgb([if is_inked { 0 } else { 255 }; 3]));
    }
    encode(picture, ImageFormat::Png)
}

#[test]
fn tuning_starts_by_itself_can_be_stopped_and_is_kept() -> Result<()> {
    let disk = Disk::new()?;
    for number in 0..400 {
        // One in sixteen is misfiled, so that there is room to do better.
        let class = ["square", "cross"][usize::from((number % 2 == 1) != (number % 32 < 2))];
        disk.write(&format!("marks/{class}/{number}.png"), marked(number, number % 2 == 1))?;
    }
    let page = Page::with(disk.path("marks"))?;
    page.import_folder_names()?;
    page.tab.find("progressbar", "Looking closer")?;
    page.click_button("Stop")?;
    page.go_to("Model")?;
    page.wait_for_text("Stopped.")?;
    page.tick("Learn my kind of images")?;
    page.wait_for_text("It is learning now.")?;
    page.reload()?;
    page.go_to("Model")?;
    page.wait_for_text("In use. On 400 labels that it had not seen")?;
    page.reload()?;
    page.go_to("Model")?;
    page.wait_for_text("In use. On 400 labels that it had not seen")?;
    page.finish()
}

#[test]
fn the_model_leaves_as_a_file_and_sorts_a_folder() -> Result<()> {
    let disk = Disk::new()?;
    let draw = |folder: &str, numbers: std::ops::Range<u32>| -> Result<()> {
        for number in numbers {
            let picture = Drawn::picture(number as usize % 2, number, 64, 48);
            let class = ["bars", "=rings"][number as usize % 2];
            disk.write(
                &format!("{folder}/{class}/{number}.png"),
                encode(picture, ImageFormat::Png),
            )?;
        }
        Ok(())
    };
    draw("taught", 0..20)?;
    draw("new", 20..1_020)?;
    fs::write(disk.path("new/broken.jpg"), "not a picture")?;
    let page = Page::with(disk.path("taught"))?;
    page.import_folder_names()?;

    let files = unzip(&page.export("Model")?.download("Download model")?.bytes)?;
    assert_eq!(files["labels.txt"], b"=rings\nbars\n");
    assert!((1_000_000..15_000_000).contains(&files["model.onnx"].len()));
    assert!(String::from_utf8_lossy(&files["README.md"]).contains("| bars | 10 |"));

    page.go_to("Model")?;
    page.wait_for_text("It learned 2 labels from 20 images.")?;
    page.click_button("Sort a folder…")?;
    page.tab.drop_paths(&[disk.path("new")])?;
    page.tab.wait_until("/“new”: [1-9]/.test(document.body.innerText)")?;
    let page = page.crash()?;
    page.wait_for_text("Sorting “new” stopped after")?;
    page.click_button("Show sorting")?;
    page.tab.drop_paths(&[disk.path("taught")])?;
    page.wait_for_alert("Discard that first")?;
    page.tab.drop_paths(&[disk.path("new")])?;

    let table = String::from_utf8(page.tab.take_download()?.bytes)?;
    let mut rows = Vec::from_iter(table.lines().skip(1));
    rows.sort_unstable();
    assert!(rows.pop().is_some_and(|row| row.starts_with("new/broken.jpg,,,,")));
    assert_eq!(rows.len(), 1_000);
    for row in rows {
        assert!(row.contains(if row.contains("/bars/") { ",bars," } else { ",'=rings," }), "{row}");
    }
    page.read_after(|| page.click_button("Add them to the project"))?;
    let added = page.labels()?.paths().iter().filter(|path| path.starts_with("new/")).count();
    assert!((100..=200).contains(&added), "{added} were added");
    page.finish()
}
