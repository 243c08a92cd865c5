//! The one owner of an open project's state: events go in, and effects come out.
//!
//! A [`Session`] has no clock, thread or I/O. Its host gives it each [`Event`], carries out the
//! [`Effect`]s that come back, and reports how they ended as further events. The page's host is
//! `crate::host`, and [`crate::simulate`] has another, so the evaluator measures the page's own loop.
//!
//! Handling an event has two steps. First the event changes the state. Then every part looks at the
//! state and starts whatever is due and not yet under way: a write for entries that are not on
//! disk, a plan for a log that has grown, the next step of a long job.

mod answering;
mod backups;
mod closer_look;
mod collection;
mod effect;
mod event;
mod model;
mod pace;
mod regrouping;
mod saving;
mod sorting;
#[cfg(test)]
mod tests;
mod training;
mod tuning;
mod work;

pub use backups::LogCopy;
pub use closer_look::{CloserReport, CloserTask};
pub use collection::{Collection, Guidance};
pub use effect::{
    CollectionTask, Effect, Grouping, Notice, PlanRequest, Prompt, Stage, Timer, Validation,
};
pub use event::{
    CollectionReport, Event, FilePurpose, FilesId, Intent, PageInput, Report, StageOutcome,
};
pub use model::ModelReport;
pub use sorting::SortingReport;
pub use training::{Training, TrainingPhase, TrainingReport, TrainingTask};
pub use tuning::{TuningReport, TuningTask};
pub use work::Progress;

use self::backups::Backups;
use self::closer_look::Closer;
use self::collection::Settings;
use self::model::ModelState;
use self::regrouping::Regrouping;
use self::saving::Saving;
use self::sorting::SortingState;
use self::tuning::Tuner;
use self::work::WorkQueue;
use crate::learn::classifiers::Classifier;
use crate::project::{Catalog, CollectionId, ItemKind, Ledger};
use crate::storage::features::{FeatureSet, FeatureSource};
use crate::storage::library::Summary;
use crate::storage::project::StoredProject;

/// An open project.
pub struct Session {
    summary: Summary,
    catalog: Catalog,
    /// Those in force. The first is the whole images, whose ledger is the project's log.
    collections: Vec<Collection>,
    /// Stands in for a collection that an undo has just closed, until its views are gone.
    closed: Collection,
    /// The last collection on screen whose items have pictures. SigLIP and tuning work on that one.
    subject: CollectionId,
    /// How many images have imported features.
    imported_rows: usize,
    saving: Saving,
    backups: Backups,
    work: WorkQueue,
    closer: Closer,
    tuner: Tuner,
    regrouping: Option<Regrouping>,
    model: ModelState,
    sorting: SortingState,
    training: Option<Training>,
    /// The time of the event that is being handled, in milliseconds from 1970.
    now_ms: u64,
    /// What has come of that event so far.
    effects: Vec<Effect>,
    is_obeyed: bool,
}

/// What comes of one event.
#[derive(Debug)]
pub struct Handled {
    /// To be carried out in order.
    pub effects: Vec<Effect>,
    /// False for a gesture that meant nothing here, or was refused.
    pub is_obeyed: bool,
}

impl Session {
    /// Nothing happens until it is given [`Intent::Resume`].
    pub fn new(summary: Summary, project: StoredProject) -> Self {
        let StoredProject {
            catalog,
            log,
            ensemble,
            imported_rows,
            closer_rows,
            meanings,
            tunings,
            model,
            sorting,
        } = project;
        let saving = Saving::new(log.entries().len());
        let mut whole_images = Collection::new(CollectionId::Images, log, catalog.len());
        whole_images.set_trained(Classifier::Ensemble, ensemble);
        let mut session = Self {
            summary,
            catalog,
            collections: vec![whole_images],
            closed: Collection::new(CollectionId::Images, Ledger::default(), 0),
            subject: CollectionId::Images,
            imported_rows,
            saving,
            backups: Backups::default(),
            work: WorkQueue::default(),
            closer: Closer::new(closer_rows, meanings),
            tuner: Tuner::new(tunings),
            regrouping: None,
            model: ModelState::new(model),
            sorting: SortingState::new(sorting),
            training: None,
            now_ms: 0,
            effects: Vec::new(),
            is_obeyed: true,
        };
        session.match_collections_to_log();
        session
    }

    /// The only way to change a session.
    pub fn handle(&mut self, event: impl Into<Event>, now_ms: u64) -> Handled {
        self.now_ms = now_ms;
        self.is_obeyed = true;
        match event.into() {
            Event::Intent(intent) => self.obey(intent),
            Event::Report(report) => self.receive(report),
        }
        self.start_what_is_due();
        Handled { effects: std::mem::take(&mut self.effects), is_obeyed: self.is_obeyed }
    }

    /// The project's name and settings.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// The images, and the items of every collection.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// The project's own log, of which each collection has a view.
    pub fn log(&self) -> &Ledger {
        self.whole_images().ledger()
    }

