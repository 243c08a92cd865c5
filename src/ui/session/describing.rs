//! Features from stored previews: for regions, and for images after a change of network.

use std::pin::pin;
use std::rc::Rc;

use futures::StreamExt;
use futures::future::{AbortHandle, Abortable};
use leptos::prelude::*;

use super::early_grouping::EarlyGrouping;
use super::readers::Readers;
use super::work::Pace;
use super::{OnScreen, Session, Work};
use crate::browser::Result;
use crate::browser::store::{FeatureSet, Series};
use crate::project::ItemId;
use crate::vision::FeatureKind;
use crate::worker::features;
use crate::worker::reading::{DescribePreviews, DescribeRegions};

impl Session {
    /// The features that groups are made from.
    pub fn feature_set(self) -> FeatureSet {
        match self.layer.is_none() && self.summary.read_untracked().uses_imported_features {
            true => FeatureSet::Imported,
            false => self.computed_features(self.feature_kind()),
        }
    }

    pub fn feature_kind(self) -> FeatureKind {
        let summary = self.summary.read_untracked();
        if self.layer.is_some() { summary.region_features } else { summary.features }
    }

    pub fn computed_features(self, kind: FeatureKind) -> FeatureSet {
        self.layer.map_or(FeatureSet::Computed(kind), |layer| FeatureSet::OfRegions(layer, kind))
    }

    /// Every label stays. The old features stay in use until the new ones are complete.
    pub fn set_features(self, set: FeatureSet) {
        let (pass, registration) = AbortHandle::new_pair();
        self.own().feature_pass.replace(Some(pass)).inspect(AbortHandle::abort);
        if set == self.feature_set() {
            return;
        }
        self.queue_work(Work::Grouping { share: 0.0 }, async move {
            if let FeatureSet::Computed(kind) | FeatureSet::OfRegions(_, kind) = set {
                let described =
                    async { self.describe_previews(kind, &self.readers(kind).await?).await };
                let Ok(outcome) =
                    Abortable::new(self.unless_stopped(described), registration).await
                else {
                    return Ok(());
                };
                if outcome != Some(Ok(())) {
                    // So that the settings show what is really in use.
                    self.summary.notify();
                    return outcome.unwrap_or(Ok(()));
                }
            }
            self.change_summary(|summary| match set {
                FeatureSet::Imported => summary.uses_imported_features = true,
                FeatureSet::Computed(kind) => {
                    (summary.features, summary.uses_imported_features) = (kind, false)
                }
                FeatureSet::OfRegions(_, kind) => summary.region_features = kind,
            });
            self.group_all(OnScreen::Replace).await
        });
    }

    /// Makes sure that every item has the features that groups are made from.
    pub(super) async fn complete_features(self) -> Result<()> {
        if self.services().store.coverage(Series::Features(self.feature_set())).await?
            >= self.item_count()
        {
            return Ok(());
        }
        if self.feature_set() == FeatureSet::Imported {
            self.change_summary(|summary| summary.uses_imported_features = false);
        }
        let kind = self.feature_kind();
        self.describe_previews(kind, &self.readers(kind).await?).await
    }

    /// Goes on from where the stored features end.
    pub(super) async fn describe_previews(
        self,
        kind: FeatureKind,
        readers: &Rc<Readers>,
    ) -> Result<()> {
        let (store, set, total) =
            (&self.services().store, self.computed_features(kind), self.item_count());
        let mut described = store.coverage(Series::Features(set)).await?;
        if described >= total {
            return Ok(());
        }
        let image_of = |item| self.catalog.read_untracked().owner(ItemId::from_index(item)).index();
        let jobs =
            Readers::batches(image_of(described)..image_of(total - 1) + 1, readers.batch_limit())
                .map(|images| {
                    let readers = readers.clone();
                    async move {
                        let previews = store.all(Series::Previews, images.clone()).await?;
                        match self.layer {
                            None => readers.call(DescribePreviews(previews)).await,
                            Some(layer) => {
                                readers
                                    .call(DescribeRegions {
                                        previews,
                                        masks: store.all(Series::Masks(layer), images).await?,
                                    })
                                    .await
                            }
                        }
                    }
                });
        let (mut pace, mut early) =
            (Pace::start(self, total - described), EarlyGrouping::new(self));
        let mut blocks = pin!(Readers::in_order(jobs));
        while let Some(rows) = blocks.next().await.transpose()? {
            store.write(features::batch(set, described, &rows)).await?;
            described += rows.len();
            pace.advance(rows.len());
            if set == self.feature_set() {
                early.consider(described, pace.remaining());
            }
        }
        Ok(())
    }

    pub(super) async fn readers(self, kind: FeatureKind) -> Result<Rc<Readers>> {
        let images = self.whole().catalog;
        let known = images
            .with_untracked(|images| images.items().map(|item| images.image(item).hash).collect());
        Readers::new(&self.services().assets, kind, known, None).await
    }
}
