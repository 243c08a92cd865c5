//! One collection at work: its view of the log, its predictions and its queue of pages.

mod comparing;
mod pictures;
mod planning;
mod spot_check;

use std::cell::OnceCell;
use std::collections::BTreeMap;

use self::comparing::Comparing;
use self::pictures::Pictures;
use self::planning::Planning;
pub(super) use self::planning::Replace;
use self::spot_check::SpotChecking;
use super::{CollectionReport, CollectionTask, Effect, PageInput, Validation};
use crate::fault::Fault;
use crate::guide::{Question, Strategy};
use crate::interact::{Command, Page, Queue, Reaction, Situation};
use crate::learn::Predictions;
use crate::learn::classifiers::{Classifier, TrainedClassifier};
use crate::present::tally::Tally;
use crate::project::{CollectionId, Entry, LabelError, Ledger};
use crate::storage::features::FeatureSet;

/// Whether there are questions to come.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Guidance {
    /// A question is on screen or on its way.
    #[default]
    Asking,
    /// The strategy has nothing more to ask.
    Finished,
    /// The grouping was stopped, or failed, before there was any.
    Ungrouped,
    Failed(Fault),
}

/// The project's settings, as they concern one collection.
#[derive(Debug, Clone, Copy)]
pub(super) struct Settings {
    pub strategy: Strategy,
    pub features: FeatureSet,
}

/// The state of one collection. Its kinds differ in nothing here.
pub struct Collection {
    id: CollectionId,
    ledger: Ledger,
    item_count: usize,
    predictions: Predictions,
    /// Worked out when first needed after a change.
    tally: OnceCell<Tally>,
    queue: Queue,
    trained: BTreeMap<Classifier, TrainedClassifier>,
    planning: Planning,
    pictures: Pictures,
    spot_check: SpotChecking,
    comparing: Comparing,
}

impl Collection {
    pub(super) fn new(id: CollectionId, ledger: Ledger, item_count: usize) -> Self {
        Self {
            id,
            ledger,
            item_count,
            predictions: Predictions::default(),
            tally: OnceCell::new(),
            queue: Queue::default(),
            trained: BTreeMap::new(),
            planning: Planning::default(),
            pictures: Pictures::default(),
            spot_check: SpotChecking::default(),
            comparing: Comparing::default(),
        }
    }

    /// Which collection this is.
    pub fn id(&self) -> CollectionId {
        self.id
    }

    /// The project's log as this collection sees it.
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// Those of the last plan, which may be an answer or two behind.
    pub fn predictions(&self) -> &Predictions {
        &self.predictions
    }

    /// Counts of the items, by the source of their label or else by their prediction.
    pub fn tally(&self) -> &Tally {
        let count = || Tally::new(self.item_count, self.ledger.labeling(), &self.predictions);
        self.tally.get_or_init(count)
    }

    /// The page on screen: the queue's first, once its pictures are loaded.
    pub fn page(&self) -> Option<&Page> {
        self.queue.page().filter(|page| self.pictures.are_loaded(page.question()))
    }

    /// What a gesture is carried out against.
    pub fn situation(&self) -> Situation<'_> {
        let noun = self.id.kind().traits().noun;
        Situation { ledger: &self.ledger, predictions: &self.predictions, noun }
    }

    /// Whether the predictions have caught up with the log, if there can be any.
    pub fn is_settled(&self) -> bool {
        !self.is_planning() && !self.is_choosing_classifier()
    }

    pub(super) fn set_item_count(&mut self, count: usize) {
        self.item_count = count;
        self.tally.take();
    }

    /// Takes in new entries of the project's log.
    pub(super) fn follow(&mut self, entries: &[Entry]) {
        self.ledger.extend(entries.iter().map(|entry| self.id.view(entry)));
        self.queue.follow(&self.ledger);
        self.tally.take();
    }

    /// Nothing for a gesture that means nothing here.
    pub(super) fn act_on_page(&mut self, input: PageInput) -> Result<Option<Reaction>, LabelError> {
        let noun = self.id.kind().traits().noun;
        let now = Situation { ledger: &self.ledger, predictions: &self.predictions, noun };
        let is_on_screen = |page: &&mut Page| self.pictures.are_loaded(page.question());
        let Some(page) = self.queue.page_mut().filter(is_on_screen) else { return Ok(None) };
        match input {
            PageInput::Command { command: Command::Delete, .. }
                if self.id.kind().traits().refusal_name.is_some() =>
            {
                return Ok(Some(page.refuse(now)));
            }
            PageInput::Command { command, columns } => return page.obey(command, columns, now),
            PageInput::Click { tile, extend } => return Ok(Some(page.click(tile, extend, now))),
            PageInput::Mark { tile, extend } => page.mark(tile, extend),
            PageInput::MarkBetween { tiles: [from, to], columns } => {
                page.mark_between(from, to, columns)
            }
            PageInput::Touch => page.touch(),
        }
        Ok(Some(Reaction::default()))
    }

    pub(super) fn interject(&mut self, question: Question) {
        self.queue.interject(question, &self.ledger);
        self.replan();
    }

    /// Drops the planned questions that the person has not worked on.
    pub(super) fn start_afresh(&mut self) {
        self.queue.drop_planned();
        self.replan();
    }

    /// Drops every page, for a log that was not made on them.
    pub(super) fn forget_pages(&mut self) {
        self.queue.clear();
        self.replan();
    }

    pub(super) fn receive(
        &mut self,
        report: CollectionReport,
        settings: Settings,
        effects: &mut Vec<Effect>,
    ) {
        match report {
            CollectionReport::Restored(planned, report) => {
                let planned = planned.filter(|it| it.strategy == settings.strategy);
                if let Some(planned) = planned.filter(|_| self.queue.current().is_none()) {
                    self.queue.refill(planned.questions, &self.ledger);
                }
                self.spot_check.restore(report);
            }
            CollectionReport::Planned(plan) => self.planned(plan),
            CollectionReport::PicturesLoaded(items) => self.pictures.note_loaded(items),
            CollectionReport::CrossValidated(Validation::Accuracy, outcome) => {
                self.compared(outcome)
            }
            CollectionReport::CrossValidated(Validation::SpotCheck, outcome) => {
                self.spot_check_validated(outcome.map(|(held_out, _)| held_out), effects)
            }
        }
        // At once, since a job may be waiting for it.
        self.queue_plan_if_ready(settings, effects);
    }

    pub(super) fn advance(&mut self, settings: Settings, effects: &mut Vec<Effect>) {
        self.queue_plan_if_ready(settings, effects);
        let tasks = [self.next_pictures(), self.next_plan(settings), self.next_comparison()];
        let tasks = tasks.into_iter().flatten().chain(self.advance_spot_check(effects));
        effects.extend(tasks.map(|task: CollectionTask| Effect::Collection(self.id, task)));
    }
}
