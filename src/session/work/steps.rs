//! How each step of a job begins and ends.

use super::{Running, StageRun};
use crate::fault::{Fault, Result};
use crate::guide::Extent;
use crate::present::text::{count, number};
use crate::present::work::Work;
use crate::project::{Action, Arrival, CollectionId, Layer, MAX_ITEMS};
use crate::session::collection::Replace;
use crate::session::{Effect, FilesId, Prompt, Session, Stage, StageOutcome};
use crate::storage::features::{FeatureSet, FeatureSource};
use crate::storage::project::{discard_caches, discard_layer};
use crate::vision::Network;

/// A step looks at the session when it begins, since the jobs before it may have changed much.
#[derive(Debug, Clone, Copy)]
pub(super) enum JobStep {
    Run(Stage),
    /// Features are stored in the order of the images, so those of earlier drops come first.
    DescribeEarlierImages,
    Read(FilesId),
    /// With the collection that was on screen at the drop.
    AfterDrop(CollectionId),
    /// Gives the collection the items of any new images, and then groups it.
    CatchUp(CollectionId),
    GroupIfNeeded(CollectionId),
    Describe(FeatureSet),
    UseFeatures(FeatureSet),
    Group(CollectionId, Replace),
    NewLayer {
        regions_per_image: u32,
        network: Network,
    },
    /// Shows the collection whose features these are to be.
    Show(FeatureSet),
    DiscardOldLayers,
    Tell(&'static str),
}

impl Session {
    pub(super) fn begin(&mut self, step: JobStep) {
        let own_network = self.summary.network(CollectionId::Images.kind());
        match step {
            JobStep::Run(stage) => self.run(stage),
            JobStep::DescribeEarlierImages => {
                self.do_next([JobStep::Describe(FeatureSet::of(CollectionId::Images, own_network))])
            }
            JobStep::Read(files) => {
                self.edit_summary().reading = true;
                self.run(Stage::Read(files, own_network));
            }
            JobStep::AfterDrop(id) => self.after_drop(id),
            // Its stored atlas may make a grouping needless.
            JobStep::CatchUp(id) if self.collection(id).is_reopening() => {
                self.do_next([step]);
                self.work.running = Some(Running::Reopening(id));
            }
            JobStep::CatchUp(id) if self.is_open(id) => {
                self.do_next([JobStep::GroupIfNeeded(id)]);
                if let CollectionId::Regions(layer) = id
                    && self.catalog.uncut(id) > 0
                {
                    self.run(Stage::Cut(layer));
                }
            }
            JobStep::GroupIfNeeded(id) if self.collection(id).needs_grouping() => {
                let group = JobStep::Group(id, Replace::BeforeFirstAnswer);
                self.do_next([JobStep::Describe(self.features(id)), group]);
            }
            JobStep::Describe(FeatureSet {
                collection,
                source: FeatureSource::Network(network),
            }) if self.has_items(collection) => self.run(Stage::Describe(collection, network)),
            JobStep::UseFeatures(set) => self.use_features(set),
            JobStep::Group(id, replace) if self.has_items(id) => {
                let grouping = self.grouping(self.features(id), self.catalog.items(id).len());
                self.effects.push(Effect::Group(grouping));
                self.work.running = Some(Running::Grouping(id, replace));
                self.work.progress = Some(Work::Grouping { share: 0.0 });
            }
            JobStep::NewLayer { regions_per_image, network } => {
                let layer = Layer { number: self.log().next_layer_number(), regions_per_image };
                let regions = CollectionId::Regions(layer);
                self.catalog.forget_items(regions);
                self.do_next([
                    JobStep::Run(Stage::Cut(layer)),
                    JobStep::Run(Stage::CarryOver(layer)),
                    JobStep::Show(FeatureSet::of(regions, network)),
                    JobStep::GroupIfNeeded(regions),
                    JobStep::DiscardOldLayers,
                ]);
            }
            JobStep::Show(set) => {
                self.use_features(set);
                self.show(set.collection.kind());
            }
            JobStep::DiscardOldLayers => self.discard_old_layers(),
            JobStep::Tell(text) => self.tell(text),
            JobStep::CatchUp(_)
            | JobStep::GroupIfNeeded(_)
            | JobStep::Describe(_)
            | JobStep::Group(..) => {}
        }
    }

    pub(in crate::session) fn end_stage(&mut self, outcome: Result<StageOutcome>) {
        let Some(Running::Stage(run)) = self.work.running.take() else { return };
        self.end_early_grouping();
        let outcome = outcome.and_then(|outcome| self.take_outcome(run, outcome));
        if let Err(fault) = outcome {
            self.fail_job(fault);
        }
    }

    pub(in crate::session) fn end_grouping(&mut self, id: CollectionId, covered: Result<Extent>) {
        let replace = match self.work.running {
            Some(Running::Grouping(_, replace)) => {
                self.work.running = Some(Running::FirstPlan(id));
                if let Err(fault) = &covered {
                    self.fail_job(fault.clone());
                }
                replace
            }
            // If an early grouping fails, the last one will too, and says so.
            _ => {
                self.work.early.is_running = false;
                self.end_regrouping(&covered).unwrap_or(Replace::Never)
            }
        };
        if let Ok(covered) = covered {
            self.update(id, |collection, effects| {
                collection.outdate_spot_report(effects);
                collection.adopt_atlas(covered, replace);
            });
        }
    }

