//! Which split each file of a training set goes to, or why it goes to none.

use std::collections::BTreeSet;

use super::Convention;
use super::split::{SplitRule, validation_side};
use crate::formats::snapshot::Row;
use crate::formats::{ExportOptions, Forecast, GivenSplits, Snapshot, Split};
use crate::project::{ItemId, LabelId};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LeftOut {
    /// A score on such a label means nothing, and in `train` the picture would leak.
    Unchecked,
    ClassTooSmall,
}

pub struct Sides<'a> {
    pub files: Vec<(Row<'a>, Result<Split, LeftOut>)>,
    too_small: BTreeSet<LabelId>,
}

impl<'a> Sides<'a> {
    pub fn new(
        convention: Convention,
        snapshot: &Snapshot<'a>,
        given: &GivenSplits,
        options: ExportOptions,
        copies: &[Vec<ItemId>],
    ) -> Self {
        let given =
            |row: &Row| given.of(&row.place.path).filter(|_| options.split != SplitRule::None);
        let mut rows = snapshot.rows(options);
        rows.retain(|row| row.class().is_some());
        let free =
            Vec::from_iter(rows.iter().copied().filter(|row| given(row) != Some(Split::Test)));
        let validation = validation_side(snapshot, &free, copies, options.split);
        let side = |row: Row<'a>| {
            let split = match (given(&row), &validation) {
                (Some(Split::Test), _) => Split::Test,
                (_, Some(validation)) if validation.contains(row.item) => Split::Validation,
                (Some(given), None) => given,
                _ => Split::Train,
            };
            let may_stay = split == Split::Train || row.is_vouched_for();
            (row, if may_stay { Ok(split) } else { Err(LeftOut::Unchecked) })
        };
        let mut sides =
            Self { files: rows.into_iter().map(side).collect(), too_small: BTreeSet::new() };

        if let Some(validation) = validation {
            sides.too_small = &sides.classes(Split::Train) - &sides.classes(Split::Validation);
            if convention == Convention::ClassFolders && !validation.is_empty() {
                let is_small =
                    |row: &Row| row.class().is_some_and(|it| sides.too_small.contains(&it.0));
                let small = sides.files.iter_mut().filter(|(row, _)| is_small(row));
                small.for_each(|(_, side)| *side = Err(LeftOut::ClassTooSmall));
            }
        }
        sides
    }

    /// All that does not depend on the files' contents.
    pub fn forecast(&self) -> Forecast {
        let left_out = |why| self.files.iter().filter(|(_, side)| *side == Err(why)).count();
        Forecast {
            unchecked: left_out(LeftOut::Unchecked),
            too_small: self.too_small.iter().copied().collect(),
            too_small_files: left_out(LeftOut::ClassTooSmall),

            ..Forecast::of_rows(self.files.iter().filter(|(_, side)| side.is_ok()).map(|it| &it.0))
        }
    }

    fn classes(&self, split: Split) -> BTreeSet<LabelId> {
        let rows = self.files.iter().filter(|(_, side)| *side == Ok(split));
        rows.filter_map(|(row, _)| Some(row.class()?.0)).collect()
    }
}
