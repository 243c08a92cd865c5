//! Long jobs on a project's images: one at a time, with progress and a way to stop.
//!
//! A job is a list of steps. Some steps are a [`Stage`] or a grouping that the host runs, and the
//! others end at once, often by putting further steps in front. A fault or a stop drops the rest of
//! the job, but not the jobs after it.

mod jobs;
mod progress;
mod steps;

use std::collections::VecDeque;

use self::progress::EarlyGrouping;
pub use self::progress::Progress;
use self::steps::JobStep;
use super::collection::Replace;
use super::{Effect, FilesId, Guidance, Session, Stage};
use crate::fault::Fault;
use crate::present::text::count;
use crate::present::work::Work;
use crate::project::CollectionId;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum JobKind {
    /// One that the person asked for, and that stays when they stop an earlier one.
    Requested,
    /// A change of features, which the collection's next one calls off.
    Features(CollectionId),
    /// Grouping what is behind, which any stop or fault calls off.
    CatchUp,
}

struct QueuedJob {
    kind: JobKind,
    steps: VecDeque<JobStep>,
    files: Option<FilesId>,
}

/// What the first job is waiting for.
#[derive(Debug, Clone, Copy)]
enum Running {
    Stage(StageRun),
    Grouping(CollectionId, Replace),
    FirstPlan(CollectionId),
    Reopening(CollectionId),
}

#[derive(Debug, Clone, Copy)]
struct StageRun {
    stage: Stage,
    /// The length of the log when it began.
    entries: usize,
    /// How many boxes there were then.
    boxes: usize,
    /// From when it first told how much there is to do.
    pace: Option<super::pace::Pace>,
    remaining: usize,
    is_stopping: bool,
}

#[derive(Default)]
pub(super) struct WorkQueue {
    jobs: VecDeque<QueuedJob>,
    running: Option<Running>,
    progress: Option<Work>,
    /// Why a job stopped short.
    pub fault: Option<Fault>,
    early: EarlyGrouping,
    /// How many images there were before the drop that is being read.
    images_before: usize,
    /// Whether the collection on screen is yet to be checked for images that it lacks.
    pub is_catch_up_due: bool,
    is_finding_folders: bool,
}

impl Session {
    /// How far the first job has come, from the moment that one is queued until the last has ended.
    pub fn work(&self) -> Option<Work> {
        self.work.progress
    }

    /// Why a job stopped short, until the next is asked for.
    pub fn work_fault(&self) -> Option<&Fault> {
        self.work.fault.as_ref()
    }

    /// Whether some images have not reached the collection's guide.
    pub fn is_behind(&self, id: CollectionId) -> bool {
        self.collection(id).grouped() < self.catalog.items(id).len() || self.catalog.uncut(id) > 0
    }

    /// Whether the collection has questions to come.
    pub fn guidance(&self, id: CollectionId) -> Guidance {
        let collection = self.collection(id);
        let is_coming =
            self.work().is_some() || self.work.is_finding_folders || collection.is_reopening();
        match collection.grouped() == 0 && !is_coming {
            true => Guidance::Ungrouped,
            false => collection.guidance().clone(),
        }
    }

    /// Whether the files of a drop are being read.
    pub fn is_reading(&self) -> bool {
        matches!(self.work.running, Some(Running::Stage(StageRun { stage: Stage::Read(..), .. })))
    }

    /// Whether images or their regions are still to come, so that a list of them would be partial.
    pub fn is_adding_items(&self) -> bool {
        let is_cutting = matches!(
            self.work.running,
            Some(Running::Stage(StageRun { stage: Stage::Cut(_), .. }))
        );
        let adds = |step: &JobStep| {
            matches!(
                step,
                JobStep::Read(_) | JobStep::NewLayer { .. } | JobStep::Run(Stage::CarryOver(_))
            )
        };
        let mut steps = self.work.jobs.iter().flat_map(|job| &job.steps);
        self.is_reading() || is_cutting || self.work.is_finding_folders || steps.any(adds)
    }