    pub(in crate::session) fn add_arrival(&mut self, arrival: Arrival) {
        self.catalog.add(arrival);
        self.count_items(CollectionId::Images);
    }

    fn run(&mut self, stage: Stage) {
        if let Stage::List(_) = stage {
            self.work.images_before = self.catalog.len();
        }
        let first = match stage {
            Stage::Describe(..) | Stage::ImportFeatures(_) => Work::Grouping { share: 0.0 },
            _ => Work::Listing { found: 0 },
        };
        self.work.progress.get_or_insert(first);
        self.work.running = Some(Running::Stage(StageRun {
            stage,
            entries: self.log().entries().len(),
            boxes: self.catalog.items(CollectionId::Boxes).len(),
            pace: None,
            remaining: 0,
            is_stopping: false,
        }));
        self.effects.push(Effect::RunStage(stage));
    }

    fn take_outcome(&mut self, run: StageRun, outcome: StageOutcome) -> Result<()> {
        match outcome {
            // The old imported features are gone, so this cannot be stopped.
            StageOutcome::FeaturesImported { rows } => {
                self.imported_rows = rows;
                self.forget_tuning();
                self.use_features(FeatureSet::IMPORTED);
                let group = JobStep::Group(FeatureSet::IMPORTED.collection, Replace::Always);
                self.do_next([group, JobStep::Tell("The groups now come from your features.")]);
            }
            StageOutcome::Done if matches!(run.stage, Stage::Read(..)) => self.end_reading(run),
            StageOutcome::Located { originals } => self.tell(format!(
                "Found {} of the {} originals. Now try again.",
                number(originals),
                number(self.catalog.len())
            )),
            _ if run.is_stopping => {}
            StageOutcome::NoImages => self.abandon_job(),
            StageOutcome::Listed { files: 0, .. } => {
                self.abandon_job();
                self.tell("There were no files to read.");
            }
            StageOutcome::Listed { files, .. } if files > MAX_ITEMS => {
                self.effects.push(Effect::Prompt(Prompt::TooManyFiles));
                return Err(Fault::new(format!(
                    "That is more than {} files, the most that one project holds, so none was read.",
                    number(MAX_ITEMS)
                )));
            }
            StageOutcome::LogRead(copy) => self.replay_log(&copy)?,
            // The person went on labeling meanwhile, and no answer must be left behind.
            StageOutcome::CarriedOver(_) if run.entries != self.log().entries().len() => {
                self.run(run.stage)
            }
            // A box that was drawn meanwhile needs its features before the grouping.
            StageOutcome::Done
                if matches!(run.stage, Stage::Describe(CollectionId::Boxes, _))
                    && run.boxes != self.catalog.items(CollectionId::Boxes).len() =>
            {
                self.run(run.stage)
            }
            StageOutcome::CarriedOver(step) => self.record(Action::Do(step)),
            StageOutcome::Listed { charset: used @ Some(_), .. } => {
                self.edit_summary().archive_charset = used
            }
            StageOutcome::Done | StageOutcome::Listed { .. } => {}
        }
        Ok(())
    }

    fn end_reading(&mut self, run: StageRun) {
        self.edit_summary().reading = false;
        if run.remaining > 0 {
            let unread = count(run.remaining, "file");
            self.tell(format!("Stopped with {unread} unread. Drop the folder again to read them."));
        } else if self.work.images_before > 0 && self.catalog.len() == self.work.images_before {
            self.tell("There were no new images.");
        }
    }

    fn after_drop(&mut self, dropped_on: CollectionId) {
        if self.shown().id() != dropped_on {
            self.catch_up_if_behind();
        }
        let added = self.catalog.len() - self.work.images_before;
        if self.work.images_before > 0 && added > 0 {
            self.tell(format!("Added {}.", count(added, "image")));
        }
        self.predict_new_images();
    }

    fn discard_old_layers(&mut self) {
        // Until the cut is on disk, a reload could come back to any earlier layer.
        if self.has_unsaved_answers() {
            return;
        }
        let reachable = self.log().reachable_layers();
        let in_force = reachable.iter().position(|&layer| Some(layer) == self.log().layer());
        for layer in Vec::from_iter(self.log().past_layers()) {
            // The layer before this one keeps its features too, so that one undo is quick.
            let batch = match reachable.iter().position(|&other| other == layer) {
                None => discard_layer(layer),
                Some(place) if Some(place + 1) < in_force => discard_caches(layer),
                Some(_) => continue,
            };
            self.effects.push(Effect::WriteUnreported(batch));
        }
    }

    fn has_items(&self, id: CollectionId) -> bool {
        self.is_open(id) && !self.catalog.items(id).is_empty()
    }
}
