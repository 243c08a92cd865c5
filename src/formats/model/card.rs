//! The model card, in Markdown.

use crate::tune::{ClassCard, Model, ModelCard};

pub fn write(model: &Model, card: &ModelCard) -> String {
    let tested = card.held_out.len() + card.unchecked_tests;
    let accuracy = match card.accuracy {
        None => {
            "There were too few images to hold any out, so its accuracy is not known.".to_owned()
        }
        Some(accuracy) => {
            let [low, high] = accuracy.range().map(percent);
            let share = percent(accuracy.share);
            format!(
                "Held-out accuracy: {share}, and likely from {low} to {high}, on {tested} images."
            )
        }
    };
    let unchecked = match card.unchecked_tests {
        0 => String::new(),
        count => format!(
            " Nobody had checked {count} of the tested images, which count by the chance that their label or \
             prediction was right. The table has only the checked ones, which are often the harder."
        ),
    };
    format!(
        include_str!("card.md"),
        classes = card.classes.len(),
        side = model.network.side,
        checked = card.checked_examples,
        guessed = card.unchecked_examples,
        accuracy = accuracy,
        unchecked = unchecked,
        rows = card.classes.iter().map(row).collect::<String>(),
    )
}

fn row(ClassCard { name, examples, hits, .. }: &ClassCard) -> String {
    let escape =
        |letter: char| letter.is_ascii_punctuation().then_some('\\').into_iter().chain([letter]);
    let name: String = name.chars().flat_map(escape).collect();
    let accuracy = hits.accuracy().map_or("not tested".to_owned(), percent);
    format!("| {name} | {examples} | {} | {accuracy} |\n", hits.total)
}

fn percent(share: f32) -> String {
    format!("{:.1}%", 100.0 * share)
}
