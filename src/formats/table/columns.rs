//! What each column of a table is for, until the person says otherwise.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{TextRow, TextTable};
use crate::formats::matcher::{Match, Matcher};

/// As [`TextRow::key`] gives them, the likeliest first. In a taxonomy, a class is a rank.
pub const LABEL_HEADINGS: &[&str] = &[
    "label",
    "labelname",
    "classname",
    "categoryname",
    "commonname",
    "scientificname",
    "species",
    "class",
    "category",
    "taxon",
    "choice",
    "classification",
    "labels",
    "classes",
    "target",
    "tag",
];
/// About how many rows the columns are judged by.
const SAMPLE_ROWS: usize = 1_000;

/// What an import takes a column, or a level of folders, for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Unused,
    Path,
    /// Several form a path in the label tree.
    Label,
    /// Its heading is a label, which the rows with a 1 have.
    Class,
    /// Camera-trap tools list it apart from the file's name.
    Folder,
    Hash,
    /// A row where this is zero says what the image is not.
    Confidence,
    Ancestors,
    Source,
}

impl Role {
    /// Those that a table's columns can have.
    pub const ALL: [Self; 9] = [
        Self::Unused,
        Self::Path,
        Self::Label,
        Self::Class,
        Self::Folder,
        Self::Hash,
        Self::Confidence,
        Self::Ancestors,
        Self::Source,
    ];

    /// Its entry in a menu.
    pub fn title(self) -> &'static str {
        match self {
            Self::Unused => "Not used",
            Self::Path => "Image",
            Self::Label => "Label",
            Self::Class => "Class, if 1",
            Self::Folder => "Folder",
            Self::Hash => "SHA-256",
            Self::Confidence => "Skip if 0",
            Self::Ancestors => "Ancestors",
            Self::Source => "Source",
        }
    }

    /// Whether more than one column can have it.
    pub fn can_repeat(self) -> bool {
        matches!(self, Self::Unused | Self::Label | Self::Class)
    }

    /// The first column that has it.
    pub(in crate::formats) fn column(self, roles: &[Self]) -> Option<usize> {
        self.columns(roles).next()
    }

    pub(in crate::formats) fn columns(self, roles: &[Self]) -> impl Iterator<Item = usize> {
        (0..roles.len()).filter(move |&column| roles[column] == self)
    }
}

/// Whether a cell says yes or no, if it says either.
pub fn flag(cell: &str) -> Option<bool> {
    match (cell.to_ascii_lowercase().as_str(), cell.replace(',', ".").parse::<f64>()) {
        ("true" | "yes" | "x", _) | (_, Ok(1.0)) => Some(true),
        ("false" | "no" | "" | "0%", _) | (_, Ok(0.0 | -1.0)) => Some(false),
        _ => None,
    }
}

impl TextTable<'_> {
    /// One for each column. No column is a label if several could as well be.
    pub fn default_roles(&self, matcher: &Matcher) -> Vec<Role> {
        // From all over, since a table is often sorted by its labels.
        let stride = 1 + self.text.lines().count() / SAMPLE_ROWS;
        let sample = Vec::from_iter(self.rows().flatten().step_by(stride));
        let mut roles = vec![Role::Unused; self.width.max(self.path_column + 1)];
        roles[self.path_column] = Role::Path;
        let is_own = self.column(&["prediction"]).is_some();
        let named: [(Role, &[&str]); 5] = [
            (Role::Hash, &["hash", "sha256"]),
            (Role::Folder, &["relativepath", "folder", "directory"]),
            (Role::Ancestors, &["ancestors"]),
            (Role::Source, &["source", "objectannotationstatus"]),
            (Role::Confidence, if is_own { &[] } else { &["confidence"] }),
        ];
        for (role, headings) in named {
            let column = self.column(headings).filter(|&column| roles[column] == Role::Unused);
            column.inspect(|&column| roles[column] = role);
        }
        for (column, role) in self.label_columns(&sample, &roles) {
            roles[column] = role;
        }
        if !roles.contains(&Role::Folder) {
            self.folder_column(&sample, &roles, matcher).inspect(|&it| roles[it] = Role::Folder);
        }
        roles
    }

    fn label_columns(&self, sample: &[TextRow], roles: &[Role]) -> Vec<(usize, Role)> {
        let cells = |column| sample.iter().map(move |row| row.cell(column));
        let filled = |column| cells(column).filter(|cell| !cell.is_empty());
        let distinct = |column| BTreeSet::from_iter(filled(column)).len();
        let has_words = |column| filled(column).any(|cell| cell.contains(char::is_alphabetic));
        let key = |column| self.headings.as_ref().map(|row| row.key(column)).unwrap_or_default();
        let free = Vec::from_iter(
            Role::Unused.columns(roles).filter(|&it| distinct(it) > 0 || !key(it).is_empty()),
        );

        let is_flag = |&it: &usize| distinct(it) > 0 && cells(it).all(|cell| flag(cell).is_some());
        let by_heading = free.iter().filter_map(|&column| {
            let key = key(column);
            let rank = LABEL_HEADINGS.iter().rev().position(|known| key == *known);
            let loose_rank = LABEL_HEADINGS.iter().rev().position(|known| key.ends_with(known));
            let rank_in_use = rank.or(loose_rank.filter(|_| !is_flag(&column)))?;
            let score = (rank.is_some(), distinct(column) > 0, has_words(column), rank_in_use);
            Some(((score, distinct(column)), column))
        });
        let is_category = |&it: &usize| {
            has_words(it) && !is_flag(&it) && (2..=filled(it).count() / 2).contains(&distinct(it))
        };
        let only = |test: &dyn Fn(&usize) -> bool| {
            let passing = Vec::from_iter(free.iter().copied().filter(test));
            passing.first().copied().filter(|_| passing.len() == 1)
        };
        let named = by_heading.max().map(|(_, column)| column);

        let classes =
            Vec::from_iter(free.iter().copied().filter(|it| !key(*it).is_empty() && is_flag(it)));
        let has_one_class = |row: &&TextRow| {
            classes.iter().filter(|&&it| flag(row.cell(it)) == Some(true)).count() == 1
        };
        let is_one_hot = 10 * sample.iter().filter(has_one_class).count() >= 9 * sample.len();
        let label = named.or_else(|| only(&|&it| distinct(it) > 0)).or_else(|| only(&is_category));
        if classes.len() > 1
            && (label.is_none() || (is_one_hot && named.is_none_or(|it| is_flag(&it))))
        {
            return classes.into_iter().map(|column| (column, Role::Class)).collect();
        }
        label.into_iter().map(|column| (column, Role::Label)).collect()
    }

    /// The column, such as a station's, that tells apart the images which share a name.
    fn folder_column(
        &self,
        sample: &[TextRow],
        roles: &[Role],
        matcher: &Matcher,
    ) -> Option<usize> {
        let singled_out = |folder: Option<usize>| {
            let mut roles = roles.to_vec();
            folder.inspect(|&column| roles[column] = Role::Folder);
            sample
                .iter()
                .filter(|row| matches!(row.image(&roles, matcher).1, Match::One(_)))
                .count()
        };
        let plain = singled_out(None);
        Role::Unused
            .columns(roles)
            .find(|&it| plain < sample.len() && singled_out(Some(it)) > plain)
    }
}
