//! What counts as a label's name, and when two names are the same.

use std::fmt;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::LabelError;

/// The longest name of a label.
pub const MAX_NAME_CHARS: usize = 200;

/// A name with composed accents, single spaces and no control characters.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LabelName(String);

impl LabelName {
    /// Tidies a typed name, and refuses one that is empty or too long.
    pub fn new(typed: &str) -> Result<Self, LabelError> {
        let name = tidy(typed);
        match name.chars().count() {
            0 => Err(LabelError::EmptyName),
            1..=MAX_NAME_CHARS => Ok(Self(name)),
            _ => Err(LabelError::LongName),
        }
    }

    /// The name as it is shown and exported.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for LabelName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// Equal for texts that name the same label, such as `Cat` and `cat `.
pub fn name_key(text: &str) -> String {
    tidy(text).to_lowercase()
}

fn tidy(text: &str) -> String {
    // Zero-width spaces and byte order marks come along with pasted text, unseen.
    let is_gap = |c: char| c.is_whitespace() || c.is_control() || "\u{200b}\u{feff}".contains(c);
    let words: Vec<&str> = text.split(is_gap).filter(|word| !word.is_empty()).collect();
    words.join(" ").nfc().collect()
}
