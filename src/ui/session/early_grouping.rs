//! Groups what has been read so far, so that nobody waits for a large folder.

use futures::FutureExt;
use futures::future::RemoteHandle;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{OnScreen, Session};
use crate::browser::Result;

/// The first groups are offered once this many items are in.
const FIRST_GROUPING: usize = 300;
/// Grouping again at this factor keeps all the early runs together cheaper than the last.
const GROWTH: usize = 3;

/// Dropping it cancels the grouping under way.
pub struct EarlyGrouping {
    session: Session,
    running: Option<RemoteHandle<Result<()>>>,
    items: usize,
    entries: Option<usize>,
}

impl EarlyGrouping {
    pub fn new(session: Session) -> Self {
        Self { session, running: None, items: session.grouped.get_untracked(), entries: None }
    }

    /// Worth it only while much is left to read, and after the first time only for a person who is
    /// answering meanwhile.
    pub fn consider(&mut self, items: usize, remaining: usize) {
        let entries = Some(self.session.ledger.read_untracked().entries().len());
        let due = items >= FIRST_GROUPING.max(GROWTH * self.items)
            && remaining >= FIRST_GROUPING.max(items / GROWTH)
            && self.entries != entries;
        if due && self.running.as_mut().is_none_or(|running| running.now_or_never().is_some()) {
            let (grouping, running) =
                self.session.group(items, 1, OnScreen::Keep, |_| {}).remote_handle();
            spawn_local(grouping);
            (self.running, self.items, self.entries) = (Some(running), items, entries);
        }
    }
}
