//! Brings files into the project: reads them, stores them, and has them grouped on the way.

use std::collections::HashSet;
use std::pin::pin;
use std::rc::Rc;

use futures::future::RemoteHandle;
use futures::{FutureExt, StreamExt};
use leptos::prelude::*;
use leptos::task::spawn_local;
use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::readers::Readers;
use super::work::Pace;
use super::{OnScreen, Session, Work, breathe};
use crate::browser::folder::{self, Access};
use crate::browser::incoming::{Found, Incoming};
use crate::browser::link::{Bytes, Parcel};
use crate::browser::store::{FeatureSet, Series};
use crate::browser::{Fault, Result};
use crate::present::text::{count, number};
use crate::project::stored::StoredError;
use crate::project::{Arrival, ArrivedFile, DropId, MAX_ITEMS, Outcome};
use crate::worker::features;
use crate::worker::reading::Reading;

/// The first groups are offered once this many images are in.
const FIRST_GROUPING: usize = 300;
/// Grouping again at this factor keeps all the early runs cheaper than the last.
const REGROUPING_GROWTH: usize = 3;
/// Batches stored in one transaction at most.
const BATCHES_PER_COMMIT: usize = 8;

/// Grouping that runs beside the reading. Dropping it cancels it.
#[derive(Default)]
struct EarlyGrouping {
    running: Option<RemoteHandle<Result<()>>>,
    items: usize,
    entries: Option<usize>,
}

impl Session {
    pub fn add(self, incoming: Incoming) {
        self.queue_work(Work::Listing { found: 0 }, async move {
            let before = self.item_count();
            let read = self.read(incoming).await;
            if self.item_count() == self.grouped.get_untracked() {
                return read;
            }
            let grouped = self.group_all(OnScreen::ReplaceIfUntouched).await;
            if before > 0 {
                self.notices.tell(format!("Added {}.", count(self.item_count() - before, "image")));
            }
            read.and(grouped)
        });
    }

    /// Takes up a stored project where it was left.
    pub async fn resume(self) {
        let complete = self.item_count() == 0 || self.resume_guide().await;
        let cut_short = self.summary.read_untracked().reading;
        let is_reading = cut_short && self.resume_reading(false).await;
        if !is_reading && !complete {
            self.regroup();
        }
    }

    /// Reads the last drop's folders again, if the browser remembers them and allows it.
    pub async fn resume_reading(self, may_ask: bool) -> bool {
        let drops = self.services().store.remembered_folders().await.unwrap_or_default();
        let Some(folders) = drops.into_iter().next_back().filter(|folders| !folders.is_empty())
        else {
            return false;
        };
        for folder in &folders {
            if !folder::permit(folder, Access::Read, may_ask).await {
                return false;
            }
        }
        self.add(Incoming::remembered(folders));
        true
    }

    /// Every label stays. Features that are missing are computed from the previews.
    pub fn set_features(self, set: FeatureSet) {
        self.queue_work(Work::Grouping { share: 0.0 }, async move {
            self.change_summary(|summary| {
                summary.uses_imported_features = set == FeatureSet::Imported;
                if let FeatureSet::Computed(kind) = set {
                    summary.features = kind;
                }
            });
            self.group_all(OnScreen::Replace).await
        });
    }

    async fn read(self, incoming: Incoming) -> Result<()> {
        let folders = incoming.folders().await;
        let mut files = self.list(incoming).await?;
        if files.is_empty() {
            self.notices.tell("There were no files to read.");
            return Ok(());
        }
        // In random order, the first few hundred are a fair sample of all.
        breathe().await;
        files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        breathe().await;
        files.shuffle(&mut rand_pcg::Pcg32::seed_from_u64(0));

        let drop = self.catalog.read_untracked().next_drop();
        // Some private windows refuse to store a folder, which costs only the memory of it.
        let _ = self.services().store.remember_folders(drop, &folders).await;
        self.summary.write().reading = true;
        self.write_summary().await?;
        let readers = self.readers().await?;
        self.describe_previews(&readers).await?;
        let before = self.item_count();
        self.read_files(&readers, files, drop).await?;
        self.change_summary(|summary| summary.reading = false);
        if before > 0 && self.item_count() == before {
            self.notices.tell("There were no new images.");
        }
        Ok(())
    }

    async fn read_files(
        self,
        readers: &Rc<Readers>,
        files: Vec<Found>,
        drop: DropId,
    ) -> Result<()> {
        let mut pace = Pace::start(self, files.len());
        let jobs = files
            .chunks(Readers::batch_size(files.len()))
            .map(|batch| readers.clone().read(batch.to_vec()));
        let batches = Readers::in_order(jobs).ready_chunks(BATCHES_PER_COMMIT);
        let mut batches = pin!(batches.take_until(self.stop_signal()));
        let mut early =
            EarlyGrouping { items: self.grouped.get_untracked(), ..EarlyGrouping::default() };
        while let Some(ready) = batches.next().await {
            let readings: Vec<_> =
                ready.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
            let files = readings.len();
            self.store_readings(drop, readings).await?;
            pace.advance(files);
            self.group_early(&mut early, pace.remaining());
        }
        Ok(())
    }

