//! Labels from a table with one row an image.

use std::collections::BTreeMap;

use super::choices::ROWS_SHOWN;
use super::edits::HandEdits;
use super::rows::{LabelRows, Name};
use super::{Grid, Import, ImportChoices, PassedOver};
use crate::formats::matcher::Matcher;
use crate::formats::snapshot::PREDICTED;
use crate::formats::table::{TextRow, TextTable, flag};
use crate::formats::{ImportError, Role};
use crate::project::{Ledger, PATH_SEPARATOR, Source};

/// What R, pandas, databases and spreadsheets write for "no value". "None" may be a class.
const MISSING: [&str; 7] = ["NA", "N/A", "#N/A", "NaN", "<NA>", "null", "-"];
const LONGEST_CELL_SHOWN: usize = 200;
/// So many rows tell whether a column holds lists.
const LISTS_JUDGED_BY: usize = 100;

pub fn grid(table: &TextTable, roles: Vec<Role>) -> Grid {
    let cells = |row: &TextRow| {
        let cell = |column| row.cell(column).chars().take(LONGEST_CELL_SHOWN).collect();
        Vec::from_iter((0..roles.len()).map(cell))
    };
    let heading = |column| match table.headings.as_ref().map_or("", |row| row.cell(column)) {
        "" => format!("Column {}", column + 1),
        heading => heading.to_owned(),
    };
    Grid {
        headings: (0..roles.len()).map(heading).collect(),
        rows: table.rows().flatten().take(ROWS_SHOWN).map(|row| cells(&row)).collect(),
        possible_roles: Role::ALL.into(),
        roles,
    }
}

pub fn read(
    table: &TextTable,
    grid: &Grid,
    choices: &ImportChoices,
    matcher: &Matcher,
    ledger: &Ledger,
) -> Result<Import, ImportError> {
    let roles = &grid.roles[..];
    let reader = LabelReader::new(table, grid)?;
    let [source_column, confidence_column, ancestors_column] =
        [Role::Source, Role::Confidence, Role::Ancestors].map(|role| role.column(roles));
    // In Label Studio's files a person chose the label, whatever it was before.
    let is_annotated = table.column(&["annotator"]).is_some();

    let (mut rows, mut edits) = (LabelRows::new(choices), HandEdits::new(ledger));
    let mut claims = Vec::new();
    for row in table.rows() {
        let row = row?;
        let (paths, source) = (reader.labels(&row), row.cell(source_column).to_lowercase());
        let confidence = row.cell(confidence_column);
        if paths.is_empty() {
            rows.pass_over(PassedOver::NoLabel);
        } else if source == PREDICTED && !is_annotated {
            rows.pass_over(PassedOver::Prediction);
        } else if !confidence.is_empty() && flag(confidence) == Some(false) {
            rows.pass_over(PassedOver::NoConfidence);
        } else if let (name, found) = row.image(roles, matcher)
            && let Some(item) = rows.image(&name, found)
        {
            let source = Source::STRONGEST_FIRST.into_iter().find(|known| known.name() == source);
            let is_own = ancestors_column.or(source_column).is_some();
            for path in paths {
                if is_own {
                    edits.note(item, &path[path.len() - 1].0, row.cell(ancestors_column), source);
                }
                claims.push((item, path, source, row.line));
            }
        }
    }
    for (item, mut path, source, line) in claims {
        let source = edits.source(item, &path[path.len() - 1].0, source);
        if ancestors_column.is_some() && path.len() == 1 {
            path.splice(..0, edits.ancestors(&path[0].0).into_iter().map(|name| (name, true)));
        }
        rows.push(item, path, source, Some(line));
    }
    rows.finish()
}

/// Reads the labels of a row, each as a path of names.
struct LabelReader<'a> {
    grid: &'a Grid,
    /// From the broadest to the finest.
    levels: Vec<usize>,
    /// Coppice's own files have the ancestors apart, and mean every name as it stands.
    is_literal: bool,
    /// Whether the labels are written as lists, such as `[fox]`.
    has_lists: bool,
}

impl<'a> LabelReader<'a> {
    fn new(table: &TextTable, grid: &'a Grid) -> Result<Self, ImportError> {
        let mut levels = Vec::from_iter(Role::Label.columns(&grid.roles));
        if grid.roles.len() == 1 {
            return Err(ImportError::OnlyPaths);
        } else if levels.is_empty() && !grid.roles.contains(&Role::Class) {
            return Err(ImportError::NoLabelColumn);
        }
        if let [first, .., last] = levels[..]
            && !lies_within(table, last, first)
            && lies_within(table, first, last)
        {
            levels.reverse();
        }
        let is_literal = grid.roles.contains(&Role::Ancestors);
        let filled =
            table.rows().flatten().filter(|row| !row.cell(levels.first().copied()).is_empty());
        let are_lists = Vec::from_iter(
            filled.take(LISTS_JUDGED_BY).map(|it| list(it.cell(levels[0])).is_some()),
        );
        let has_lists =
            !is_literal && 2 * are_lists.iter().filter(|&&it| it).count() > are_lists.len();
        Ok(Self { grid, levels, is_literal, has_lists })
    }

    fn labels(&self, row: &TextRow) -> Vec<Vec<Name>> {
        let Grid { headings, roles, .. } = self.grid;
        let mut paths: Vec<Vec<Name>> = if self.levels.is_empty() {
            let classes = Role::Class.columns(roles).filter(|&it| flag(row.cell(it)) == Some(true));
            classes.map(|column| vec![(headings[column].clone(), true)]).collect()
        } else if let [column] = self.levels[..]
            && let Some(names) = self.names_in(row.cell(column))
        {
            names.map(|name| self.path(name, column)).collect()
        } else {
            vec![self.levels.iter().flat_map(|&it| self.path(row.cell(it), it)).collect()]
        };
        paths.retain(|path| !path.is_empty());
        paths
    }

    /// Nothing, unless the cell is a list. Label Studio writes one only for several choices.
    fn names_in<'c>(&self, cell: &'c str) -> Option<impl Iterator<Item = &'c str> + use<'c>> {
        let choices = cell.strip_prefix(r#"{"choices":"#).and_then(|rest| rest.strip_suffix('}'));
        list(choices.or(self.has_lists.then_some(cell))?.trim())
    }

    fn path(&self, cell: &str, column: usize) -> Vec<Name> {
        let is_hierarchy = self.grid.headings[column].to_lowercase().ends_with("hierarchy");
        let steps = match self.is_literal {
            true => vec![cell],
            false => cell.split(if is_hierarchy { ">" } else { PATH_SEPARATOR }).collect(),
        };
        let is_missing = |name: &str| MISSING.iter().any(|word| word.eq_ignore_ascii_case(name));
        let names = steps.into_iter().map(str::trim).filter(|name| !name.is_empty());
        names.map(|name| (name.to_owned(), self.is_literal || !is_missing(name))).collect()
    }
}

/// The names in `[fox, owl]` or `['fox']`.
fn list(cell: &str) -> Option<impl Iterator<Item = &str>> {
    let names = cell.strip_prefix('[')?.strip_suffix(']')?.split(',');
    Some(names.map(|name| name.trim().trim_matches(['\'', '"'])))
}

/// Whether each value of one column goes with just one value of the other.
fn lies_within(table: &TextTable, inner: usize, outer: usize) -> bool {
    let mut parents = BTreeMap::new();
    table.rows().flatten().filter(|row| !row.cell(inner).is_empty()).all(|row| {
        let known = parents.entry(row.cell(inner).to_owned());
        *known.or_insert_with(|| row.cell(outer).to_owned()) == row.cell(outer)
    })
}
