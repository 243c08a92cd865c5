//! The fold over the log: which item has which label, and why.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Answer, Change, ItemId, ItemSet, LabelId, LabelTree, MAX_ITEMS, Step};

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
    /// Every source, the most trusted first.
    pub const STRONGEST_FIRST: [Self; 4] =
        [Self::Seen, Self::Imported, Self::Accepted, Self::Inherited];

    /// Whether a person stands behind a label from this source.
    pub fn is_vouched_for(self) -> bool {
        self >= Self::Imported
    }

    /// The word for it, on screen and in exports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Inherited => "inherited",
            Self::Accepted => "accepted",
            Self::Imported => "imported",
            Self::Seen => "seen",
        }
    }
}

/// An item's label, and where that came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Assignment {
    pub label: LabelId,
    pub source: Source,
    /// The size of the group whose answer gave the label, or `u32::MAX` if there was none.
    pub group_size: u32,
    /// That answer's place in [`super::Ledger::answers`].
    pub answer: Option<u32>,
    /// Whether the item had the label before, and the person looked at it and stood by it.
    pub is_confirmed: bool,
}

impl Assignment {
    /// A label that no group's answer gave.
    fn direct(label: LabelId, source: Source) -> Self {
        Self { label, source, group_size: u32::MAX, answer: None, is_confirmed: false }
    }

    fn confirms(&self, old: &Self) -> bool {
        // A name for a whole page says less about one tile than a look at that tile does.
        let is_second_opinion = old.source == Source::Imported || self.answer.is_none();
        self.source == Source::Seen
            && self.label == old.label
            && (is_second_opinion || old.is_confirmed)
    }

    fn replaces(&self, old: &Self, labels: &LabelTree) -> bool {
        let coarser = self.label != old.label && labels.is_within(old.label, self.label);
        let from_larger_group =
            self.source == Source::Inherited && self.group_size > old.group_size;
        self.source >= old.source && !coarser && !from_larger_group
    }
}

/// The label tree and every item's label: the fold of a log.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Labeling {
    labels: LabelTree,
    assignments: Vec<Option<Assignment>>,
    /// The labels that a person saw an item not to have.
    rejections: BTreeSet<(ItemId, LabelId)>,
    removed: ItemSet,
    deleted: ItemSet,
    /// The items that a person wants to have no label.
    blank: ItemSet,
    /// The first imported label of each item that has since been given any other, or lost it.
    replaced_imports: BTreeMap<ItemId, LabelId>,
    /// The items that have each broad label.
    broad: BTreeMap<LabelId, ItemSet>,
    answer_count: u32,
}

impl Labeling {
    /// The label tree.
    pub fn labels(&self) -> &LabelTree {
        &self.labels
    }

    /// The item's label with its source, if it has one.
    pub fn get(&self, item: ItemId) -> Option<Assignment> {
        self.assignments.get(item.index()).copied().flatten()
    }

    /// The item's label.
    pub fn label(&self, item: ItemId) -> Option<LabelId> {
        self.get(item).map(|assignment| assignment.label)
    }

    /// Where the item's label came from.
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

