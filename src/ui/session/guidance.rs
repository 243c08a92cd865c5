//! Keeps a guide at work: builds its atlas, tells it of each answer and queues what it plans.

use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Session, Work};
use crate::browser::link::{Job, Link, Parcel};
use crate::browser::store::{Batch, Series};
use crate::browser::{Fault, Result, tab};
use crate::guide::{Question, Strategy};
use crate::project::ItemId;
use crate::worker::analysis::Analyse;
use crate::worker::guidance::{Learn, OpenGuide, PlanAhead};

const PLAN_POLL_MS: u32 = 10;

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Guidance {
    /// A question is on screen or on its way.
    #[default]
    Asking,
    /// The strategy has nothing more to ask.
    Finished,
    /// The person stopped the grouping before there was any.
    Ungrouped,
    Failed(Fault),
}

/// What a new plan does to the question on screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OnScreen {
    Keep,
    /// A better one takes its place, unless the person has begun to work, or could answer it with
    /// one key just as it changes.
    ReplaceIfUntouched,
    Replace,
}

pub struct GuideLink {
    link: Link,
    entries_told: usize,
}

impl Session {
    pub fn set_strategy(self, strategy: Strategy) {
        self.change_summary(|summary| summary.strategy = strategy);
        self.start_afresh();
    }

    /// Groups the images again, after that failed or was stopped.
    pub fn regroup(self) {
        self.queue_work(Work::Grouping { share: 0.0 }, self.bring_up_to_date());
    }

    /// Runs a job on the guide, once it has heard the whole log.
    pub async fn consult<J: Job>(self, job: impl FnOnce() -> J) -> Result<J::Output> {
        let mut guide = self.own().guide.lock().await;
        if guide.as_ref().is_some_and(|guide| guide.link.has_crashed()) {
            *guide = Some(self.open_guide(self.stored_atlas()).await?.0);
        }
        let guide = guide.as_mut().ok_or_else(|| Fault::new("The images are not grouped yet."))?;
        let first = guide.entries_told;
        let news = self.ledger.read_untracked().entries()[first..].to_vec();
        // Made now, so that the job and the log tell of the same moment.
        let job = job();
        guide.link.call(Learn { first, entries: Parcel::new(&news) }).await?;
        guide.entries_told += news.len();
        guide.link.call(job).await
    }

    pub(super) fn replan(self) {
        if self.grouped.get_untracked() > 0 {
            self.guidance.set(Guidance::Asking);
            self.own().planning.request(async move || {
                tab::after_paint().await;
                self.plan(OnScreen::Keep).await;
            });
        }
    }

    /// Waits until the predictions have caught up with the log, if there can be any.
    pub(super) async fn await_predictions(self) {
        while self.own().resuming.get() || self.own().planning.is_running() {
            TimeoutFuture::new(PLAN_POLL_MS).await;
        }
    }

    /// Takes up the stored atlas. Without one, the items are simply not grouped yet.
    pub(super) async fn resume_guide(self) {
        self.own().resuming.set(true);
        // A cache, like the atlas: without it the first question only takes longer.
        let _ = self.resume_questions().await;
        let _ = self.adopt(self.stored_atlas(), OnScreen::Keep).await;
        self.own().resuming.set(false);
    }

    async fn resume_questions(self) -> Result<()> {
        let stored = self.stored(Series::Questions(self.feature_set()), ItemId(0)).await?;
        let (strategy, questions): (Strategy, _) = Parcel::from_bytes(stored.0).open()?;
        if strategy == self.basis().0 && self.queue.read_untracked().current().is_none() {
            self.queue.write().refill(questions, &self.ledger.read_untracked());
        }
        Ok(())
    }

    async fn store_questions(self) -> Result<()> {
        let record = Parcel::new(&(self.basis().0, self.queue.read_untracked().planned()));
        let mut batch = Batch::default();
        batch.put(Series::Questions(self.feature_set()), 0, record.bytes());
        self.services().store.write(batch).await
    }

    /// What a plan is made for: the strategy, and the length of the log.
    fn basis(self) -> (Strategy, usize) {
        (self.summary.read_untracked().strategy, self.ledger.read_untracked().entries().len())
    }

