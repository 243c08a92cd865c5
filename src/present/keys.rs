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

/// The digit that a key press means. The top row counts unshifted too, as AZERTY needs.
pub fn digit(key: &str, code: &str, shift: bool) -> Option<char> {
    let top_row = code.strip_prefix("Digit").filter(|_| !shift);
    top_row.unwrap_or(key).parse().ok().filter(char::is_ascii_digit)
}

/// Gathers digits until they spell a label's key.
#[derive(Debug, Default)]
pub struct KeySequence(String);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Press {
    Label(LabelId),
    /// The start of a longer key.
    Pending,
    /// No label's key, so it may start a name.
    Unbound,
}

impl KeySequence {
    pub fn press(&mut self, digit: char, labels: &LabelTree) -> Press {
        self.0.push(digit);
        let mut keys =
            labels.iter().filter_map(|(id, label)| Some((label_key(label.key_slot)?, id)));
        let press = match keys.find(|(key, _)| key.starts_with(&self.0)) {
            Some((key, id)) if key == self.0 => Press::Label(id),
            Some(_) => return Press::Pending,
            None => Press::Unbound,
        };
        self.reset();
        press
    }

    pub fn reset(&mut self) {
        self.0.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::{Change, Ledger};

    #[test]
    fn every_key_reaches_its_label_and_survives_a_deletion() {
        let mut edit = Ledger::default().edit();
        let ids: Vec<LabelId> =
            (0..19).map(|n| edit.label(&format!("n{n}"), None).unwrap()).collect();
        edit.push(Change::DeleteLabel { id: ids[0] }).unwrap();
        let mut sequence = KeySequence::default();
        for (slot, &id) in ids.iter().enumerate().skip(1) {
            let key = label_key(slot).unwrap();
            let presses: Vec<Press> =
                key.chars().map(|digit| sequence.press(digit, edit.labels())).collect();
            assert_eq!(presses, [Press::Pending, Press::Label(id)][2 - key.len()..]);
        }
        assert_eq!(sequence.press('1', edit.labels()), Press::Unbound);
    }

    #[test]
    fn digits_work_on_any_layout() {
        assert_eq!(digit("é", "Digit2", false), Some('2'));
        assert_eq!(digit("2", "Digit2", true), Some('2'));
        assert_eq!(digit("2", "Numpad2", false), Some('2'));
        assert_eq!(digit("/", "Digit7", true), None);
    }
}
