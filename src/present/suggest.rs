//! Completes a label's name.

use crate::project::{LabelId, LabelTree, name_key};

const MAX_SUGGESTIONS: usize = 7;

/// The labels whose names hold the text: the earlier in the name and the shorter, the better.
pub fn suggestions(labels: &LabelTree, typed: &str) -> Vec<LabelId> {
    let typed = name_key(typed);
    let mut matches: Vec<(usize, usize, LabelId)> = (labels.iter().filter(|_| !typed.is_empty()))
        .filter_map(|(id, label)| {
            let name = name_key(label.name.as_str());
            Some((name.find(&typed)?, name.len(), id))
        })
        .collect();
    matches.sort_unstable();
    matches.into_iter().take(MAX_SUGGESTIONS).map(|(.., id)| id).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::Ledger;

    #[test]
    fn the_exact_name_comes_first_then_its_continuations() {
        let mut edit = Ledger::default().edit();
        let [scar, cart, car, _] =
            ["scar", "Cart", "car", "bus"].map(|name| edit.label(name, None).unwrap());
        assert_eq!(suggestions(edit.labels(), "CAR "), [car, cart, scar]);
        assert_eq!(suggestions(edit.labels(), " "), []);
    }
}