    /// What an export of the collection would lack, if anything.
    pub fn export_gap(&self, id: CollectionId) -> Option<String> {
        let uncut = self.catalog.uncut(id);
        match self.summary.reading {
            _ if self.is_adding_items() => Some(
                "Images are still being added. Training sets, masks and backups wait for them."
                    .into(),
            ),
            true => {
                Some("Reading stopped before the end, so the unread images will be missing.".into())
            }
            false => (uncut > 0).then(|| {
                format!("{} will be missing, having no regions yet.", count(uncut, "image"))
            }),
        }
    }

    pub(super) fn stop_work(&mut self) {
        self.work.is_catch_up_due = false;
        self.drop_waiting_jobs(JobKind::CatchUp);
        self.stop_first_job();
    }

    /// Stops the first job if it is at work on this collection.
    pub(super) fn stop_work_on(&mut self, id: CollectionId) {
        let concerned = match self.work.running {
            Some(Running::Stage(run)) => run.stage.collection(),
            Some(Running::Grouping(id, _) | Running::FirstPlan(id) | Running::Reopening(id)) => {
                Some(id)
            }
            None => None,
        };
        if concerned == Some(id) {
            self.stop_first_job();
        }
    }

    pub(super) fn advance_work(&mut self) {
        loop {
            match self.work.running {
                Some(Running::FirstPlan(id)) if !self.collection(id).awaits_first_plan() => {
                    self.work.running = None;
                }
                Some(Running::Reopening(id)) if !self.collection(id).is_reopening() => {
                    self.work.running = None;
                }
                Some(_) => return,
                None => {}
            }
            match self.work.jobs.front_mut().map(|job| job.steps.pop_front()) {
                Some(Some(step)) => self.begin(step),
                Some(None) => self.end_job(),
                None => {
                    self.work.progress = None;
                    return;
                }
            }
        }
    }

    fn queue_job(&mut self, kind: JobKind, files: Option<FilesId>, steps: Vec<JobStep>) {
        self.stop_regrouping();
        self.work.jobs.push_back(QueuedJob { kind, steps: steps.into(), files });
    }

    /// Puts steps ahead of the rest of the first job.
    fn do_next(&mut self, steps: impl IntoIterator<Item = JobStep>) {
        if let Some(job) = self.work.jobs.front_mut() {
            job.steps = steps.into_iter().chain(job.steps.drain(..)).collect();
        }
    }

    fn drop_waiting_jobs(&mut self, kind: JobKind) {
        for job in self.work.jobs.iter_mut().skip(1).filter(|job| job.kind == kind) {
            job.steps.clear();
        }
    }

    fn abandon_job(&mut self) {
        self.work.jobs.front_mut().into_iter().for_each(|job| job.steps.clear());
    }

    fn stop_first_job(&mut self) {
        self.abandon_job();
        match &mut self.work.running {
            Some(Running::Stage(run)) => {
                run.is_stopping = true;
                self.effects.push(Effect::StopStage);
            }
            Some(Running::Grouping(..)) => {
                self.work.running = None;
                self.effects.push(Effect::StopGrouping);
            }
            Some(Running::FirstPlan(_) | Running::Reopening(_)) | None => self.work.running = None,
        }
    }

    fn fail_job(&mut self, fault: Fault) {
        self.abandon_job();
        self.drop_waiting_jobs(JobKind::CatchUp);
        // A later fault is likely to follow from the first.
        self.work.fault.get_or_insert(fault);
    }

    fn end_job(&mut self) {
        let files = self.work.jobs.pop_front().and_then(|job| job.files);
        self.effects.extend(files.map(Effect::ReleaseFiles));
        // Its count of images may have changed.
        self.edit_summary();
    }
}

impl Stage {
    fn collection(self) -> Option<CollectionId> {
        match self {
            Self::Describe(id, _) => Some(id),
            Self::Cut(layer) => Some(CollectionId::Regions(layer)),
            _ => None,
        }
    }
}
