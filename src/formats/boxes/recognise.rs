//! Tells files of boxes from other files that come with images.

use super::BoxFormat;
use crate::decode::Charset;

/// Of each ending. A detector's output can have a file for every image.
const MOST_EXAMINED: usize = 20;

pub(super) fn ending(path: &str) -> String {
    path.rsplit_once('.').map_or("", |(_, ending)| ending).to_ascii_lowercase()
}

/// The places of the paths that [`recognise`] should see.
pub fn worth_examining(paths: &[&str]) -> Vec<usize> {
    let spread = |wanted: &str| {
        let all = Vec::from_iter((0..paths.len()).filter(|&place| ending(paths[place]) == wanted));
        let step = all.len().div_ceil(MOST_EXAMINED).max(1);
        all.into_iter().step_by(step)
    };
    ["json", "xml", "txt"].into_iter().flat_map(spread).collect()
}

/// The format of a file that holds boxes, even a damaged one.
pub fn recognise(path: &str, bytes: &[u8]) -> Option<BoxFormat> {
    recognise_text(path, &Charset::of_text(bytes).decode(bytes))
}

pub(super) fn recognise_text(path: &str, text: &str) -> Option<BoxFormat> {
    let has = |part: &str| memchr::memmem::find(text.as_bytes(), part.as_bytes()).is_some();
    match ending(path).as_str() {
        "json" if has(r#""coppice-labels""#) => None,
        "json" if has(r#""detections""#) && has(r#""file""#) => Some(BoxFormat::MegaDetector),
        "json" => (has(r#""bbox""#) && has(r#""image_id""#)).then_some(BoxFormat::Coco),
        "xml" => (has("<annotation>") || has("<annotation ")).then_some(BoxFormat::Voc),
        "txt" => text.lines().take(10).any(is_yolo_line).then_some(BoxFormat::Yolo),
        _ => None,
    }
}

fn is_yolo_line(line: &str) -> bool {
    // With commas for decimal points it is one too, so that its fault is named.
    let is_number = |word: &&str| word.replace(',', ".").parse::<f64>().is_ok();
    let words = Vec::from_iter(line.split_whitespace());
    words.len() >= 5 && words.iter().all(is_number)
}

/// Whether the file goes with files of the formats that were `found`.
pub fn belonging(path: &str, found: &[BoxFormat]) -> bool {
    let has = |format| found.contains(&format);
    match ending(path).as_str() {
        "json" => has(BoxFormat::Coco) || has(BoxFormat::MegaDetector),
        "xml" => has(BoxFormat::Voc),
        "txt" => has(BoxFormat::Yolo) || (has(BoxFormat::Voc) && path.contains("ImageSets/")),
        "yaml" | "yml" | "names" => has(BoxFormat::Yolo),
        _ => false,
    }
}
