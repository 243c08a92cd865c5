//! From a list of class names to predictions, with the real SigLIP.

use std::io::Cursor;
use std::ops::Range;
use std::path::PathBuf;

use coppice_browser::Result;
use image::{ImageFormat, Rgb, RgbImage};
use serde_json::json;

use crate::files::Disk;
use crate::pages::Page;

const CLASSES: [&str; 3] = ["red circle", "blue square", "green triangle"];

/// A shape of the class on a pale ground. Its number decides its size and place.
fn shape(class: usize, number: u32) -> Result<Vec<u8>> {
    let (radius, shift) = (45.0 + 6.0 * number as f32, 9.0 * number as f32 - 14.0);
    let picture = RgbImage::from_fn(224, 224, |x, y| {
        let (x, y) = ((x as f32 - 112.0 - shift) / radius, (y as f32 - 112.0) / radius);
        let is_inside =
            [x.hypot(y) < 1.0, x.abs().max(y.abs()) < 1.0, y < 1.0 && 2.0 * x.abs() < y + 1.0];
        let ink = [[220, 30, 30], [30, 60, 220], [20, 160, 50]];
        Rgb(if is_inside[class] { ink[class] } else { [245; 3] })
    });
    let mut file = Cursor::new(Vec::new());
    picture.write_to(&mut file, ImageFormat::Png)?;
    Ok(file.into_inner())
}

/// A folder whose files are named by their class's number alone.
fn shapes(disk: &Disk, folder: &str, numbers: Range<u32>) -> Result<PathBuf> {
    let mut last = PathBuf::new();
    for (class, number) in numbers.flat_map(|number| (0..3).map(move |class| (class, number))) {
        last = disk.write(&format!("{folder}/{class}-{number}.png"), shape(class, number)?)?;
    }
    Ok(last.parent().expect("it is in a folder").to_owned())
}

fn type_classes(page: &Page) -> Result<()> {
    page.tab.select("#class-names")?.click()?;
    page.tab.devtools("Input.insertText", json!({ "text": CLASSES.join("\n") }))?;
    page.click_button("Add classes")?;
    page.dialog("Add class names")?.close_with("Import")
}

fn wait_until_looked_closer(page: &Page) -> Result<()> {
    page.tab.find("progressbar", "Looking closer")?;
    page.tab.wait_until("!document.querySelector('[aria-label=\"Looking closer\"]')")
}

fn assert_predicted_and_unlabelled(page: &Page) -> Result<()> {
    let labels = page.labels()?;
    for path in labels.paths() {
        let (image, class) = (labels.image(&path), path.rsplit(['/', '-']).nth(1).unwrap());
        assert_eq!(image["prediction"]["label"], CLASSES[class.parse::<usize>()?], "{path}");
        assert!(image["label"].is_null());
    }
    Ok(())
}

#[test]
fn typed_names_predict_a_folder_and_later_ones_offline_and_unasked() -> Result<()> {
    let disk = Disk::new()?;
    let page = Page::with(shapes(&disk, "shapes", 0..3)?)?;
    page.wait_until_cached()?;
    type_classes(&page)?;
    page.wait_for_text("MB network once")?;
    let first_visit = page.server.bytes_served();
    assert!(!page.server.served().iter().any(|(path, _)| path.starts_with("siglip")));

    page.server.set_online(false);
    page.click_button("Label by name")?;
    page.wait_for_alert("broke off")?;
    page.server.set_online(true);
    page.click_button("Resume")?;
    wait_until_looked_closer(&page)?;
    assert_predicted_and_unlabelled(&page)?;
    assert!(page.server.bytes_served() - first_visit < 150_000_000);

    page.server.set_online(false);
    page.reload()?;
    let review = page.review()?;
    page.fill("searchbox", "Search by words", "a triangle")?;
    page.press("Enter")?;
    review.wait_for("the triangles first", |tiles| {
        tiles.len() == 9 && tiles[..3].iter().all(|path| path.starts_with("shapes/2-"))
    })?;

    page.all_projects()?;
    page.read(shapes(&disk, "more", 3..5)?)?;
    type_classes(&page)?;
    page.tab.wait_for("predictions", || {
        let labels = page.labels()?;
        Ok((!labels.image("more/0-3.png")["prediction"].is_null()).then_some(()))
    })?;
    assert_predicted_and_unlabelled(&page)
}
