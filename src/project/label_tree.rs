//! The labels of a project and how they nest.

use std::collections::{BTreeMap, BTreeSet};
use std::iter;

use serde::{Deserialize, Serialize};

use super::{LabelName, MAX_NAME_CHARS, name_key};

/// The most labels that one project holds.
const MAX_LABELS: usize = 2_000;

/// A label's permanent number. It is never given to another label.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LabelId(pub u32);

/// One node of the label tree.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Label {
    pub name: LabelName,
    pub parent: Option<LabelId>,
    /// What it looks like, in the person's words.
    pub description: Option<LabelName>,
    /// Its place in the row of keyboard shortcuts, which stays put when other labels go.
    pub key_slot: usize,
}

/// Why a change to the labels is refused, in words for the person.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum LabelError {
    #[error("A label needs a name.")]
    EmptyName,
    #[error("A label's name or description can be at most {MAX_NAME_CHARS} characters long.")]
    LongName,
    #[error("A project can hold at most {MAX_LABELS} labels.")]
    TooMany,
    #[error("There is already a label called “{0}”.")]
    NameTaken(LabelName),
    #[error("“{0}” cannot go inside itself.")]
    Cycle(LabelName),
    #[error("“{name}” is already inside “{parent}”.")]
    PlacedElsewhere { name: LabelName, parent: LabelName },
    #[error("That label no longer exists.")]
    Missing,
}

/// The labels of a project, each a kind of at most one other.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct LabelTree {
    labels: BTreeMap<LabelId, Label>,
    by_key: BTreeMap<String, LabelId>,
    /// What became of the labels that were merged or deleted.
    successors: BTreeMap<LabelId, LabelId>,
}

impl LabelTree {
    /// How many labels there are.
    pub fn len(&self) -> usize {
        self.labels.len()
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.labels.is_empty()
    }

    /// Nothing for a label that was deleted or merged away.
    pub fn get(&self, id: LabelId) -> Option<&Label> {
        self.labels.get(&id)
    }

    /// The label's name, or nothing for a label that is gone.
    pub fn name(&self, id: LabelId) -> &str {
        self.get(id).map_or("", |label| label.name.as_str())
    }

    /// The label that this one is a kind of.
    pub fn parent(&self, id: LabelId) -> Option<LabelId> {
        self.get(id)?.parent
    }

    /// The label with this name, in any letter case.
    pub fn find(&self, name: &str) -> Option<LabelId> {
        self.by_key.get(&name_key(name)).copied()
    }

    /// Every label, by ascending number.
    pub fn iter(&self) -> impl Iterator<Item = (LabelId, &Label)> {
        self.labels.iter().map(|(&id, label)| (id, label))
    }

    /// The label that now stands for one that an earlier answer used.
    pub fn current(&self, id: LabelId) -> Option<LabelId> {
        iter::successors(Some(id), |id| self.successors.get(id).copied())
            .find(|id| self.labels.contains_key(id))
    }

