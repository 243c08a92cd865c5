//! Everything that a person does to the log, and what it means for the queue of questions.

use leptos::prelude::*;

use super::Session;
use crate::browser::Result;
use crate::browser::link::Parcel;
use crate::interact::{Offer, Page, Reaction, Situation};
use crate::present::steps::describe;
use crate::project::{Action, Change, Edit, ItemSet, LabelError, Step};
use crate::worker::guidance::AskAbout;

impl Session {
    /// Records one step of undo, or nothing if `build` fails.
    pub fn edit(
        self,
        build: impl FnOnce(&mut Edit) -> Result<(), LabelError>,
    ) -> Result<(), LabelError> {
        let mut edit = self.ledger.read_untracked().edit();
        build(&mut edit)?;
        self.commit(edit.finish());
        Ok(())
    }

    /// Records changes that need no new label as one step, and tells the person if that fails.
    pub fn change(self, changes: impl IntoIterator<Item = Change>) {
        self.notices.check(self.edit(|edit| edit.push_all(changes)));
    }

    pub fn with_situation<T>(self, read: impl FnOnce(Situation) -> T) -> T {
        let (ledger, predictions) =
            (self.ledger.read_untracked(), self.predictions.read_untracked());
        read(Situation { ledger: &ledger, predictions: &predictions, noun: self.noun() })
    }

    /// Records and tells whatever comes of a gesture. False if nothing did, or it was refused.
    pub fn react(
        self,
        gesture: impl FnOnce(Situation) -> Result<Option<Reaction>, LabelError>,
    ) -> bool {
        let reaction = self.notices.check(self.with_situation(gesture));
        let Some(Reaction { step, message, offer }) = reaction.flatten() else { return false };
        step.into_iter().for_each(|step| self.commit(step));
        match (message, offer) {
            (Some(message), Some(Offer { name, step })) => {
                self.notices.offer(message, name, move || self.commit(step.clone()))
            }
            (Some(message), None) => self.notices.tell(message),
            (None, _) => {}
        }
        true
    }

    /// [`Self::react`] for a gesture on the page that is on screen.
    pub fn react_on_page(
        self,
        gesture: impl FnOnce(&mut Page, Situation) -> Result<Option<Reaction>, LabelError>,
    ) -> bool {
        self.page.read_untracked().is_some()
            && self.react(|situation| {
                self.queue.write().page_mut().map_or(Ok(None), |page| gesture(page, situation))
            })
    }

    /// Changes the page on screen in a way that leaves the log alone.
    pub fn update_page(self, change: impl FnOnce(&mut Page)) {
        self.react_on_page(|page, _| {
            change(page);
            Ok(None)
        });
    }

    /// The question on screen was planned without these labels, so a new one takes its place.
    pub fn import(self, step: Step) {
        self.whole().commit(step);
        self.start_afresh();
    }

    fn commit(self, step: Step) {
        if !step.changes.is_empty() {
            self.record(Action::Do(self.with_regions_following(step)));
        }
    }

    /// Tells whether there was anything to take back.
    pub fn undo(self) -> bool {
        let step = self.whole().ledger.read_untracked().next_to_undo().cloned();
        step.map(|step| self.go_through(Action::Undo, "Took back", &step)).is_some()
    }

    pub fn redo(self) -> bool {
        let step = self.whole().ledger.read_untracked().next_to_redo().cloned();
        step.map(|step| self.go_through(Action::Redo, "Brought back", &step)).is_some()
    }

    fn go_through(self, action: Action, done: &str, step: &Step) {
        self.record(action);
        self.notices
            .tell(format!("{done} {}.", describe(step, &self.whole().ledger.read_untracked())));
    }

    /// Puts a question about any set of items on screen.
    pub async fn ask_about(self, members: ItemSet) -> Result<()> {
        let question = self.consult(|| AskAbout(Parcel::new(&members))).await?.open()?;
        self.queue.write().interject(question, &self.ledger.read_untracked());
        self.replan();
        Ok(())
    }

    /// Drops the planned questions that the person has not worked on.
    pub fn start_afresh(self) {
        self.queue.write().drop_planned();
        self.replan();
    }
}
