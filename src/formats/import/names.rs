//! A label tree from a list of class names.

use super::{Draft, Import};
use crate::formats::ImportError;
use crate::formats::table::{Delimiter, LABEL_HEADINGS, records};
use crate::project::{PATH_SEPARATOR, name_key};

const TAB_WIDTH: usize = 4;

/// A name with its line number and its indentation.
type NameLine<'a> = (usize, usize, &'a str);

/// One name a line, or all on one line.
pub fn read(text: &str) -> Result<Import, ImportError> {
    let lines = text.lines().flat_map(|line| line.split('\r')).zip(1..);
    let entries: Vec<NameLine> = lines
        .map(|(line, number)| (number, indentation(line), line.trim()))
        .filter(|&(_, _, name)| !name_key(name).is_empty() && !name.starts_with("# "))
        .collect();
    match entries[..] {
        [(line, _, names)] => {
            // The brackets and quotes of a list copied from a program are not part of the names.
            let names =
                names.strip_prefix('[').and_then(|list| list.strip_suffix(']')).unwrap_or(names);
            let names = names.split([',', ';', '\t']).map(|name| unquoted(name.trim()));
            build(
                &names
                    .filter(|name| !name.is_empty())
                    .map(|name| (line, 0, name))
                    .collect::<Vec<_>>(),
            )
        }
        _ => build(&entries),
    }
}

/// A CSV file that names no images: one row of names, or one column.
pub fn read_column(text: &str) -> Result<Import, ImportError> {
    let first_width = |&it: &Delimiter| records(text, it).next().map(|row| row.width());
    let delimiter = b"\t;,".map(Delimiter::Byte).into_iter().max_by_key(first_width);
    let rows = Vec::from_iter(delimiter.into_iter().flat_map(|it| records(text, it)));
    let entries: Vec<NameLine> = match &rows[..] {
        [row] => (0..row.width()).map(|column| (row.line, 0, row.cell(column))).collect(),
        _ if rows.iter().any(|row| row.width() > 1) => return Err(ImportError::NoPathColumn),
        _ => {
            let heading =
                rows.first().and_then(|row| row.column(LABEL_HEADINGS).or(row.column(&["name"])));
            rows.iter().skip(heading.iter().len()).map(|row| (row.line, 0, row.cell(0))).collect()
        }
    };
    build(&entries)
}

fn build(entries: &[NameLine]) -> Result<Import, ImportError> {
    if entries.is_empty() {
        return Err(ImportError::Empty);
    }
    let mut draft = Draft::new();
    // The entries that a later one can be indented under.
    let mut open: Vec<(usize, &str)> = Vec::new();
    for &(line, indentation, text) in entries {
        open.retain(|&(outer, _)| outer < indentation);
        let mut path: Vec<&str> = open.last().map(|&(_, parent)| parent).into_iter().collect();
        path.extend(without_bullet(text).split(PATH_SEPARATOR));
        draft.label(&path).map_err(|error| ImportError::LabelOnLine { line, error })?;
        open.extend(path.last().map(|&name| (indentation, name)));
    }
    Ok(draft.finish_into(Import::default()))
}

fn indentation(line: &str) -> usize {
    let gap = line.chars().take_while(|c| c.is_whitespace());
    gap.map(|c| if c == '\t' { TAB_WIDTH } else { 1 }).sum()
}

/// `cat` from `- cat`, `1. cat` or `0: cat`.
fn without_bullet(text: &str) -> &str {
    let Some((mark, name)) = text.split_once(char::is_whitespace) else { return text };
    let is_number =
        mark.strip_suffix(['.', ')', ':']).is_some_and(|number| number.parse::<u32>().is_ok());
    if is_number || ["-", "*", "•", "◦", "–"].contains(&mark) { name } else { text }
}

fn unquoted(name: &str) -> &str {
    let inside = |quote| name.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(name)
}