    /// The label, its parent, and so on up to the top.
    pub fn lineage(&self, id: LabelId) -> impl Iterator<Item = LabelId> + '_ {
        iter::successors(Some(id), |&id| self.parent(id))
    }

    /// Whether `id` is `ancestor` or a kind of it.
    pub fn is_within(&self, id: LabelId, ancestor: LabelId) -> bool {
        self.lineage(id).any(|step| step == ancestor)
    }

    /// The labels that have children.
    pub fn parents(&self) -> BTreeSet<LabelId> {
        self.labels.values().filter_map(|label| label.parent).collect()
    }

    /// Every label with its depth, each followed by its descendants.
    pub fn outline(&self) -> Vec<(LabelId, usize)> {
        let mut children: BTreeMap<Option<LabelId>, Vec<LabelId>> = BTreeMap::new();
        for (id, label) in self.iter() {
            children.entry(label.parent).or_default().push(id);
        }
        let below = |parent, depth| {
            children.get(&parent).into_iter().flatten().rev().map(move |&id| (id, depth))
        };
        let mut stack: Vec<(LabelId, usize)> = below(None, 0).collect();
        let mut outline = Vec::with_capacity(self.len());
        while let Some((id, depth)) = stack.pop() {
            outline.push((id, depth));
            stack.extend(below(Some(id), depth + 1));
        }
        outline
    }

    pub(super) fn create(
        &mut self,
        id: LabelId,
        name: &LabelName,
        parent: Option<LabelId>,
    ) -> Result<(), LabelError> {
        if self.len() >= MAX_LABELS {
            return Err(LabelError::TooMany);
        }
        let id_taken = self.labels.contains_key(&id) || self.successors.contains_key(&id);
        if id_taken || self.find(name.as_str()).is_some() {
            return Err(LabelError::NameTaken(name.clone()));
        }
        if let Some(parent) = parent {
            self.require(parent)?;
        }
        let key_slot = self.free_key_slot(name);
        self.by_key.insert(name_key(name.as_str()), id);
        self.labels.insert(id, Label { name: name.clone(), parent, description: None, key_slot });
        Ok(())
    }

    pub(super) fn rename(&mut self, id: LabelId, name: &LabelName) -> Result<(), LabelError> {
        if self.find(name.as_str()).is_some_and(|owner| owner != id) {
            return Err(LabelError::NameTaken(name.clone()));
        }
        let label = self.labels.get_mut(&id).ok_or(LabelError::Missing)?;
        self.by_key.remove(&name_key(label.name.as_str()));
        self.by_key.insert(name_key(name.as_str()), id);
        label.name = name.clone();
        Ok(())
    }

    pub(super) fn describe(
        &mut self,
        id: LabelId,
        description: Option<LabelName>,
    ) -> Result<(), LabelError> {
        self.labels.get_mut(&id).ok_or(LabelError::Missing)?.description = description;
        Ok(())
    }

    pub(super) fn reparent(
        &mut self,
        id: LabelId,
        parent: Option<LabelId>,
    ) -> Result<(), LabelError> {
        let name = &self.require(id)?.name;
        if let Some(parent) = parent {
            self.require(parent)?;
            if self.is_within(parent, id) {
                return Err(LabelError::Cycle(name.clone()));
            }
        }
        self.labels.entry(id).and_modify(|label| label.parent = parent);
        Ok(())
    }

    pub(super) fn merge(&mut self, from: LabelId, into: LabelId) -> Result<(), LabelError> {
        self.require(into)?;
        let label = self.require(from)?;
        if from == into {
            return Err(LabelError::Cycle(label.name.clone()));
        }
        if self.is_within(into, from) {
            self.reparent(into, label.parent)?;
        }
        self.retire(from, Some(into));
        Ok(())
    }

    /// A deleted sedan is still a car, so the parent succeeds it.
    pub(super) fn delete(&mut self, id: LabelId) -> Result<(), LabelError> {
        let parent = self.require(id)?.parent;
        self.retire(id, parent);
        Ok(())
    }

    fn retire(&mut self, id: LabelId, successor: Option<LabelId>) {
        self.labels.remove(&id);
        self.by_key.retain(|_, owner| *owner != id);
        self.successors.extend(successor.map(|successor| (id, successor)));
        for child in self.labels.values_mut().filter(|label| label.parent == Some(id)) {
            child.parent = successor;
        }
    }

    fn require(&self, id: LabelId) -> Result<&Label, LabelError> {
        self.get(id).ok_or(LabelError::Missing)
    }

    /// The first free slot, except that a label called "3" gets the key 3 if it can.
    fn free_key_slot(&self, name: &LabelName) -> usize {
        let taken: BTreeSet<usize> = self.labels.values().map(|label| label.key_slot).collect();
        let own_digit = match name.as_str().as_bytes() {
            [digit @ b'1'..=b'9'] => Some(usize::from(digit - b'1')),
            [b'0'] => Some(9),
            _ => None,
        };
        own_digit.into_iter().chain(0..).find(|slot| !taken.contains(slot)).unwrap_or_default()
    }
}
