//! COCO: one JSON file, with each box as its left, top, width and height in pixels from zero.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use serde_json::value::RawValue;

use super::json_object::{JsonObject, Members, id_text, parse, take_list};
use super::listing::{ListedBox, ListedImage, Listing, TextFile, folder_and_name, without_ending};
use super::sheet::{Sheet, SheetBox, SheetImage};
use crate::formats::{ExportFile, ImportError, Split};

/// They would be wrong for a box that has moved.
const SHAPES: [&str; 3] = ["segmentation", "keypoints", "num_keypoints"];

#[derive(Deserialize)]
struct Image<'a> {
    #[serde(borrow)]
    id: &'a RawValue,
    file_name: String,
    width: Option<f64>,
    height: Option<f64>,
}

#[derive(Deserialize)]
struct Category<'a> {
    #[serde(borrow)]
    id: &'a RawValue,
    name: Cow<'a, str>,
}

#[derive(Deserialize)]
struct Annotation<'a> {
    #[serde(borrow)]
    image_id: &'a RawValue,
    category_id: Option<&'a RawValue>,
    bbox: Option<Vec<f64>>,
    score: Option<f32>,
    /// Some detectors name the image in each of their results.
    file_name: Option<String>,
}

pub fn read(file @ (path, text): TextFile, listing: &mut Listing) -> Result<(), ImportError> {
    // A detector's results are a bare list of annotations.
    let is_bare = text.trim_start().starts_with('[');
    let mut members: Members = if is_bare { Members::new() } else { parse(file, text)? };
    let annotations: Vec<&RawValue> =
        if is_bare { parse(file, text)? } else { take_list(file, &mut members, "annotations")? };

    let annotations = annotations.into_iter().map(|raw| Ok((parse(file, raw.get())?, raw)));
    let annotations: Vec<(Annotation, &RawValue)> =
        annotations.collect::<Result<_, ImportError>>()?;
    let used = HashSet::<&str>::from_iter(
        annotations.iter().filter_map(|it| it.0.category_id.map(id_text)),
    );
    let categories = take_list(file, &mut members, "categories")?
        .into_iter()
        .map(|raw| Ok((parse(file, raw.get())?, raw)));
    let categories: Vec<(Category, &RawValue)> = categories.collect::<Result<_, ImportError>>()?;
    let names = HashSet::<_>::from_iter(
        categories.iter().filter(|it| used.contains(id_text(it.0.id))).map(|it| &it.0.name),
    );
    let (mut classes, mut idle) = (HashMap::new(), Vec::new());
    for (Category { id, name }, raw) in &categories {
        let id = id_text(id);
        // Roboflow lists a category that no box has, often under the name of a real one.
        if !used.contains(id) && names.contains(name) {
            idle.push(raw);
        } else {
            classes.insert(id, listing.class(name, id.parse().ok(), raw.get()));
        }
    }
    let (folder, own_name) = folder_and_name(without_ending(path));
    let (document, split) = (listing.documents.len(), Split::in_path(without_ending(path)));
    let listed = |name: String| {
        // The images of `instances_val2017.json` are in `val2017`.
        let subset = own_name.rsplit('_').next().unwrap_or_default();
        let guesses = vec![format!("{folder}{name}"), format!("{subset}/{name}"), name.clone()];
        ListedImage { name, guesses, document, split, ..ListedImage::default() }
    };
    let mut places = HashMap::new();
    for raw in take_list(file, &mut members, "images")? {
        let Image { id, file_name, width, height } = parse(file, raw.get())?;
        places.insert(id_text(id), listing.images.len());
        let size = width.zip(height).map(<[f64; 2]>::from);
        listing.images.push(ListedImage { size, text: raw.get().to_owned(), ..listed(file_name) });
    }
    for (Annotation { image_id, category_id, bbox, score, file_name }, raw) in annotations {
        let place = *places.entry(id_text(image_id)).or_insert_with(|| {
            let name = file_name.unwrap_or_else(|| id_text(image_id).to_owned());
            // An id that the file's own list lacks is no file's name.
            let image = if is_bare {
                listed(name)
            } else {
                ListedImage { name: format!("image {name}"), ..ListedImage::default() }
            };
            listing.images.push(image);
            listing.images.len() - 1
        });
        let id = category_id.map_or("0", id_text);
        let class = *classes
            .entry(id)
            .or_insert_with(|| listing.class(&format!("class {id}"), id.parse().ok(), ""));
        let edges = match bbox.as_deref() {
            Some(&[x, y, width, height]) => [x, y, x + width, y + height],
            _ => [0.0; 4],
        };
        listing.images[place].boxes.push(ListedBox {
            edges,
            class,
            confidence: score,
            text: raw.get().to_owned(),
        });
    }
    let mut document =
        JsonObject::from_text(&serde_json::to_string(&members).expect("it is plain data"));
    document.set("categories", idle);
    listing.documents.push(document.to_text());
    Ok(())
}

