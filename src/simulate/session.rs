//! An annotator at work on a collection, with the page's own queue and ledger.

use super::Annotator;
use crate::guide::{Guide, Plan, Question, SpotCheck, SpotReport};
use crate::interact::Queue;
use crate::learn::Predictions;
use crate::project::{ItemId, Ledger};

/// Makes a plan from the log and the question on screen.
type Planner<'a> = dyn FnMut(&Ledger, Option<&Question>) -> Plan + 'a;

/// As in the page, a plan is made while a question is on screen. So the next question, and the
/// predictions at hand when it appears, know nothing of the answer just given.
pub struct Simulation<'a> {
    planner: Box<Planner<'a>>,
    annotator: Annotator,
    ledger: Ledger,
    queue: Queue,
    predictions: Predictions,
    interactions: usize,
    tiles_shown: usize,
}

impl<'a> Simulation<'a> {
    pub fn new(
        annotator: Annotator,
        planner: impl FnMut(&Ledger, Option<&Question>) -> Plan + 'a,
    ) -> Self {
        Self::resume(Ledger::default(), annotator, planner)
    }

    /// Starts from a log, such as one that holds a label tree.
    pub fn resume(
        ledger: Ledger,
        annotator: Annotator,
        planner: impl FnMut(&Ledger, Option<&Question>) -> Plan + 'a,
    ) -> Self {
        let mut session = Self {
            planner: Box::new(planner),
            annotator,
            ledger,
            queue: Queue::default(),
            predictions: Predictions::default(),
            interactions: 0,
            tiles_shown: 0,
        };
        session.plan();
        session
    }

    /// The question on screen, unless all is done.
    pub fn current(&self) -> Option<&Question> {
        self.queue.current()
    }

    /// Answers the question on screen and plans behind the next. False if there was none.
    pub fn step(&mut self) -> bool {
        let Some(question) = self.queue.current() else { return false };
        self.interactions += self.annotator.answer(question, &mut self.ledger);
        self.tiles_shown += question.tiles.len();
        self.queue.follow(&self.ledger);
        self.plan();
        true
    }

    /// Goes through a spot check, and gives its report.
    pub fn spot_check(&mut self, guide: &Guide) -> Option<SpotReport> {
        let item_count = self.annotator.truth().len();
        let check = SpotCheck::draw(item_count, &self.ledger, &self.predictions);
        self.queue.start_spot_check(check, &self.ledger);
        loop {
            if let Some(check) = self.queue.take_finished_spot_check() {
                let held_out = guide.cross_validate(check.to_hold_out(), &self.ledger);
                return check.report(item_count, &self.ledger, &self.predictions, &held_out);
            }
            self.step();
        }
    }

    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    pub fn predictions(&self) -> &Predictions {
        &self.predictions
    }

    pub fn interactions(&self) -> usize {
        self.interactions
    }

    pub fn tiles_shown(&self) -> usize {
        self.tiles_shown
    }

    /// The share of all items whose label, or else prediction, is right.
    pub fn share_right(&self) -> f64 {
        let labeling = self.ledger.labeling();
        let truth = self.annotator.truth();
        let right = truth.iter().enumerate().filter(|&(index, &class)| {
            (self.predictions.label_or_prediction(ItemId::from_index(index), labeling))
                .is_some_and(|label| Annotator::class_of(label, labeling.labels()) == class)
        });
        right.count() as f64 / truth.len() as f64
    }

    fn plan(&mut self) {
        let plan = (self.planner)(&self.ledger, self.queue.current());
        self.predictions = plan.predictions;
        self.queue.refill(plan.questions, &self.ledger);
    }
}
