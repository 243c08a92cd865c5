//! Regions: cutting, labeling, painting, and the masks that come out.

use coppice_browser::Result;
use image::{ImageFormat, Rgb, RgbImage};
use serde_json::Value;

use crate::files::{Disk, Files, encode, kinds};
use crate::pages::Page;

/// Larger than a preview, so that masks have to be scaled up.
const SIZE: [u32; 2] = [900, 600];
const UNLABELLED: u8 = 255;

/// Sky over ground, with the horizon at half height.
fn frame(number: u8) -> Vec<u8> {
    let colour =
        |_, y| Rgb(if y < SIZE[1] / 2 { [90, 150, 230 - number] } else { [120, 80 + number, 30] });
    encode(RgbImage::from_fn(SIZE[0], SIZE[1], colour), ImageFormat::Png)
}

fn project_of_frames(disk: &Disk, features: &str) -> Result<Page> {
    for number in 0..2 {
        disk.write(&format!("drive/{number}.png"), frame(number))?;
    }
    let page = Page::with(disk.path("drive"))?;
    page.click_button("Label regions")?;
    page.cut(features, "2 images")?;
    Ok(page)
}

/// A palette PNG's size, and its values at points given as shares.
fn values<const N: usize>(
    files: &Files,
    path: &str,
    points: [[f64; 2]; N],
) -> Result<([u32; 2], [u8; N])> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(&files[path])).read_info()?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let info = reader.next_frame(&mut pixels)?;
    assert_eq!(info.color_type, png::ColorType::Indexed);
    let at = |[x, y]: [f64; 2]| {
        pixels[(y * f64::from(info.height)) as usize * info.line_size
            + (x * f64::from(info.width)) as usize]
    };
    Ok(([info.width, info.height], points.map(at)))
}

fn regions(image: &Value) -> &[Value] {
    image["regions"].as_array().map_or(&[], Vec::as_slice)
}

#[test]
fn painted_regions_and_strokes_come_out_as_masks_and_survive_a_new_size() -> Result<()> {
    let disk = Disk::new()?;
    let page = project_of_frames(&disk, "MobileNetV4")?;
    page.go_to("Paint")?;
    page.label("sky")?;
    page.drag_on_picture([0.1, 0.2], [0.4, 0.2])?;
    page.label("ground")?;
    page.drag_on_picture([0.1, 0.8], [0.4, 0.8])?;
    page.label("pole")?;
    page.click_button("Brush")?;
    page.drag_on_picture([0.8, 0.3], [0.8, 0.7])?;
    page.wait_saved()?;
    page.reload()?;
    page.tiles()?;

    let points = [[0.1, 0.2], [0.4, 0.8], [0.8, 0.5], [0.95, 0.1]];
    let masks = page.export("Masks")?.zip()?;
    assert_eq!(
        values(&masks, "SegmentationClass/drive/0.png", points)?,
        (SIZE, [0, 1, 2, UNLABELLED])
    );
    page.tick("Predicted")?;
    let masks = page.export("Masks")?.zip()?;
    assert_eq!(
        values(&masks, "SegmentationClass/drive/1.png", [[0.25, 0.1], [0.25, 0.9]])?.1,
        [0, 1]
    );
    let before = regions(page.labels()?.image("drive/0.png")).len();

    resize(&page, 200)?;
    page.cut("MobileNetV4", "2 images")?;
    assert!(regions(page.labels()?.image("drive/0.png")).len() > before);
    // The Export view has remembered the tick.
    page.export("Masks")?;
    page.tick("Predicted")?;
    let masks = page.export("Masks")?.zip()?;
    assert_eq!(values(&masks, "SegmentationClass/drive/0.png", points)?.1, [0, 1, 2, UNLABELLED]);
    page.finish()
}

#[test]
fn regions_keep_apart_from_whole_images_and_later_frames_are_painted_upright() -> Result<()> {
    let disk = Disk::new()?;
    let page = project_of_frames(&disk, "MobileNetV4")?;
    let tiles = page.tiles()?.len();
    page.label("stuff")?;
    page.read(disk.write("turned.jpg", kinds::turned_jpeg(96, 64, 6)?)?)?;
    let labels = page.labels()?;
    let seen = labels.images().flat_map(regions).filter(|region| region["source"] == "seen");
    assert_eq!((seen.count(), labels.labelled().len()), (tiles, 0));
    let turned = labels.image("turned.jpg");
    assert!(regions(turned).iter().all(|region| region["prediction"]["label"] == "stuff"));
    let (size, _) = values(&page.export("Masks")?.zip()?, "SegmentationClass/turned.png", [])?;
    assert_eq!([&turned["width"], &turned["height"]], size.map(Value::from).each_ref());

    page.click_button("Whole images")?;
    page.tiles()?;
    page.label("road")?;
    let labels = page.labels()?;
    assert!(!labels.labelled().is_empty());
    let backup = page.export("Backup")?.download("Download backup")?;
    page.finish()?;

    let page = Page::new()?;
    page.tab.drop_paths(&[disk.write(&backup.name, backup.bytes)?])?;
    page.switch_to("Label regions")?;
    page.wait_until_idle()?;
    let held = |labels: &crate::files::Labels| -> Vec<Value> {
        labels.images().flat_map(regions).map(|region| region["label"].clone()).collect()
    };
    assert_eq!(held(&page.labels()?), held(&labels));
    page.finish()
}

