//! Finds a table of images in text as people save it: its delimiter, heading row and columns.

use csv::{ReaderBuilder, StringRecord};

use super::ImportError;
use super::csv::unguarded;
use super::matcher::{Match, Matcher, without_image_ending};

/// On a tie the first wins. The space is for lists such as `cat/1.jpg 0`.
const DELIMITERS: [u8; 5] = *b"\t,;| ";
/// How many rows the layout is judged by.
const SAMPLE_ROWS: usize = 60;

// Headings in lower case with only their letters and digits, the likeliest first.
const PATH_HEADINGS: &[&str] = &[
    "path",
    "filepath",
    "imagepath",
    "imgpath",
    "fullpath",
    "filename",
    "file",
    "imagename",
    "imagefile",
    "image",
    "img",
    "photo",
    "picture",
    "relativepath",
    "url",
    "imageid",
    "hash",
    "sha256",
    "id",
    "name",
];
pub const LABEL_HEADINGS: &[&str] = &[
    "label",
    "labelname",
    "classname",
    "class",
    "categoryname",
    "category",
    "species",
    "commonname",
    "scientificname",
    "taxon",
    "choice",
    "classification",
    "labels",
    "classes",
    "target",
    "tag",
];

/// One row with something in it.
#[derive(Debug, Clone)]
pub struct TextRow {
    pub line: usize,
    cells: StringRecord,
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

    /// The column under the first of these headings that this row has.
    pub fn column(&self, headings: &[&str]) -> Option<usize> {
        let key = |cell: &str| cell.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let keys: Vec<String> = self.cells.iter().map(key).collect();
        headings.iter().find_map(|heading| keys.iter().position(|key| key == heading))
    }

    fn filled(&self) -> usize {
        (0..self.cells.len()).filter(|&column| !self.cell(column).is_empty()).count()
    }
}

#[derive(Debug)]
pub struct TextTable<'a> {
    text: &'a str,
    delimiter: u8,
    /// The first rows below the headings.
    sample: Vec<TextRow>,
    /// How many records come before them.
    preamble: usize,
    pub headings: Option<TextRow>,
    pub path_column: usize,
    hash_column: Option<usize>,
    /// Camera-trap tools list the folder apart from the file's name.
    folder_column: Option<usize>,
}

impl<'a> TextTable<'a> {
    /// Nothing, if no column names images.
    pub fn find(text: &'a str, matcher: &Matcher) -> Option<Self> {
        let readings =
            DELIMITERS.iter().filter_map(|&delimiter| Self::read(text, delimiter, matcher));
        readings.rev().max_by_key(|(score, _)| *score).map(|(_, table)| table)
    }

    /// The column under the first of these headings that the table has.
    pub fn column(&self, headings: &[&str]) -> Option<usize> {
        self.headings.as_ref()?.column(headings)
    }

    /// The columns other than the paths' that hold anything, or have a heading.
    pub fn other_columns(&self) -> Vec<usize> {
        let rows = || self.headings.iter().chain(&self.sample);
        let names_the_image =
            |column| column == self.path_column || Some(column) == self.hash_column;
        let is_used = |column| rows().any(|row| !row.cell(column).is_empty());
        (0..self.width()).filter(|&column| !names_the_image(column) && is_used(column)).collect()
    }

    /// The rows below the headings. One that would be misread is an error.
    pub fn rows(&self) -> impl Iterator<Item = Result<TextRow, ImportError>> {
        let width = self.width();
        let mut rows = records(self.text, self.delimiter).skip(self.preamble).peekable();
        // Pasting files together repeats their headings.
        let is_heading =
            |row: &TextRow| self.headings.as_ref().is_some_and(|top| top.cells == row.cells);
        let last_line = self.text.trim_end().lines().next_back().unwrap_or_default();
        let last_line_is_open = last_line.strip_prefix('"').is_some_and(|rest| !rest.contains('"'));
        std::iter::from_fn(move || {
            let row = rows.find(|row| !is_heading(row))?;
            let line = row.line;
            // An open quote swallows the rest of the file, which then does not end with a quote.
            let last_cell = row.cells.iter().next_back().unwrap_or_default();
            let is_swallowing = last_cell.trim().contains(['\n', '\r'])
                || (row.cells.len() == 1 && last_line_is_open);
            let runs_to_the_end = is_swallowing && rows.peek().is_none();
            Some(if runs_to_the_end && !self.text.trim_end().ends_with('"') {
                Err(ImportError::OpenQuote { line })
            } else if row.width() > width {
                Err(ImportError::ExtraCells { line, delimiter: self.delimiter.into() })
            } else {
                Ok(row)
            })
        })
    }

