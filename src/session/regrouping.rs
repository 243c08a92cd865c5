//! Groups the items again behind the person's back, once there are better features.

use super::collection::Replace;
use super::{Collection, Effect, Grouping, Session};
use crate::fault::Result;
use crate::guide::Extent;
use crate::project::CollectionId;

/// Whose features a grouping in the background is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Regrouping {
    CloserLook,
    Tuning,
}

impl Session {
    /// Calls off all that goes on in the background for another collection. It is due again later.
    pub(super) fn turn_to(&mut self, subject: CollectionId) {
        if std::mem::replace(&mut self.subject, subject) != subject {
            self.stop_regrouping();
            self.stop_describing_closer();
            self.stop_tuning();
        }
    }

    /// The collection that SigLIP and tuning work on.
    pub(super) fn subject(&self) -> &Collection {
        self.collection(self.subject)
    }

    /// How many items that has.
    pub fn subject_size(&self) -> usize {
        self.catalog.items(self.subject).len()
    }

    /// Whether that is on screen, and has any items.
    pub(super) fn shows_subject(&self) -> bool {
        self.shown().id() == self.subject && self.subject_size() > 0
    }

    /// Whether its items are all grouped, and no job is under way.
    pub(super) fn is_idle(&self) -> bool {
        self.work().is_none() && self.subject().grouped() == self.subject_size()
    }

    /// Does nothing while a job or another grouping is under way.
    pub(super) fn regroup_in_background(&mut self, purpose: Regrouping) {
        if self.is_idle() && self.regrouping.is_none() {
            self.regrouping = Some(purpose);
            let grouping = self.grouping(self.features(self.subject), self.subject_size());
            self.effects.push(Effect::Group(Grouping { is_background: true, ..grouping }));
        }
    }

    /// Makes way for a job, which may need to group. This one is due again afterwards.
    pub(super) fn stop_regrouping(&mut self) {
        if self.regrouping.take().is_some() {
            self.effects.push(Effect::StopGrouping);
        }
    }

    /// What the first plan after a grouping replaces, if that grouping was one of these.
    pub(super) fn end_regrouping(&mut self, outcome: &Result<Extent>) -> Option<Replace> {
        let (purpose, fault) = (self.regrouping.take()?, outcome.clone().err());
        match purpose {
            Regrouping::CloserLook => self.halt_closer_look(fault),
            Regrouping::Tuning => self.halt_tuning(fault),
        }
        let has_names = purpose == Regrouping::CloserLook && !self.log().labels().is_empty();
        Some(if has_names { Replace::BeforeFirstAnswer } else { Replace::Never })
    }
}