    /// The catalog learns of an image only once its preview and features are on disk with it.
    async fn store_readings(
        self,
        drop: DropId,
        readings: Vec<(Found, Result<Reading>)>,
    ) -> Result<()> {
        let services = self.services();
        let first = self.item_count();
        let (mut previews, mut rows, mut files, mut originals) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut in_batch = HashSet::new();
        for (Found { path, location }, reading) in readings {
            let outcome = match reading {
                Ok(Reading::Described { image, preview, features }) => {
                    if self.catalog.read_untracked().find(&image.hash).is_none()
                        && in_batch.insert(image.hash)
                    {
                        previews.push(preview);
                        rows.push(features);
                    }
                    originals.push((image.hash, location));
                    Outcome::Read(image)
                }
                Ok(Reading::Known(hash)) => {
                    originals.push((hash, location));
                    Outcome::Known(hash)
                }
                Ok(Reading::NeedsCodec(_)) => unreachable!("readers see these through the codec"),
                Err(fault) => Outcome::Skipped { reason: fault.to_string() },
            };
            files.push(ArrivedFile { path, outcome });
        }
        if first + rows.len() > MAX_ITEMS {
            let limit = number(MAX_ITEMS);
            return Err(Fault::new(format!(
                "A project holds at most {limit} images, so the rest were not read."
            )));
        }
        let mut batch = features::batch(self.computed_features(), first, &rows);
        (first as u32..)
            .zip(previews)
            .for_each(|(item, preview)| batch.put(Series::Previews, item, &preview.0));
        let arrival = Arrival { drop, files };
        let record = Parcel::new(&arrival).bytes().clone();
        batch.put(Series::Arrivals, services.arrivals.borrow().len() as u32, &record);
        services.store.write(batch).await?;

        services.arrivals.borrow_mut().push(record);
        self.catalog.write().add(arrival);
        originals.into_iter().for_each(|(hash, location)| self.remember_original(&hash, location));
        if !rows.is_empty() && self.summary.read_untracked().uses_imported_features {
            self.change_summary(|summary| summary.uses_imported_features = false);
            self.notices.tell(
                "The imported features do not cover the new images, so Coppice uses its own.",
            );
        }
        Ok(())
    }

    /// Worth it only while much is left to read, and after the first time only for a person who is
    /// answering meanwhile.
    fn group_early(self, early: &mut EarlyGrouping, remaining: usize) {
        let (items, entries) = (self.item_count(), self.ledger.read_untracked().entries().len());
        let due = items >= FIRST_GROUPING.max(REGROUPING_GROWTH * early.items)
            && remaining >= FIRST_GROUPING.max(items / REGROUPING_GROWTH)
            && early.entries != Some(entries);
        if due && early.running.as_mut().is_none_or(|running| running.now_or_never().is_some()) {
            let (grouping, running) = self.group(1, OnScreen::Keep, |_| {}).remote_handle();
            spawn_local(grouping);
            *early = EarlyGrouping { running: Some(running), items, entries: Some(entries) };
        }
    }

    /// Makes sure that every item has the features that groups are made from.
    pub(super) async fn complete_features(self) -> Result<()> {
        let set = self.feature_set();
        if self.services().store.coverage(Series::Features(set)).await? >= self.item_count() {
            return Ok(());
        }
        self.change_summary(|summary| summary.uses_imported_features = false);
        self.describe_previews(&self.readers().await?).await
    }

    async fn describe_previews(self, readers: &Rc<Readers>) -> Result<()> {
        let (store, set, total) =
            (&self.services().store, self.computed_features(), self.item_count());
        let mut described = store.coverage(Series::Features(set)).await?.min(total);
        let mut pace = Pace::start(self, total - described);
        let size = Readers::batch_size(pace.remaining());
        let jobs = (described..total).step_by(size).map(|first| {
            let (readers, last) = (readers.clone(), total.min(first + size) - 1);
            async move {
                let previews =
                    store.list(Series::Previews, first as u32..=last as u32, u32::MAX).await?;
                if previews.len() <= last - first {
                    return Err(StoredError::Damaged.into());
                }
                readers.describe(previews.into_iter().map(Bytes).collect()).await
            }
        });
        let mut blocks = pin!(Readers::in_order(jobs));
        while let Some(rows) = blocks.next().await.transpose()? {
            store.write(features::batch(set, described, &rows)).await?;
            described += rows.len();
            pace.advance(rows.len());
        }
        Ok(())
    }

    fn computed_features(self) -> FeatureSet {
        FeatureSet::Computed(self.summary.read_untracked().features)
    }

    async fn readers(self) -> Result<Rc<Readers>> {
        let kind = self.summary.read_untracked().features;
        let known = self.catalog.with_untracked(|catalog| {
            catalog.items().map(|item| catalog.image(item).hash).collect()
        });
        Readers::new(&self.services().assets, kind, known).await
    }
}
