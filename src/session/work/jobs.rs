//! The steps of each job that a person can ask for.

use super::{JobKind, JobStep};
use crate::session::collection::Replace;
use crate::session::{Effect, FilePurpose, FilesId, Session, Stage};
use crate::storage::features::{FeatureSet, FeatureSource};
use crate::vision::Network;

impl Session {
    /// The features that the person chose last, which may not be complete and in use yet.
    pub fn chosen_features(&self) -> FeatureSet {
        let shown = self.shown().id();
        let steps = self.work.jobs.iter().flat_map(|job| &job.steps);
        let mut chosen = steps.filter_map(|step| match step {
            JobStep::UseFeatures(set) if set.collection == shown => Some(*set),
            _ => None,
        });
        chosen.next_back().unwrap_or(self.features(shown))
    }

    pub(in crate::session) fn receive_files(&mut self, purpose: FilePurpose, files: FilesId) {
        let run = JobStep::Run;
        let steps = match purpose {
            FilePurpose::AddImages => {
                vec![run(Stage::List(files)), JobStep::DescribeEarlierImages, JobStep::Read(files)]
            }
            FilePurpose::LocateOriginals => {
                vec![run(Stage::List(files)), run(Stage::Locate(files))]
            }
            FilePurpose::ImportFeatures => vec![run(Stage::ImportFeatures(files))],
            FilePurpose::ReplayLog => vec![run(Stage::ReadLog(files))],
        };
        self.request(JobKind::Requested, Some(files), steps);
        if purpose == FilePurpose::AddImages {
            // Jobs of their own, so that what was read is grouped even if reading is stopped or fails.
            let shown = self.shown().id();
            self.queue_job(JobKind::Requested, None, vec![JobStep::CatchUp(shown)]);
            self.queue_job(JobKind::Requested, None, vec![JobStep::AfterDrop(shown)]);
        }
    }

    /// Every label stays, and so do the old features until the new ones are complete.
    pub(in crate::session) fn choose_features(&mut self, source: FeatureSource) {
        let set = FeatureSet { collection: self.shown().id(), source };
        let kind = JobKind::Features(set.collection);
        self.drop_waiting_jobs(kind);
        let is_pending = |step: &JobStep| matches!(step, JobStep::UseFeatures(_));
        let first = self.work.jobs.front();
        if first.is_some_and(|job| job.kind == kind && job.steps.iter().any(is_pending)) {
            self.stop_first_job();
        }
        if set != self.features(set.collection) {
            let group = JobStep::Group(set.collection, Replace::Always);
            let steps = vec![JobStep::Describe(set), JobStep::UseFeatures(set), group];
            self.request(kind, None, steps);
        }
    }

    pub(in crate::session) fn cut(&mut self, regions_per_image: u32, network: Network) {
        self.request(
            JobKind::Requested,
            None,
            vec![JobStep::NewLayer { regions_per_image, network }],
        );
    }

    pub(in crate::session) fn regroup(&mut self) {
        self.request(JobKind::CatchUp, None, vec![JobStep::CatchUp(self.shown().id())]);
    }

    /// Once a collection that has come on screen knows what its stored atlas covers, it goes on
    /// with whatever was left half done.
    pub(in crate::session) fn catch_up_if_due(&mut self) {
        if !self.work.is_catch_up_due || self.shown().is_reopening() {
            return;
        }
        self.work.is_catch_up_due = false;
        if self.summary.reading && self.work.jobs.is_empty() {
            self.work.is_finding_folders = true;
            self.effects.push(Effect::FindFolders);
        } else {
            self.catch_up_if_behind();
        }
    }

    pub(in crate::session) fn folders_found(&mut self, files: Option<FilesId>) {
        self.work.is_finding_folders = false;
        match files {
            Some(files) => self.receive_files(FilePurpose::AddImages, files),
            None => self.catch_up_if_behind(),
        }
    }

    pub(super) fn catch_up_if_behind(&mut self) {
        let shown = self.shown().id();
        if self.is_behind(shown) {
            self.queue_job(JobKind::CatchUp, None, vec![JobStep::CatchUp(shown)]);
        }
    }

    fn request(&mut self, kind: JobKind, files: Option<FilesId>, steps: Vec<JobStep>) {
        self.work.fault = None;
        self.queue_job(kind, files, steps);
    }
}
