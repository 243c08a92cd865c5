//! Labels from outside, matched to the project's images but not yet applied.

mod choices;
mod draft;
mod edits;
mod folders;
mod merge;
mod names;
mod rows;
mod sheet;
mod sites;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::choices::{Grid, ImportChoices, Understood};
use self::draft::Draft;
use self::folders::Folders;
pub use self::merge::{Disagreement, ImportPreview, PreviewedLabel};
use super::error::text_of;
use super::matcher::{Match, Matcher};
use super::table::TextTable;
use super::{Ambiguity, ImportError, json};
use crate::decode::Charset;
use crate::project::{ContentHash, ItemId, Items, LabelId, LabelTree, Ledger, Source};

/// Where labels come from.
#[derive(Debug, Clone)]
pub enum LabelOrigin {
    /// Coppice JSON, a table of paths and labels, or a list of class names. The content tells
    /// which, and the name only settles whether commas in a list divide columns.
    File { name: String, bytes: Vec<u8> },
    /// Class names, one a line and indented to nest, or on one line between commas.
    Names(String),
    /// With how an archive's names were read, if they were not UTF-8.
    Folders(Option<Charset>),
}

/// Why a row gives no label, other than that its image is unclear.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum PassedOver {
    NoLabel,
    NoFolder,
    NoConfidence,
    Prediction,
    Removed,
}

/// Labels from outside, matched to the project's images.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Import {
    /// Their labels, under their own numbers.
    labels: LabelTree,
    /// Whether those numbers come from a project, and are worth keeping.
    has_numbers: bool,
    /// Whether the person can leave names out.
    takes_choices: bool,
    /// What the source calls those labels that got their parent's name as well.
    original_names: BTreeMap<LabelId, String>,
    claims: BTreeMap<ItemId, Claim>,
    /// The names that make no label, with their rows.
    left_out: BTreeMap<String, usize>,
    passed_over: BTreeMap<PassedOver, usize>,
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

impl LabelOrigin {
    /// Reads it for this project, as far as the person has chosen and by default otherwise.
    pub fn read(
        &self,
        choices: &ImportChoices,
        images: Items,
        ledger: &Ledger,
    ) -> (Understood, Result<Import, ImportError>) {
        let mut understood = Understood::default();
        let import = match self {
            Self::File { name, bytes } => {
                read_file(name, bytes, choices, images, ledger, &mut understood)
            }
            Self::Names(text) => names::read(text),
            Self::Folders(used) => {
                understood.charset = choices.charset().or(*used);
                let folders =
                    Folders::new(images, |name| recoded(name, used.zip(choices.charset())));
                understood.grid =
                    folders.grid(choices.roles().unwrap_or_else(|| folders.default_roles()));
                folders.read(&understood.grid.roles, choices)
            }
        };
        (understood, import)
    }

    /// Whether it is worth offering unasked: it names some of these images, or classes for them.
    pub fn is_promising(&self, images: Items, ledger: &Ledger) -> bool {
        if let Self::Folders(_) = self {
            return Folders::new(images, str::to_owned).look_like_classes();
        }
        // Any notes would pass for a list of names, so that must be called one.
        let lists_classes =
            matches!(self, Self::File { name, .. } if name.to_lowercase().ends_with("classes.txt"));
        match self.read(&ImportChoices::default(), images, ledger) {
            (_, Ok(import)) => {
                lists_classes || !import.claims.is_empty() || !import.ambiguous.is_empty()
            }
            // A table that needs mending or a choice is one too.
            (understood, Err(_)) => understood.grid.roles.len() > 1,
        }
    }
}

fn read_file(
    name: &str,
    bytes: &[u8],
    choices: &ImportChoices,
    images: Items,
    ledger: &Ledger,
    understood: &mut Understood,
) -> Result<Import, ImportError> {
    let charset = choices.charset().unwrap_or_else(|| Charset::of_text(bytes));
    let text = text_of(bytes, charset);
    let is_in_doubt = match &text {
        Ok(_) => charset != Charset::default() || choices.charset().is_some(),
        Err(error) => matches!(error, ImportError::WrongCharset { .. }),
    };
    understood.charset = is_in_doubt.then_some(charset);
    let (text, ending) = (text?, name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase());
    if text.trim_start().starts_with('{') || ending == "json" {
        return from_json(&text, images);
    }
    let matcher = Matcher::for_file(images, name);
    match TextTable::find(&text, &matcher) {
        Some(table) => {
            let roles = choices.roles().unwrap_or_else(|| table.default_roles(&matcher));
            understood.grid = sheet::grid(&table, roles);
            sheet::read(&table, &understood.grid, choices, &matcher, ledger)
        }
        None if ending == "csv" || ending == "tsv" => names::read_column(&text),
        None => names::read(&text),
    }
}

/// A name that was read in one charset, as another reads the same bytes.
fn recoded(name: &str, charsets: Option<(Charset, Charset)>) -> String {
    let recode =
        |(used, wanted): (Charset, Charset)| Some(wanted.decode(&used.encode(name)?).into_owned());
    charsets.and_then(recode).unwrap_or_else(|| name.to_owned())
}

impl Import {
    /// Reads a list of class names, as [`LabelOrigin::Names`] holds.
    pub fn from_names(text: &str) -> Result<Self, ImportError> {
        names::read(text)
    }

    /// The image that the source calls `name`. If there is not just one, that is noted.
    fn settle(&mut self, name: &str, found: Match) -> Option<ItemId> {
        match found {
            Match::One(item) => return Some(item),
            Match::Several(ambiguity) => self.ambiguous.push(ambiguity),
            Match::None => self.unmatched.push(name.to_owned()),
        }
        None
    }

    /// The labels that the source names.
    pub fn labels(&self) -> &LabelTree {
        &self.labels
    }
}

fn from_json(text: &str, images: Items) -> Result<Import, ImportError> {
    let document = json::parse(text)?;
    let (mut draft, mut import) = (Draft::new(), Import { has_numbers: true, ..Import::default() });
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
        let found = images.find(&ContentHash(image.hash)).map_or(Match::None, Match::One);
        if let Some(item) = import.settle(&image.path, found) {
            let label = draft.label(&[name])?;
            draft.claim(item, label, image.source.unwrap_or(Source::Imported));
        }
    }
    Ok(draft.finish_into(import))
}
