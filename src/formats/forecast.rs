//! What an export will hold, counted from the very rows that it is written from.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::snapshot::Row;
use super::{ExportOptions, Snapshot, Split};
use crate::project::{ItemSet, LabelId, Source};

/// All that the Export view says of a file beforehand.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Forecast {
    /// Images with a label, seen or not.
    pub labelled: usize,
    pub seen: usize,
    /// Images with only a prediction.
    pub predicted: usize,
    /// Boxes that are written with only their broad label, and with none.
    pub broad: usize,
    pub unlabelled: usize,
    /// Images that have no box, and that no file of boxes has listed.
    pub unlisted: usize,
    /// An image that came under two paths is two files.
    pub files: BTreeMap<Split, usize>,
    pub converted: usize,
    /// Files of which it is not known beforehand whether they will be converted.
    pub unexamined: usize,
    pub previews: usize,
    /// Files that cannot be written until their originals are found.
    pub missing: usize,
    /// Files that would be held out, and are left out since no person gave their label.
    pub unchecked: usize,
    /// The classes that have nothing to give to a new validation split.
    pub too_small: Vec<LabelId>,
    /// The files that are left out with those classes.
    pub too_small_files: usize,
    /// The class folders that hold no image.
    pub empty_folders: Vec<(Split, LabelId)>,
}

impl Forecast {
    /// That of an export with one row for each path.
    pub fn of_table(snapshot: &Snapshot, options: ExportOptions) -> Self {
        Self::of_rows(&snapshot.rows(options))
    }

    pub(super) fn of_rows<'a>(rows: impl IntoIterator<Item = &'a Row<'a>>) -> Self {
        let (mut forecast, mut counted) = (Self::default(), ItemSet::new());
        for row in rows.into_iter().filter(|row| counted.insert(row.item)) {
            forecast.labelled += usize::from(row.label.is_some());
            forecast.seen += usize::from(row.label.is_some_and(|(_, it)| it == Source::Seen));
            forecast.predicted += usize::from(row.prediction.is_some());
        }
        forecast
    }
}
