//! Long jobs on a project's images: one at a time, with progress and a way to stop.

use std::cell::{Cell, RefCell};
use std::pin::pin;

use futures::channel::oneshot;
use futures::future::{Either, select};
use futures::lock::Mutex;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Session;
use crate::browser::{Result, tab};

/// Before this long, the pace says more about starting up than about the rest.
const SETTLING_MS: u64 = 1_500;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Work {
    Listing { found: usize },
    Reading { done: usize, total: usize, seconds_left: Option<f64> },
    Grouping { share: f32 },
}

#[derive(Default)]
pub struct Turns {
    turn: Mutex<()>,
    jobs: Cell<usize>,
    stops: Cell<u64>,
    stop: RefCell<Option<oneshot::Sender<()>>>,
}

/// Reports how far a run of images has come.
pub struct Pace {
    session: Session,
    started_ms: u64,
    done: usize,
    total: usize,
}

impl Pace {
    pub fn start(session: Session, total: usize) -> Self {
        let mut pace = Self { session, started_ms: tab::now_ms(), done: 0, total };
        pace.advance(0);
        pace
    }

    pub fn remaining(&self) -> usize {
        self.total - self.done
    }

    pub fn advance(&mut self, count: usize) {
        self.done += count;
        let elapsed_ms = tab::now_ms().saturating_sub(self.started_ms);
        let seconds_left = (elapsed_ms > SETTLING_MS && self.done > 0)
            .then(|| elapsed_ms as f64 / 1e3 * self.remaining() as f64 / self.done as f64);
        self.session.work.set(Some(Work::Reading {
            done: self.done,
            total: self.total,
            seconds_left,
        }));
    }
}

impl Session {
    /// Stops the stage that is under way. What was read so far is kept.
    pub fn stop_work(self) {
        let turns = &self.services().turns;
        turns.stops.update(|stops| stops + 1);
        turns.stop.take();
    }

    /// How often the person has stopped work. A job that was waiting then must not start it again.
    pub(super) fn stops(self) -> u64 {
        self.services().turns.stops.get()
    }

    /// Runs `job` after those before it. Progress shows from this moment until the last has ended.
    pub(super) fn queue_work(
        self,
        first_stage: Work,
        job: impl Future<Output = Result<()>> + 'static,
    ) {
        let turns = &self.services().turns;
        if turns.jobs.replace(turns.jobs.get() + 1) == 0 {
            self.work.set(Some(first_stage));
        }
        spawn_local(async move {
            let _turn = turns.turn.lock().await;
            self.intake_fault.set(None);
            self.intake_fault.set(job.await.err());
            turns.jobs.update(|jobs| jobs - 1);
            if turns.jobs.get() == 0 {
                self.work.set(None);
            }
        });
    }

    /// Runs a stage that can be dropped at any point.
    pub(super) async fn unless_stopped<T>(self, stage: impl Future<Output = T>) -> Option<T> {
        match select(pin!(stage), self.stop_signal()).await {
            Either::Left((outcome, _)) => Some(outcome),
            Either::Right(_) => None,
        }
    }

    /// Ends when the person stops the stage that begins now.
    pub(super) fn stop_signal(self) -> oneshot::Receiver<()> {
        let (stop, stopped) = oneshot::channel();
        self.services().turns.stop.replace(Some(stop));
        stopped
    }
}
