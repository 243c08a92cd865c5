//! What an import will change, in words.

use super::text::{count, list};
use crate::formats::{Grid, ImportPreview, PassedOver, PreviewedLabel, Role};
use crate::project::Items;

/// Whether taking it does anything, even if every disagreement goes the person's way.
pub fn changes_anything(preview: &ImportPreview) -> bool {
    let ImportPreview { new_labels, moved_labels, newly_labelled, replaced, confirmed, .. } =
        preview;
    new_labels + moved_labels + newly_labelled + replaced + confirmed > 0
}

/// One line for each kind of change, and for each kind of row that is passed over.
pub fn describe(preview: &ImportPreview, images: Items) -> Vec<String> {
    let quoted = |texts: &[String], joint: &str| format!("“{}”", texts.join(&format!("”{joint}“")));
    let counted = [
        (preview.new_labels, "new label", String::new()),
        (preview.moved_labels, "label", " will move inside another".to_owned()),
        (preview.newly_labelled, "image", " will get a label".to_owned()),
        (preview.replaced, "inherited or accepted label", " will be replaced".to_owned()),
        (preview.confirmed, "inherited or accepted label", " will be confirmed".to_owned()),
        (
            preview.unchecked,
            "label",
            " will stay inherited or accepted, as the file has it".to_owned(),
        ),
        (preview.agreeing, "image", " with the same label already".to_owned()),
        (preview.ruled_out, "image", " not changed, since you ruled that label out".to_owned()),
        (
            preview.unmatched,
            "row",
            format!(
                " matching no image here, such as {}",
                quoted(&preview.unmatched_examples, ", ")
            ),
        ),
        (preview.ambiguous, "row", " passed over for fitting several images".to_owned()),
    ];
    let mut lines: Vec<String> = counted
        .into_iter()
        .filter(|line| line.0 > 0)
        .map(|(size, noun, rest)| count(size, noun) + &rest)
        .collect();
    let passed_over = preview.passed_over.iter().filter(|(_, size)| **size > 0);
    lines.extend(passed_over.map(|(reason, &size)| match reason {
        PassedOver::NoLabel => format!("{} with no label", count(size, "row")),
        PassedOver::NoFolder => format!("{} in no folder at that level", count(size, "image")),
        PassedOver::NoConfidence => {
            format!("{} passed over for a confidence of 0", count(size, "row"))
        }
        PassedOver::Prediction => {
            format!("{} passed over for being only predicted", count(size, "row"))
        }
        PassedOver::Removed => {
            format!("{} passed over, which you have removed", count(size, "image"))
        }
    }));
    let unticked = Vec::from_iter(preview.labels.iter().filter(|label| !label.is_taken));
    if let Some(largest) = unticked.iter().max_by_key(|label| label.images) {
        let (names, images) =
            (count(unticked.len(), "unticked name"), count(largest.images, "image"));
        lines.push(format!("{names} passed over, such as “{}” ({images})", largest.name));
    }
    lines.extend(preview.ambiguous_examples.iter().map(|example| {
        format!("“{}” fits {}", example.name, quoted(&example.candidates, " and "))
    }));
    if let Some(first) = preview.contradictions.first() {
        lines.push(format!(
            "{} passed over for having two labels, such as “{}” ({})",
            count(preview.contradictions.len(), "image"),
            images.path(first.item),
            quoted(&first.labels, " and "),
        ));
    }
    if !changes_anything(preview) && preview.disagreements.is_empty() {
        lines.push("There is nothing new in it".to_owned());
    }
    lines
}

/// Names the columns that matter, which a wide table may have out of sight.
pub fn columns_in_use(grid: &Grid) -> String {
    let named = |wanted: &[Role]| {
        let columns = grid.roles.iter().zip(&grid.headings).filter(|(it, _)| wanted.contains(it));
        Vec::from_iter(columns.map(|(_, heading)| format!("“{heading}”")))
    };
    let labels = match (&named(&[Role::Label])[..], named(&[Role::Class]).len()) {
        ([], 0) => "No labels are chosen".to_owned(),
        ([], classes) => {
            format!("Labels come from {}, one for each class", count(classes, "column"))
        }
        (columns, _) => format!("Labels come from {}", list(columns)),
    };
    match &named(&[Role::Folder, Role::Path])[..] {
        [] => format!("{labels}."),
        columns => format!("{labels}. Images are found by {}.", list(columns)),
    }
}

/// What becomes of one name, unless it is a label that stays as it is.
pub fn fate(label: &PreviewedLabel) -> Option<String> {
    match (&label.moves_into, &label.stays_in) {
        _ if !label.is_taken => Some("passed over".to_owned()),
        (Some(parent), _) => Some(format!("moves into “{parent}”")),
        (_, Some(parent)) => Some(format!("is your label in “{parent}”")),
        _ => label.is_new.then(|| "new".to_owned()),
    }
}
