//! The sentence that stands for a label, and what SigLIP makes of it.

use serde::{Deserialize, Serialize};

use crate::project::{LabelId, LabelTree};
use crate::vision::prompt;

/// Where a prompt lies among SigLIP's features of images.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Meaning {
    pub prompt: String,
    pub features: Vec<f32>,
}

/// The prompt of each label that has no kinds: its name, its description, and what it is a kind of.
pub fn prompts(labels: &LabelTree) -> impl Iterator<Item = (LabelId, String)> {
    let parents = labels.parents();
    labels.iter().filter(move |(id, _)| !parents.contains(id)).map(|(id, label)| {
        let description = label.description.iter().map(ToString::to_string);
        let kind_of = |parent| format!("a kind of {}", as_words(labels.name(parent)));
        let parts = [as_words(label.name.as_str())].into_iter().chain(description);
        let parts = Vec::from_iter(parts.chain(labels.lineage(id).skip(1).map(kind_of)));
        (id, prompt(&parts.join(", ")))
    })
}

/// `tall building` from `TallBuilding`, `tall_building` or `tall-building`.
fn as_words(name: &str) -> String {
    let (mut words, mut follows_small) = (String::new(), false);
    for letter in name.chars() {
        if letter.is_uppercase() && follows_small {
            words.push(' ');
        }
        follows_small = letter.is_lowercase();
        words.push(if "_-/".contains(letter) { ' ' } else { letter });
    }
    words.to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::Ledger;

    #[test]
    fn a_prompt_holds_the_name_the_description_and_the_path() {
        let mut edit = Ledger::default().edit();
        let stain = edit.label_path("SurfaceDefect > rust_stain").unwrap();
        edit.describe(stain, "a brown mark on steel").unwrap();
        edit.label_path("SUV").unwrap();
        assert_eq!(
            Vec::from_iter(prompts(edit.labels()).map(|it| it.1)),
            [
                "a photo of a rust stain, a brown mark on steel, a kind of surface defect",
                "a photo of a suv"
            ]
        );
    }
}
