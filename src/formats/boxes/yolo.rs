//! YOLO: a text file for each image, with a line for each box. That is the number of its class and
//! then its centre, width and height in shares of the upright picture, or else a polygon.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use yaml_rust2::yaml::Hash;
use yaml_rust2::{Yaml, YamlEmitter, YamlLoader};

use super::listing::{
    ListedBox, ListedImage, Listing, TextFile, fault_on_line, folder_and_name, guesses_beside,
    without_ending,
};
use super::recognise::{ending, recognise_text};
use super::sheet::{Sheet, SheetBox, SheetImage};
use crate::formats::{ExportFile, ImportError, Split};

/// Far above any detector's, and low enough that a list of them all is small.
const MOST_CLASSES: f64 = 10_000.0;
/// A box this many times as large as its picture is in pixels.
const LARGEST_SHARE: f64 = 2.0;
/// The keys of `data.yaml` that an export writes anew.
const OWN_KEYS: [&str; 7] = ["path", "train", "val", "test", "nc", "names", "download"];
const KEYPOINTS: &str = "kpt_shape";

/// The names of the classes by number, with whatever else a `data.yaml` says.
#[derive(Default)]
struct ClassList<'a> {
    folder: &'a str,
    names: BTreeMap<u64, String>,
    settings: Hash,
}

pub fn read(files: &[TextFile], listing: &mut Listing) -> Result<(), ImportError> {
    let lists = class_lists(files)?;
    for list in &lists {
        listing.documents.push(to_text(list.settings.clone()));
        list.names.iter().for_each(|(&number, name)| _ = listing.class(name, Some(number), ""));
    }
    for &(path, text) in files.iter().filter(|&&file| holds_boxes(file)) {
        // Some tools write a list for each folder, each in an order of its own.
        let shared = |list: &ClassList| {
            list.folder.split('/').zip(path.split('/')).take_while(|(a, b)| a == b).count()
        };
        let nearest = lists.iter().enumerate().min_by_key(|it| Reverse(shared(it.1)));
        let (document, ClassList { names, settings, .. }) =
            nearest.expect("the last is always there");
        let has_keypoints = settings.contains_key(&Yaml::from_str(KEYPOINTS));
        let mut boxes = Vec::new();
        for (number, line) in (1..).zip(text.lines()).filter(|it| !it.1.trim().is_empty()) {
            let (class, mut listed) = read_line(line, has_keypoints)
                .map_err(|cause| fault_on_line(path, number, cause))?;
            let name = names.get(&class).cloned().unwrap_or_else(|| format!("class {class}"));
            listed.class = listing.class(&name, Some(class), "");
            boxes.push(listed);
        }
        listing.images.push(ListedImage {
            name: path.to_owned(),
            guesses: guesses_beside(path, "labels", "images"),
            // CVAT names its folders like `obj_train_data`.
            split: Split::in_path(&folder_and_name(path).0.replace("obj_", "")),
            document,
            boxes,
            ..ListedImage::default()
        });
    }
    Ok(())
}

fn is_class_list(path: &str) -> bool {
    let name = folder_and_name(path).1.to_ascii_lowercase();
    name.ends_with(".names") || ["classes.txt", "labels.txt", "names.txt"].contains(&name.as_str())
}

/// Lists of images and notes lie among them.
fn holds_boxes((path, text): TextFile) -> bool {
    let first_word = text.split_whitespace().next();
    let looks_like_it = first_word.is_none_or(|word| word.parse::<f64>().is_ok())
        || recognise_text(path, text).is_some()
        || folder_and_name(path).0.split('/').skip(1).any(|folder| folder == "labels");
    ending(path) == "txt" && !is_class_list(path) && looks_like_it
}

/// Every `data.yaml`, then every plain list, and last an empty one.
fn class_lists<'a>(files: &[TextFile<'a>]) -> Result<Vec<ClassList<'a>>, ImportError> {
    let mut lists = Vec::new();
    let scalar = |name: &Yaml| match name {
        Yaml::String(text) | Yaml::Real(text) => text.clone(),
        Yaml::Integer(number) => number.to_string(),
        Yaml::Boolean(truth) => truth.to_string(),
        _ => String::new(),
    };
    for &(path, text) in files.iter().filter(|it| matches!(ending(it.0).as_str(), "yaml" | "yml")) {
        let loaded = YamlLoader::load_from_str(text)
            .map_err(|it| fault_on_line(path, it.marker().line(), it.info()))?;
        let Some(Yaml::Hash(mut settings)) = loaded.into_iter().next() else { continue };
        let names = match settings.get(&Yaml::from_str("names")) {
            Some(Yaml::Array(names)) => (0..).zip(names.iter().map(scalar)).collect(),
            Some(Yaml::Hash(names)) => names
                .iter()
                .filter_map(|(number, name)| Some((scalar(number).parse().ok()?, scalar(name))))
                .collect(),
            _ => continue,
        };
        OWN_KEYS.iter().for_each(|key| _ = settings.remove(&Yaml::from_str(key)));
        lists.push(ClassList { folder: folder_and_name(path).0, names, settings });
    }
    for &(path, text) in files.iter().filter(|it| is_class_list(it.0)) {
        let names = (0..)
            .zip(text.lines().map(|line| line.trim().to_owned()))
            .filter(|it| !it.1.is_empty());
        lists.push(ClassList {
            folder: folder_and_name(path).0,
            names: names.collect(),
            ..ClassList::default()
        });
    }
    lists.push(ClassList::default());
    Ok(lists)
}

