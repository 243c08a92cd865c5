//! What the person has done to a page's tiles before answering it.

use std::collections::BTreeMap;

use crate::guide::{Question, Reason};
use crate::project::{
    Action, Answer, ItemId, ItemSet, LabelId, Labeling, Ledger, Source, Step, Verdict,
};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Draft {
    left_out: ItemSet,
    /// Each is in the log already, so that no label is ever only on screen.
    own_labels: BTreeMap<ItemId, LabelId>,
}

/// What the person says of the selected tiles.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reply {
    /// They all have this label.
    Name(LabelId),
    /// Each has the label proposed for it, which is this one unless it carries another.
    Agree(LabelId),
    Mixed,
    Skip,
}

impl Draft {
    /// A page whose answer was taken back stands as the person left it.
    pub fn new(question: &Question, ledger: &Ledger) -> Self {
        let steps = ledger.entries().iter().rev().filter_map(|entry| match &entry.action {
            Action::Do(step) if question.reason == Reason::Undone => Some(step),
            _ => None,
        });
        let Some(answer) = steps
            .flat_map(Step::answers)
            .find(|answer| question.shown().eq(answer.shown.iter().copied()))
        else {
            return Self::default();
        };
        let left_out = match &answer.verdict {
            Verdict::Named { left_out, .. } => left_out.clone(),
            Verdict::Mixed | Verdict::Skipped => ItemSet::new(),
        };
        let own_labels = answer.own_labels.iter().filter(|own| !left_out.contains(own.0));
        Self { own_labels: own_labels.copied().collect(), left_out }
    }

    pub fn set_selected(&mut self, item: ItemId, selected: bool) {
        if selected {
            self.left_out.remove(item);
            self.own_labels.remove(&item);
        } else {
            self.left_out.insert(item);
        }
    }

    pub fn set_own_label(&mut self, item: ItemId, label: LabelId) {
        self.left_out.remove(item);
        self.own_labels.insert(item, label);
    }

    /// The label that the tile was given by itself, unless that has been undone since.
    pub fn own_label(&self, item: ItemId, labeling: &Labeling) -> Option<LabelId> {
        let given = labeling.labels().current(*self.own_labels.get(&item)?)?;
        let held = labeling.get(item).filter(|it| labeling.labels().is_within(it.label, given))?;
        match held.source {
            Source::Seen => Some(held.label),
            // "Car" does not replace an inherited "sedan", but it is what the person said.
            _ => (held.label != given).then_some(given),
        }
    }

    pub fn is_selected(&self, item: ItemId, labeling: &Labeling) -> bool {
        !self.left_out.contains(item) && self.own_label(item, labeling).is_none()
    }

    pub fn answer(&self, question: &Question, labeling: &Labeling, reply: Reply) -> Answer {
        let agrees = matches!(reply, Reply::Agree(_));
        let own_labels = question.tiles.iter().filter_map(|tile| {
            let given = self.own_label(tile.item, labeling);
            let given = given.filter(|_| !self.left_out.contains(tile.item));
            Some((tile.item, given.or(tile.proposal.filter(|_| agrees))?))
        });
        Answer {
            shown: question.shown().collect(),
            unseen: question.unseen.clone(),
            own_labels: own_labels.collect(),
            verdict: match reply {
                Reply::Name(label) | Reply::Agree(label) => {
                    Verdict::Named { label, left_out: self.left_out.clone() }
                }
                Reply::Mixed => Verdict::Mixed,
                Reply::Skip => Verdict::Skipped,
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::guide::Tile;
    use crate::project::Change;
    use crate::project::testing::{items, named, with_label};

    #[test]
    fn a_tiles_own_label_spares_it_from_the_answer_until_that_is_undone() {
        let question = Question::from_answer(&Answer {
            shown: vec![ItemId(0), ItemId(1)],
            unseen: ItemSet::new(),
            own_labels: Vec::new(),
            verdict: Verdict::Skipped,
        });
        let mut ledger = Ledger::default();
        with_label(&mut ledger, "fox", |label| Change::Assign {
            items: items([1]),
            label,
            source: Source::Seen,
        });
        let fox = ledger.labels().find("fox").unwrap();
        let mut draft = Draft::new(&question, &ledger);
        draft.set_own_label(ItemId(1), fox);
        let own_labels =
            |ledger: &Ledger| draft.answer(&question, ledger.labeling(), Reply::Mixed).own_labels;
        assert_eq!(own_labels(&ledger), [(ItemId(1), fox)]);
        ledger.record(0, Action::Undo);
        assert_eq!(own_labels(&ledger), []);
        assert!(draft.is_selected(ItemId(1), ledger.labeling()));
    }

    #[test]
    fn a_tagged_tile_that_is_left_out_loses_its_tag_and_nothing_else() {
        let mut ledger = Ledger::default();
        with_label(&mut ledger, "cat", |label| named(label, &[0], &[], &[]));
        with_label(&mut ledger, "dog", |label| named(label, &[2], &[1], &[]));
        let [cat, dog] = ["cat", "dog"].map(|name| ledger.labels().find(name).unwrap());
        let tile = |number, proposal| Tile { item: ItemId(number), proposal };
        let question = Question {
            tiles: vec![tile(0, None), tile(1, Some(dog))],
            unseen: ItemSet::new(),
            proposal: Some(cat),
            reason: Reason::SpotCheck,
            planned_at: None,
        };
        let mut draft = Draft::default();
        draft.set_selected(ItemId(1), false);
        let answer = draft.answer(&question, ledger.labeling(), Reply::Agree(cat));
        let undone = Question::from_answer(&answer);
        ledger.record(0, Action::Do(Change::Answer(answer).into()));
        assert_eq!(ledger.labeling().label(ItemId(1)), None);
        assert_eq!(Vec::from_iter(ledger.labeling().rejected(ItemId(1))), [dog]);
        assert_eq!((&undone.tiles, Draft::new(&undone, &ledger)), (&question.tiles, draft));
    }
}
