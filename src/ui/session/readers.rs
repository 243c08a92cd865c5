//! The pool of workers that read files, which survives any file.

use std::ops::Range;
use std::rc::Rc;

use futures::future::join_all;
use futures::{FutureExt, Stream, StreamExt, stream};
use leptos::task::spawn_local;

use crate::browser::assets::Assets;
use crate::browser::incoming::{Content, Found};
use crate::browser::link::{Bytes, Job, Link, Parcel};
use crate::browser::pool::Pool;
use crate::browser::{Result, tab};
use crate::project::{ContentHash, Image};
use crate::vision::FeatureKind;
use crate::worker::codec::Convert;
use crate::worker::model::Model;
use crate::worker::reading::{DescribePreviews, PREVIEW_SIDE, Prepare, ReadFiles, Reading};

/// What became of each file. The outer error is one that would meet every other file too.
pub type Readings = Result<Vec<(Found, Result<Reading>)>>;

pub struct Readers {
    assets: &'static Assets,
    kind: FeatureKind,
    weights: Bytes,
    known: Vec<ContentHash>,
    model: Option<Model>,
    slots: Pool<WorkerSlot>,
}

/// One place in the pool. Its workers start when needed, and again after a crash.
#[derive(Default)]
struct WorkerSlot {
    reader: Option<Link>,
    decoder: Option<Link>,
}

impl Readers {
    pub async fn new(
        assets: &'static Assets,
        kind: FeatureKind,
        known: Vec<ContentHash>,
        model: Option<Model>,
    ) -> Result<Rc<Self>> {
        let (weights, _) = futures::try_join!(assets.weights(kind), assets.worker())?;
        Ok(Rc::new(Self {
            assets,
            kind,
            weights: Bytes(weights),
            known,
            model,
            slots: Pool::default(),
        }))
    }

    /// The most images in one job: about a quarter of a second's work.
    pub fn batch_limit(&self) -> usize {
        if self.kind == FeatureKind::Dinov2 { 1 } else { 16 }
    }

    /// Batches small enough that a small drop still keeps every worker busy.
    pub fn batches(all: Range<usize>, limit: usize) -> impl Iterator<Item = Range<usize>> {
        let (size, end) = ((all.len() / (4 * tab::worker_count())).clamp(1, limit), all.end);
        all.step_by(size).map(move |first| first..end.min(first + size))
    }

    /// Runs jobs a little ahead of the caller and gives their results in order, so that item
    /// numbers do not depend on which worker is quicker. Dropping the stream cancels them.
    pub fn in_order<F: Future + 'static>(
        jobs: impl Iterator<Item = F>,
    ) -> impl Stream<Item = F::Output> {
        let start = |job: F| {
            let (running, result) = job.remote_handle();
            spawn_local(running);
            result
        };
        stream::iter(jobs).map(start).buffered(4 * tab::worker_count())
    }

    pub async fn read(self: Rc<Self>, files: Vec<Found>) -> Readings {
        let opened = join_all(files.iter().map(|found| found.location.open())).await;
        let contents: Vec<Content> = opened.iter().flatten().cloned().collect();
        let mut readings =
            self.slots.with(async |slot| self.read_at(slot, &contents).await).await?.into_iter();
        let reading = |opened: Result<Content>| {
            opened.and_then(|_| readings.next().expect("one for each file"))
        };
        Ok(files.into_iter().zip(opened.into_iter().map(reading)).collect())
    }

    /// Runs any job on the next reader that is free.
    pub async fn call<J: Job>(&self, job: J) -> Result<J::Output> {
        self.slots.with(async |slot| self.reader(slot).await?.call(job).await).await
    }

    async fn read_at(
        &self,
        slot: &mut WorkerSlot,
        contents: &[Content],
    ) -> Result<Vec<Result<Reading>>> {
        let mut readings = match self.reader(slot).await?.call(ReadFiles(contents.to_vec())).await {
            Ok(readings) => readings,
            // One of the files crashed the worker. Alone, only that one will again.
            Err(_) => {
                let mut readings = Vec::new();
                for content in contents {
                    let alone =
                        self.reader(slot).await?.call(ReadFiles(vec![content.clone()])).await;
                    readings.push(alone.and_then(|mut alone| alone.remove(0)));
                }
                readings
            }
        };
        for (reading, content) in readings.iter_mut().zip(contents) {
            if let Ok(Reading::NeedsCodec(image)) = reading {
                *reading = self.read_with_codec(slot, content, image.clone()).await?;
            }
        }
        Ok(readings)
    }

    async fn read_with_codec(
        &self,
        slot: &mut WorkerSlot,
        content: &Content,
        image: Image,
    ) -> Result<Result<Reading>> {
        let decoder = Link::keep_alive(&mut slot.decoder, &self.assets.decoder().await?)?;
        let convert =
            Convert { content: content.clone(), longest_side: PREVIEW_SIDE, as_jpeg: false };
        let preview = match decoder.call(convert).await {
            Ok(preview) => preview,
            Err(fault) => return Ok(Err(fault)),
        };
        let rows = self.reader(slot).await?.call(DescribePreviews(vec![preview.clone()])).await;
        Ok(rows.map(|mut rows| Reading::Described { image, preview, features: rows.remove(0) }))
    }

    async fn reader<'a>(&self, slot: &'a mut WorkerSlot) -> Result<&'a mut Link> {
        if let Some(link) = slot.reader.take().filter(|link| !link.has_crashed()) {
            return Ok(slot.reader.insert(link));
        }
        let mut link = Link::start(&self.assets.worker().await?)?;
        let known = Parcel::new(&self.known);
        link.call(Prepare {
            kind: self.kind,
            weights: self.weights.clone(),
            known,
            model: self.model.clone(),
        })
        .await?;
        Ok(slot.reader.insert(link))
    }
}
