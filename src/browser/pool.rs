//! As many workers in one role as the machine has room for.

use std::ops::Range;
use std::rc::Rc;

use futures::future::LocalBoxFuture;
use futures::lock::Mutex;
use futures::{FutureExt, Stream, StreamExt, stream};
use tokio::sync::Semaphore;
use wasm_bindgen_futures::spawn_local;

use super::link::{Job, Link};
use super::tab;
use crate::fault::Result;

type Starter<R> = dyn Fn() -> LocalBoxFuture<'static, Result<Link<R>>>;

/// Each worker starts when it is first needed, and again after a crash.
pub struct Pool<R = ()> {
    /// Strictly in turn, since results are stored in order and the oldest job holds up all others.
    free: Semaphore,
    places: Vec<Mutex<Option<Link<R>>>>,
    start: Box<Starter<R>>,
}

impl<R: 'static> Pool<R> {
    /// `start` makes one worker.
    pub fn new<F>(start: impl Fn() -> F + 'static) -> Rc<Self>
    where
        F: Future<Output = Result<Link<R>>> + 'static,
    {
        Self::of_size(tab::worker_count(), start)
    }

    /// With at most `size` workers.
    pub fn of_size<F>(size: usize, start: impl Fn() -> F + 'static) -> Rc<Self>
    where
        F: Future<Output = Result<Link<R>>> + 'static,
    {
        let places = Vec::from_iter((0..size).map(|_| Mutex::default()));
        let start = Box::new(move || start().boxed_local());
        Rc::new(Self { free: Semaphore::new(places.len()), places, start })
    }

    /// The most workers that it has.
    pub fn size(&self) -> usize {
        self.places.len()
    }

    /// Runs a job on the next worker that is free.
    pub async fn call<J: Job<Role = R>>(&self, job: J) -> Result<J::Output> {
        self.try_call(job).await?
    }

    /// The outer error is that no worker could start, which would meet every other job too.
    pub async fn try_call<J: Job<Role = R>>(&self, job: J) -> Result<Result<J::Output>> {
        let _permit = self.free.acquire().await.expect("it is never closed");
        let mut place = self.places.iter().find_map(Mutex::try_lock).expect("one for each permit");
        let link = match place.take().filter(|link| !link.has_crashed()) {
            Some(link) => link,
            None => (self.start)().await?,
        };
        Ok(place.insert(link).call(job).await)
    }
}

/// Splits `all` into batches of at most `limit`, starts a job for each a little ahead of the caller,
/// and gives their results in order. So item numbers do not depend on which worker is quicker.
/// Dropping the stream cancels the jobs.
pub fn in_batches<F: Future + 'static>(
    all: Range<usize>,
    limit: usize,
    job: impl FnMut(Range<usize>) -> F,
) -> impl Stream<Item = F::Output> {
    in_changing_batches(all, move || limit, job)
}

/// [`in_batches`], with the limit asked anew for each.
pub fn in_changing_batches<F: Future + 'static>(
    mut all: Range<usize>,
    limit: impl Fn() -> usize,
    mut job: impl FnMut(Range<usize>) -> F,
) -> impl Stream<Item = F::Output> {
    let ahead = 4 * tab::worker_count();
    // Small enough that a small drop still keeps every worker busy.
    let share = all.len() / ahead;
    let batches = std::iter::from_fn(move || {
        let batch = all.start..all.end.min(all.start + share.clamp(1, limit()));
        all.start = batch.end;
        (!batch.is_empty()).then_some(batch)
    });
    let start = move |batch| {
        let (running, result) = job(batch).remote_handle();
        spawn_local(running);
        result
    };
    stream::iter(batches).map(start).buffered(ahead)
}
