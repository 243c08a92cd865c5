//! Imports boxes into a few drawn pictures, and exports them in each format that has a reader.

use std::path::Path;

use coppice::formats::boxes::{BoxChoices, BoxFormat, BoxImport, BoxLayout, BoxSnapshot};
use coppice::formats::{ExportOptions, Snapshot};
use coppice::learn::Predictions;
use coppice::project::{Action, CollectionId, ItemSet, Ledger};
use serde_json::json;

use crate::{CLASSES, Result, as_png, catalog, write_zip};

/// Not square, so that a swap of the axes shows.
const SIZE: [u32; 2] = [64, 40];

/// A picture's number, its class and its box.
type Drawn = (u32, u32, [u32; 4]);

/// Each picture is black but for its one box, whose red is its class's number and whose blue is full.
pub fn write(folder: &Path) -> Result<()> {
    let (mut files, mut lists) = (Vec::new(), [Vec::new(), Vec::new()]);
    for number in 0..2 * CLASSES.len() as u32 {
        let (class, [x, y, width, height]) =
            (number / 2, [number, 2 + number % 3, 20, 11 + number]);
        let pixel = |place: u32| {
            let is_inside = (x..x + width).contains(&(place % SIZE[0]))
                && (y..y + height).contains(&(place / SIZE[0]));
            if is_inside { [class as u8, 0, 255] } else { [0; 3] }
        };
        files.push(as_png(SIZE, &Vec::from_iter((0..SIZE[0] * SIZE[1]).flat_map(pixel)))?);
        lists[number as usize % 2].push((number, class, [x, y, width, height]));
    }
    let path = |number: usize| format!("day {}/[1] 50% a.png", number);
    let mut catalog = catalog(&files, SIZE, path);
    let coco = |(split, list): (&str, Vec<Drawn>)| {
        let file = json!({
            "categories": Vec::from_iter((1..).zip(CLASSES).map(|(id, name): (u32, _)| json!({ "id": id, "name": name }))),
            "images": Vec::from_iter(list.iter().map(|it| json!({ "id": it.0, "file_name": path(it.0 as usize) }))),
            "annotations": Vec::from_iter(list.iter().map(|it| json!({ "image_id": it.0, "category_id": it.1 + 1, "bbox": it.2 }))),
        });
        (format!("{split}.json"), file.to_string().into_bytes())
    };
    let import = BoxImport::read(
        &Vec::from_iter(["train", "val"].into_iter().zip(lists).map(coco)),
        &catalog,
    )?;
    let mut log = Ledger::default();
    let (step, provenance) = import.step(&BoxChoices::default(), &catalog, &log)?;
    catalog.place(step.placement().ok_or("there is no box")?);
    log.record(0, Action::Do(step));

    let (said, predictions) = (CollectionId::Boxes.view_all(&log), Predictions::default());
    let (images, labeling) = (catalog.items(CollectionId::Boxes), said.labeling());
    let boxes = Snapshot { images, labeling, predictions: &predictions };
    let snapshot = BoxSnapshot { boxes, whole_images: log.labeling(), imports: &[provenance] };
    for (name, format) in
        [("coco", BoxFormat::Coco), ("voc", BoxFormat::Voc), ("yolo", BoxFormat::Yolo)]
    {
        let layout = BoxLayout::new(format, snapshot, ExportOptions::default(), &ItemSet::new());
        write_zip(&folder.join(format!("boxes-{name}.zip")), layout, &files)?;
    }
    Ok(())
}
