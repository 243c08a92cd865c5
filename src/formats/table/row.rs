//! Text as rows of cells.

use csv::{ReaderBuilder, StringRecord};

use crate::formats::csv::unguarded;
use crate::formats::matcher::without_image_ending;

/// What stands between two cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Delimiter {
    Byte(u8),
    /// The space after a file's name, in lists such as `day 1/a.jpg red fox`.
    AfterName,
}

impl Delimiter {
    /// On a tie the first wins.
    pub const ALL: [Self; 6] = [
        Self::Byte(b'\t'),
        Self::Byte(b','),
        Self::Byte(b';'),
        Self::Byte(b'|'),
        Self::Byte(b' '),
        Self::AfterName,
    ];

    pub fn letter(self) -> char {
        match self {
            Self::Byte(byte) => byte.into(),
            Self::AfterName => ' ',
        }
    }
}

/// One row with something in it.
#[derive(Debug, Clone)]
pub struct TextRow {
    pub line: usize,
    pub(super) cells: StringRecord,
}

impl TextRow {
    /// Empty where the table has no such column or the row ends before it.
    pub fn cell(&self, column: impl Into<Option<usize>>) -> &str {
        let raw = column.into().and_then(|column| self.cells.get(column)).unwrap_or_default();
        let cell = raw.trim();
        // After a space, as in `a.jpg, "cat"`, the CSV reader takes quotes for text.
        let unquoted = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        unguarded(unquoted.filter(|_| raw.starts_with(' ')).unwrap_or(cell))
    }

    /// The number of cells up to the last that holds something.
    pub fn width(&self) -> usize {
        (0..self.cells.len())
            .rfind(|&column| !self.cell(column).is_empty())
            .map_or(0, |last| last + 1)
    }

    /// The cell as headings are compared: in lower case, with only its letters and digits.
    pub fn key(&self, column: usize) -> String {
        self.cell(column).to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
    }

    /// The column under the first of these headings that this row has.
    pub fn column(&self, headings: &[&str]) -> Option<usize> {
        let keys = Vec::from_iter((0..self.cells.len()).map(|column| self.key(column)));
        headings.iter().find_map(|heading| keys.iter().position(|key| key == heading))
    }
}

/// The rows that are not blank.
pub fn records(text: &str, delimiter: Delimiter) -> impl Iterator<Item = TextRow> {
    let rows: Box<dyn Iterator<Item = TextRow>> = match delimiter {
        Delimiter::Byte(byte) => Box::new(csv_records(text, byte)),
        Delimiter::AfterName => Box::new(text.lines().zip(1..).map(split_after_name)),
    };
    rows.filter(|row| row.width() > 0)
}

fn csv_records(text: &str, delimiter: u8) -> impl Iterator<Item = TextRow> {
    let mut builder = ReaderBuilder::new();
    let reader = builder.delimiter(delimiter).has_headers(false).flexible(true);
    // The text is valid UTF-8 and rows may have any length, so there are no errors to pass on.
    let rows = reader.from_reader(text.as_bytes()).into_records().flatten();
    rows.map(|cells| {
        // The reader's position lies before any line ends that it skipped to reach the row.
        let (line, at) = cells.position().map_or((1, 0), |start| (start.line(), start.byte()));
        let skipped =
            text.as_bytes()[at as usize..].iter().take_while(|byte| b"\r\n".contains(byte));
        TextRow { line: line as usize + skipped.filter(|&&byte| byte == b'\n').count(), cells }
    })
}

fn split_after_name((text, line): (&str, usize)) -> TextRow {
    let text = text.trim();
    let gaps = || text.match_indices(' ').map(|(at, _)| at);
    let after_ending =
        gaps().chain([text.len()]).find(|&at| without_image_ending(&text[..at]).is_some());
    let cells = text.split_at(after_ending.or(gaps().next()).unwrap_or(text.len()));
    TextRow { line, cells: StringRecord::from(vec![cells.0, cells.1]) }
}
