//! Boxes: a detector's files in, naming and drawing, and the same files out.

use coppice_browser::Result;
use serde_json::{Value, json};

use crate::files::{Disk, kinds};
use crate::pages::Page;

const SIZE: [u32; 2] = [1_600, 1_200];
const PHOTOS: [&str; 3] = ["a.jpg", "b.jpg", "c.jpg"];

/// Photos of four coloured quarters, two of them stored on their sides. Each has a box of 40 pixels
/// where the quarters meet, and one in its top left quarter.
fn project(disk: &Disk) -> Result<Page> {
    let (mut images, mut annotations) = (Vec::new(), Vec::new());
    for (id, (name, exif)) in PHOTOS.into_iter().zip([1, 6, 8]).enumerate() {
        disk.write(&format!("trap/{name}"), kinds::turned_jpeg(SIZE[0], SIZE[1], exif)?)?;
        images.push(json!({ "id": id, "file_name": name, "width": SIZE[0], "height": SIZE[1] }));
        for bbox in [[780, 580, 40, 40], [100, 100, 400, 300]] {
            let own = 70 + annotations.len();
            annotations.push(json!({ "id": own, "image_id": id, "category_id": 1, "bbox": bbox, "note": "kept" }));
        }
    }
    let categories = json!([{ "id": 1, "name": "animal" }]);
    let file = json!({ "images": images, "annotations": annotations, "categories": categories });
    disk.write("trap/boxes.json", file.to_string())?;
    let page = Page::with(disk.path("trap"))?;
    page.click_button("Import boxes…")?;
    let dialog = page.dialog("Import COCO boxes from trap/boxes.json")?;
    dialog.says("6 new boxes in 3 images")?.close_with("Import")?;
    page.wait_until_shown("Label boxes")?;
    page.tiles()?;
    page.wait_until_idle()?;
    Ok(page)
}

/// Each box of a photo as its label and its place.
fn boxes(page: &Page, photo: &str) -> Result<Vec<(Value, Vec<f64>)>> {
    let labels = page.labels()?;
    let all = labels.image(&format!("trap/{photo}"))["boxes"].as_array().into_iter().flatten();
    all.map(|it| Ok((it["label"].clone(), serde_json::from_value(it["bbox"].clone())?))).collect()
}

#[test]
fn a_detectors_boxes_are_cut_upright_named_and_written_back() -> Result<()> {
    let disk = Disk::new()?;
    let page = project(&disk)?;
    let named = page.tiles()?;
    page.label("fox")?;
    let review = page.review()?;
    for photo in PHOTOS {
        let corners = review.corners(&format!("trap/{photo} #0"))?;
        assert!(kinds::resembles(corners, kinds::COLOURS), "{photo} shows {corners:?}");
    }
    // With its margin, and with every pixel that the original has.
    page.tab.wait_until(
        "document.querySelector('[aria-label=\"trap/a.jpg #0\"] img').naturalWidth === 48",
    )?;

    page.offer(disk.path("trap/boxes.json"))?.says("There is no new box")?.escape()?;
    page.offer(disk.write("a.txt", "0 .5 .5 .1 .1\n0 .5 .5")?)?.says("Line 2")?.escape()?;
    let files = page.export("COCO")?.zip()?;
    let coco: Value = serde_json::from_slice(&files["annotations/instances_train.json"])?;
    assert_eq!(coco["categories"][1], json!({ "id": 2, "name": "fox" }));
    for (place, it) in coco["annotations"].as_array().into_iter().flatten().enumerate() {
        let is_named = named.contains(&format!("trap/{} #{}", PHOTOS[place / 2], place % 2));
        assert_eq!((&it["id"], &it["note"]), (&json!(70 + place), &json!("kept")));
        assert_eq!(it["category_id"], 1 + u32::from(is_named));
    }
    assert!(PHOTOS.iter().all(|photo| files.contains_key(&format!("images/train/{photo}"))));
    let crops = page.export("Crops")?.zip()?;
    assert_eq!(crops.keys().filter(|it| it.starts_with("train/fox/")).count(), named.len());
    page.finish()
}

#[test]
fn boxes_are_drawn_moved_and_refused_and_come_back_from_a_backup() -> Result<()> {
    let disk = Disk::new()?;
    let page = project(&disk)?;
    page.go_to("Draw")?;
    page.drag_on_picture([0.6, 0.6], [0.8, 0.9])?;
    page.label("owl")?;
    page.drag_on_picture([0.7, 0.7], [0.2, 0.7])?;
    page.drag_on_picture([0.2, 0.2], [0.2, 0.2])?;
    page.press("Delete")?;
    let edited = boxes(&page, "a.jpg")?;
    assert_eq!([&edited[0].0, &edited[1].0], ["animal", "owl"]);
    let is_near =
        edited[1].1.iter().zip([160.0, 720.0, 320.0, 360.0]).all(|(a, b)| (a - b).abs() < 9.0);
    assert!(is_near && edited.len() == 2, "{edited:?}");
    page.wait_until_idle()?;
    let backup = page.export("Backup")?.download("Download backup")?.bytes;
    page.finish()?;

    let page = Page::new()?;
    page.tab.drop_paths(&[disk.write("trap.coppice", backup)?])?;
    page.tiles()?;
    assert_eq!(boxes(&page, "a.jpg")?, edited);
    page.export("COCO")?;
    page.tick("Include the images")?;
    let files = page.export("COCO")?.zip()?;
    assert!(String::from_utf8_lossy(&files["annotations/instances_train.json"]).contains("kept"));
    page.undo()?;
    assert_eq!(boxes(&page, "a.jpg")?.len(), 3);
    page.finish()
}
