//! An annotator at work on a collection, through the page's own [`Session`].

use std::collections::VecDeque;

use super::Annotator;
use crate::guide::{Extent, Guide, Plan, Question, SpotReport};
use crate::interact::Page;
use crate::learn::Predictions;
use crate::project::{
    Arrival, ArrivedFile, Catalog, ContentHash, DropId, Image, ItemId, Ledger, Outcome,
};
use crate::session::{CollectionReport, CollectionTask, Effect, Event, Intent, Report, Session};
use crate::storage::library::{ProjectId, Summary};
use crate::storage::project::StoredProject;
use crate::vision::Network;

/// Makes a plan from the log and the question on screen.
type PlanMaker<'a> = dyn FnMut(&Ledger, Option<&Question>) -> Plan + 'a;

/// A host in which nothing takes time or fails. As in the page, a plan is made while a question is
/// on screen, so the next question knows nothing of the answer just given.
pub struct Simulation<'a> {
    session: Session,
    make_plan: Box<PlanMaker<'a>>,
    annotator: Annotator,
    interactions: usize,
    tiles_shown: usize,
}

impl<'a> Simulation<'a> {
    /// Starts with no label.
    pub fn new(
        annotator: Annotator,
        make_plan: impl FnMut(&Ledger, Option<&Question>) -> Plan + 'a,
    ) -> Self {
        Self::resume(Ledger::default(), annotator, make_plan)
    }

    /// Starts from a log, such as one that holds a label tree.
    pub fn resume(
        log: Ledger,
        annotator: Annotator,
        make_plan: impl FnMut(&Ledger, Option<&Question>) -> Plan + 'a,
    ) -> Self {
        let catalog = stand_in_images(annotator.truth().len());
        let summary = Summary::new(ProjectId(0), String::new(), Network::Gist);
        let session = Session::new(summary, StoredProject { catalog, log, ..Default::default() });
        let make_plan = Box::new(make_plan);
        let mut simulation =
            Self { session, make_plan, annotator, interactions: 0, tiles_shown: 0 };
        simulation.send(Intent::Resume, None);
        simulation
    }

    /// The question on screen, unless all is done.
    pub fn current(&self) -> Option<&Question> {
        self.session.shown().page().map(Page::question)
    }

    /// Answers the question on screen. False if there was none.
    pub fn step(&mut self) -> bool {
        self.answer(None)
    }

    /// Goes through a spot check, and gives its report.
    pub fn spot_check(&mut self, guide: &Guide) -> Option<SpotReport> {
        self.send(Intent::StartSpotCheck, Some(guide));
        while self.session.shown().spot_check_pages() > 0 {
            self.answer(Some(guide));
        }
        self.session.shown().current_spot_report().cloned()
    }

    /// All that has been answered.
    pub fn ledger(&self) -> &Ledger {
        self.session.log()
    }

    /// Those that the page would show now.
    pub fn predictions(&self) -> &Predictions {
        self.session.shown().predictions()
    }

    /// The annotator's effort so far: one for each answer, and one for each corrected tile.
    pub fn interactions(&self) -> usize {
        self.interactions
    }

    /// How many tiles the annotator has looked at.
    pub fn tiles_shown(&self) -> usize {
        self.tiles_shown
    }

    /// The share of all items whose label, or else prediction, is right.
    pub fn share_right(&self) -> f64 {
        let labeling = self.ledger().labeling();
        let truth = self.annotator.truth();
        let right = truth.iter().enumerate().filter(|&(index, &class)| {
            (self.predictions().label_or_prediction(ItemId::from_index(index), labeling))
                .is_some_and(|label| Annotator::class_of(label, labeling.labels()) == class)
        });
        right.count() as f64 / truth.len() as f64
    }

    fn answer(&mut self, guide: Option<&Guide>) -> bool {
        let Some(question) = self.session.shown().page().map(Page::question) else { return false };
        let (step, interactions) = self.annotator.step_for(question, self.session.log());
        self.interactions += interactions;
        self.tiles_shown += question.tiles.len();
        self.send(Intent::Record(step), guide);
        true
    }

    /// Goes on until the session asks for nothing more. Only a spot check needs the `guide`.
    fn send(&mut self, intent: Intent, guide: Option<&Guide>) {
        let mut events = VecDeque::from([Event::from(intent)]);
        while let Some(event) = events.pop_front() {
            for effect in self.session.handle(event, 0).effects {
                events.extend(self.carry_out(effect, guide).map(Event::from));
            }
        }
    }

    fn carry_out(&mut self, effect: Effect, guide: Option<&Guide>) -> Option<Report> {
        let log = self.session.log();
        let (id, task) = match effect {
            Effect::SaveLog(_) => return Some(Report::LogSaved(Ok(()))),
            Effect::SaveSummary(_) => return Some(Report::SummarySaved(Ok(()))),
            Effect::ReopenGuide(set) => {
                let covered =
                    Some(Extent { items: self.annotator.truth().len(), ..Extent::default() });
                return Some(Report::GuideReopened(set.collection, covered));
            }
            Effect::Collection(id, task) => (id, task),
            _ => return None,
        };
        let report = match task {
            CollectionTask::Plan(request) => {
                CollectionReport::Planned(Ok((self.make_plan)(log, request.on_screen.as_ref())))
            }
            CollectionTask::LoadPictures { items, .. } => CollectionReport::PicturesLoaded(items),
            CollectionTask::CrossValidate(purpose, items) => {
                let held_out = guide?.cross_validate(&items, log);
                CollectionReport::CrossValidated(purpose, Ok((held_out, guide?.first_copies())))
            }
        };
        Some(Report::Collection(id, report))
    }
}

/// A catalog of images that have no pictures, for work that needs only their number.
pub fn stand_in_images(count: usize) -> Catalog {
    let file = |index: usize| {
        let mut hash = [0; 32];
        hash[..8].copy_from_slice(&(index as u64).to_le_bytes());
        let image =
            Image { hash: ContentHash(hash), width: 1, height: 1, captured_s: None, file: None };
        ArrivedFile { path: index.to_string(), outcome: Outcome::Read(image) }
    };
    Catalog::from_iter([Arrival { drop: DropId(0), files: (0..count).map(file).collect() }])
}
