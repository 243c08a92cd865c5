//! A table of images, in text as people save it.

mod columns;
mod layout;
mod row;

pub use columns::{LABEL_HEADINGS, Role, flag};
pub use row::{Delimiter, TextRow, records};

use super::ImportError;
use super::matcher::{Match, Matcher, without_image_ending};

#[derive(Debug)]
pub struct TextTable<'a> {
    text: &'a str,
    delimiter: Delimiter,
    /// How many records come before the rows.
    preamble: usize,
    pub headings: Option<TextRow>,
    width: usize,
    path_column: usize,
}

impl<'a> TextTable<'a> {
    /// Nothing, if no column names images.
    pub fn find(text: &'a str, matcher: &Matcher) -> Option<Self> {
        layout::find(text, matcher)
    }

    /// The column under the first of these headings that the table has.
    pub fn column(&self, headings: &[&str]) -> Option<usize> {
        self.headings.as_ref()?.column(headings)
    }

    /// The rows below the headings. One that would be misread is an error.
    pub fn rows(&self) -> impl Iterator<Item = Result<TextRow, ImportError>> {
        let mut rows = records(self.text, self.delimiter).skip(self.preamble).peekable();
        // Pasting files together repeats their headings.
        let is_heading = |row: &TextRow| {
            lists_types(row) || self.headings.as_ref().is_some_and(|top| top.cells == row.cells)
        };
        let last_line = self.text.trim_end().lines().next_back().unwrap_or_default();
        let last_line_is_open = last_line.strip_prefix('"').is_some_and(|rest| !rest.contains('"'));
        std::iter::from_fn(move || {
            let row = rows.find(|row| !is_heading(row))?;
            let line = row.line;
            // An open quote swallows the rest of the file, which then does not end with a quote.
            let last_cell = row.cells.iter().next_back().unwrap_or_default();
            let is_swallowing = last_cell.trim().contains(['\n', '\r'])
                || (row.cells.len() == 1 && last_line_is_open);
            let runs_to_the_end =
                is_swallowing && rows.peek().is_none() && !self.text.trim_end().ends_with('"');
            Some(if runs_to_the_end || row.cells.iter().any(|cell| self.holds_rows(cell)) {
                Err(ImportError::OpenQuote { line })
            } else if row.width() > self.width {
                Err(ImportError::ExtraCells { line, delimiter: self.delimiter.letter() })
            } else {
                Ok(row)
            })
        })
    }

    /// Whether a cell has swallowed the rows between two stray quotes, and is not just a long note.
    fn holds_rows(&self, cell: &str) -> bool {
        let is_row = |line: &str| {
            let cells = Vec::from_iter(line.split(self.delimiter.letter()));
            let path = cells.get(self.path_column).map_or("", |path| path.trim());
            let is_id = cells.len() >= self.width.max(2)
                && path.contains(|c: char| c.is_ascii_digit())
                && !path.contains(' ');
            is_id || (cells.len() > 1 && without_image_ending(path).is_some())
        };
        cell.split(['\n', '\r']).skip(1).any(is_row)
    }
}

impl TextRow {
    /// What the row calls its image, and which that is. A hash decides where there is one: the
    /// same path with other bytes is another image.
    pub fn image(&self, roles: &[Role], matcher: &Matcher) -> (String, Match) {
        let [file, folder, hash] =
            [Role::Path, Role::Folder, Role::Hash].map(|role| self.cell(role.column(roles)));
        let is_bare = !folder.is_empty() && !file.is_empty() && !file.contains(['/', '\\']);
        let path = if is_bare { format!("{folder}/{file}") } else { file.to_owned() };
        let found = matcher.find_hash(hash).unwrap_or_else(|| matcher.find(&path));
        (path, found)
    }
}

/// EcoTaxa's second row says which columns hold text and which hold numbers.
fn lists_types(row: &TextRow) -> bool {
    [0, 1].into_iter().all(|column| matches!(row.cell(column), "[t]" | "[f]"))
}