#[test]
fn dinov2_is_fetched_only_when_chosen_and_then_works_offline() -> Result<()> {
    let disk = Disk::new()?;
    let page = Page::with(disk.write("first.png", frame(0))?)?;
    page.wait_until_cached()?;
    let has_fetched = || page.server.served().iter().any(|(path, _)| path.contains("dinov2"));
    assert!(!has_fetched());
    page.click_button("Label regions")?;
    page.cut("DINOv2", "1 image")?;
    assert!(has_fetched());

    page.server.set_online(false);
    page.reload()?;
    page.tiles()?;
    page.label("stuff")?;
    page.read(disk.write("second.png", frame(1))?)?;
    let labels = page.labels()?;
    assert_eq!(regions(labels.image("second.png"))[0]["prediction"]["label"], "stuff");
    page.finish()
}

#[test]
fn a_removed_image_takes_its_regions_along_and_brings_them_back() -> Result<()> {
    let disk = Disk::new()?;
    let page = project_of_frames(&disk, "MobileNetV4")?;
    let count = regions(page.labels()?.image("drive/1.png")).len();
    let total = count + regions(page.labels()?.image("drive/0.png")).len();
    for (source, button, left) in
        [("Any source", "Remove", count), ("removed", "Bring back", total)]
    {
        page.switch_to("Whole images")?;
        let review = page.review()?;
        page.choose("Filter by source", source)?;
        review.select(&["drive/0.png"])?;
        page.click_button(button)?;
        page.switch_to("Label regions")?;
        page.go_to("Review")?;
        page.wait_for_text(&format!("{left} regions"))?;
    }
    page.finish()
}

#[test]
fn the_labels_of_whole_images_come_out_when_the_masks_are_lost() -> Result<()> {
    let disk = Disk::new()?;
    let page = project_of_frames(&disk, "MobileNetV4")?;
    page.switch_to("Whole images")?;
    let named = page.tiles()?.len();
    page.label("road")?;
    page.wait_saved()?;
    page.lose_storage()?;
    assert_eq!(page.labels()?.seen_as("road").len(), named);
    page.wait_for_text("has no regions")?;
    page.finish()
}

fn resize(page: &Page, regions_per_image: u32) -> Result<()> {
    page.click_button("Settings")?;
    page.click_button("Change the size of regions…")?;
    page.set_region_count(regions_per_image)
}

#[test]
fn a_new_cut_says_what_it_will_lose_and_undo_brings_it_back_even_after_a_reload() -> Result<()> {
    let disk = Disk::new()?;
    let page = project_of_frames(&disk, "MobileNetV4")?;
    let labelled = || -> Result<usize> {
        Ok(page.labels()?.images().flat_map(regions).filter(|it| it["label"] == "sky").count())
    };
    page.go_to("Paint")?;
    page.label("sky")?;
    page.drag_on_picture([0.1, 0.2], [0.1, 0.2])?;
    resize(&page, 6)?;
    page.wait_for_text("1 of your 1 labelled region will lose")?;
    page.cut("MobileNetV4", "2 images")?;
    assert_eq!(labelled()?, 0);

    page.wait_saved()?;
    page.reload()?;
    page.undo()?;
    page.wait_for_text("Took back the cut into 6 regions an image")?;
    page.wait_for_text("1\nseen")?;
    assert_eq!(labelled()?, 1);
    page.switch_to("Whole images")?;
    page.undo()?;
    page.wait_for_text("Took back “sky” for 1 region")?;
    page.all_projects()?;
    page.click_button("Delete drive")?;
    page.dialog("Delete “drive”?")?.says("Its 1 label will be gone")?;
    page.finish()
}

#[test]
fn a_cleared_region_stays_blank_and_a_stroke_is_erased_at_any_zoom() -> Result<()> {
    let disk = Disk::new()?;
    let page = project_of_frames(&disk, "MobileNetV4")?;
    page.go_to("Paint")?;
    for (name, y) in [("sky", 0.2), ("ground", 0.8)] {
        page.label(name)?;
        page.drag_on_picture([0.05, y], [0.95, y])?;
    }
    page.click_button("Clear regions")?;
    page.drag_on_picture([0.1, 0.2], [0.1, 0.2])?;
    page.click_button("Brush")?;
    page.drag_on_picture([0.5, 0.35], [0.5, 0.45])?;
    page.click_button("Zoom in")?;
    page.click_button("Eraser")?;
    page.drag_on_picture([0.45, 0.4], [0.55, 0.4])?;
    page.click_button("Show the whole picture")?;
    page.labels()?;
    page.tab.select(".easel[aria-busy=false]")?;
    page.double_click("button", "Confirm and go on")?;

    let masks = page.export("Masks")?.zip()?;
    assert_eq!(
        values(&masks, "SegmentationClass/drive/0.png", [[0.1, 0.2], [0.5, 0.4]])?.1,
        [UNLABELLED, 0]
    );
    assert_eq!(values(&masks, "SegmentationClass/drive/1.png", [[0.5, 0.4]])?.1, [UNLABELLED]);
    page.finish()
}
