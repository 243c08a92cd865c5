//! Tunes MobileNetV4 on the labels behind the person's back, again and again as they grow.
//!
//! Each step is on disk before the next begins: the networks, their features of the labelled images,
//! the verdict on those, and then their features of all others. So a reload repeats only one.

use std::collections::BTreeMap;

use super::regrouping::Regrouping;
use super::{Effect, Session};
use crate::fault::{Fault, Result};
use crate::guide::TunedFeatures;
use crate::learn::Appraisal;
use crate::present::tuning::TuningStatus;
use crate::project::CollectionId;
use crate::storage::tuning::{Rivals, Tuning};
use crate::tune::Milestone;

/// The parts of the bar up to the end of learning, and of describing.
const LEARNED: f32 = 0.75;
const DESCRIBED: f32 = 0.97;

/// What the host is asked to do. Both report `Stored` after each write, and end with `Ended`.
#[derive(Debug, Clone, PartialEq)]
pub enum TuningTask {
    /// Trains a pair of networks, unless the rivals leave no room. Reports `Replacing`.
    Learn(Milestone, Rivals),
    /// Compares the stored pair's features with the rivals, and if they win gives every image some.
    Describe(Rivals),
}

/// What the host tells of a [`TuningTask`].
#[derive(Debug)]
pub enum TuningReport {
    /// The share of the learning that is done.
    Progress(f32),
    /// The stored tuning is about to be overwritten. A stop may come before that is reported.
    Replacing,
    /// What is on disk now, and how many images it has described.
    Stored(Tuning, usize),
    Ended(Result<()>),
}

#[derive(Default)]
pub(super) struct Tuner {
    /// Each collection's last tuning, and how many items that has described.
    stored: BTreeMap<CollectionId, (Tuning, usize)>,
    /// With the last progress that was reported.
    task: Option<(TuningTask, f32)>,
    /// It halts tuning until the person tries again, or reloads.
    fault: Option<Fault>,
}

impl Tuner {
    pub fn new(stored: BTreeMap<CollectionId, (Tuning, usize)>) -> Self {
        Self { stored, ..Self::default() }
    }

    fn rows(&self, id: CollectionId) -> usize {
        self.stored.get(&id).map_or(0, |stored| stored.1)
    }
}

impl Session {
    /// What tuning is doing, or has come to.
    pub fn tuning_status(&self) -> TuningStatus {
        let (last, in_use) = (self.valid_tuning(self.subject), self.subject().tuning());
        let next = Milestone::next(last.map(|it| &it.milestone), self.subject_size());
        match (
            &self.tuner.fault,
            last.and_then(|it| Some((it, it.appraisal(self.rivals(self.subject))?))),
        ) {
            (Some(fault), _) => TuningStatus::Failed(fault.clone()),
            _ if self.summary.is_tuning_off => TuningStatus::Off { is_in_use: in_use.is_some() },
            _ if self.tuning_share().is_some() => TuningStatus::Running,
            _ if self.is_describing_due() || self.is_learning_due() => TuningStatus::Queued,
            (_, Some((_, Appraisal { tested: 0, .. }))) | (_, None) => {
                TuningStatus::Waiting { next }
            }
            (_, Some((last, _))) if !last.has_networks => TuningStatus::Needless,
            (_, Some((_, appraisal))) => TuningStatus::Judged { appraisal, next },
        }
    }

    /// How much of the tuning that is under way is done, until its features are in use.
    pub(super) fn tuning_share(&self) -> Option<f32> {
        let is_taking_up = self.regrouping == Some(Regrouping::Tuning);
        match self.tuner.task {
            Some((TuningTask::Learn(..), share)) => Some(LEARNED * share),
            Some((TuningTask::Describe(_), _)) => {
                let share = self.tuner.rows(self.subject) as f32 / self.subject_size() as f32;
                Some(LEARNED + (DESCRIBED - LEARNED) * share)
            }
            None => (is_taking_up && !self.summary.is_tuning_off).then_some(DESCRIBED),
        }
    }

    /// The tuned features that a grouping of this collection is to use.
    pub(super) fn tuned_features_for(&self, id: CollectionId) -> Option<TunedFeatures> {
        let is_complete = self.tuner.rows(id) >= self.catalog.items(id).len();
        self.valid_tuning(id).filter(|_| is_complete)?.winning_features(self.rivals(id))
    }

