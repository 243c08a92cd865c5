//! What comes of a command: a step for the log, and what to tell the person.

use std::collections::BTreeSet;

use crate::learn::Predictions;
use crate::present::text::count;
use crate::project::{Change, Edit, ItemSet, LabelId, Labeling, Ledger, Source, Step};

/// What a command is carried out against.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub ledger: &'a Ledger,
    pub predictions: &'a Predictions,
    /// What the items are called: "image" or "region".
    pub noun: &'static str,
}

/// What comes of a gesture: at most one step for the log, and what to tell the person.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reaction {
    pub step: Option<Step>,
    pub message: Option<String>,
    pub offer: Option<Offer>,
}

/// A further step that the message offers. It holds until the log next changes.
#[derive(Debug, Clone, PartialEq)]
pub struct Offer {
    pub name: String,
    pub step: Step,
}

/// What a step does to the labels of the items that it is about.
pub(super) struct StepEffect {
    step: Option<Step>,
    noun: &'static str,
    pub after: Labeling,
    /// The items whose label or source changes.
    pub changed: usize,
    /// Whether the step does anything at all to them, such as ruling out a label.
    pub has_effect: bool,
    /// The label that was given, and the items that keep a kind of it instead.
    finer: Option<(LabelId, ItemSet)>,
}

impl Situation<'_> {
    /// The labels in force.
    pub fn labeling(&self) -> &Labeling {
        self.ledger.labeling()
    }

    pub(super) fn count(&self, items: usize) -> String {
        count(items, self.noun)
    }
}

impl Reaction {
    pub(super) fn saying(message: impl Into<String>) -> Self {
        Self { message: Some(message.into()), ..Self::default() }
    }
}

impl StepEffect {
    /// A step that does nothing is dropped, unless it answers a question.
    pub fn new(edit: Edit, items: &ItemSet, situation: Situation) -> Self {
        let (step, before) = (edit.finish(), situation.labeling());
        let after = before.after(&step);
        let held = |labeling: &Labeling, item| labeling.get(item).map(|it| (it.label, it.source));
        let changed = items.iter().filter(|&it| held(before, it) != held(&after, it)).count();
        let is_touched = |item| {
            let standing = |labeling: &Labeling| {
                let is_confirmed = labeling.get(item).is_some_and(|held| held.is_confirmed);
                (is_confirmed, labeling.removed().contains(item), labeling.blank().contains(item))
            };
            standing(before) != standing(&after) || !before.rejected(item).eq(after.rejected(item))
        };
        let has_effect = changed > 0 || items.iter().any(is_touched);
        let is_kept =
            has_effect || step.answers().next().is_some() || before.labels() != after.labels();
        Self {
            step: is_kept.then_some(step),
            noun: situation.noun,
            after,
            changed,
            has_effect,
            finer: None,
        }
    }

    /// Notes that the step gave `label` to these items, which were on screen.
    pub fn having_given(mut self, label: LabelId, items: &ItemSet) -> Self {
        let is_finer = |held| held != label && self.after.labels().is_within(held, label);
        let finer: ItemSet =
            items.iter().filter(|&it| self.after.label(it).is_some_and(is_finer)).collect();
        self.finer = (!finer.is_empty()).then_some((label, finer));
        self
    }

    /// Says `done` if the step did anything, and otherwise that it did not.
    pub fn reaction(self, done: Option<String>) -> Reaction {
        let first = if self.has_effect { done } else { Some("Nothing changed.".to_owned()) };
        let Some((label, items)) = self.finer else {
            return Reaction { step: self.step, message: first, offer: None };
        };
        let labels = self.after.labels();
        let kinds = BTreeSet::from_iter(items.iter().filter_map(|item| self.after.label(item)));
        let kept = match Vec::from_iter(kinds).as_slice() {
            [kind] => format!("“{}”", labels.name(*kind)),
            _ => "the finer labels".to_owned(),
        };
        let name = labels.name(label);
        let second = format!("{} kept {kept}, within “{name}”.", count(items.len(), self.noun));
        let changes = vec![
            Change::Unlabel { items: items.clone() },
            Change::Assign { items, label, source: Source::Seen },
        ];
        Reaction {
            message: Some(first.into_iter().chain([second]).collect::<Vec<_>>().join(" ")),
            offer: Some(Offer { name: format!("Take {kept} off"), step: Step { changes } }),
            step: self.step,
        }
    }
}
