//! Asks the guide for plans, and queues their questions.

use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Guidance, Session};
use crate::browser::link::Parcel;
use crate::browser::store::{Batch, Series};
use crate::browser::{Result, tab};
use crate::guide::{Question, Strategy};
use crate::interact::Page;
use crate::project::ItemId;
use crate::worker::guidance::PlanAhead;

const PLAN_POLL_MS: u32 = 10;

/// What a new plan does to the question on screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OnScreen {
    Keep,
    /// A better one takes its place, but only before the first answer.
    ReplaceAtFirst,
    /// A better one takes its place, unless the person has worked on it.
    Replace,
}

impl Session {
    pub fn set_strategy(self, strategy: Strategy) {
        self.change_summary(|summary| summary.strategy = strategy);
        self.start_afresh();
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

    /// Whether the predictions are those of the log and the items as they are now.
    pub fn has_current_predictions(self) -> bool {
        self.predicted_at.get() == Some(self.ledger.read().entries().len()) && self.predicts_all()
    }

    /// Whether the predictions are of every item, if perhaps an answer behind.
    pub fn predicts_all(self) -> bool {
        let predicted = self.predictions.read().doubt.len();
        self.grouped.get() == self.catalog.read().len()
            && (predicted == 0 || predicted == self.grouped.get())
    }

    /// Waits until the predictions have caught up with the log, if there can be any.
    pub(super) async fn await_predictions(self) {
        let own = self.own();
        let is_choosing = || own.assessing.is_running() && self.trained.read_untracked().is_some();
        while own.resuming.get() || own.planning.is_running() || is_choosing() {
            TimeoutFuture::new(PLAN_POLL_MS).await;
        }
    }

    pub(super) async fn resume_questions(self) -> Result<()> {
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

    /// The question that is ready to come next keeps its place until its successor is ready too.
    fn can_take_up(self, questions: &[Question]) -> bool {
        let mut queue = self.queue.get_untracked();
        let had_next = queue.upcoming().next().is_some();
        queue.refill(questions.to_vec(), &self.ledger.read_untracked());
        !had_next || queue.upcoming().next().is_none_or(|next| self.expect(next))
    }

    pub(super) async fn plan(self, on_screen: OnScreen) {
        let replaces = || match on_screen {
            OnScreen::Keep => false,
            OnScreen::ReplaceAtFirst => self.ledger.read_untracked().entries().is_empty(),
            OnScreen::Replace => true,
        };

        let mut asked = self.basis();
        let planned = self.consult(|| {
            asked = self.basis();
            let queue = self.queue.read_untracked();
            let current = queue
                .page()
                .filter(|page| page.is_pinned() || !replaces())
                .map(Page::question)
                .cloned();
            PlanAhead { strategy: asked.0, on_screen: Parcel::new(&current) }
        });
        let plan = match planned.await.and_then(|plan| plan.open()) {
            Ok(plan) => plan,
            Err(fault) => return self.guidance.set(Guidance::Failed(fault)),
        };
        let plans = &self.own().plans;
        let number = plans.replace(plans.get() + 1) + 1;
        tab::yield_now().await;
        self.predictions.set(self.with_better_predictions(plan.predictions));
        self.predicted_at.set(Some(asked.1));
        self.compare_classifiers();
        while !replaces() && !self.can_take_up(&plan.questions) {
            TimeoutFuture::new(PLAN_POLL_MS).await;
            if plans.get() > number {
                return;
            }
        }
        let (strategy, entries) = self.basis();
        if strategy != asked.0 {
            return;
        }
        let mut queue = self.queue.write();
        if replaces() {
            queue.drop_planned();
        }
        queue.refill(plan.questions, &self.ledger.read_untracked());
        let finished = queue.current().is_none() && entries == asked.1;
        self.guidance.set(if finished { Guidance::Finished } else { Guidance::Asking });
        drop(queue);
        spawn_local(async move { drop(self.store_questions().await) });
    }
}
