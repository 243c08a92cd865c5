//! Labels from outside, matched to the project's images but not yet applied.

mod draft;
mod folders;
mod merge;
mod names;
mod sheet;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use self::draft::Draft;
pub use self::merge::{Disagreement, ImportPreview};
use super::error::text_of;
use super::matcher::{Match, Matcher};
use super::table::TextTable;
use super::{Ambiguity, ImportError, json};
use crate::project::{ContentHash, ItemId, Items, LabelId, LabelTree, Source};

/// Labels from outside, matched to the project's images.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Import {
    /// Their labels, under their own numbers.
    labels: LabelTree,
    /// Whether those numbers come from a project, and are worth keeping.
    has_numbers: bool,
    claims: BTreeMap<ItemId, Claim>,
    unmatched: Vec<String>,
    ambiguous: Vec<Ambiguity>,
    contradictions: Vec<Contradiction>,
}

/// What the source says about one image.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Claim {
    label: LabelId,
    /// Never `Seen`: the person at this screen has not.
    source: Source,
}

/// An image to which the source itself gives two labels. It gets neither.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contradiction {
    pub item: ItemId,
    pub labels: [String; 2],
}

impl Import {
    /// Reads Coppice JSON, a table of paths and labels, or a list of class names. The content
    /// tells which; the file's name only settles whether commas in a list divide columns.
    pub fn from_file(name: &str, bytes: &[u8], images: Items) -> Result<Self, ImportError> {
        let text = text_of(bytes)?;
        let ending = name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
        if text.trim_start().starts_with('{') || ending == "json" {
            return from_json(&text, images);
        }
        let matcher = Matcher::new(images);
        match TextTable::find(&text, &matcher) {
            Some(table) => sheet::read(&table, &matcher),
            None if ending == "csv" || ending == "tsv" => names::read_column(&text),
            None => names::read(&text),
        }
    }

    /// Reads class names, one a line and indented to nest, or on one line between commas.
    pub fn from_names(text: &str) -> Result<Self, ImportError> {
        names::read(text)
    }

    /// Labels images by their folders, if those look like classes.
    pub fn from_folders(images: Items) -> Option<Self> {
        folders::read(images)
    }

    /// The labels that the source names.
    pub fn labels(&self) -> &LabelTree {
        &self.labels
    }
}

fn from_json(text: &str, images: Items) -> Result<Import, ImportError> {
    let document = json::parse(text)?;
    let mut draft = Draft::new();
    for label in &document.labels {
        draft.numbered_label(label.id, &label.name)?;
    }
    for label in &document.labels {
        let Some(parent) = &label.parent else { continue };
        if !draft.has_label(parent) {
            let (label, parent) = (label.name.to_string(), parent.to_string());
            return Err(ImportError::UnlistedParent { label, parent });
        }
        draft.label(&[parent, &label.name])?;
    }
    for image in &document.images {
        let Some(name) = &image.label else { continue };
        let label = draft.label(&[name])?;
        let found = images.find(&ContentHash(image.hash)).map_or(Match::None, Match::One);
        draft.claim(&image.path, found, label, image.source.unwrap_or(Source::Imported));
    }
    Ok(Import { has_numbers: true, ..draft.finish() })
}
