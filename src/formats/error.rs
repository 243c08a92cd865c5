//! Why a file of labels or paths was refused, in the words that the person reads.

use std::borrow::Cow;

use crate::decode::Charset;
use crate::project::{LabelError, MAX_ITEMS};

/// The largest file of labels or paths. The JSON of a full project takes about 50 MB.
pub const MAX_LABEL_FILE_BYTES: usize = 250_000_000;

/// Why a file of labels or features cannot be imported, in words for the person.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ImportError {
    #[error("There is nothing to import: the text is empty.")]
    Empty,
    #[error("The file is larger than the limit of {} MB.", MAX_LABEL_FILE_BYTES / 1_000_000)]
    TooLarge,
    #[error("This is a workbook or an archive. Save the sheet as “CSV UTF-8” first.")]
    Workbook,
    #[error("Line {line} is not text in this encoding. Choose another, or save the file as UTF-8.")]
    WrongCharset { line: usize },
    #[error(
        "This JSON file is not a Coppice export, and has no COCO or MegaDetector boxes. Other tools' labels can come in as CSV."
    )]
    ForeignJson,
    #[error("The JSON file is damaged: {0}.")]
    DamagedJson(String),
    #[error(
        "The parent of “{label}” is “{parent}”, which is not in the file's labels. Correct the name, or add that label."
    )]
    UnlistedParent { label: String, parent: String },
    #[error(
        "The file is from a newer version of Coppice. Reload the page to update, then try again."
    )]
    Newer,
    #[error("No column names an image of this project.")]
    NoPathColumn,
    #[error("The file lists images but no labels.")]
    OnlyPaths,
    #[error("Choose where the labels are, in the menus above.")]
    NoLabelColumn,
    #[error("The images are in no folders that tell them apart.")]
    NoFolders,
    #[error(
        "Line {line} has more cells than the others. Put quotes around a name that holds “{delimiter}”."
    )]
    ExtraCells { line: usize, delimiter: char },
    #[error("A quote that opens on line {line} is not closed there. Take it out, or close it.")]
    OpenQuote { line: usize },
    #[error("Line {line}: {error}")]
    LabelOnLine { line: usize, error: LabelError },
    #[error("These files hold no boxes in COCO, YOLO, Pascal VOC or MegaDetector's format.")]
    NoBoxes,
    #[error("“{path}” cannot be read, so nothing was imported. {cause}")]
    InFile { path: String, cause: String },
    #[error("The class “{name}” cannot be a label. {error}")]
    BadClass { name: String, error: LabelError },
    #[error(
        "That would make {0} boxes with any that were undone or moved, and a project holds at most {MAX_ITEMS}."
    )]
    TooManyBoxes(usize),
    #[error(transparent)]
    Label(#[from] LabelError),
}

impl ImportError {
    /// A label's fault, with its line if the source has lines.
    pub(super) fn of_label(error: LabelError, line: Option<usize>) -> Self {
        match line {
            Some(line) => Self::LabelOnLine { line, error },
            None => error.into(),
        }
    }
}

/// The text of a file.
pub(super) fn text_of(bytes: &[u8], charset: Charset) -> Result<Cow<'_, str>, ImportError> {
    if bytes.len() > MAX_LABEL_FILE_BYTES {
        return Err(ImportError::TooLarge);
    }
    if crate::decode::is_zip(bytes) || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err(ImportError::Workbook);
    }
    let (text, is_utf_8) = (charset.decode(bytes), str::from_utf8(bytes).is_ok());
    match text.find(|c| c == '\0' || (!is_utf_8 && c == char::REPLACEMENT_CHARACTER)) {
        Some(at) => Err(ImportError::WrongCharset { line: 1 + text[..at].matches('\n').count() }),
        None => Ok(text),
    }
}
