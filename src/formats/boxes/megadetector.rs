//! MegaDetector's JSON: each box as its left, top, width and height, in shares of the upright picture.
//!
//! A detection's category is broad, such as "animal". Anything finer is a classification of it.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;

use super::json_object::{JsonObject, Members, id_text, parse, take_list};
use super::listing::{ListedBox, ListedImage, Listing, TextFile, folder_and_name};
use super::sheet::{Sheet, SheetBox, SheetImage};
use crate::formats::ImportError;

pub const USUAL_CATEGORIES: [(&str, &str); 3] =
    [("1", "animal"), ("2", "person"), ("3", "vehicle")];
const CATEGORIES: &str = "detection_categories";
const CLASSES: &str = "classification_categories";
/// A classification below this is more likely wrong than right, so the category stands.
const LEAST_CLASS_CONFIDENCE: f32 = 0.5;

/// By their ids, which are numbers written as text.
type Names = BTreeMap<String, String>;

#[derive(Deserialize)]
struct Image {
    file: String,
}

#[derive(Deserialize)]
struct Detection<'a> {
    #[serde(borrow)]
    category: &'a RawValue,
    conf: Option<f32>,
    bbox: [f64; 4],
    classifications: Option<Vec<(&'a RawValue, f32)>>,
}

/// A file that names no categories has MegaDetector's own.
fn categories(document: &JsonObject) -> Names {
    document
        .get(CATEGORIES)
        .unwrap_or_else(|| USUAL_CATEGORIES.map(|(id, name)| (id.into(), name.into())).into())
}

pub fn read(file @ (path, text): TextFile, listing: &mut Listing) -> Result<(), ImportError> {
    let mut members: Members = parse(file, text)?;
    let images = take_list(file, &mut members, "images")?;
    let rest = serde_json::to_string(&members).expect("it is plain data");
    let document = JsonObject::from_text(&rest);
    let (categories, classes) =
        (categories(&document), document.get::<Names>(CLASSES).unwrap_or_default());
    let info = document.get::<serde_json::Value>("info").unwrap_or_default();
    if let Some(usual) = info["detector_metadata"]["typical_detection_threshold"].as_f64() {
        listing.threshold = usual as f32;
    }
    for raw in images {
        let (Image { file: name }, mut image) =
            (parse(file, raw.get())?, parse::<Members>(file, raw.get())?);
        let mut boxes = Vec::new();
        for raw in take_list(file, &mut image, "detections")? {
            let Detection { category, conf, bbox: [x, y, width, height], classifications } =
                parse(file, raw.get())?;
            let likely =
                classifications.into_iter().flatten().filter(|it| it.1 >= LEAST_CLASS_CONFIDENCE);
            let finer =
                likely.max_by(|a, b| a.1.total_cmp(&b.1)).and_then(|it| classes.get(id_text(it.0)));
            let name = finer.or(categories.get(id_text(category))).cloned();
            let class = listing.class(
                &name.unwrap_or_else(|| format!("class {}", id_text(category))),
                None,
                "",
            );
            let edges = [x, y, x + width, y + height];
            boxes.push(ListedBox { edges, class, confidence: conf, text: raw.get().to_owned() });
        }
        listing.images.push(ListedImage {
            guesses: vec![format!("{}{name}", folder_and_name(path).0), name.clone()],
            name,
            document: listing.documents.len(),
            text: serde_json::to_string(&image).expect("it is plain data"),
            boxes,
            ..ListedImage::default()
        });
    }
    listing.documents.push(rest);
    Ok(())
}

struct Writer<'a> {
    sheet: &'a Sheet<'a>,
    /// The one whose numbers the file has.
    document: Option<&'a str>,
    /// The categories that it came with.
    given: Names,
    categories: Names,
    classes: Names,
}

pub fn write(sheet: &Sheet) -> Vec<u8> {
    let text = sheet.images.iter().find_map(|it| it.document);
    let mut document = JsonObject::from_text(text.unwrap_or_default());
    let categories: Names = text.map(|_| categories(&document)).unwrap_or_default();
    let mut writer = Writer {
        sheet,
        document: text,
        given: categories.clone(),
        categories,
        classes: document.get(CLASSES).unwrap_or_default(),
    };
    document.set("images", Vec::from_iter(sheet.images.iter().map(|it| writer.image(it))));
    document.set_if_missing("info", json!({ "format_version": "1.4", "detector": "unknown" }));
    document.set(CATEGORIES, writer.categories);
    if !writer.classes.is_empty() {
        document.set(CLASSES, writer.classes);
    }
    document.to_text().into()
}

impl Writer<'_> {
    fn image(&mut self, image: &SheetImage) -> JsonObject {
        let mut listed = JsonObject::from_text(image.text.unwrap_or_default());
        let mut detections = Vec::from_iter(image.boxes.iter().map(|it| self.detection(image, it)));
        detections.extend(image.faint.iter().map(|text| JsonObject::from_text(text)));
        listed.set("file", &image.file);
        let has_failed = listed.has("failure") && detections.is_empty();
        listed.set("detections", (!has_failed).then_some(detections));
        listed
    }

    fn detection(&mut self, image: &SheetImage, it: &SheetBox) -> JsonObject {
        let mut detection = JsonObject::from_text(it.text.unwrap_or_default());
        if !it.is_in_place {
            detection.set("bbox", image.frame.corner_and_size(it.rect, image.facts, 6));
        }
        detection.set_if_missing("conf", it.detector_confidence.unwrap_or(1.0));
        let name = &self.sheet.classes[it.class].name;
        if it.imported_name == Some(name) && image.document == self.document {
            return detection;
        }
        // A box that was drawn is an animal like the rest, in a file that has those.
        if let Some((id, _)) = self.given.iter().find(|it| it.1 == "animal") {
            detection.set_if_missing("category", id);
        }
        if self.given.values().any(|category| category == name) || !detection.has("category") {
            detection.set("category", id_of(name, &mut self.categories));
            detection.remove("classifications");
        } else {
            detection.set(
                "classifications",
                [(id_of(name, &mut self.classes), it.confidence.unwrap_or(1.0))],
            );
        }
        detection
    }
}

/// It adds a name that is missing. Zero is kept for "empty".
fn id_of(name: &str, names: &mut Names) -> String {
    let known = names.iter().find(|it| it.1 == name).map(|it| it.0.clone());
    known.unwrap_or_else(|| {
        let free = (1_u64..)
            .map(|id| id.to_string())
            .find(|id| !names.contains_key(id))
            .expect("numbers never end");
        names.insert(free.clone(), name.to_owned());
        free
    })
}
