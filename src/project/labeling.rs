//! The fold over the log: which item has which label, and why.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Answer, Change, ItemId, ItemSet, LabelId, LabelTree, MAX_ITEMS};

/// Where a label came from, from weakest to strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    /// An unseen member of an answered group.
    Inherited,
    /// A prediction taken without looking.
    Accepted,
    Imported,
    /// On screen when the person answered.
    Seen,
}

impl Source {
    pub const STRONGEST_FIRST: [Self; 4] =
        [Self::Seen, Self::Imported, Self::Accepted, Self::Inherited];

    pub fn name(self) -> &'static str {
        match self {
            Self::Inherited => "inherited",
            Self::Accepted => "accepted",
            Self::Imported => "imported",
            Self::Seen => "seen",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Assignment {
    pub label: LabelId,
    pub source: Source,
    /// The size of the group whose answer gave the label, or `u32::MAX` if there was none.
    pub group_size: u32,
}

impl Assignment {
    fn replaces(&self, old: &Self, labels: &LabelTree) -> bool {
        let coarser = self.label != old.label && labels.is_within(old.label, self.label);
        let from_larger_group =
            self.source == Source::Inherited && self.group_size > old.group_size;
        self.source >= old.source && !coarser && !from_larger_group
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Labeling {
    labels: LabelTree,
    assignments: Vec<Option<Assignment>>,
    /// The labels that a person saw an item not to have.
    rejections: BTreeSet<(ItemId, LabelId)>,
    removed: ItemSet,
}

impl Labeling {
    pub fn labels(&self) -> &LabelTree {
        &self.labels
    }

    pub fn get(&self, item: ItemId) -> Option<Assignment> {
        self.assignments.get(item.index()).copied().flatten()
    }

    pub fn label(&self, item: ItemId) -> Option<LabelId> {
        self.get(item).map(|assignment| assignment.label)
    }

    pub fn source(&self, item: ItemId) -> Option<Source> {
        self.get(item).map(|assignment| assignment.source)
    }

    /// Every labelled item that has not been removed, in ascending order.
    pub fn labelled(&self) -> impl Iterator<Item = (ItemId, Assignment)> + '_ {
        (self.assignments.iter().enumerate())
            .filter_map(|(index, assignment)| Some((ItemId::from_index(index), (*assignment)?)))
            .filter(|&(item, _)| !self.removed.contains(item))
    }

    /// The labels that the item was left out of, or had taken off.
    pub fn rejected(&self, item: ItemId) -> impl Iterator<Item = LabelId> + '_ {
        self.rejections.range((item, LabelId(0))..=(item, LabelId(u32::MAX))).map(|pair| pair.1)
    }

    /// Each item once for every label in [`Self::rejected`].
    pub fn items_with_rejections(&self) -> impl Iterator<Item = ItemId> + '_ {
        self.rejections.iter().map(|pair| pair.0)
    }

    /// Whether the person has said that the item is not `label`, or not one of its ancestors.
    pub fn rejects(&self, item: ItemId, label: LabelId) -> bool {
        self.rejected(item).any(|rejected| self.labels.is_within(label, rejected))
    }

    pub fn removed(&self) -> &ItemSet {
        &self.removed
    }

    /// Only a damaged log holds a change that does not fit the label tree; it has no effect.
    pub(super) fn apply(&mut self, change: &Change) {
        if change.reshape(&mut self.labels).is_err() {
            return;
        }
        match change {
            Change::CreateLabel { .. } | Change::RenameLabel { .. } | Change::MoveLabel { .. } => {}
            // "Not a" and "not b" each say nothing about the merged label.
            Change::MergeLabels { from, into } => self.retire(*from, &[*from, *into]),
            Change::DeleteLabel { id } => self.retire(*id, &[*id]),
            Change::Answer(answer) => self.answer(answer),
            &Change::Assign { ref items, label, source } => {
                let assignment = Assignment { label, source, group_size: u32::MAX };
                items.iter().for_each(|item| self.assign(item, assignment));
            }
            Change::Unlabel { items } => {
                for item in items.iter() {
                    if let Some(label) = self.label(item) {
                        self.reject(item, label);
                    }
                }
            }
            Change::Remove { items } => self.removed.add_all(items),
            Change::Restore { items } => self.removed.remove_all(items),
            Change::Cut(_) | Change::OnRegions { .. } | Change::Paint { .. } => {}
        }
    }

    fn answer(&mut self, answer: &Answer) {
        let group_size = u32::try_from(answer.size()).unwrap_or(u32::MAX);
        let given = |label, source| Assignment { label, source, group_size };
        for &item in &answer.shown {
            let Some((label, has_it)) = answer.judgement(item) else { continue };
            match self.labels.current(label) {
                Some(label) if has_it => self.assign(item, given(label, Source::Seen)),
                Some(label) => self.reject(item, label),
                None => {}
            }
        }
        if let Some(label) = answer.bequest(&self.labels) {
            answer
                .unseen
                .iter()
                .for_each(|item| self.assign(item, given(label, Source::Inherited)));
        }
    }

    fn assign(&mut self, item: ItemId, new: Assignment) {
        let rejected = self.rejects(item, new.label);
        if item.index() >= MAX_ITEMS
            || (rejected && new.source < Source::Imported)
            || self.get(item).is_some_and(|old| !new.replaces(&old, &self.labels))
        {
            return;
        }
        if rejected {
            for label in self.labels.lineage(new.label) {
                self.rejections.remove(&(item, label));
            }
        }
        if self.assignments.len() <= item.index() {
            self.assignments.resize(item.index() + 1, None);
        }
        self.assignments[item.index()] = Some(new);
    }

    fn reject(&mut self, item: ItemId, label: LabelId) {
        self.rejections.insert((item, label));
        if self.label(item).is_some_and(|held| self.labels.is_within(held, label)) {
            self.assignments[item.index()] = None;
        }
    }

    fn retire(&mut self, gone: LabelId, void_rejections: &[LabelId]) {
        let successor = self.labels.current(gone);
        for slot in &mut self.assignments {
            if let Some(assignment) = slot.filter(|assignment| assignment.label == gone) {
                *slot = successor.map(|label| Assignment { label, ..assignment });
            }
        }
        self.rejections.retain(|(_, label)| !void_rejections.contains(label));
    }
}
