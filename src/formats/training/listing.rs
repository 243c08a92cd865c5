//! The files of a training set that tell what its images are.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{ExportFile, Original};
use crate::formats::Split;
use crate::formats::csv::CsvWriter;
use crate::formats::snapshot::printable;

/// Stands in a class folder that has no image.
pub const EMPTY_FOLDER_NOTE: &str = "This split has no image of this class. The folder is here so \
that loaders number the classes alike in every split. Give torchvision's ImageFolder \
allow_empty=True.\n";

/// Every file that was written, and every one that was left out after it was chosen.
pub fn manifest<'a>(originals: impl Iterator<Item = &'a Original>) -> ExportFile {
    let headings =
        ["file", "path", "hash", "label", "ancestors", "source", "confidence", "content"];
    let mut manifest = CsvWriter::new(&headings);
    for original in originals {
        let Original { path, hash, name, ancestors, source, .. } = original;
        let confidence = original.confidence.map(|value| value.to_string()).unwrap_or_default();
        let (file, content) = (original.file().unwrap_or_default(), original.content.name());
        manifest.push(&[&file, path, hash, name, ancestors, source, &confidence, content]);
    }
    ExportFile { path: "manifest.csv".to_owned(), bytes: manifest.finish() }
}

/// Each split's `metadata.jsonl`, and the card from which `datasets` learns that labels are classes.
pub fn imagefolder(originals: &[&Original]) -> Vec<ExportFile> {
    let classes = BTreeMap::from_iter(originals.iter().map(|it| (it.label, printable(&it.name))));
    // The loader would make a time of such a name, whatever the card says.
    let are_numbered = classes.values().any(|name| starts_with_date(name));
    let mut splits: BTreeMap<Split, String> = BTreeMap::new();
    for original in originals {
        let label = match are_numbered {
            true => Value::from(classes.range(..original.label).count()),
            false => classes[&original.label].as_str().into(),
        };
        let line =
            json!({ "file_name": original.file_name(), "label": label, "source": original.source });
        *splits.entry(original.split).or_default() += &format!("{line}\n");
    }
    let names = Value::from_iter(classes.into_values()).to_string();
    let card = ("README.md".to_owned(), include_str!("card.md").replace("NAMES", &names));
    let metadata = |(split, text): (Split, _)| (format!("{}/metadata.jsonl", split.folder()), text);
    let files = splits.into_iter().map(metadata).chain([card]);
    files.map(|(path, text)| ExportFile { path, bytes: text.into() }).collect()
}

fn starts_with_date(name: &str) -> bool {
    let shape = name.chars().take(10).map(|it| if it.is_ascii_digit() { '0' } else { it });
    shape.eq("0000-00-00".chars())
}