    /// The items for which [`Self::rejects`] may hold, with repeats.
    pub fn items_with_rejections(&self) -> impl Iterator<Item = ItemId> + '_ {
        self.rejections.iter().map(|pair| pair.0).chain(self.blank.iter())
    }

    /// Whether the person has said that the item is not `label`, or not one of its ancestors.
    pub fn rejects(&self, item: ItemId, label: LabelId) -> bool {
        self.blank.contains(item)
            || self.rejected(item).any(|rejected| self.labels.is_within(label, rejected))
    }

    /// The items that were cleared. They reject every label until a person gives them one.
    pub fn blank(&self) -> &ItemSet {
        &self.blank
    }

    /// The label that was imported for the item, if it no longer has that label.
    pub fn replaced_import(&self, item: ItemId) -> Option<LabelId> {
        let imported = self.labels.current(*self.replaced_imports.get(&item)?)?;
        (self.label(item) != Some(imported)).then_some(imported)
    }

    /// The broad label that the item came with, unless it has a label or was seen not to have that one.
    pub fn broad(&self, item: ItemId) -> Option<LabelId> {
        self.came_as(item).filter(|_| self.get(item).is_none())
    }

    /// The same, even if it has a label by now.
    pub fn came_as(&self, item: ItemId) -> Option<LabelId> {
        let (&label, _) = self.broad.iter().find(|(_, items)| items.contains(item))?;
        self.labels.current(label).filter(|&it| !self.rejects(item, it))
    }

    /// The items for which [`Self::broad`] may hold.
    pub fn broadly_labelled(&self) -> impl Iterator<Item = ItemId> + '_ {
        self.broad.values().flat_map(ItemSet::iter)
    }

    /// Whether some items came with this label, to be refined.
    pub fn is_broad(&self, label: LabelId) -> bool {
        self.broad.contains_key(&label)
    }

    /// How many of the items would have `label` once it is given to a group of `group_size` that
    /// they are unseen members of. With no label, for one that is yet to be made.
    pub fn heirs(&self, items: &ItemSet, label: Option<LabelId>, group_size: usize) -> usize {
        let label = label.unwrap_or(LabelId(u32::MAX));
        let group_size = u32::try_from(group_size).unwrap_or(u32::MAX);
        let new = Assignment { group_size, ..Assignment::direct(label, Source::Inherited) };
        items.iter().filter(|&item| !self.removed.contains(item) && self.takes(item, &new)).count()
    }

    /// The labels as they would be after the step.
    pub fn after(&self, step: &Step) -> Self {
        let mut after = self.clone();
        step.changes.iter().for_each(|change| after.apply(change));
        after
    }

    /// The items that are in no question or export.
    pub fn removed(&self) -> &ItemSet {
        &self.removed
    }

    /// Those of the removed items that cannot be brought back.
    pub fn deleted(&self) -> &ItemSet {
        &self.deleted
    }

    /// Makes the items not exist, until they are added.
    pub(super) fn withdraw(&mut self, items: &ItemSet) {
        self.removed.add_all(items);
        self.deleted.add_all(items);
    }

    /// Only a damaged log holds a change that does not fit the label tree; it has no effect.
    pub(super) fn apply(&mut self, change: &Change) {
        if change.reshape(&mut self.labels).is_err() {
            return;
        }
        match change {
            Change::CreateLabel { .. }
            | Change::RenameLabel { .. }
            | Change::DescribeLabel { .. }
            | Change::MoveLabel { .. } => {}
            // "Not a" and "not b" each say nothing about the merged label.
            Change::MergeLabels { from, into } => self.retire(*from, &[*from, *into]),
            Change::DeleteLabel { id } => self.retire(*id, &[*id]),
            Change::Answer(answer) => self.answer(answer),
            &Change::Assign { ref items, label, source } => {
                let assignment = Assignment::direct(label, source);
                items.iter().for_each(|item| self.assign(item, assignment));
            }
            Change::Unlabel { items } => {
                for item in items.iter() {
                    if let Some(label) = self.label(item) {
                        self.reject(item, label);
                    }
                }
            }
            Change::Clear { items } => {
                items.iter().for_each(|item| self.set(item, None));
                self.blank.add_all(items);
            }
            Change::Carried { answer, labels } => {
                let given = self.count_answer(answer);
                for (label, source, items) in labels {
                    let Some(label) = self.labels.current(*label) else { continue };
                    items.iter().for_each(|item| self.assign(item, given(label, *source)));
                }
            }
            Change::Remove { items } => self.removed.add_all(items),
            Change::Restore { items } => {
                self.removed.remove_all(items);
                self.removed.add_all(&self.deleted);
            }
            Change::Delete { items } => self.withdraw(items),
            Change::Add { items } => {
                self.removed.remove_all(items);
                self.deleted.remove_all(items);
            }
            &Change::Succeed { old, new } => self.succeed(old, new),
            Change::AssignBroad { items, label } => {
                self.broad.values_mut().for_each(|others| others.remove_all(items));
                self.broad.entry(*label).or_default().add_all(items);
            }
            Change::Cut(_)
            | Change::FinalCut(_)
            | Change::OnRegions { .. }
            | Change::Place(_)
            | Change::OnBoxes(_)
            | Change::Paint { .. }
            | Change::Erase { .. } => {}
        }
    }

    fn succeed(&mut self, old: ItemId, new: ItemId) {
        let rejected = Vec::from_iter(self.rejected(old).map(|label| (new, label)));
        self.rejections.extend(rejected);
        if let Some(held) = self.get(old) {
            self.assign(new, held);
        }
        let imported = self.replaced_imports.get(&old).map(|&label| (new, label));
        self.replaced_imports.extend(imported);
        for items in self.broad.values_mut().chain([&mut self.blank]).filter(|it| it.contains(old))
        {
            items.insert(new);
        }
        self.withdraw(&ItemSet::from_iter([old]));
    }

    /// Gives the answer the next number, and returns what makes its assignments.
    fn count_answer(&mut self, answer: &Answer) -> impl Fn(LabelId, Source) -> Assignment + use<> {
        let group_size = u32::try_from(answer.size()).unwrap_or(u32::MAX);
        let answer = Some(self.answer_count);
        self.answer_count += 1;
        move |label, source| Assignment { group_size, answer, ..Assignment::direct(label, source) }
    }

    fn answer(&mut self, answer: &Answer) {
        let given = self.count_answer(answer);
        for &item in &answer.shown {
            let Some((label, has_it)) = answer.judgement(item) else { continue };
            match self.labels.current(label) {
                Some(label) if has_it => self.assign(item, given(label, Source::Seen)),
                Some(label) => self.reject(item, label),
                None => {}
            }
        }
        if let Some(label) = answer.inherited_label(&self.labels) {
            answer
                .unseen
                .iter()
                .for_each(|item| self.assign(item, given(label, Source::Inherited)));
        }
    }

    fn takes(&self, item: ItemId, new: &Assignment) -> bool {
        item.index() < MAX_ITEMS
            && (new.source.is_vouched_for() || !self.rejects(item, new.label))
            && self.get(item).is_none_or(|old| new.replaces(&old, &self.labels))
    }

    fn assign(&mut self, item: ItemId, new: Assignment) {
        if !self.takes(item, &new) {
            return;
        }
        if self.rejects(item, new.label) {
            self.blank.remove(item);
            for label in self.labels.lineage(new.label) {
                self.rejections.remove(&(item, label));
            }
        }
        if self.assignments.len() <= item.index() {
            self.assignments.resize(item.index() + 1, None);
        }
        let is_confirmed = self.get(item).is_some_and(|old| new.confirms(&old));
        self.set(item, Some(Assignment { is_confirmed, ..new }));
    }

    fn set(&mut self, item: ItemId, new: Option<Assignment>) {
        let Some(slot) = self.assignments.get_mut(item.index()) else { return };
        if let Some(old) = std::mem::replace(slot, new).filter(|old| old.source == Source::Imported)
        {
            self.replaced_imports.entry(item).or_insert(old.label);
        }
    }

    fn reject(&mut self, item: ItemId, label: LabelId) {
        self.rejections.insert((item, label));
        if self.label(item).is_some_and(|held| self.labels.is_within(held, label)) {
            self.set(item, None);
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
