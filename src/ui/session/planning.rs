//! Asks the guide for plans, and queues their questions.

use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Guidance, Session};
use crate::browser::link::Parcel;
use crate::browser::store::{Batch, Series};
use crate::browser::{Result, tab};
use crate::guide::{Question, Strategy};
use crate::project::ItemId;
use crate::worker::guidance::PlanAhead;

const PLAN_POLL_MS: u32 = 10;

/// What a new plan does to the question on screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OnScreen {
    Keep,
    /// A better one takes its place, unless the person has begun to work, or could answer it with
    /// one key just as it changes.
    ReplaceIfUntouched,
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

    /// Waits until the predictions have caught up with the log, if there can be any.
    pub(super) async fn await_predictions(self) {
        while self.own().resuming.get() || self.own().planning.is_running() {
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
        let plans = &self.own().plans;
        let number = plans.replace(plans.get() + 1) + 1;
        tab::breathe().await;
        self.predictions.set(self.with_better_predictions(plan.predictions));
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
            queue.clear();
        }
        queue.refill(plan.questions, &self.ledger.read_untracked());
        let finished = queue.current().is_none() && entries == asked.1;
        self.guidance.set(if finished { Guidance::Finished } else { Guidance::Asking });
        drop(queue);
        spawn_local(async move { drop(self.store_questions().await) });
    }
}