    /// Groups every item on all cores, as a stage of work that the person can stop.
    pub(super) async fn group_all(self, on_screen: OnScreen) -> Result<()> {
        if self.item_count() == 0 {
            return Ok(());
        }
        let grouping = async {
            self.complete_features().await?;
            let progress = |share| self.work.set(Some(Work::Grouping { share }));
            progress(0.0);
            self.group(self.item_count(), tab::worker_count(), on_screen, progress).await
        };
        let outcome = self.unless_stopped(grouping).await.unwrap_or(Ok(()));
        if self.grouped.get_untracked() == 0 {
            self.guidance.set(Guidance::Ungrouped);
        }
        outcome
    }

    /// Groups the first `count` items, and hands them to a new guide.
    pub(super) async fn group(
        self,
        count: usize,
        workers: usize,
        on_screen: OnScreen,
        progress: impl FnMut(f32),
    ) -> Result<()> {
        let program = self.services().assets.worker().await?;
        let mut analyst = Link::start(&program)?;
        let project = self.services().store.id();
        let job = Analyse { project, features: self.feature_set(), count, program, workers };
        let atlas = analyst.call_with_progress(job, progress).await?;
        // Ending a worker is the only way to give its memory back.
        drop(analyst);
        self.adopt(OpenGuide::Fresh(atlas), on_screen).await
    }

    pub(super) async fn dismiss_guide(self) {
        *self.own().guide.lock().await = None;
    }

    fn stored_atlas(self) -> OpenGuide {
        OpenGuide::Stored(self.services().store.id(), self.feature_set())
    }

    async fn open_guide(self, atlas: OpenGuide) -> Result<(GuideLink, usize)> {
        let mut link = Link::start(&self.services().assets.worker().await?)?;
        let covered = link.call(atlas).await?;
        Ok((GuideLink { link, entries_told: 0 }, covered))
    }

    async fn adopt(self, atlas: OpenGuide, on_screen: OnScreen) -> Result<()> {
        let (guide, covered) = self.open_guide(atlas).await?;
        *self.own().guide.lock().await = Some(guide);
        self.grouped.set(covered);
        self.plan(on_screen).await;
        // Views that sort by prediction start over, now that there are some.
        self.grouped.notify();
        Ok(())
    }

    /// The question that is ready to come next keeps its place until its successor is ready too.
    fn can_take_up(self, questions: &[Question]) -> bool {
        let mut queue = self.queue.get_untracked();
        let had_next = queue.upcoming().next().is_some();
        queue.refill(questions.to_vec(), &self.ledger.read_untracked());
        !had_next || queue.upcoming().next().is_none_or(|next| self.expect(next))
    }

    async fn plan(self, on_screen: OnScreen) {
        let replaces = || match on_screen {
            OnScreen::Keep => false,
            OnScreen::ReplaceIfUntouched => {
                !self.own().touched.get() && self.labels.read_untracked().is_empty()
            }
            OnScreen::Replace => true,
        };
        // A fault here would meet the plan as well, which reports it.
        let _ = self.compare().await;
        let mut asked = self.basis();
        let planned = self.consult(|| {
            asked = self.basis();
            let current = self.queue.read_untracked().current().filter(|_| !replaces()).cloned();
            PlanAhead { strategy: asked.0, on_screen: Parcel::new(&current) }
        });
        let plan = match planned.await.and_then(|plan| plan.open()) {
            Ok(plan) => plan,
            Err(fault) => return self.guidance.set(Guidance::Failed(fault)),
        };
        tab::breathe().await;
        self.predictions.set(self.with_better_predictions(plan.predictions));
        while !replaces() && !self.can_take_up(&plan.questions) {
            TimeoutFuture::new(PLAN_POLL_MS).await;
        }
        let (strategy, entries) = self.basis();
        if strategy != asked.0 {
            return;
        }
        let mut queue = self.queue.write();
        if replaces() {
            queue.clear();
        }
        queue.refill(plan.questions, &self.ledger.read_untracked());
        let finished = queue.current().is_none() && entries == asked.1;
        self.guidance.set(if finished { Guidance::Finished } else { Guidance::Asking });
        drop(queue);
        spawn_local(async move { drop(self.store_questions().await) });
    }
}