    /// The collections that are in force.
    pub fn collections(&self) -> &[Collection] {
        &self.collections
    }

    /// One that is no longer in force is empty.
    pub fn collection(&self, id: CollectionId) -> &Collection {
        self.collections.iter().find(|it| it.id() == id).unwrap_or(&self.closed)
    }

    /// The collection that the person is working on.
    pub fn shown(&self) -> &Collection {
        &self.collections[self.shown_index()]
    }

    /// The features that a collection's groups are made from.
    pub fn features(&self, collection: CollectionId) -> FeatureSet {
        match self.summary.uses_imported_features && self.has_imported_features(collection) {
            true => FeatureSet::IMPORTED,
            false => FeatureSet::of(collection, self.summary.network(collection.kind())),
        }
    }

    /// Whether imported features cover all the collection's items.
    pub fn has_imported_features(&self, collection: CollectionId) -> bool {
        collection == FeatureSet::IMPORTED.collection
            && self.imported_rows >= self.catalog.len().max(1)
    }

    /// How many images lack the imported features that the person chose.
    pub fn images_without_imported_features(&self) -> usize {
        match self.summary.uses_imported_features {
            true => self.catalog.len().saturating_sub(self.imported_rows),
            false => 0,
        }
    }

    fn obey(&mut self, intent: Intent) {
        match intent {
            Intent::Resume => {
                self.edit_summary().opened_ms = self.now_ms;
                self.show(self.summary.shown);
            }
            Intent::Switch(kind) if self.of_kind(kind).is_some() => self.show(kind),
            Intent::Switch(kind) => self.effects.push(Effect::Prompt(Prompt::MakeItems(kind))),
            Intent::Page(input) => self.is_obeyed = self.act_on_page(input),
            Intent::React(reaction) => self.react(reaction),
            Intent::Record(step) => self.commit(step),
            Intent::Import(step) => {
                let has_boxes = step.placement().is_some();
                self.commit(step);
                if has_boxes {
                    self.show(ItemKind::Box);
                }
                // The question on screen was planned without these labels.
                self.shown_mut().start_afresh();
            }
            Intent::Undo => self.undo(),
            Intent::Redo => self.redo(),
            Intent::Ask(id, question) => self.update(id, |it, _| it.interject(question)),
            Intent::StartSpotCheck => self.shown_mut().start_spot_check(),
            Intent::StopSpotCheck => self.shown_mut().stop_spot_check(),
            Intent::WatchAccuracy(id, is_watched) => self.update(id, |it, _| it.watch(is_watched)),
            Intent::Rename(name) if name.trim().is_empty() => {}
            Intent::Rename(name) => self.edit_summary().name = name.trim().to_owned(),
            Intent::SetStrategy(strategy) => {
                self.edit_summary().strategy = strategy;
                self.shown_mut().start_afresh();
            }
            Intent::SetExport(target, options) => {
                self.edit_summary().export = Some((target, options))
            }
            Intent::DropImportedFeatures => self.edit_summary().uses_imported_features = false,
            Intent::SetFeatures(source) => self.choose_features(source),
            Intent::LookCloser(wanted) => self.set_closer_look(wanted),
            Intent::Receive(purpose, files) => self.receive_files(purpose, files),
            Intent::Cut { regions_per_image, network } => self.cut(regions_per_image, network),
            Intent::Regroup => self.regroup(),
            Intent::StopWork => self.stop_work(),
            Intent::DismissFault => self.work.fault = None,
            Intent::DismissCutShort => self.edit_summary().reading = false,
            Intent::Tune(is_wanted) => self.set_tuning(is_wanted),
            Intent::TrainModel => self.train_model(),
            Intent::StopModel => self.stop_model(),
            Intent::Sort(files, name) => self.sort(files, name),
            Intent::StopSorting => self.stop_sorting(),
            Intent::DiscardSorting => self.discard_sorting(),
            Intent::Train => self.train(),
            Intent::StopTraining => self.stop_training(),
            Intent::PrepareExport(id) if self.collection(id).has_current_predictions() => {}
            Intent::PrepareExport(id) => self.wake(id),
            Intent::ConfirmBackup => self.confirm_backup(),
        }
    }

