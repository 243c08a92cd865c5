//! Labels from a table with one row an image.

use super::{Draft, Import};
use crate::formats::ImportError;
use crate::formats::matcher::{Match, Matcher};
use crate::formats::snapshot::PREDICTED;
use crate::formats::table::{LABEL_HEADINGS, TextTable};
use crate::project::{PATH_SEPARATOR, Source};

/// What R, pandas, databases and spreadsheets write for "no value". "None" may be a class.
const MISSING: [&str; 7] = ["NA", "N/A", "#N/A", "NaN", "<NA>", "null", "-"];

pub fn read(table: &TextTable, matcher: &Matcher) -> Result<Import, ImportError> {
    let label_column = label_column(table)?;
    let (ancestors_column, source_column) =
        (table.column(&["ancestors"]), table.column(&["source"]));

    let mut draft = Draft::new();
    for row in table.rows() {
        let row = row?;
        let (name, source) = (row.cell(label_column), row.cell(source_column).to_lowercase());
        // Coppice's own files have the ancestors apart, and mean every name as it stands.
        let is_literal = ancestors_column.is_some();
        let is_missing = !is_literal && MISSING.iter().any(|word| word.eq_ignore_ascii_case(name));
        let (path, found) = table.image(&row, matcher);
        let is_footer = path.is_empty() && found == Match::None;
        if name.is_empty() || is_missing || source == PREDICTED || is_footer {
            continue;
        }

        let steps = if is_literal { row.cell(ancestors_column) } else { name };
        let mut names: Vec<&str> =
            steps.split(PATH_SEPARATOR).filter(|step| !step.is_empty()).collect();
        names.extend(is_literal.then_some(name));
        let label = draft
            .label(&names)
            .map_err(|error| ImportError::LabelOnLine { line: row.line, error })?;

        let source = Source::STRONGEST_FIRST.into_iter().find(|known| known.name() == source);
        draft.claim(&path, found, label, source.unwrap_or(Source::Imported));
    }
    Ok(draft.finish())
}

/// The one with a known heading, or else the only one there is.
fn label_column(table: &TextTable) -> Result<usize, ImportError> {
    if let Some(column) = table.column(LABEL_HEADINGS).filter(|&column| column != table.path_column)
    {
        return Ok(column);
    }
    let name = |column: &usize| match table.headings.as_ref().map(|row| row.cell(*column)) {
        Some(heading) if !heading.is_empty() => format!("“{heading}”"),
        _ => format!("column {}", column + 1),
    };
    match table.other_columns()[..] {
        [] => Err(ImportError::NoLabelColumn),
        [only] => Ok(only),
        ref several => {
            let names: Vec<String> = several.iter().take(8).map(name).collect();
            Err(ImportError::UnclearLabelColumn(names.join(", ")))
        }
    }
}
