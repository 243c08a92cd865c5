//! Runs a spot check, and keeps its report.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Session;
use crate::browser::Result;
use crate::browser::link::Parcel;
use crate::browser::store::{Batch, Series};
use crate::guide::{SpotCheck, SpotReport};

impl Session {
    pub fn start_spot_check(self) {
        let check = self
            .with_situation(|now| SpotCheck::draw(self.item_count(), now.ledger, now.predictions));
        self.queue.write().start_spot_check(check, &self.ledger.read_untracked());
        self.replan();
    }

    pub fn stop_spot_check(self) {
        self.queue.write().stop_spot_check();
        self.replan();
    }

    /// How many pages of the spot check are yet to be answered.
    pub fn spot_check_pages(self) -> usize {
        self.queue.read().spot_check_pages()
    }

    /// Whether nothing has changed since the report was made.
    pub fn is_as_checked(self, report: &SpotReport) -> bool {
        report.basis == Some((self.ledger.read().entries().len(), self.catalog.read().len()))
    }

    pub(super) fn report_finished_spot_check(self) {
        let Some(check) = self.queue.write_untracked().take_finished_spot_check() else { return };
        self.is_reporting.set(true);
        spawn_local(async move {
            let report = self.spot_report_of(&check).await;
            // An undo meanwhile has taken the check up again.
            if untrack(|| self.spot_check_pages()) == 0 {
                match self.notices.check(report) {
                    Some(Some(report)) => {
                        self.keep_spot_report(report).await;
                        self.has_new_report.set(true);
                    }
                    Some(None) => self
                        .notices
                        .tell("The spot check has no result, since no page of it was answered."),
                    None => {}
                }
            }
            self.is_reporting.set(false);
        });
    }

    /// To be called when the predictions change though the log has not.
    pub(super) async fn outdate_spot_report(self) {
        if let Some(report) = self.spot_report.get_untracked() {
            self.keep_spot_report(SpotReport { basis: None, ..report }).await;
        }
    }

    pub(super) async fn load_spot_report(self) -> Result<()> {
        let record = self.services().store.get(Series::SpotReport(self.layer), 0).await?;
        self.spot_report.set(record.map(|record| Parcel::from_bytes(record).open()).transpose()?);
        Ok(())
    }

    async fn spot_report_of(self, check: &SpotCheck) -> Result<Option<SpotReport>> {
        self.await_predictions().await;
        let mut held_out = Default::default();
        if !check.to_hold_out().is_empty() {
            held_out = self.cross_validate(check.to_hold_out()).await?;
            held_out.extend(
                self.ensemble_predictions_in_use().filter(|it| check.to_hold_out().contains(it.0)),
            );
        }
        Ok(self.with_situation(|now| {
            check.report(self.item_count(), now.ledger, now.predictions, &held_out)
        }))
    }

    async fn keep_spot_report(self, report: SpotReport) {
        let mut batch = Batch::default();
        batch.put(Series::SpotReport(self.layer), 0, Parcel::new(&report).bytes());
        // Without it the report only lasts until the page closes.
        let _ = self.services().store.write(batch).await;
        self.spot_report.set(Some(report));
    }
}