    fn receive(&mut self, report: Report) {
        match report {
            Report::LogSaved(outcome) => self.saving.log_saved(outcome),
            Report::SummarySaved(outcome) => self.saving.summary_saved(outcome),
            Report::Elapsed(Timer::RetrySaving) => self.saving.retry(),
            Report::Elapsed(Timer::CopyLog) => self.copy_log(),
            Report::LogFolder(folder) => self.backups.use_folder(folder),
            Report::LogCopied(outcome) => self.log_copied(outcome),
            Report::Downloaded { entries, is_backup } => self.note_download(entries, is_backup),
            Report::FoldersFound(files) => self.folders_found(files),
            Report::Progress(progress) => self.note_progress(progress),
            Report::Arrived(arrival) => self.add_arrival(arrival),
            Report::ItemsAdded(id, block) => {
                self.catalog.add_items(id, block);
                self.count_items(id);
            }
            Report::StageEnded(outcome) => self.end_stage(outcome),
            Report::Grouped(id, outcome) => self.end_grouping(id, outcome),
            Report::GuideReopened(id, covered) => {
                self.update(id, |collection, _| collection.guide_reopened(covered));
                self.catch_up_if_due();
            }
            Report::Collection(id, report) => {
                let settings = self.settings(id);
                self.update(id, |it, effects| it.receive(report, settings, effects));
            }
            Report::Closer(report) => self.note_closer(report),
            Report::Tuning(report) => self.note_tuning(report),
            Report::Model(report) => self.note_model(report),
            Report::Sorting(report) => self.note_sorting(report),
            Report::Training(report) => self.note_training(report),
        }
    }

    fn start_what_is_due(&mut self) {
        self.advance_work();
        self.advance_closer_look();
        self.advance_tuning();
        // Saving comes before planning, since the person waits for it and not for a plan.
        self.advance_saving();
        self.backups.advance(&mut self.effects);
        for index in 0..self.collections.len() {
            let settings = self.settings(self.collections[index].id());
            self.collections[index].advance(settings, &mut self.effects);
        }
        if self.shown_mut().take_new_spot_report() {
            self.effects.push(Effect::Prompt(Prompt::SpotReport));
        }
    }

    /// Takes up the collection of this kind where it was left, or else the whole images.
    fn show(&mut self, kind: ItemKind) {
        self.edit_summary().shown = self.of_kind(kind).map_or(ItemKind::Image, |_| kind);
        let id = self.shown().id();
        if !id.kind().traits().is_pooled {
            self.turn_to(id);
        }
        self.wake(id);
        self.work.is_catch_up_due = true;
        self.catch_up_if_due();
        if id == CollectionId::Images {
            self.predict_new_images();
        }
    }

    /// Has the collection's predictions brought up to date, from its stored atlas if need be.
    fn wake(&mut self, id: CollectionId) {
        let features = self.features(id);
        self.update(id, |collection, effects| collection.wake(features, effects));
    }

    /// Opens and closes collections, so that they are those which the log has in force.
    fn match_collections_to_log(&mut self) {
        let in_force = Vec::from_iter(self.log().collections());
        let closed = self.collections.extract_if(.., |it| !in_force.contains(&it.id()));
        for id in Vec::from_iter(closed.map(|it| it.id())) {
            self.effects.push(Effect::Close(id));
            self.stop_work_on(id);
            if id == self.subject {
                self.turn_to(CollectionId::Images);
            }
        }
        for id in in_force {
            if !self.is_open(id) {
                let count = self.catalog.items(id).len();
                self.collections.push(Collection::new(id, id.view_all(self.log()), count));
            }
        }
    }

    fn use_features(&mut self, set: FeatureSet) {
        let summary = self.edit_summary();
        if let FeatureSource::Network(network) = set.source {
            summary.networks.insert(set.collection.kind(), network);
        }
        if set.collection == FeatureSet::IMPORTED.collection {
            summary.uses_imported_features = set == FeatureSet::IMPORTED;
        }
    }

    /// A grouping of the first `count` items that the person waits for.
    fn grouping(&self, features: FeatureSet, count: usize) -> Grouping {
        let closer_rows = self.closer_rows_for(features.collection);
        let tuned = self.tuned_features_for(features.collection);
        Grouping { features, count, closer_rows, tuned, is_background: false }
    }

    fn count_items(&mut self, id: CollectionId) {
        let count = self.catalog.items(id).len();
        self.update(id, |collection, _| collection.set_item_count(count));
    }

    fn settings(&self, id: CollectionId) -> Settings {
        Settings { strategy: self.summary.strategy, features: self.features(id) }
    }

    fn of_kind(&self, kind: ItemKind) -> Option<&Collection> {
        self.collections.iter().find(|it| it.id().kind() == kind)
    }

    fn is_open(&self, id: CollectionId) -> bool {
        self.collections.iter().any(|it| it.id() == id)
    }

    /// Does nothing to a collection that is no longer in force.
    fn update(&mut self, id: CollectionId, change: impl FnOnce(&mut Collection, &mut Vec<Effect>)) {
        if let Some(collection) = self.collections.iter_mut().find(|it| it.id() == id) {
            change(collection, &mut self.effects);
        }
    }

    fn whole_images(&self) -> &Collection {
        &self.collections[0]
    }

    fn shown_index(&self) -> usize {
        self.collections.iter().position(|it| it.id().kind() == self.summary.shown).unwrap_or(0)
    }

    fn shown_mut(&mut self) -> &mut Collection {
        let index = self.shown_index();
        &mut self.collections[index]
    }

    fn tell(&mut self, text: impl Into<String>) {
        self.effects.push(Notice::plain(text).into());
    }
}
