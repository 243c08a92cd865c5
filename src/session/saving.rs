//! Gets the log and the summary onto the disk, and knows when they are there.

use super::{Effect, Session, Timer};
use crate::fault::{Fault, Result};
use crate::storage::Batch;
use crate::storage::library::Summary;
use crate::storage::project::add_entry;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Writing {
    Nothing,
    /// The log, up to this many entries.
    Log(usize),
    Summary,
    /// The last write failed, and no timer has been asked for yet.
    Failed,
    Pausing,
}

pub(super) struct Saving {
    /// How many entries of the log are on disk.
    saved: usize,
    is_summary_stale: bool,
    writing: Writing,
    fault: Option<Fault>,
    has_asked_to_persist: bool,
}

impl Saving {
    pub fn new(saved: usize) -> Self {
        let writing = Writing::Nothing;
        Self { saved, is_summary_stale: false, writing, fault: None, has_asked_to_persist: false }
    }

    pub fn note_new_entries(&mut self, effects: &mut Vec<Effect>) {
        self.is_summary_stale = true;
        // A browser that declined may agree on a later visit.
        if !std::mem::replace(&mut self.has_asked_to_persist, true) {
            effects.push(Effect::RequestPersistence);
        }
    }

    pub fn log_saved(&mut self, outcome: Result<()>) {
        if let (Writing::Log(entries), Ok(())) = (self.writing, &outcome) {
            self.saved = entries;
        }
        self.end_write(outcome);
    }

    pub fn summary_saved(&mut self, outcome: Result<()>) {
        self.is_summary_stale |= outcome.is_err();
        self.end_write(outcome);
    }

    pub fn retry(&mut self) {
        self.writing = Writing::Nothing;
    }

    fn end_write(&mut self, outcome: Result<()>) {
        self.writing = if outcome.is_ok() { Writing::Nothing } else { Writing::Failed };
        if let Err(fault) = outcome {
            self.fault = Some(fault);
        }
    }
}

impl Session {
    /// Whether closing the page now would lose an answer.
    pub fn has_unsaved_answers(&self) -> bool {
        self.saving.saved < self.log().entries().len()
    }

    /// Why saving fails, until everything is saved again.
    pub fn storage_fault(&self) -> Option<&Fault> {
        self.saving.fault.as_ref()
    }

    /// The summary, which will be saved again.
    pub(super) fn edit_summary(&mut self) -> &mut Summary {
        self.saving.is_summary_stale = true;
        &mut self.summary
    }

    /// One write at a time, and the log first.
    pub(super) fn advance_saving(&mut self) {
        let (writing, effect) = match self.saving.writing {
            Writing::Failed => (Writing::Pausing, Effect::Wait(Timer::RetrySaving)),
            Writing::Nothing if self.has_unsaved_answers() => {
                let (entries, mut batch) = (self.log().entries(), Batch::default());
                for (number, entry) in (0..).zip(entries).skip(self.saving.saved) {
                    add_entry(&mut batch, number, entry);
                }
                (Writing::Log(entries.len()), Effect::SaveLog(batch))
            }
            Writing::Nothing if self.saving.is_summary_stale => {
                self.saving.is_summary_stale = false;
                let tally = self.whole_images().tally();
                let (images, labelled) = (tally.total() as u32, tally.labelled() as u32);
                let summary = Summary { images, labelled, ..self.summary.clone() };
                (Writing::Summary, Effect::SaveSummary(summary))
            }
            Writing::Nothing => {
                self.saving.fault = None;
                return;
            }
            Writing::Log(_) | Writing::Summary | Writing::Pausing => return,
        };
        self.saving.writing = writing;
        self.effects.push(effect);
    }
}
