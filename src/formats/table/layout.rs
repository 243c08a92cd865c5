//! Finds where a table stands in a text: its delimiter, its headings, and the column of images.

use std::collections::BTreeSet;

use super::columns::LABEL_HEADINGS;
use super::{Delimiter, TextRow, TextTable, records};
use crate::formats::matcher::{Match, Matcher, without_image_ending};

/// How many rows the layout is judged by.
const SAMPLE_ROWS: usize = 60;
/// A heading with one of these settles a tie, as between numbered images and numbered rows.
const IMAGE_WORDS: [&str; 6] = ["file", "image", "img", "path", "photo", "picture"];

/// What speaks for a column being that of the images.
#[derive(Clone, Copy, Default)]
struct Evidence {
    /// Different cells that name an image of the project.
    matches: usize,
    /// Cells that end like an image's name.
    file_names: usize,
    has_image_heading: bool,
    has_heading: bool,
}

/// Nothing, if no column names images.
pub fn find<'a>(text: &'a str, matcher: &Matcher) -> Option<TextTable<'a>> {
    let readings = Delimiter::ALL.into_iter().filter_map(|it| read(text, it, matcher));
    readings.rev().max_by_key(|(score, _)| *score).map(|(_, table)| table)
}

/// The table that this delimiter gives, and how convincing it is.
fn read<'a>(
    text: &'a str,
    delimiter: Delimiter,
    matcher: &Matcher,
) -> Option<(impl Ord + Copy + use<>, TextTable<'a>)> {
    let is_known = |cell: &str| matcher.find(cell) != Match::None;
    let has_known = |row: &TextRow| (0..row.width()).any(|column| is_known(row.cell(column)));
    let is_space = delimiter.letter() == ' ';
    let mut sample = Vec::from_iter(records(text, delimiter).take(SAMPLE_ROWS));
    let usual_width = usual_width(&sample);
    let first_rows = sample.len();
    // A table of a larger set may come to these images late.
    if usual_width > 1 && !is_space && !sample.iter().any(has_known) {
        sample.extend(records(text, delimiter).filter(has_known).take(SAMPLE_ROWS));
    }

    let top = sample.iter().find(|row| row.width() >= usual_width)?;
    let widest = sample.iter().map(TextRow::width).max()?;
    let evidence = Vec::from_iter((0..widest).map(|column| {
        let cells = || sample.iter().map(|row| row.cell(column));
        Evidence {
            matches: BTreeSet::from_iter(cells().filter(|cell| is_known(cell))).len(),
            file_names: cells().filter_map(without_image_ending).count(),
            has_image_heading: IMAGE_WORDS.iter().any(|word| top.key(column).contains(word)),
            has_heading: !top.cell(column).is_empty(),
        }
    }));
    let path_column = likeliest(&evidence)?;
    let Evidence { matches, file_names, has_image_heading, .. } = evidence[path_column];
    // A few bare words that happen to be files' stems may as well be a list of classes.
    let has_stems = match is_space || usual_width == 1 {
        true => 2 * matches >= first_rows && (has_image_heading || usual_width > 1),
        false => matches > 0,
    };
    let has_both_headings = has_image_heading
        && !is_space
        && top.column(LABEL_HEADINGS).is_some_and(|it| it != path_column);
    if file_names == 0 && !has_both_headings && !(has_stems && first_rows > 1) {
        return None;
    }

    let names_image = |row: &&TextRow| {
        let cell = row.cell(path_column);
        // The heading `image` may well be the stem of some file.
        let is_stem = file_names == 0 && row.column(LABEL_HEADINGS).is_none() && is_known(cell);
        without_image_ending(cell).is_some() || is_stem
    };
    let above = Vec::from_iter(sample[..first_rows].iter().take_while(|row| !names_image(row)));
    let headings = heading_row(&above, path_column, usual_width);
    let before_rows = || above.iter().take_while(|row| row.width() < usual_width).count();
    let preamble = headings.map_or_else(before_rows, |row| row + 1);
    let is_regular = sample[preamble..].iter().all(|row| row.width() <= usual_width);
    let headings = headings.map(|row| sample[row].clone());
    let width = headings.as_ref().map_or(usual_width, |row| row.cells.len());
    let score = (matches, file_names, usual_width > 1, !is_space, is_regular);
    Some((score, TextTable { text, delimiter, preamble, headings, width, path_column }))
}

fn likeliest(columns: &[Evidence]) -> Option<usize> {
    let most = columns.iter().map(|column| column.matches).max()?;
    (0..columns.len()).rev().max_by_key(|&column| {
        let Evidence { matches, file_names, has_image_heading, has_heading } = columns[column];
        let matches_well = matches > 0 && 2 * matches >= most;
        (matches_well, file_names > 0, has_image_heading, has_heading, matches, file_names)
    })
}

/// Which of the rows above the first image is neither a title nor a row for some other image.
fn heading_row(above: &[&TextRow], path_column: usize, width: usize) -> Option<usize> {
    let names_labels = |row: &&TextRow| row.width() > 1 && row.column(LABEL_HEADINGS).is_some();
    let has_words = |row: &&TextRow| {
        let is_data = row.cell(path_column).contains(|c: char| c.is_ascii_digit());
        row.width() >= width && !is_data && !super::lists_types(row)
    };
    above.iter().rposition(names_labels).or_else(|| above.iter().rposition(has_words))
}

/// The middle one of the rows that have more than a path.
fn usual_width(rows: &[TextRow]) -> usize {
    let mut widths = Vec::from_iter(rows.iter().map(TextRow::width).filter(|&width| width > 1));
    widths.sort_unstable();
    widths.get(widths.len().saturating_sub(1) / 2).copied().unwrap_or(1)
}
