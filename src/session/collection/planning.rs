//! Asks the guide for plans, and queues their questions.

use super::{Collection, Guidance, Settings};
use crate::fault::Result;
use crate::guide::{Extent, Plan, Question, Strategy};
use crate::interact::Page;
use crate::session::{CollectionTask, Effect, PlanRequest};
use crate::storage::features::FeatureSet;
use crate::storage::series::PlannedQuestions;
use crate::storage::{Batch, series};

/// Whether the first plan from a new atlas takes the place of the question on screen. One that the
/// person has worked on always stays.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Replace {
    #[default]
    Never,
    BeforeFirstAnswer,
    Always,
}

/// What a plan was asked for.
#[derive(Debug, Clone, Copy)]
struct Basis {
    strategy: Strategy,
    entries: usize,
    /// Whether the guide has changed since, which has asked for a plan of its own.
    is_outdated: bool,
}

#[derive(Default)]
pub(super) struct Planning {
    /// What the guide's atlas covers. With no item there is no guide.
    extent: Extent,
    /// How many atlases the guide has had.
    atlas_generation: usize,
    /// Odd from a grouping that views must follow until its first predictions.
    grouping_version: usize,
    is_reopening: bool,
    /// Set from a new atlas until its first plan is queued.
    first_plan: Option<Replace>,
    guidance: Guidance,
    is_wanted: bool,
    asked: Option<Basis>,
    /// A plan that waits for the pictures of its first question.
    waiting: Option<(Basis, Vec<Question>)>,
    /// The length of the log that the predictions were made from, with this atlas.
    predicted_at: Option<usize>,
    /// How often the predictions have been replaced.
    plans: usize,
}

impl Collection {
    /// How many items the guide knows.
    pub fn grouped(&self) -> usize {
        self.planning.extent.items
    }

    /// Of how many it has SigLIP's features.
    pub fn closer_rows(&self) -> usize {
        self.planning.extent.closer_rows
    }

    /// The number of the tuning whose features it has.
    pub fn tuning(&self) -> Option<u32> {
        self.planning.extent.tuning
    }

    /// Changes when other items or other features are grouped, and again with their first
    /// predictions. A view that is in the order of either starts over then. It stays as it is for
    /// the closer look, which would move tiles under the person's hand.
    pub fn grouping_version(&self) -> usize {
        self.planning.grouping_version
    }

    /// Changes whenever [`Self::predictions`] do.
    pub fn predictions_version(&self) -> usize {
        self.planning.plans
    }

    /// Whether the predictions are those of the log and the items as they are now.
    pub fn has_current_predictions(&self) -> bool {
        self.planning.predicted_at == Some(self.ledger.entries().len()) && self.predicts_all()
    }

    /// Whether the predictions are of every item, if perhaps an answer behind.
    pub fn predicts_all(&self) -> bool {
        let predicted = self.predictions.doubt.len();
        self.grouped() == self.item_count && (predicted == 0 || predicted == self.grouped())
    }

    pub(in crate::session) fn guidance(&self) -> &Guidance {
        &self.planning.guidance
    }

    pub(in crate::session) fn is_reopening(&self) -> bool {
        self.planning.is_reopening
    }

    pub(in crate::session) fn awaits_first_plan(&self) -> bool {
        self.planning.first_plan.is_some()
    }

    /// Whether grouping would do any good.
    pub(in crate::session) fn needs_grouping(&self) -> bool {
        self.grouped() != self.item_count || matches!(self.guidance(), Guidance::Failed(_))
    }

    pub(super) fn atlas_number(&self) -> usize {
        self.planning.atlas_generation
    }

    pub(super) fn is_planning(&self) -> bool {
        self.planning.is_reopening || self.planning.is_wanted || self.planning.asked.is_some()
    }

    pub(in crate::session) fn replan(&mut self) {
        if self.grouped() > 0 {
            (self.planning.guidance, self.planning.is_wanted) = (Guidance::Asking, true);
        }
    }

    /// For when the guide has learnt something that is not in the log.
    pub(in crate::session) fn reconsider(&mut self) {
        if self.closer_rows() > 0 {
            self.planning.first_plan.get_or_insert(Replace::BeforeFirstAnswer);
            self.plan_anew();
        }
    }

