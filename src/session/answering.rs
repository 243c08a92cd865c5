//! Everything that a person does to the log.

use super::{Effect, Notice, PageInput, Session};
use crate::interact::{Offer, Reaction};
use crate::present::steps::describe;
use crate::project::{Action, Change, CollectionId, Entry, ItemSet, Step};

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
        let boxes = self.catalog.items(CollectionId::Boxes).len();
        if step.placement().is_some_and(|it| it.first.index() != boxes) {
            return self
                .effects
                .push(Notice::warning("The boxes changed meanwhile. Try again.").into());
        }
        // The crops of boxes whose import was undone are stored too, and have to be wiped.
        let others = self
            .catalog
            .made_collections()
            .filter(|&id| id == CollectionId::Boxes || self.is_open(id));
        for id in Vec::from_iter(others) {
            let items = self.catalog.items(id);
            let follow = |change: &Change| match change {
                Change::Remove { items: images } => {
                    Some(Change::Remove { items: items.in_images(images) })
                }
                Change::Restore { items: images } => {
                    let mut items = items.in_images(images);
                    items.remove_all(&self.refused(id));
                    Some(Change::Restore { items })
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

    /// The boxes that the person has removed for themselves, and not along with their image.
    fn refused(&self, id: CollectionId) -> ItemSet {
        let is_about_images =
            |it: &Change| matches!(it, Change::Remove { .. } | Change::Restore { .. });
        let steps = self.log().steps().filter(|step| !step.changes.iter().any(is_about_images));
        let mut refused = ItemSet::new();
        for change in steps.flat_map(|step| &step.changes).filter(|_| id == CollectionId::Boxes) {
            let Change::OnBoxes(change) = change else { continue };
            match &**change {
                Change::Remove { items } => refused.add_all(items),
                Change::Restore { items } => refused.remove_all(items),
                _ => {}
            }
        }
        refused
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
        entries.iter().filter_map(Entry::placement).for_each(|it| self.catalog.place(it));
        self.collections.iter_mut().for_each(|collection| collection.follow(entries));
        if entries.iter().any(|entry| entry.placement().is_some()) {
            self.count_items(CollectionId::Boxes);
            self.work.is_catch_up_due = true;
        }
        self.match_collections_to_log();
        self.effects.push(Effect::WithdrawOffer);
        self.saving.note_new_entries(&mut self.effects);
        self.backups.note_new_entries();
        match self.is_open(shown) {
            true => {
                self.shown_mut().replan();
                self.catch_up_if_due();
            }
            false => self.show(shown.kind()),
        }
    }
}
