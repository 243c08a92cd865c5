//! The session whose items are regions: how it begins, and how it keeps up with the images.

use std::pin::pin;

use futures::StreamExt;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::readers::Readers;
use super::work::Pace;
use super::{Session, Work};
use crate::browser::link::{Bytes, Parcel};
use crate::browser::store::{Batch, FeatureSet, Series};
use crate::browser::{Fault, Result};
use crate::present::text::number;
use crate::project::stored::StoredError;
use crate::project::{Action, Change, ItemId, ItemSet, Layer, MAX_ITEMS, Step};
use crate::vision::FeatureKind;
use crate::worker::masks::PutInForce;
use crate::worker::regions::CutPreviews;

impl Session {
    /// The session of the layer in force, if the images have been cut.
    pub async fn regions(self) -> Result<Option<Self>> {
        let whole = self.whole();
        let (layer, known) = (whole.ledger.read_untracked().layer(), self.services().regions.get());
        let Some(layer) = layer else {
            if let Some(undone) = self.services().regions.take() {
                undone.dismiss_guide().await;
            }
            return Ok(None);
        };
        if let Some(session) = known.filter(|session| session.layer == Some(layer)) {
            return Ok(Some(session));
        }
        let counts = self.services().store.region_counts(layer).await?;
        let session =
            whole.with_layer(layer, whole.catalog.with_untracked(|images| images.cut(&counts)));
        self.services().regions.set(Some(session));
        session.follow_log();
        if let Some(replaced) = known {
            replaced.dismiss_guide().await;
        }
        Ok(Some(session))
    }

    /// After an undo or redo of a cut, hands `show` the session that takes this one's place.
    pub fn follow_cut(self, show: impl FnOnce(Self) + 'static) {
        let in_force = self.whole().ledger.read_untracked().layer();
        if in_force == self.services().regions.get().and_then(|regions| regions.layer) {
            return;
        }
        if self.layer.is_some() {
            self.stop_work();
        }
        spawn_local(async move {
            if let Some(regions) =
                self.notices.check(self.regions().await).filter(|_| self.layer.is_some())
            {
                show(regions.unwrap_or(self.whole()));
            }
        });
    }

    /// Cuts every image anew, carries the labels over, and hands the new session to `show`.
    pub fn cut(
        self,
        regions_per_image: u32,
        features: FeatureKind,
        show: impl FnOnce(Self) + 'static,
    ) {
        let (whole, stops) = (self.whole(), self.stops());
        self.queue_work(Work::Listing { found: 0 }, async move {
            let past = Vec::from_iter(whole.ledger.read_untracked().past_layers());
            let number = past.iter().map(|old| old.number + 1).max().unwrap_or(0);
            let layer = Layer { number, regions_per_image };
            // A stopped attempt may have left masks under this number.
            whole.discard_layer(layer, true).await?;
            if !whole.cut_remaining_images(layer).await? || self.stops() != stops {
                return Ok(());
            }
            // The person may go on labeling meanwhile, and no answer must be left behind.
            let entries = || whole.ledger.read_untracked().entries().len();
            let step = loop {
                let before = entries();
                let step = whole.clerk().await?.call(PutInForce(layer)).await?.open()?;
                if entries() == before {
                    break step;
                }
            };
            if self.stops() != stops {
                return Ok(());
            }
            whole.record(Action::Do(step));
            whole.change_summary(|summary| summary.region_features = features);
            let regions = whole.regions().await?.expect("a layer is in force now");
            show(regions);
            regions.bring_up_to_date().await?;
            // Until the cut is on disk, a reload could come back to any earlier layer.
            if !untrack(|| whole.has_unsaved_answers()) {
                let reachable = whole.ledger.read_untracked().reachable_layers();
                // The last layer keeps its features too, so that one undo is quick.
                for old in past
                    .into_iter()
                    .filter(|old| !reachable.iter().rev().take(2).any(|it| it == old))
                {
                    whole.discard_layer(old, !reachable.contains(&old)).await?;
                }
            }
            Ok(())
        });
    }

    /// An image that is removed or brought back takes its regions along.
    pub(super) fn with_regions_following(self, mut step: Step) -> Step {
        let Some(regions) = self.services().regions.get().filter(|_| self.layer.is_none()) else {
            return step;
        };
        let catalog = regions.catalog.read_untracked();
        let inside =
            |images: &ItemSet| images.iter().flat_map(|it| catalog.regions_in(it)).collect();
        let follow = |change: &Change| match change {
            Change::Remove { items } => Some(Change::Remove { items: inside(items) }),
            Change::Restore { items } => Some(Change::Restore { items: inside(items) }),
            _ => None,
        };
        let following = Step { changes: step.changes.iter().filter_map(follow).collect() };
        step.changes
            .extend(regions.layer.into_iter().flat_map(|it| it.wrap(following.clone()).changes));
        step
    }

    /// Cuts the images that this layer has not met yet.
    pub(super) async fn take_in_new_images(self, layer: Layer) -> Result<()> {
        let cut = self.whole().cut_remaining_images(layer).await;
        let counts = self.services().store.region_counts(layer).await?;
        self.catalog.set(self.whole().catalog.with_untracked(|images| images.cut(&counts)));
        cut.map(drop)
    }

    pub(super) async fn stored(self, series: Series, image: ItemId) -> Result<Bytes> {
        Ok(Bytes(self.services().store.get(series, image.0).await?.ok_or(StoredError::Damaged)?))
    }

    /// Clears a layer's caches. `is_gone` clears its masks too, for one that no undo can reach.
    async fn discard_layer(self, layer: Layer, is_gone: bool) -> Result<()> {
        let mut batch = Batch::default();
        if is_gone {
            batch.clear(Series::Masks(layer));
            batch.clear(Series::RegionCounts(layer));
        }
        for kind in [FeatureKind::Dinov2, FeatureKind::MobileNet] {
            let set = FeatureSet::OfRegions(layer, kind);
            [Series::Features(set), Series::Atlas(set), Series::Questions(set)]
                .into_iter()
                .for_each(|cache| batch.clear(cache));
        }
        self.services().store.write(batch).await
    }

    /// Tells whether it got through them all.
    async fn cut_remaining_images(self, layer: Layer) -> Result<bool> {
        let (store, total) = (&self.services().store, self.item_count());
        let counts = store.region_counts(layer).await?;
        let (mut next, mut regions) = (counts.len(), counts.iter().sum::<u32>() as usize);
        let mut pace = Pace::start(self, total - next);
        let readers =
            Readers::new(&self.services().assets, FeatureKind::Gist, Vec::new(), None).await?;
        let jobs = Readers::batches(next..total, readers.batch_limit()).map(|images| {
            let readers = readers.clone();
            async move {
                let previews = store.all(Series::Previews, images).await?;
                readers
                    .call(CutPreviews { previews, regions_per_image: layer.regions_per_image })
                    .await
            }
        });
        let mut batches = pin!(Readers::in_order(jobs).take_until(self.stop_signal()));
        while let Some(masks) = batches.next().await.transpose()? {
            let mut batch = Batch::default();
            for (mask, count) in &masks {
                batch.put(Series::Masks(layer), next as u32, mask.bytes());
                batch.put(Series::RegionCounts(layer), next as u32, Parcel::new(count).bytes());
                (next, regions) = (next + 1, regions + *count as usize);
            }
            if regions > MAX_ITEMS {
                return Err(Fault::new(format!(
                    "A project holds at most {} regions. Make them larger.",
                    number(MAX_ITEMS)
                )));
            }
            store.write(batch).await?;
            pace.advance(masks.len());
        }
        Ok(next == total)
    }
}