    pub(in crate::session) fn wake(&mut self, features: FeatureSet, effects: &mut Vec<Effect>) {
        if self.grouped() == 0 && self.item_count > 0 && !self.planning.is_reopening {
            self.planning.is_reopening = true;
            effects.push(Effect::ReopenGuide(features));
        }
        self.replan();
    }

    pub(in crate::session) fn guide_reopened(&mut self, covered: Option<Extent>) {
        self.planning.is_reopening = false;
        if let Some(covered) = covered {
            self.adopt_atlas(covered, Replace::Never);
        }
    }

    pub(in crate::session) fn adopt_atlas(&mut self, covered: Extent, replace: Replace) {
        let planning = &mut self.planning;
        if covered.items != planning.extent.items || replace == Replace::Always {
            planning.grouping_version = (planning.grouping_version + 1) | 1;
        }
        (planning.extent, planning.atlas_generation) = (covered, planning.atlas_generation + 1);
        (planning.first_plan, planning.predicted_at) = (Some(replace), None);
        self.plan_anew();
    }

    /// Passes over any plan that is on its way.
    fn plan_anew(&mut self) {
        self.planning.waiting = None;
        self.planning.asked.iter_mut().for_each(|asked| asked.is_outdated = true);
        self.replan();
    }

    /// One plan at a time, for the log as it is by then.
    pub(super) fn next_plan(&mut self, settings: Settings) -> Option<CollectionTask> {
        let planning = &self.planning;
        if !planning.is_wanted || planning.asked.is_some() || planning.waiting.is_some() {
            return None;
        }
        let staying = self.queue.page().filter(|page| page.is_pinned() || !self.replaces_page());
        let on_screen = staying.map(Page::question).cloned();
        let (strategy, entries) = (settings.strategy, self.ledger.entries().len());
        self.planning.asked = Some(Basis { strategy, entries, is_outdated: false });
        self.planning.is_wanted = false;
        Some(CollectionTask::Plan(PlanRequest { strategy, on_screen }))
    }

    pub(super) fn planned(&mut self, plan: Result<Plan>) {
        let Some(asked) = self.planning.asked.take().filter(|it| !it.is_outdated) else { return };
        match plan {
            Ok(Plan { questions, predictions }) => {
                self.predictions = self.with_best_predictions(predictions);
                self.tally.take();
                self.planning.plans += 1;
                self.planning.grouping_version = self.planning.grouping_version.next_multiple_of(2);
                self.planning.predicted_at = Some(asked.entries);
                self.planning.waiting = Some((asked, questions));
            }
            Err(fault) => {
                self.planning.guidance = Guidance::Failed(fault);
                self.planning.first_plan = None;
            }
        }
    }

    /// The question that a waiting plan would put next. The one that is ready to come next now
    /// keeps its place until this is ready too, so that an answer never waits for pictures.
    pub(super) fn awaited_question(&self) -> Option<Question> {
        let (_, questions) = self.planning.waiting.as_ref().filter(|_| !self.replaces_page())?;
        self.queue.upcoming().next()?;
        let mut queue = self.queue.clone();
        queue.refill(questions.clone(), &self.ledger);
        queue.upcoming().next().filter(|next| !self.pictures.are_loaded(next)).cloned()
    }

    pub(super) fn queue_plan_if_ready(&mut self, settings: Settings, effects: &mut Vec<Effect>) {
        if self.awaited_question().is_some() {
            return;
        }
        let Some((asked, questions)) = self.planning.waiting.take() else { return };
        if asked.strategy != settings.strategy {
            return self.replan();
        }
        if self.replaces_page() {
            self.queue.drop_planned();
        }
        self.queue.refill(questions, &self.ledger);
        self.planning.first_plan = None;
        let is_finished =
            self.queue.current().is_none() && asked.entries == self.ledger.entries().len();
        self.planning.guidance = if is_finished { Guidance::Finished } else { Guidance::Asking };

        let planned =
            PlannedQuestions { strategy: asked.strategy, questions: self.queue.planned() };
        let batch = Batch::putting(&series::planned_questions(settings.features), 0, &planned);
        effects.push(Effect::WriteUnreported(batch));
    }

    fn replaces_page(&self) -> bool {
        match self.planning.first_plan.unwrap_or_default() {
            Replace::Never => false,
            Replace::BeforeFirstAnswer => self.ledger.answers().next().is_none(),
            Replace::Always => true,
        }
    }
}
