//! A clerk's work on labelled regions: exports, and carrying labels over to a new cut.

use serde::{Deserialize, Serialize};

use super::archive_writer::ArchiveWriter;
use super::clerk::Clerk;
use crate::browser::blob_writer::BlobWriter;
use crate::browser::link::{Job, Parcel, SharedBlob, report_progress};
use crate::fault::{Fault, Result};
use crate::formats::masks::{MaskArchive, MaskFormat, Painting, RegionLabels};
use crate::formats::{ExportOptions, Snapshot, json};
use crate::project::{CollectionId, ImageId, Layer, Ledger, Step};
use crate::storage::project::carry_over;
use crate::storage::{StoredError, series};

/// The regions of the layer in force.
pub(super) struct LabelledRegions<'a> {
    clerk: &'a Clerk,
    layer: Layer,
    ledger: Ledger,
}

impl<'a> LabelledRegions<'a> {
    pub fn of(clerk: &'a Clerk) -> Option<Self> {
        let layer = clerk.log.layer()?;
        Some(Self { clerk, layer, ledger: CollectionId::Regions(layer).view_all(&clerk.log) })
    }

    /// The JSON of the whole project. Its regions are far larger than their masks, and so are
    /// listed only as they are written.
    pub async fn export_json(&self, boxes: Option<&Snapshot<'_>>) -> Result<SharedBlob> {
        let masks = series::masks(self.layer).list(&self.clerk.store().await?, 0, u32::MAX).await?;
        let labels = self.labels();
        let regions_of = |image: ImageId| -> Result<_> {
            if labels.regions.in_image(image).is_empty() {
                return Ok(Vec::new());
            }
            let mask = masks.get(image.index()).ok_or(StoredError::Damaged)?.open()?;
            Ok(labels.records(image, &mask))
        };
        let mut file = BlobWriter::default();
        json::write_with_regions(&self.clerk.snapshot(), boxes, regions_of, &mut file)?;
        file.finish()
    }

    fn require(clerk: &'a Clerk) -> Result<Self> {
        Self::of(clerk).ok_or_else(|| Fault::new("The images have not been cut into regions."))
    }

    fn labels(&self) -> RegionLabels<'_> {
        let id = CollectionId::Regions(self.layer);
        RegionLabels::new(self.clerk.catalog.items(id), &self.ledger, self.clerk.predictions(id))
    }

    async fn for_each_painting(
        &self,
        options: ExportOptions,
        mut visit: impl FnMut(ImageId, &Painting) -> Result<()>,
    ) -> Result<()> {
        let (store, labels, catalog) =
            (self.clerk.store().await?, self.labels(), &self.clerk.catalog);
        for image in labels.regions.images_with_items(self.clerk.log.labeling()) {
            let mask = series::masks(self.layer).require(&store, image.0).await?.open()?;
            visit(image, &labels.painting(image, &mask, options))?;
            report_progress(image.0 as f32 / catalog.len() as f32);
        }
        Ok(())
    }
}

/// Gives the archive.
#[derive(Serialize, Deserialize)]
pub struct ExportMasks(pub MaskFormat, pub ExportOptions);

impl Job for ExportMasks {
    const NAME: &str = "export masks";
    type Role = Clerk;
    type Output = SharedBlob;

    async fn run(self, clerk: &mut Clerk) -> Result<SharedBlob> {
        let (catalog, mut zip) = (&clerk.catalog, ArchiveWriter::new());
        let mut archive = MaskArchive::new(self.0, clerk.log.labels())?;
        let add = |image, painting: &Painting| {
            let files = archive.add(catalog.image(image), catalog.paths(image), painting)?;
            files.iter().try_for_each(|file| zip.add(&file.path, &file.bytes, None))
        };
        LabelledRegions::require(clerk)?.for_each_painting(self.1, add).await?;
        archive.finish().iter().try_for_each(|file| zip.add(&file.path, &file.bytes, None))?;
        zip.finish()
    }
}

/// The shares of all images' area that an export would fill with labels and with predictions.
#[derive(Serialize, Deserialize)]
pub struct MeasureMasks(pub ExportOptions);

impl Job for MeasureMasks {
    const NAME: &str = "measure masks";
    type Role = Clerk;
    type Output = [f64; 2];

    async fn run(self, clerk: &mut Clerk) -> Result<[f64; 2]> {
        let (mut sums, mut images) = ([0.0; 2], 0.0_f64);
        let add = |_, painting: &Painting| {
            let shares = painting.shares();
            sums = [sums[0] + f64::from(shares.labelled), sums[1] + f64::from(shares.predicted)];
            images += 1.0;
            Ok(())
        };
        LabelledRegions::require(clerk)?.for_each_painting(self.0, add).await?;
        Ok(sums.map(|sum| sum / images.max(1.0)))
    }
}

/// Gives the step that puts a stored layer in force, with what was said of the last one.
#[derive(Serialize, Deserialize)]
pub struct CarryLabelsOver(pub Layer);

impl Job for CarryLabelsOver {
    const NAME: &str = "carry labels over";
    type Role = Clerk;
    type Output = Parcel<Step>;

    async fn run(self, clerk: &mut Clerk) -> Result<Parcel<Step>> {
        let store = clerk.store().await?;
        Ok(Parcel::new(&carry_over(&store, &clerk.catalog, &clerk.log, self.0).await?))
    }
}
