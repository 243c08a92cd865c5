//! Gets every entry of the log onto the disk, and knows when it is there.

use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Session;
use crate::browser::library::Summary;
use crate::browser::link::Parcel;
use crate::browser::store::{Batch, Series};
use crate::browser::{Result, tab};
use crate::project::Action;

const RETRY_MS: u32 = 2_000;

impl Session {
    pub fn has_unsaved_answers(self) -> bool {
        self.saved.get() < self.whole().ledger.read().entries().len()
    }

    pub fn change_summary(self, change: impl FnOnce(&mut Summary)) {
        self.summary.update(change);
        self.save();
    }

    pub(super) fn record(self, action: Action) {
        let action = match (action, self.layer) {
            (Action::Do(step), Some(layer)) => Action::Do(layer.wrap(step)),
            (action, _) => action,
        };
        // A browser that declined may agree on a later visit.
        if !self.services().asked_to_persist.replace(true) {
            spawn_local(tab::request_persistence());
        }
        let (whole, regions) = (self.whole(), self.services().regions.get());
        whole.ledger.write().record(tab::now_ms(), action);
        regions.inspect(|regions| regions.follow_log());
        for session in [whole].into_iter().chain(regions) {
            session.queue.write().follow(&session.ledger.read_untracked());
        }
        self.notices.withdraw_offer();
        self.save();
        self.copy_log_soon();
        self.replan();
        self.report_finished_spot_check();
    }

    /// Brings a layer's view of the log up to date.
    pub(super) fn follow_log(self) {
        let Some(layer) = self.layer else { return };
        let log = self.whole().ledger.read_untracked();
        self.ledger.update(|ledger| {
            ledger.extend(
                log.entries()[ledger.entries().len()..].iter().map(|entry| layer.view(entry)),
            )
        });
    }

    pub(super) fn save(self) {
        self.services().saving.request(async move || {
            while let Err(fault) = self.whole().write_news().await {
                self.storage_fault.set(Some(fault));
                TimeoutFuture::new(RETRY_MS).await;
            }
            self.storage_fault.maybe_update(|fault| fault.take().is_some());
        });
    }

    async fn write_news(self) -> Result<()> {
        let mut batch = Batch::default();
        let mut count = self.saved.get_untracked();
        for entry in &self.ledger.read_untracked().entries()[count..] {
            batch.put(Series::Log, count as u32, Parcel::new(entry).bytes());
            count += 1;
        }
        self.services().store.write(batch).await?;
        self.saved.set(count);
        self.write_summary().await
    }

    pub(super) async fn write_summary(self) -> Result<()> {
        let (images, labelled) =
            self.tally.with_untracked(|tally| (tally.total() as u32, tally.labelled() as u32));
        self.services()
            .library
            .save(&Summary { images, labelled, ..self.summary.get_untracked() })
            .await
    }
}