    pub(super) fn set_tuning(&mut self, is_wanted: bool) {
        if !is_wanted && self.tuner.task.is_some() {
            self.tell("Stopped. The Model view can turn it on again.");
        }
        self.edit_summary().is_tuning_off = !is_wanted;
        self.tuner.fault = None;
    }

    /// For when the store has dropped that of the whole images.
    pub(super) fn forget_tuning(&mut self) {
        self.tuner.stored.remove(&CollectionId::Images);
        self.tuner.fault = None;
    }

    pub(super) fn stop_tuning(&mut self) {
        if self.tuner.task.take().is_some() {
            self.effects.push(Effect::StopTuning);
        }
    }

    /// Keeps the first fault, if there is one.
    pub(super) fn halt_tuning(&mut self, fault: Option<Fault>) {
        self.tuner.fault = self.tuner.fault.take().or(fault);
    }

    pub(super) fn note_tuning(&mut self, report: TuningReport) {
        match report {
            TuningReport::Progress(share) => self.tuner.task.iter_mut().for_each(|it| it.1 = share),
            TuningReport::Replacing => {
                self.tuner.stored.entry(self.subject).and_modify(|stored| stored.1 = 0);
                // It may be reading the rows that are about to go.
                self.stop_regrouping();
            }
            TuningReport::Stored(tuning, rows) => {
                self.tuner.stored.insert(self.subject, (tuning, rows));
            }
            TuningReport::Ended(outcome) => {
                self.tuner.task = None;
                self.halt_tuning(outcome.err());
            }
        }
    }

    /// Tuning takes both cores and much memory, so all other long work goes first.
    pub(super) fn advance_tuning(&mut self) {
        let is_free = self.is_idle()
            && self.shows_subject()
            && !self.is_closer_look_under_way()
            && self.model_share().is_none()
            && !self.is_sorting()
            && self.tuner.fault.is_none();
        let may_run = is_free && !self.summary.is_tuning_off;
        let is_pointless = match &self.tuner.task {
            Some((TuningTask::Learn(milestone, _), _)) => {
                !milestone.holds(self.subject().ledger().labeling())
            }
            _ => self.valid_tuning(self.subject).is_none(),
        };
        if !may_run || is_pointless {
            self.stop_tuning();
        }
        if !is_free || self.tuner.task.is_some() || self.regrouping.is_some() {
            return;
        }
        let wanted = self.tuned_features_for(self.subject).map(|it| it.number);
        // The last features stay in use while their successors are on the way.
        if wanted != self.subject().tuning() && !self.is_describing_due() {
            self.regroup_in_background(Regrouping::Tuning);
        } else if let Some(task) = self.next_tuning_task().filter(|_| may_run) {
            self.tuner.task = Some((task.clone(), 0.0));
            self.effects.push(Effect::Tune(self.subject, task));
        }
    }

    fn next_tuning_task(&self) -> Option<TuningTask> {
        if self.is_describing_due() {
            return Some(TuningTask::Describe(self.rivals(self.subject)));
        }
        let milestone = || Milestone::of(self.subject().ledger().labeling());
        self.is_learning_due().then(|| TuningTask::Learn(milestone(), self.rivals(self.subject)))
    }

    fn is_learning_due(&self) -> bool {
        let (last, tally) =
            (self.valid_tuning(self.subject).map(|it| &it.milestone), self.subject().tally());
        tally.by_label.len() >= 2 && tally.checked() >= Milestone::next(last, self.subject_size())
    }

    /// The last tuning, unless the labels or the rivals that it rests on have been replaced.
    fn valid_tuning(&self, id: CollectionId) -> Option<&Tuning> {
        let labeling = self.collection(id).ledger().labeling();
        let last =
            self.tuner.stored.get(&id).map(|it| &it.0).filter(|it| it.milestone.holds(labeling));
        last.filter(|last| last.has_networks || last.appraisal(self.rivals(id)).is_some())
    }

    fn is_describing_due(&self) -> bool {
        self.valid_tuning(self.subject).filter(|last| last.has_networks).is_some_and(|last| {
            let lacks_rows = self.tuner.rows(self.subject) < self.subject_size();
            last.appraisal(self.rivals(self.subject))
                .is_none_or(|it| it.share.is_some() && lacks_rows)
        })
    }

    fn rivals(&self, id: CollectionId) -> Rivals {
        Rivals { source: self.features(id).source, closer_rows: self.closer_rows_for(id) }
    }
}