/// The number of its class, and the box.
fn read_line(line: &str, has_keypoints: bool) -> Result<(u64, ListedBox), String> {
    let words = Vec::from_iter(line.split_whitespace());
    let number = |word: &&str| {
        word.parse()
            .ok()
            .filter(|it: &f64| it.is_finite())
            .ok_or_else(|| format!("“{word}” is not a number"))
    };
    let mut numbers = words.iter().map(number).collect::<Result<Vec<f64>, _>>()?;
    let class = numbers.remove(0);
    if class.fract() != 0.0 || !(0.0..MOST_CLASSES).contains(&class) {
        return Err(format!("“{}” is not the number of a class", words[0]));
    }
    // A tracker puts the object's number after the confidence.
    let is_tracked =
        |last: &mut f64| last.fract() == 0.0 && *last >= 1.0 && words.len() == 7 && !has_keypoints;
    numbers.pop_if(is_tracked);
    let has_confidence = numbers.len() % 2 == 1 && numbers.len() > 4 && !has_keypoints;
    let confidence = numbers.pop_if(|_| has_confidence).map(|it| it as f32);
    let edges = match numbers[..] {
        [x, y, width, height, ..] if numbers.len() == 4 || has_keypoints => {
            [x - width / 2.0, y - height / 2.0, x + width / 2.0, y + height / 2.0]
        }
        [x, y, _, _, ..] => numbers.as_chunks().0.iter().fold(
            [x, y, x, y],
            |[left, top, right, bottom], &[x, y]| {
                [left.min(x), top.min(y), right.max(x), bottom.max(y)]
            },
        ),
        _ => return Err("a box needs a class and four numbers".to_owned()),
    };
    if (edges[2] - edges[0]).max(edges[3] - edges[1]) > LARGEST_SHARE {
        return Err(
            "the numbers must be shares of the picture, from 0 to 1, and not pixels".to_owned()
        );
    }
    let text = words[1..=numbers.len()].join(" ");
    Ok((class as u64, ListedBox { edges, class: 0, confidence, text }))
}

/// The files that Ultralytics trains on. It refuses a column of confidences, so there is none.
pub fn write(sheet: &Sheet) -> Vec<ExportFile> {
    let loaded =
        sheet.images.iter().find_map(|it| YamlLoader::load_from_str(it.document?).ok()?.pop());
    let mut settings = loaded.and_then(Yaml::into_hash).unwrap_or_default();
    let keypoints = settings.get(&Yaml::from_str(KEYPOINTS)).and_then(Yaml::as_vec);
    let keypoint_values =
        keypoints.map(|shape| shape.iter().filter_map(Yaml::as_i64).product::<i64>() as usize);
    // Ultralytics drops every polygon of a set that also has plain boxes.
    let is_polygon = |text: &str| keypoint_values.is_none() && text.split(' ').count() > 4;
    let has_polygons =
        sheet.images.iter().flat_map(|it| &it.boxes).any(|it| it.text.is_some_and(is_polygon));
    let labels = |image: &SheetImage| {
        let line = |it: &SheetBox| {
            let numbers = match it.text.filter(|_| it.is_in_place) {
                Some(text) => text.to_owned(),
                None => {
                    coordinates(image, it, has_polygons)
                        + &" 0".repeat(keypoint_values.unwrap_or(0).min(1_000))
                }
            };
            format!("{} {numbers}\n", sheet.classes[it.class].number.unwrap_or_default())
        };
        let path = format!("labels/{}/{}.txt", image.split.folder(), without_ending(&image.file));
        ExportFile { path, bytes: image.boxes.iter().map(line).collect::<String>().into() }
    };
    let mut files = Vec::from_iter(sheet.images.iter().map(labels));

    let present = Vec::from_iter(sheet.by_split().map(|images| images[0].split));
    for split in [Split::Train, Split::Validation, Split::Test] {
        // Ultralytics demands the first two, so a set with no split names its one folder twice.
        let stand_in = present.first().filter(|_| split != Split::Test);
        if let Some(source) = present.iter().find(|&&it| it == split).or(stand_in) {
            settings.insert(
                Yaml::from_str(split.folder()),
                Yaml::String(format!("images/{}", source.folder())),
            );
        }
    }
    let names = BTreeMap::from_iter(
        sheet.classes.iter().filter_map(|it| Some((it.number?, it.name.clone()))),
    );
    let dense = (0..names.keys().last().map_or(0, |last| last + 1)).map(|number| {
        let name = names.get(&number).cloned().unwrap_or_else(|| format!("class {number}"));
        (Yaml::Integer(number as i64), Yaml::String(name))
    });
    settings.insert(Yaml::from_str("names"), Yaml::Hash(dense.collect()));
    files.push(ExportFile { path: "data.yaml".to_owned(), bytes: to_text(settings).into() });
    files
}

fn coordinates(image: &SheetImage, it: &SheetBox, as_polygon: bool) -> String {
    let [left, top, right, bottom] =
        image.frame.edges(it.rect, image.facts).map(|edge| edge.clamp(0.0, 1.0));
    let numbers = match as_polygon {
        true => vec![left, top, right, top, right, bottom, left, bottom],
        false => vec![(left + right) / 2.0, (top + bottom) / 2.0, right - left, bottom - top],
    };
    Vec::from_iter(numbers.iter().map(|number| format!("{number:.6}"))).join(" ")
}

fn to_text(settings: Hash) -> String {
    let mut text = String::new();
    YamlEmitter::new(&mut text).dump(&Yaml::Hash(settings)).expect("writing to memory cannot fail");
    text + "\n"
}
