//! What the person has done to a page's tiles before answering it.

use std::collections::BTreeMap;

use crate::guide::{Question, Reason};
use crate::project::{Answer, ItemId, ItemSet, LabelId, Labeling, Source, Verdict};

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
    pub fn new(question: &Question) -> Self {
        let kept = question.tiles.iter().filter(|_| question.reason == Reason::Undone);
        let own_labels = kept.filter_map(|tile| Some((tile.item, tile.proposal?))).collect();
        Self { left_out: ItemSet::new(), own_labels }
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
        let held = labeling.get(item).filter(|held| held.source == Source::Seen)?;
        labeling.labels().is_within(held.label, given).then_some(held.label)
    }

    pub fn is_selected(&self, item: ItemId, labeling: &Labeling) -> bool {
        !self.left_out.contains(item) && self.own_label(item, labeling).is_none()
    }

    pub fn answer(&self, question: &Question, labeling: &Labeling, reply: Reply) -> Answer {
        let agrees = matches!(reply, Reply::Agree(_));
        let own_labels =
            question.tiles.iter().filter(|tile| !self.left_out.contains(tile.item)).filter_map(
                |tile| {
                    let proposed = tile.proposal.filter(|_| agrees);
                    Some((tile.item, self.own_label(tile.item, labeling).or(proposed)?))
                },
            );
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
    use crate::project::testing::{items, with_label};
    use crate::project::{Action, Change, Ledger};

    #[test]
    fn a_tiles_own_label_spares_it_from_the_answer_until_that_is_undone() {
        let question = Question::sampling(&[ItemId(0), ItemId(1)], Reason::Group);
        let mut ledger = Ledger::default();
        with_label(&mut ledger, "fox", |label| Change::Assign {
            items: items([1]),
            label,
            source: Source::Seen,
        });
        let fox = ledger.labels().find("fox").unwrap();
        let mut draft = Draft::new(&question);
        draft.set_own_label(ItemId(1), fox);
        let own_labels =
            |ledger: &Ledger| draft.answer(&question, ledger.labeling(), Reply::Mixed).own_labels;
        assert_eq!(own_labels(&ledger), [(ItemId(1), fox)]);
        ledger.record(0, Action::Undo);
        assert_eq!(own_labels(&ledger), []);
        assert!(draft.is_selected(ItemId(1), ledger.labeling()));
    }
}
