//! Pascal VOC: an XML file for each image. A box is its first and last pixel, numbered from one.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use roxmltree::{Document, Node};
use serde_json::json;

use super::listing::{
    ListedBox, ListedImage, Listing, TextFile, fault, fault_on_line, folder_and_name,
    guesses_beside, without_ending,
};
use super::recognise::{ending, recognise_text};
use super::sheet::{Sheet, SheetBox, SheetImage};
use crate::formats::snapshot::printable;
use crate::formats::{ExportFile, ImportError, Split};

const EDGES: [&str; 4] = ["xmin", "ymin", "xmax", "ymax"];
const END: &str = "</annotation>";

pub fn read(files: &[TextFile], listing: &mut Listing) -> Result<(), ImportError> {
    let mut splits = HashMap::new();
    for &(path, text) in files.iter().filter(|it| it.0.contains("ImageSets/Main/")) {
        // Lists such as `cat_train.txt` and `trainval.txt` are no splits.
        let name = without_ending(folder_and_name(path).1);
        let split = Split::in_path(name).filter(|_| !name.contains('_'));
        splits.extend(text.lines().filter_map(|line| Some((line.trim(), split?))));
    }
    let is_own =
        |&(path, text): &TextFile| ending(path) == "xml" && recognise_text(path, text).is_some();
    let folders: HashSet<&str> =
        files.iter().filter(|it| is_own(it)).map(|it| folder_and_name(it.0).0).collect();
    // A file that was cut short no longer looks like its neighbours.
    for &(path, text) in
        files.iter().filter(|it| ending(it.0) == "xml" && folders.contains(folder_and_name(it.0).0))
    {
        let document =
            Document::parse(text).map_err(|it| fault_on_line(path, it.pos().row as usize, it))?;
        if document.root_element().has_tag_name("annotation") {
            let mut image = read_image(path, &document, listing)?;
            let listed = splits.get(without_ending(folder_and_name(path).1)).copied();
            image.split = listed.or(Split::in_path(folder_and_name(path).0));
            listing.images.push(image);
        }
    }
    if listing.images.is_empty() {
        return Err(fault(files[0].0, "It has no Pascal VOC annotation at its top."));
    }
    // Many tools count from zero instead, which shows at the picture's edge.
    let mut boxes = listing.images.iter().flat_map(|image| &image.boxes);
    listing.is_one_based = !boxes.any(|it| it.edges[0] == 0.0 || it.edges[1] == 0.0);
    Ok(())
}

fn child<'a, 'text>(node: Node<'a, 'text>, name: &str) -> Option<Node<'a, 'text>> {
    node.children().find(|child| child.has_tag_name(name))
}

fn text<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    child(node, name)?.text().map(str::trim).filter(|text| !text.is_empty())
}

fn number(node: Node, name: &str) -> Option<f64> {
    text(node, name)?.parse().ok().filter(|it: &f64| it.is_finite())
}

fn read_image(
    path: &str,
    document: &Document,
    listing: &mut Listing,
) -> Result<ListedImage, ImportError> {
    let (root, whole) = (document.root_element(), document.input_text());
    let (mut boxes, mut rest, mut kept_to) = (Vec::new(), String::new(), root.range().start);
    for object in root.children().filter(|child| child.has_tag_name("object")) {
        let lacks = |node: Node, what: &str| {
            let line = document.text_pos_at(node.range().start).row as usize;
            fault_on_line(path, line, format!("this object has no usable <{what}>"))
        };
        let name = text(object, "name").ok_or_else(|| lacks(object, "name"))?;
        let mut edges = [0.0; 4];
        if let Some(bounds) = child(object, "bndbox") {
            for (edge, name) in edges.iter_mut().zip(EDGES) {
                *edge = number(bounds, name)
                    .ok_or_else(|| lacks(child(bounds, name).unwrap_or(bounds), name))?;
            }
        }
        let confidence =
            number(object, "confidence").or(number(object, "score")).map(|it| it as f32);
        let class = listing.class(name, None, "");
        boxes.push(ListedBox { edges, class, confidence, text: whole[object.range()].to_owned() });
        rest += whole[kept_to..object.range().start].trim_end();
        kept_to = object.range().end;
    }
    // The name inside the file is often stale, where the file's own is its image's.
    let mut guesses = guesses_beside(path, "Annotations", "JPEGImages");
    guesses.extend(text(root, "filename").map(str::to_owned));
    let size = child(root, "size")
        .and_then(|size| Some([number(size, "width")?, number(size, "height")?]));
    let text = rest + &whole[kept_to..root.range().end];
    Ok(ListedImage { name: path.to_owned(), guesses, size, text, boxes, ..ListedImage::default() })
}

