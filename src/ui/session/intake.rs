//! Brings files into the project: reads them, stores them, and has them grouped on the way.

use std::collections::HashSet;
use std::pin::pin;
use std::rc::Rc;

use futures::StreamExt;
use leptos::prelude::*;
use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::early_grouping::EarlyGrouping;
use super::readers::Readers;
use super::work::Pace;
use super::{Session, Work};
use crate::browser::folder::{self, Access};
use crate::browser::incoming::{Found, Incoming};
use crate::browser::link::Parcel;
use crate::browser::store::Series;
use crate::browser::{Fault, Result, tab};
use crate::present::text::{count, number};
use crate::project::{Arrival, ArrivedFile, DropId, MAX_ITEMS, Outcome};
use crate::worker::features;
use crate::worker::reading::Reading;

/// Batches stored in one transaction at most.
const BATCHES_PER_COMMIT: usize = 8;

impl Session {
    pub fn add(self, incoming: Incoming) {
        let whole = self.whole();
        self.queue_work(Work::Listing { found: 0 }, async move {
            let before = whole.item_count();
            let read = whole.read(incoming).await;
            let grouped = self.bring_up_to_date().await;
            if before > 0 && whole.item_count() > before {
                self.notices
                    .tell(format!("Added {}.", count(whole.item_count() - before, "image")));
            }
            whole.extend_model();
            read.and(grouped)
        });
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

    async fn read(self, incoming: Incoming) -> Result<()> {
        let folders = incoming.folders().await;
        let mut files = self.list(incoming).await?;
        if files.is_empty() {
            self.notices.tell("There were no files to read.");
            return Ok(());
        }
        // In random order, the first few hundred are a fair sample of all.
        tab::yield_now().await;
        files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        tab::yield_now().await;
        files.shuffle(&mut rand_pcg::Pcg32::seed_from_u64(0));

        let drop = self.catalog.read_untracked().next_drop();
        // Some private windows refuse to store a folder, which costs only the memory of it.
        let _ = self.services().store.remember_folders(drop, &folders).await;
        self.summary.write().reading = true;
        self.write_summary().await?;
        let readers = self.readers(self.feature_kind()).await?;
        self.describe_previews(self.feature_kind(), &readers).await?;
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
        let jobs = Readers::batches(0..files.len(), readers.batch_limit())
            .map(|batch| readers.clone().read(files[batch].to_vec()));
        let batches = Readers::in_order(jobs).ready_chunks(BATCHES_PER_COMMIT);
        let mut batches = pin!(batches.take_until(self.stop_signal()));
        let mut early = EarlyGrouping::new(self);
        while let Some(ready) = batches.next().await {
            let readings: Vec<_> =
                ready.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
            let files = readings.len();
            self.store_readings(drop, readings).await?;
            pace.advance(files);
            early.consider(self.item_count(), pace.remaining());
        }
        if pace.remaining() > 0 {
            self.notices.tell(format!(
                "Stopped with {} unread. Drop the folder again to read them.",
                count(pace.remaining(), "file")
            ));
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
        let mut batch = features::batch(self.computed_features(self.feature_kind()), first, &rows);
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
}
