//! What an import will change, in words.

use super::text::count;
use crate::formats::ImportPreview;
use crate::project::Items;

/// Whether taking it does anything, even if every disagreement goes the person's way. A label
/// that agrees counts, since it may take the place of a weaker source.
pub fn changes_anything(preview: &ImportPreview) -> bool {
    let ImportPreview { new_labels, moved_labels, newly_labelled, replaced, agreeing, .. } =
        preview;
    new_labels + moved_labels + newly_labelled + replaced + agreeing > 0
}

/// One line for each kind of change, and for each kind of row that is passed over.
pub fn describe(preview: &ImportPreview, images: Items) -> Vec<String> {
    let quoted = |texts: &[String], joint: &str| format!("“{}”", texts.join(&format!("”{joint}“")));
    let counted = [
        (preview.new_labels, "new label", String::new()),
        (preview.moved_labels, "label", " will move inside another".to_owned()),
        (preview.newly_labelled, "image", " will get a label".to_owned()),
        (preview.replaced, "inherited or accepted label", " will be replaced".to_owned()),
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
    if lines.is_empty() && preview.disagreements.is_empty() {
        lines.push("There is nothing new in it".to_owned());
    }
    lines
}
