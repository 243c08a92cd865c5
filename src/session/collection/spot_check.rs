//! Runs a spot check, and keeps its report.

use super::Collection;
use crate::fault::Result;
use crate::guide::{SpotCheck, SpotReport};
use crate::learn::classifiers::HeldOut;
use crate::session::{CollectionTask, Effect, Notice, Validation};
use crate::storage::{Batch, series};

#[derive(Default)]
pub(super) struct SpotChecking {
    /// The last one, however old.
    report: Option<SpotReport>,
    /// Whether the person has yet to be shown it.
    is_new: bool,
    /// A check whose pages are all answered, until its report is made.
    answered: Option<SpotCheck>,
    /// The length of the log for which its sample is being held out.
    validating: Option<usize>,
}

impl SpotChecking {
    pub fn restore(&mut self, stored: Option<SpotReport>) {
        self.report = self.report.take().or(stored);
    }
}

impl Collection {
    /// The last spot check's report, however old.
    pub fn spot_report(&self) -> Option<&SpotReport> {
        self.spot_check.report.as_ref()
    }

    /// That report, if nothing has changed since it was made.
    pub fn current_spot_report(&self) -> Option<&SpotReport> {
        let now = Some((self.ledger.entries().len(), self.item_count));
        self.spot_report().filter(|report| report.basis == now)
    }

    /// How many pages of the spot check are yet to be answered.
    pub fn spot_check_pages(&self) -> usize {
        self.queue.spot_check_pages()
    }

    /// Whether a spot check's report is being worked out.
    pub fn is_reporting(&self) -> bool {
        self.spot_check.answered.is_some()
    }

    /// Whether there are predictions to check, and no check is under way.
    pub fn can_start_spot_check(&self) -> bool {
        !self.predictions.doubt.is_empty() && self.spot_check_pages() == 0
    }

    pub(in crate::session) fn take_new_spot_report(&mut self) -> bool {
        std::mem::take(&mut self.spot_check.is_new)
    }

    pub(in crate::session) fn start_spot_check(&mut self) {
        if !self.can_start_spot_check() {
            return;
        }
        let check = SpotCheck::draw(self.item_count, &self.ledger, &self.predictions);
        self.queue.start_spot_check(check, &self.ledger);
        self.replan();
    }

    pub(in crate::session) fn stop_spot_check(&mut self) {
        self.queue.stop_spot_check();
        self.replan();
    }

    /// For when the predictions change though the log has not.
    pub(in crate::session) fn outdate_spot_report(&mut self, effects: &mut Vec<Effect>) {
        if let Some(report) = self.spot_check.report.take() {
            self.keep_spot_report(SpotReport { basis: None, ..report }, effects);
        }
    }

    pub(super) fn advance_spot_check(
        &mut self,
        effects: &mut Vec<Effect>,
    ) -> Option<CollectionTask> {
        let answered = self.queue.take_finished_spot_check().or(self.spot_check.answered.take());
        // An undo may have taken the check up again.
        self.spot_check.answered = answered.filter(|_| self.spot_check_pages() == 0);
        let is_due = self.spot_check.validating.is_none() && self.is_settled();
        let sample = self.spot_check.answered.as_ref().filter(|_| is_due)?.to_hold_out().clone();
        self.spot_check.validating = Some(self.ledger.entries().len());
        if sample.is_empty() {
            self.spot_check_validated(Ok(HeldOut::new()), effects);
            return None;
        }
        Some(CollectionTask::CrossValidate(Validation::SpotCheck, sample))
    }

    pub(super) fn spot_check_validated(
        &mut self,
        held_out: Result<HeldOut>,
        effects: &mut Vec<Effect>,
    ) {
        let is_current = self.spot_check.validating.take() == Some(self.ledger.entries().len());
        let Some(check) = self.spot_check.answered.take_if(|_| is_current) else { return };
        let mut held_out = match held_out {
            Ok(held_out) => held_out,
            Err(fault) => return effects.push(Notice::warning(fault).into()),
        };
        // A trained classifier has not learned from the check, so what it shows is held out already.
        let shown = self.trained.get(&self.best_classifier()).into_iter();
        let shown = shown.flat_map(|trained| trained.predicted_labels());
        held_out.extend(shown.filter(|&(item, _)| check.to_hold_out().contains(item)));
        match check.report(self.item_count, &self.ledger, &self.predictions, &held_out) {
            Some(report) => {
                self.keep_spot_report(report, effects);
                self.spot_check.is_new = true;
            }
            None => effects.push(
                Notice::plain("The spot check has no result, since no page of it was answered.")
                    .into(),
            ),
        }
    }

    fn keep_spot_report(&mut self, report: SpotReport, effects: &mut Vec<Effect>) {
        let batch = Batch::putting(&series::spot_report(self.id), 0, &report);
        effects.push(Effect::WriteUnreported(batch));
        self.spot_check.report = Some(report);
    }
}
