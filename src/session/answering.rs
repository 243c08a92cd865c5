//! Everything that a person does to the log.

use super::{Effect, Notice, PageInput, Session};
use crate::interact::{Offer, Reaction};
use crate::present::steps::describe;
use crate::project::{Action, Change, Entry, Step};

impl Session {
    /// Tells whether the gesture meant anything and was allowed.
    pub(super) fn act_on_page(&mut self, input: PageInput) -> bool {
        match self.shown_mut().act_on_page(input) {
            Ok(Some(reaction)) => self.react(reaction),
            Ok(None) => return false,
            Err(refusal) => {
                self.effects.push(Notice::warning(refusal).into());
                return false;
            }
        }
        true
    }

    pub(super) fn react(&mut self, Reaction { step, message, offer }: Reaction) {
        let shown = self.shown().id();
        self.commit(shown.wrap(step.unwrap_or_default()));
        if let Some(text) = message {
            let offer = offer.map(|offer| Offer { step: shown.wrap(offer.step), ..offer });
            self.effects.push(Notice { offer, ..Notice::plain(text) }.into());
        }
    }

    /// Records a step of the project's log. An image that it removes or brings back takes its items
    /// in the other collections along.
    pub(super) fn commit(&mut self, mut step: Step) {
        for id in self.collections[1..].iter().map(|collection| collection.id()) {
            let items = self.catalog.items(id);
            let follow = |change: &Change| match change {
                Change::Remove { items: images } => {
                    Some(Change::Remove { items: items.in_images(images) })
                }
                Change::Restore { items: images } => {
                    Some(Change::Restore { items: items.in_images(images) })
                }
                Change::Delete { items: images } => {
                    Some(Change::Delete { items: items.in_images(images) })
                }
                _ => None,
            };
            let following = Step { changes: step.changes.iter().filter_map(follow).collect() };
            step.changes.extend(id.wrap(following).changes);
        }
        if !step.changes.is_empty() {
            self.record(Action::Do(step));
        }
    }

    pub(super) fn undo(&mut self) {
        if let Some(step) = self.log().next_to_undo().cloned() {
            self.record(Action::Undo);
            self.tell(format!("Took back {}.", describe(&step, self.log())));
        }
    }

    pub(super) fn redo(&mut self) {
        if let Some(step) = self.log().next_to_redo().cloned() {
            self.record(Action::Redo);
            self.tell(format!("Brought back {}.", describe(&step, self.log())));
        }
    }

    pub(super) fn record(&mut self, action: Action) {
        self.append(&[Entry { time_ms: self.now_ms, action }]);
    }

    /// The only place where the log grows.
    pub(super) fn append(&mut self, entries: &[Entry]) {
        let shown = self.shown().id();
        self.collections.iter_mut().for_each(|collection| collection.follow(entries));
        self.match_collections_to_log();
        self.effects.push(Effect::WithdrawOffer);
        self.saving.note_new_entries(&mut self.effects);
        self.backups.note_new_entries();
        match self.is_open(shown) {
            true => self.shown_mut().replan(),
            false => self.show(shown.kind()),
        }
    }
}