    /// What the row calls its image, and which that is. A hash decides where there is one: the
    /// same path with other bytes is another image.
    pub fn image(&self, row: &TextRow, matcher: &Matcher) -> (String, Match) {
        let (file, folder) = (row.cell(self.path_column), row.cell(self.folder_column));
        let is_bare = !folder.is_empty() && !file.is_empty() && !file.contains(['/', '\\']);
        let path = if is_bare { format!("{folder}/{file}") } else { file.to_owned() };
        let found =
            matcher.find_hash(row.cell(self.hash_column)).unwrap_or_else(|| matcher.find(&path));
        (path, found)
    }

    /// That of the headings, or else the middle one of the rows that have more than a path.
    fn width(&self) -> usize {
        let widths = self.sample.iter().map(TextRow::width).filter(|&width| width > 1);
        let mut widths: Vec<usize> = widths.collect();
        widths.sort_unstable();
        let usual = widths.get(widths.len().saturating_sub(1) / 2).copied().unwrap_or(1);
        self.headings.as_ref().map_or(usual, |headings| headings.cells.len())
    }

    /// The table that this delimiter gives, and how convincing it is.
    fn read(
        text: &'a str,
        delimiter: u8,
        matcher: &Matcher,
    ) -> Option<(impl Ord + Copy + use<>, Self)> {
        let mut sample: Vec<TextRow> = records(text, delimiter).take(SAMPLE_ROWS).collect();
        let is_file = |cell: &str| without_image_ending(cell).is_some();
        let is_known = |cell: &str| matcher.find(cell) != Match::None;
        // A bare word that happens to be a file's stem is no evidence: it may be a class name.
        let is_image = |cell: &str| is_file(cell) || (cell.contains(['/', '\\']) && is_known(cell));
        let first_image =
            sample.iter().position(|row| (0..row.width()).any(|column| is_image(row.cell(column))));

        let above = &sample[..first_image.unwrap_or(sample.len())];
        let is_titled = |row: &TextRow| row.filled() > 1 && row.column(PATH_HEADINGS).is_some();
        let has_both = |row: &TextRow| is_titled(row) && row.column(LABEL_HEADINGS).is_some();
        let known = above.iter().rposition(has_both).or_else(|| above.iter().rposition(is_titled));
        let known = known.filter(|_| delimiter != b' ' || first_image.is_some());
        // Headings in other words stand right above the first image, and are as wide.
        let guessed = first_image
            .and_then(|first| first.checked_sub(1))
            .filter(|&row| sample[row].width() >= sample[row + 1].width());
        let preamble = known.map(|row| row + 1).or(first_image)?;
        let headings = known.or(guessed).map(|row| sample[row].clone());
        sample.drain(..preamble);

        let count = |test: &dyn Fn(&str) -> bool, column: usize| {
            sample.iter().filter(|row| test(row.cell(column))).count()
        };
        let named = headings.as_ref().and_then(|row| row.column(PATH_HEADINGS));
        let widest = sample.iter().map(TextRow::width).max().unwrap_or(0);
        let shown = (0..widest).rev().max_by_key(|&column| count(&is_image, column));
        let shown = shown.filter(|&column| count(&is_image, column) > 0);
        let path_column =
            named.filter(|&column| count(&is_image, column) > 0).or(shown).or(named)?;
        let matched = count(&is_known, path_column);
        // `id,name` heads a list of classes as well as a list of images.
        let has_labels = headings.as_ref().is_some_and(has_both);
        if first_image.is_none() && matched == 0 && !has_labels {
            return None;
        }
        let score = (has_labels && delimiter != b' ', count(&is_image, path_column), matched);
        let column = |names: &[&str]| headings.as_ref()?.column(names);
        let hash_column = column(&["hash", "sha256"]);
        let folder_column = column(&["relativepath", "folder", "directory"])
            .filter(|&folder| folder != path_column);
        let table = Self {
            text,
            delimiter,
            sample,
            preamble,
            headings,
            path_column,
            hash_column,
            folder_column,
        };
        Some((score, table))
    }
}

/// The rows that are not blank.
pub fn records(text: &str, delimiter: u8) -> impl Iterator<Item = TextRow> {
    let mut builder = ReaderBuilder::new();
    let reader = builder.delimiter(delimiter).has_headers(false).flexible(true);
    // The text is valid UTF-8 and rows may have any length, so there are no errors to pass on.
    let rows = reader.from_reader(text.as_bytes()).into_records().flatten();
    let record = |cells: StringRecord| {
        // The reader's position lies before any line ends that it skipped to reach the row.
        let (line, at) = cells.position().map_or((1, 0), |start| (start.line(), start.byte()));
        let skipped =
            text.as_bytes()[at as usize..].iter().take_while(|byte| b"\r\n".contains(byte));
        TextRow { line: line as usize + skipped.filter(|&&byte| byte == b'\n').count(), cells }
    };
    rows.map(record).filter(|row| row.width() > 0)
}
