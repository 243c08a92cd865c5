//! Regions' tiles and outlines, and what a cut at another size would do, from a pool of workers.

use futures::future::try_join_all;
use leptos::prelude::*;

use super::Session;
use crate::browser::Result;
use crate::browser::link::{Bytes, Job, Link, Parcel};
use crate::browser::store::Series;
use crate::project::{ItemId, ItemSet};
use crate::vision::Segmentation;
use crate::worker::regions::{CountLostLabels, CutPreviews, DrawTile, Outlines, TraceOutlines};

/// As many images as can be cut while a slider is being moved.
const MOST_TRIAL_IMAGES: usize = 48;

/// What a new cut would do to the labelled regions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Loss {
    pub labelled: usize,
    /// Those that would leave no label.
    pub lost: usize,
    /// Whether `lost` comes from a sample of the images.
    pub is_estimate: bool,
}

impl Session {
    pub async fn mask_and_outlines(self, image: ItemId) -> Result<(Segmentation, Outlines)> {
        let mask = self.mask(image).await?;
        Ok((Parcel::from_bytes(mask.0.clone()).open()?, self.draw(TraceOutlines(mask)).await?))
    }

    /// What a cut at this size would look like.
    pub async fn trial_outlines(self, image: ItemId, regions_per_image: u32) -> Result<Outlines> {
        let previews = vec![self.stored(Series::Previews, image).await?];
        let (mask, _) = self.draw(CutPreviews { previews, regions_per_image }).await?.remove(0);
        self.draw(TraceOutlines(Bytes(mask.bytes().clone()))).await
    }

    pub async fn trial_loss(self, regions_per_image: u32) -> Result<Loss> {
        let (labelled, sample, is_estimate) = {
            let (catalog, ledger) = (self.catalog.read_untracked(), self.ledger.read_untracked());
            let labeling = ledger.labeling();
            let images: ItemSet =
                labeling.labelled().map(|(region, _)| catalog.owner(region)).collect();
            let stride = images.len().div_ceil(MOST_TRIAL_IMAGES).max(1);
            let labels = |image| {
                (image, Vec::from_iter(catalog.regions_in(image).map(|it| labeling.label(it))))
            };
            (
                labeling.labelled().count(),
                Vec::from_iter(images.iter().step_by(stride).map(labels)),
                stride > 1,
            )
        };
        let sampled: usize = sample.iter().map(|(_, labels)| labels.iter().flatten().count()).sum();
        let lost = try_join_all(sample.into_iter().map(async |(image, labels)| {
            let (preview, mask) =
                futures::try_join!(self.stored(Series::Previews, image), self.mask(image))?;
            self.draw(CountLostLabels { preview, mask, labels, regions_per_image }).await
        }));
        let share = lost.await?.into_iter().sum::<usize>() as f64 / sampled.max(1) as f64;
        Ok(Loss { labelled, lost: (share * labelled as f64).round() as usize, is_estimate })
    }

    pub(super) async fn region_tile(self, item: ItemId) -> Result<Bytes> {
        let (image, region) = self
            .catalog
            .with_untracked(|catalog| (catalog.owner(item), catalog.region_number(item)));
        let (preview, mask) =
            futures::try_join!(self.stored(Series::Previews, image), self.mask(image))?;
        self.draw(DrawTile { preview, mask, region }).await
    }

    async fn mask(self, image: ItemId) -> Result<Bytes> {
        self.stored(Series::Masks(self.layer.expect("only regions have masks")), image).await
    }

    async fn draw<J: Job>(self, job: J) -> Result<J::Output> {
        let program = self.services().assets.worker().await?;
        let draw = async |renderer: &mut _| Link::keep_alive(renderer, &program)?.call(job).await;
        self.services().region_renderers.with(draw).await
    }
}