pub fn write(sheet: &Sheet) -> Vec<ExportFile> {
    let annotation = |image: &SheetImage| {
        let objects: String =
            image.boxes.iter().map(|it| format!("\t{}\n", object(sheet, image, it))).collect();
        let path = format!("Annotations/{}.xml", without_ending(&image.file));
        ExportFile { path, bytes: format!("{}\n{objects}{END}\n", heading(image)).into() }
    };
    let list = |images: &[SheetImage]| {
        let names: String =
            images.iter().map(|it| format!("{}\n", without_ending(&it.file))).collect();
        ExportFile {
            path: format!("ImageSets/Main/{}.txt", images[0].split.folder()),
            bytes: names.into(),
        }
    };
    // Datumaro would otherwise expect the twenty classes of the challenge.
    let labels =
        json!({ "labels": Vec::from_iter(sheet.classes.iter().map(|it| printable(&it.name))) });
    let labels =
        ExportFile { path: "dataset_meta.json".to_owned(), bytes: labels.to_string().into() };
    sheet.images.iter().map(annotation).chain(sheet.by_split().map(list)).chain([labels]).collect()
}

/// All of an image's file up to its objects.
fn heading(image: &SheetImage) -> String {
    let name = format!("<filename>{}</filename>", escaped(&image.file));
    let kept = image.text.and_then(|text| replaced(text, &[("filename", &name)]));
    let kept = kept.and_then(|text| Some(text.strip_suffix(END)?.trim_end().to_owned()));
    kept.unwrap_or_else(|| {
        let [width, height] = image.frame.size;
        format!("<annotation>\n\t{name}\n\t<size><width>{width}</width><height>{height}</height><depth>3</depth></size>")
    })
}

fn object(sheet: &Sheet, image: &SheetImage, it: &SheetBox) -> String {
    let name = format!("<name>{}</name>", escaped(&sheet.classes[it.class].name));
    let [left, top, right, bottom] = image.frame.edges(it.rect, image.facts).map(f64::round);
    // A box of less than two pixels would be read as empty.
    let edges = EDGES.into_iter().zip([left, top, right.max(left + 1.0), bottom.max(top + 1.0)]);
    let edges: String = edges.map(|(tag, edge)| format!("<{tag}>{edge}</{tag}>")).collect();
    let bounds = format!("<bndbox>{edges}</bndbox>");
    let changes = [("name", &*name), ("bndbox", &*bounds)];
    let kept =
        it.text.and_then(|text| replaced(text, &changes[..if it.is_in_place { 1 } else { 2 }]));
    kept.unwrap_or_else(|| {
        format!("<object>{name}<pose>Unspecified</pose><truncated>0</truncated><difficult>0</difficult>{bounds}</object>")
    })
}

/// An element's text, with some of its children written anew where it has them.
fn replaced(element: &str, children: &[(&str, &str)]) -> Option<String> {
    let document = Document::parse(element).ok()?;
    let place = |&(name, new)| Some((child(document.root_element(), name)?.range(), new));
    let mut places: Vec<(Range<usize>, &str)> = children.iter().filter_map(place).collect();
    places.sort_by_key(|place| place.0.start);
    let mut text = element.to_owned();
    places.into_iter().rev().for_each(|(range, new)| text.replace_range(range, new));
    Some(text)
}

fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
