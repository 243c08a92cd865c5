//! Everything that a person does to the log, and what it means for the queue of questions.

use leptos::prelude::*;

use super::Session;
use crate::browser::Result;
use crate::browser::link::Parcel;
use crate::guide::{Question, Reason, SpotCheck};
use crate::present::review;
use crate::project::{Action, Change, Edit, ItemSet, LabelError, Step};
use crate::worker::guidance::AskAbout;

/// A spot check under way, and the pages that it has not shown yet, the next last.
pub struct SpotRun {
    check: SpotCheck,
    waiting: Vec<Question>,
}

impl Session {
    /// Records one step of undo, or nothing if `build` fails.
    pub fn edit<T>(
        self,
        build: impl FnOnce(&mut Edit) -> Result<T, LabelError>,
    ) -> Result<T, LabelError> {
        let mut edit = self.ledger.read_untracked().edit();
        let built = build(&mut edit)?;
        self.commit(edit.finish());
        Ok(built)
    }

    /// Records changes that need no new label as one step, and tells the person if that fails.
    pub fn change(self, changes: impl IntoIterator<Item = Change>) {
        self.notices.check(self.edit(|edit| edit.push_all(changes)));
    }

    /// The changes that take off the items' labels and predictions, as wrong.
    pub fn taking_off(self, items: ItemSet) -> Vec<Change> {
        let ledger = self.ledger.read_untracked();
        review::taking_off(items, ledger.labeling(), &self.predictions.read_untracked())
    }

    /// The question on screen was planned without these labels, so a new one takes its place.
    pub fn import(self, step: Step) {
        self.whole().commit(step);
        self.start_afresh();
    }

    fn commit(self, step: Step) {
        if step.changes.is_empty() {
            return;
        }

        let answered = self.answers_current(&step);
        self.record(Action::Do(self.with_regions_following(step)));
        self.move_on(answered);
    }

    /// An answer that is taken back is asked again.
    pub fn undo(self) {
        let Some(step) = self.ledger.read_untracked().next_to_undo().cloned() else { return };
        self.record(Action::Undo);
        if step.changes.iter().all(|change| matches!(change, Change::OnRegions { .. })) {
            self.notices.tell(if self.layer.is_some() {
                "Took back a change to whole images."
            } else {
                "Took back a change to regions."
            });
        }
        if let Some(answer) = step.answers().next() {
            self.queue.write().interject(Question::from_answer(answer));
        }
        self.replan();
    }

    pub fn redo(self) {
        let Some(step) = self.ledger.read_untracked().next_to_redo().cloned() else { return };
        let answered = self.answers_current(&step);
        self.record(Action::Redo);
        self.move_on(answered);
    }

    /// From now on the question on screen is never swapped for a better one.
    pub fn touch(self) {
        self.own().touched.set(true);
    }

    /// Puts a question about any set of items on screen.
    pub async fn ask_about(self, members: ItemSet) -> Result<()> {
        let question = self.consult(|| AskAbout(Parcel::new(&members))).await?.open()?;
        self.touch();
        self.queue.write().interject(question);
        self.replan();
        Ok(())
    }

    pub fn start_spot_check(self) {
        let (ledger, predictions) =
            (self.ledger.read_untracked(), self.predictions.read_untracked());
        let check = SpotCheck::draw(self.item_count(), &ledger, &predictions);
        drop((ledger, predictions));
        let waiting = check.questions().into_iter().rev().collect();
        self.own().spot_check.replace(Some(SpotRun { check, waiting }));
        self.touch();
        self.continue_spot_check();
    }

    /// How many pages of the spot check come after the one on screen.
    pub fn spot_pages_left(self) -> usize {
        self.own().spot_check.borrow().as_ref().map_or(0, |run| run.waiting.len())
    }

    /// Drops every queued question, and a spot check with them.
    pub fn start_afresh(self) {
        self.own().spot_check.take();
        self.queue.write().clear();
        self.replan();
    }

    fn answers_current(self, step: &Step) -> bool {
        let queue = self.queue.read_untracked();
        let answers = |question: &Question| {
            step.answers().any(|answer| question.shown().eq(answer.shown.iter().copied()))
        };
        queue.current().is_some_and(answers)
    }

    fn move_on(self, answered: bool) {
        self.touch();
        if answered {
            self.queue.write().advance(&self.ledger.read_untracked());
            self.continue_spot_check();
        }
        self.replan();
    }

    fn continue_spot_check(self) {
        let mut slot = self.own().spot_check.borrow_mut();
        let Some(run) = slot.as_mut() else { return };
        let mut queue = self.queue.write();
        if queue.current().is_some_and(|question| question.reason == Reason::SpotCheck) {
            return;
        }
        if let Some(page) = run.waiting.pop() {
            return queue.interject(page);
        }
        match run.check.report(&self.ledger.read_untracked()) {
            Some(report) => self.spot_report.set(Some(report)),
            None => {
                self.notices.tell("The spot check has no result, since part of it went unanswered.")
            }
        }
        *slot = None;
    }
}
