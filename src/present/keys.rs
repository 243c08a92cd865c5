//! The digits that stand for labels. Letters are left for typing names.

use crate::project::{LabelId, LabelTree};

/// `1` to `9`, then `00` to `09`. Later labels are reached by name.
pub fn label_key(key_slot: usize) -> Option<String> {
    match key_slot {
        0..=8 => Some((key_slot + 1).to_string()),
        9..=18 => Some(format!("0{}", key_slot - 9)),
        _ => None,
    }
}

/// Every label that has a key, with that key.
pub fn label_keys(labels: &LabelTree) -> impl Iterator<Item = (String, LabelId)> + '_ {
    labels.iter().filter_map(|(id, label)| Some((label_key(label.key_slot)?, id)))
}
