//! The text in the Label box, and the labels that it suggests.

use super::Choice;
use crate::present::suggest::suggestions;
use crate::project::{LabelId, LabelTree};

/// The field that names are typed into.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct LabelBox {
    text: String,
    /// The suggestion that the arrow keys have reached.
    highlight: Option<usize>,
}

impl LabelBox {
    pub(super) fn holding(text: String) -> Self {
        Self { text, highlight: None }
    }

    /// What it holds.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The place of the suggestion that the arrow keys have reached.
    pub fn highlight(&self) -> Option<usize> {
        self.highlight
    }

    /// The labels to offer for the text.
    pub fn suggestions(&self, labels: &LabelTree) -> Vec<LabelId> {
        suggestions(labels, &self.text)
    }

    /// What Enter gives. That is the text as typed, never a suggestion that merely starts with it:
    /// "car" must be possible beside "cart".
    pub(super) fn choice(&self, labels: &LabelTree) -> Option<Choice> {
        let highlighted =
            self.highlight.and_then(|index| self.suggestions(labels).get(index).copied());
        let typed = || (!self.text.trim().is_empty()).then(|| Choice::Typed(self.text.clone()));
        highlighted.map(Choice::Picked).or_else(typed)
    }

    /// Tab completes the name and the arrows go through the suggestions. Tells whether the key did.
    pub(super) fn navigate(&mut self, key: &str, labels: &LabelTree) -> bool {
        let suggested = self.suggestions(labels);
        match key {
            _ if suggested.is_empty() => return false,
            "Tab" if labels.find(&self.text).is_none() => {
                let label = suggested[self.highlight.unwrap_or(0).min(suggested.len() - 1)];
                *self = Self::holding(labels.name(label).to_owned());
            }
            // The list opens upwards, with its best match nearest the box.
            "ArrowUp" => {
                self.highlight =
                    Some(self.highlight.map_or(0, |index| (index + 1) % suggested.len()))
            }
            "ArrowDown" => {
                self.highlight = self.highlight.map_or(Some(0), |index| index.checked_sub(1))
            }
            _ => return false,
        }
        true
    }
}
