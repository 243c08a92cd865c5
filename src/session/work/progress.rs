//! How far a stage has come, and when that is far enough for a first grouping.

use super::Running;
use crate::gpu::Devices;
use crate::present::work::Work;
use crate::project::CollectionId;
use crate::session::pace::Pace;
use crate::session::{Effect, Grouping, Session, Stage};
use crate::storage::features::FeatureSet;

/// The first groups are offered once this many items are in.
const FIRST_GROUPING: usize = 300;
/// Grouping again at this factor keeps all the early runs together cheaper than the last.
const GROWTH: usize = 3;

/// What the host tells of a stage or a grouping that is under way.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Progress {
    /// So many files have been listed.
    Found(usize),
    /// Of the files or items that the stage has to go through.
    Counted { done: usize, total: usize, devices: Devices },
    /// The share of a grouping that is done.
    Grouped(f32),
}

/// Groups what a stage has stored so far, so that nobody waits for a large folder.
#[derive(Default)]
pub(super) struct EarlyGrouping {
    pub is_running: bool,
    /// The number of items and the length of the log when the last one began.
    last: Option<(usize, usize)>,
}

impl Session {
    pub(in crate::session) fn note_progress(&mut self, progress: Progress) {
        let work = match (progress, &mut self.work.running) {
            (Progress::Found(found), _) => Work::Listing { found },
            (Progress::Grouped(share), _) => Work::Grouping { share },
            (Progress::Counted { done, total, devices }, Some(Running::Stage(run))) => {
                let (stage, remaining) = (run.stage, total - done);
                let pace = Pace::after(run.pace, done, devices, self.now_ms);
                (run.pace, run.remaining) = (Some(pace), remaining);
                self.group_early_if_due(stage, remaining);
                Work::Reading { done, total, devices, seconds_left: pace.seconds_for(remaining) }
            }
            (Progress::Counted { .. }, _) => return,
        };
        self.work.progress = Some(work);
    }

    pub(super) fn end_early_grouping(&mut self) {
        if std::mem::take(&mut self.work.early).is_running {
            self.effects.push(Effect::StopGrouping);
        }
    }

    /// Worth it only while much is left, and after the first time only for a person who is
    /// answering meanwhile.
    fn group_early_if_due(&mut self, stage: Stage, remaining: usize) {
        let (features, count) = match stage {
            Stage::Read(_, network) => {
                (FeatureSet::of(CollectionId::Images, network), self.catalog.len())
            }
            Stage::Describe(id, network) => {
                (FeatureSet::of(id, network), self.catalog.items(id).len() - remaining)
            }
            _ => return,
        };
        let (id, entries) = (features.collection, self.log().entries().len());
        let (last_count, last_entries) = self.work.early.last.unzip();
        let is_due = count
            >= FIRST_GROUPING.max(GROWTH * last_count.unwrap_or(self.collection(id).grouped()))
            && remaining >= FIRST_GROUPING.max(count / GROWTH)
            && last_entries != Some(entries);
        let is_in_use = self.is_open(id) && features == self.features(id);
        if is_due && is_in_use && !self.work.early.is_running {
            self.work.early = EarlyGrouping { is_running: true, last: Some((count, entries)) };
            let grouping = Grouping { is_background: true, ..self.grouping(features, count) };
            self.effects.push(Effect::Group(grouping));
        }
    }
}