/// One file for each split.
pub fn write(sheet: &Sheet) -> Vec<ExportFile> {
    let categories = Vec::from_iter(sheet.classes.iter().map(|class| {
        let mut category = JsonObject::from_text(&class.text);
        category.set("id", class.number);
        category.set("name", &class.name);
        category
    }));
    let file = |images: &[SheetImage]| {
        let mut document =
            JsonObject::from_text(images.iter().find_map(|it| it.document).unwrap_or_default());
        let mut listed = Vec::from_iter(images.iter().map(image));
        give_ids(&mut listed);
        let mut annotations = Vec::new();
        for (image, listed) in images.iter().zip(&listed) {
            let id: &RawValue = listed.get("id").expect("it was given one");
            annotations.extend(image.boxes.iter().map(|it| annotation(sheet, image, id, it)));
        }
        give_ids(&mut annotations);
        // pycocotools needs the first of these to evaluate.
        document.set_if_missing("info", JsonObject::default());
        document.set_if_missing("licenses", [(); 0]);
        let mut idle: Vec<JsonObject> = document.get("categories").unwrap_or_default();
        idle.retain(|it| sheet.classes.iter().all(|class| class.number != it.get("id")));
        document.set("categories", Vec::from_iter(idle.iter().chain(&categories)));
        document.set("images", listed);
        document.set("annotations", annotations);
        let path = format!("annotations/instances_{}.json", images[0].split.folder());
        ExportFile { path, bytes: document.to_text().into() }
    };
    sheet.by_split().map(file).collect()
}

fn image(image: &SheetImage) -> JsonObject {
    let mut listed = JsonObject::from_text(image.text.unwrap_or_default());
    listed.set("file_name", &image.file);
    for (key, side) in ["width", "height"].into_iter().zip(image.frame.size) {
        listed.set_if_missing(key, side as u64);
    }
    listed
}

fn annotation(sheet: &Sheet, image: &SheetImage, image_id: &RawValue, it: &SheetBox) -> JsonObject {
    let mut annotation = JsonObject::from_text(it.text.unwrap_or_default());
    let bbox @ [_, _, width, height] = image.frame.corner_and_size(it.rect, image.facts, 2);
    if !it.is_in_place {
        SHAPES.into_iter().chain(["area"]).for_each(|key| annotation.remove(key));
        annotation.set("bbox", bbox);
    }
    if !it.is_in_place || !annotation.has("id") {
        annotation.set_if_missing("area", (width * height * 100.0).round() / 100.0);
        annotation.set_if_missing("iscrowd", 0);
    }
    annotation.set("image_id", image_id);
    annotation.set("category_id", sheet.classes[it.class].number);
    annotation
}

/// Each keeps its id, unless it has none or an earlier one has the same.
fn give_ids(objects: &mut [JsonObject]) {
    let mut last = objects.iter().filter_map(|it| it.get::<u64>("id")).max().unwrap_or(0);
    let mut taken = HashSet::new();
    for object in objects {
        if !object.get("id").is_some_and(|id| taken.insert(id_text(id).to_owned())) {
            last = last.wrapping_add(1);
            object.set("id", last);
        }
    }
}
