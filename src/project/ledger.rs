//! The log together with its fold, kept in step.

use super::{Action, Answer, Change, Edit, Entry, ItemSet, LabelId, LabelTree, Labeling, Step};

/// A log together with its fold.
#[derive(Debug, Clone, Default)]
pub struct Ledger {
    entries: Vec<Entry>,
    /// The entries whose steps are in force, oldest first.
    done: Vec<usize>,
    /// The entries that redo would bring back, next last.
    undone: Vec<usize>,
    labeling: Labeling,
    next_label: u32,
    /// The items of every [`Change::Add`], in force or not.
    ever_added: ItemSet,
}

impl Ledger {
    /// The log, undos and redos included.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The fold of the steps that are in force.
    pub fn labeling(&self) -> &Labeling {
        &self.labeling
    }

    /// The label tree of that fold.
    pub fn labels(&self) -> &LabelTree {
        self.labeling.labels()
    }

    /// The steps in force, oldest first.
    pub fn steps(&self) -> impl DoubleEndedIterator<Item = &Step> + ExactSizeIterator {
        self.done.iter().map(|&index| self.step(index))
    }

    /// The answers in force, oldest first, with those carried over from an earlier layer. Their
    /// labels may have been merged or deleted since: see [`LabelTree::current`].
    pub fn answers(&self) -> impl Iterator<Item = &Answer> {
        self.steps().flat_map(|step| &step.changes).filter_map(|change| match change {
            Change::Answer(answer) | Change::Carried { answer, .. } => Some(answer),
            _ => None,
        })
    }

    /// The changes of every step, undone or not.
    pub fn changes_ever_made(&self) -> impl Iterator<Item = &Change> {
        self.entries.iter().flat_map(|entry| match &entry.action {
            Action::Do(step) => step.changes.as_slice(),
            Action::Undo | Action::Redo => &[],
        })
    }

    /// The step that an undo would take back.
    pub fn next_to_undo(&self) -> Option<&Step> {
        let is_final =
            |change: &Change| matches!(change, Change::FinalCut(_) | Change::Delete { .. });
        self.steps().next_back().filter(|step| !step.changes.iter().any(is_final))
    }

    /// The step that a redo would bring back.
    pub fn next_to_redo(&self) -> Option<&Step> {
        self.undone.last().map(|&index| self.step(index))
    }

    /// The steps that redo could bring back.
    pub(super) fn undone_steps(&self) -> impl Iterator<Item = &Step> {
        self.undone.iter().map(|&index| self.step(index))
    }

    /// Starts a step that is checked against the labels as they are now.
    pub fn edit(&self) -> Edit {
        Edit::new(self.labels().clone(), LabelId(self.next_label))
    }

    /// Appends one entry.
    pub fn record(&mut self, time_ms: u64, action: Action) {
        self.extend([Entry { time_ms, action }]);
    }

    fn step(&self, index: usize) -> &Step {
        step_of(&self.entries[index])
    }

    fn push(&mut self, entry: Entry) {
        match &entry.action {
            Action::Do(step) => {
                self.done.push(self.entries.len());
                self.undone.clear();
                for change in &step.changes {
                    match change {
                        Change::CreateLabel { id, .. } => {
                            self.next_label = self.next_label.max(id.0.saturating_add(1))
                        }
                        Change::Add { items } => {
                            self.ever_added.add_all(items);
                            self.labeling.withdraw(items);
                        }
                        _ => {}
                    }
                }
            }
            Action::Undo => self.undone.extend(self.done.pop()),
            Action::Redo => self.done.extend(self.undone.pop()),
        }
        self.entries.push(entry);
    }
}

impl Extend<Entry> for Ledger {
    /// Folds only the new steps, unless one that was folded before has been undone.
    fn extend<I: IntoIterator<Item = Entry>>(&mut self, entries: I) {
        let mut folded = self.done.len();
        for entry in entries {
            self.push(entry);
            if self.done.len() < folded {
                self.labeling = Labeling::default();
                self.labeling.withdraw(&self.ever_added);
                folded = 0;
            }
        }
        for &index in &self.done[folded..] {
            for change in &step_of(&self.entries[index]).changes {
                self.labeling.apply(change);
            }
        }
    }
}

impl FromIterator<Entry> for Ledger {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        let mut ledger = Self::default();
        ledger.extend(entries);
        ledger
    }
}

fn step_of(entry: &Entry) -> &Step {
    match &entry.action {
        Action::Do(step) => step,
        Action::Undo | Action::Redo => unreachable!("only steps are done and undone"),
    }
}
