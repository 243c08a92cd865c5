//! Reads features that were computed elsewhere, a block of rows at a time.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use super::NpyError;
use super::header::Matrix;
use crate::decode::Charset;
use crate::formats::ImportError;
use crate::formats::error::text_of;
use crate::formats::matcher::{Match, Matcher};
use crate::formats::table::TextTable;
use crate::project::{ItemId, ItemSet, Items};

/// Every read of a browser's file is costly, and a file stored by columns takes one a column.
const BLOCK_BYTES: usize = 32 << 20;

/// Yields each image's features once, in the file's order.
#[derive(Debug)]
pub struct FeatureFile<R> {
    reader: R,
    matrix: Matrix,
    /// The rows that are still to come, last first.
    wanted: Vec<WantedRow>,
    block: Vec<u8>,
    block_rows: Range<usize>,
}

#[derive(Debug)]
struct WantedRow {
    row: usize,
    item: ItemId,
    path: String,
}

/// A line of the list of paths, and the image that it means.
type ListedPath = (String, Match);

impl<R: Read + Seek> FeatureFile<R> {
    /// Checks that the two files fit each other, and cover every image that is not `removed`.
    /// `paths` is a text file with one path a line, or a table if its name ends in `.csv` or `.tsv`.
    pub fn open(
        mut reader: R,
        paths_name: &str,
        paths: &[u8],
        images: Items,
        removed: &ItemSet,
    ) -> Result<Self, NpyError> {
        let matrix = Matrix::read(&mut reader)?;
        let row_bytes = (matrix.dimensions * matrix.value_bytes) as u64;
        let length = reader.seek(SeekFrom::End(0)).or(Err(NpyError::CutOff))?;
        if length.saturating_sub(matrix.offset) / row_bytes < matrix.rows {
            return Err(NpyError::CutOff);
        }
        let listed =
            list(paths_name, &text_of(paths, Charset::of_text(paths))?, &Matcher::new(images))?;
        if listed.len() as u64 != matrix.rows {
            return Err(NpyError::WrongCount { rows: matrix.rows, paths: listed.len() });
        }

        let wanted = wanted_rows(listed, images, removed)?;
        Ok(Self { reader, matrix, wanted, block: Vec::new(), block_rows: 0..0 })
    }

    /// The length of a row.
    pub fn dimensions(&self) -> usize {
        self.matrix.dimensions
    }

    fn read(
        &mut self,
        WantedRow { row, item, path }: WantedRow,
    ) -> Result<(ItemId, Vec<f32>), NpyError> {
        if !self.block_rows.contains(&row) {
            self.load_block(row).or(Err(NpyError::CutOff))?;
        }
        let Matrix { dimensions, value_bytes, by_columns, .. } = self.matrix;
        let within = row - self.block_rows.start;
        let (first, step) =
            if by_columns { (within, self.block_rows.len()) } else { (within * dimensions, 1) };
        let value =
            |column| self.matrix.value(&self.block[(first + column * step) * value_bytes..]);
        let values: Vec<f32> = (0..dimensions).map(value).collect();
        let is_finite = values.iter().all(|value| value.is_finite());
        is_finite.then_some((item, values)).ok_or(NpyError::NotFinite { path, row })
    }

    fn load_block(&mut self, first_row: usize) -> io::Result<()> {
        let Matrix { rows, dimensions, value_bytes, by_columns, offset, .. } = self.matrix;
        let count = (BLOCK_BYTES / (dimensions * value_bytes)).min(rows as usize - first_row);
        self.block_rows = 0..0;
        self.block.resize(count * dimensions * value_bytes, 0);
        // One run of bytes for each column, or one for all.
        let run_width = if by_columns { value_bytes } else { dimensions * value_bytes };
        for (run, bytes) in (0..).zip(self.block.chunks_mut(count * run_width)) {
            let start = offset + (run * rows + first_row as u64) * run_width as u64;
            self.reader.seek(SeekFrom::Start(start))?;
            self.reader.read_exact(bytes)?;
        }
        self.block_rows = first_row..first_row + count;
        Ok(())
    }
}

impl<R: Read + Seek> Iterator for FeatureFile<R> {
    type Item = Result<(ItemId, Vec<f32>), NpyError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.wanted.pop().map(|wanted| self.read(wanted))
    }
}

fn list(file_name: &str, text: &str, matcher: &Matcher) -> Result<Vec<ListedPath>, ImportError> {
    let file_name = file_name.to_ascii_lowercase();
    if !file_name.ends_with(".csv") && !file_name.ends_with(".tsv") {
        let lines = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
        return Ok(lines.map(|path| (path.to_owned(), matcher.find(path))).collect());
    }
    let table = TextTable::find(text, matcher).ok_or(ImportError::NoPathColumn)?;
    let roles = table.default_roles(matcher);
    table.rows().map(|row| Ok(row?.image(&roles, matcher))).collect()
}

/// The first row of each image, last first.
fn wanted_rows(
    listed: Vec<ListedPath>,
    images: Items,
    removed: &ItemSet,
) -> Result<Vec<WantedRow>, NpyError> {
    let (mut wanted, mut covered) = (Vec::new(), ItemSet::new());
    for (row, (path, found)) in listed.into_iter().enumerate() {
        match found {
            Match::One(item) if covered.insert(item) => wanted.push(WantedRow { row, item, path }),
            Match::Several(ambiguity) => return Err(NpyError::Ambiguous(ambiguity)),
            Match::One(_) | Match::None => {}
        }
    }
    covered.add_all(removed);
    let mut missing = images.ids().filter(|&item| !covered.contains(item));
    if let Some(first) = missing.next() {
        let example = images.path(first).to_owned();
        return Err(NpyError::MissingImages { count: 1 + missing.count(), example });
    }
    wanted.reverse();
    Ok(wanted)
}
