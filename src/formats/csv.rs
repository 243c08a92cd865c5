//! CSV with one row a path, safe to open in a spreadsheet.

use std::borrow::Cow;

use super::snapshot::iso_8601;
use super::{ExportOptions, Snapshot};

/// Every image is listed. Labels and predictions that the selection leaves out are empty cells.
pub fn export(snapshot: &Snapshot, selection: ExportOptions) -> Vec<u8> {
    let mut sheet = CsvWriter::new(&[
        "path",
        "hash",
        "label",
        "ancestors",
        "source",
        "prediction",
        "confidence",
        "captured",
        "folder",
    ]);
    for row in snapshot.rows(selection) {
        sheet.push(&[
            &row.place.path,
            &snapshot.hash(row.item),
            row.label.map_or("", |(label, _)| snapshot.name(label)),
            &row.label.map(|(label, _)| snapshot.ancestors(label)).unwrap_or_default(),
            row.label.map_or("", |(_, source)| source.name()),
            row.prediction.map_or("", |prediction| snapshot.name(prediction.label)),
            &row.prediction.map(|prediction| prediction.confidence.to_string()).unwrap_or_default(),
            &snapshot.images.image(row.item).captured_s.and_then(iso_8601).unwrap_or_default(),
            row.place.path.rsplit_once('/').map_or("", |(folder, _)| folder),
        ]);
    }
    sheet.finish()
}

/// Every path of each image whose imported label has been changed or taken off.
pub fn changes(snapshot: &Snapshot) -> Vec<u8> {
    let mut sheet = CsvWriter::new(&["path", "hash", "old_label", "new_label", "source"]);
    for row in snapshot.rows(ExportOptions::EVERYTHING) {
        let Some(old) = snapshot.labeling.replaced_import(row.item) else { continue };
        sheet.push(&[
            &row.place.path,
            &snapshot.hash(row.item),
            snapshot.name(old),
            row.label.map_or("", |(label, _)| snapshot.name(label)),
            row.label.map_or("", |(_, source)| source.name()),
        ]);
    }
    sheet.finish()
}

/// A CSV file in the making, in which no cell can run as a formula.
#[derive(Debug)]
pub(super) struct CsvWriter(csv::Writer<Vec<u8>>);

impl CsvWriter {
    pub fn new(headings: &[&str]) -> Self {
        let mut sheet = Self::continuing();
        sheet.push(headings);
        sheet
    }

    /// For rows that follow those of another writer.
    pub fn continuing() -> Self {
        Self(csv::Writer::from_writer(Vec::new()))
    }

    pub fn push(&mut self, cells: &[&str]) {
        let cells = cells.iter().map(|&cell| match needs_guard(cell) {
            true => Cow::Owned(format!("'{cell}").into_bytes()),
            false => Cow::Borrowed(cell.as_bytes()),
        });
        self.0.write_record(cells).expect("rows are as long as the heading");
    }

    pub fn finish(self) -> Vec<u8> {
        self.0.into_inner().expect("writing to memory cannot fail")
    }
}

/// The text that a [`CsvWriter`] was given for this cell.
pub(super) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell)
}

/// Text that only looks guarded is guarded too, so that the guard can always be taken off again.
fn needs_guard(cell: &str) -> bool {
    let is_number = cell.strip_prefix('-').is_some_and(|digits| digits.parse::<u64>().is_ok());
    cell.trim_start_matches(['\'', ' ']).starts_with(['=', '+', '-', '@', '\t', '\r']) && !is_number
}
