//! A clerk's work on labelled regions: exports, and carrying labels over to a new cut.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::archive_writer::ArchiveWriter;
use super::project_copy::ProjectCopy;
use super::reading::open_mask;
use crate::browser::blob_writer::BlobWriter;
use crate::browser::link::{Job, Parcel, SharedBlob, report_progress};
use crate::browser::store::{Series, Store};
use crate::browser::{Fault, Result};
use crate::formats::masks::{MaskArchive, MaskFormat, Painting, RegionRecord};
use crate::formats::{ExportOptions, json};
use crate::learn::Prediction;
use crate::project::stored::StoredError;
use crate::project::{CarryOver, Catalog, ItemId, LabelId, Layer, Ledger, Source, Step};
use crate::vision::Segmentation;

/// The regions of the layer in force.
pub(super) struct Regions {
    copy: Rc<ProjectCopy>,
    store: Store,
    layer: Layer,
    catalog: Catalog,
    ledger: Ledger,
}

impl Regions {
    pub async fn load() -> Result<Option<Self>> {
        let copy = ProjectCopy::current();
        let Some(layer) = copy.ledger.layer() else { return Ok(None) };
        let store = Store::open(copy.project).await?;
        let catalog = copy.catalog.cut(&store.region_counts(layer).await?);
        let ledger = copy.ledger.entries().iter().map(|entry| layer.view(entry)).collect();
        Ok(Some(Self { copy, store, layer, catalog, ledger }))
    }

    /// The JSON of the whole project. Its regions are far larger than their masks, and so are
    /// listed only as they are written.
    pub async fn export_json(&self) -> Result<SharedBlob> {
        let masks = self.store.list(Series::Masks(self.layer), 0..=u32::MAX, u32::MAX).await?;
        let regions_of = |image: ItemId| -> Result<_> {
            if self.catalog.regions_in(image).len() == 0 {
                return Ok(Vec::new());
            }
            let mask = open_mask(masks.get(image.index()).ok_or(StoredError::Damaged)?.clone())?;
            let (label, prediction) =
                (|region| self.label(image, region), |region| self.prediction(image, region));
            Ok(RegionRecord::list(&mask, self.ledger.labels(), label, prediction))
        };
        let mut file = BlobWriter::default();
        json::write_with_regions(&self.copy.snapshot(), regions_of, &mut file)?;
        file.finish()
    }

    async fn require() -> Result<Self> {
        Self::load().await?.ok_or_else(|| Fault::new("The images have not been cut into regions."))
    }

    fn label(&self, image: ItemId, region: u32) -> Option<(LabelId, Source)> {
        let held = self.ledger.labeling().get(self.item(image, region)?)?;
        Some((held.label, held.source))
    }

    fn prediction(&self, image: ItemId, region: u32) -> Option<Prediction> {
        self.copy.region_predictions.get(self.item(image, region)?, self.ledger.labeling())
    }

    fn item(&self, image: ItemId, region: u32) -> Option<ItemId> {
        let item = self.catalog.regions_in(image).nth(region as usize)?;
        (!self.ledger.labeling().removed().contains(item)).then_some(item)
    }

    async fn mask(&self, layer: Layer, image: ItemId) -> Result<Segmentation> {
        open_mask(self.store.get(Series::Masks(layer), image.0).await?.ok_or(StoredError::Damaged)?)
    }

    async fn for_each_painting(
        &self,
        selection: ExportOptions,
        mut visit: impl FnMut(ItemId, &Painting) -> Result<()>,
    ) -> Result<()> {
        let strokes = self.ledger.strokes();
        let cut = |label| Some(selection.cut(label, self.ledger.labels()));
        let images = self.copy.items();
        for &image in images.iter().filter(|&&image| self.catalog.regions_in(image).len() > 0) {
            let mask = &self.mask(self.layer, image).await?;
            let is_selected =
                |held: &(LabelId, Source)| selection.inherited || held.1 != Source::Inherited;
            let label = |region| cut(self.label(image, region).filter(is_selected)?.0);
            let strokes = strokes
                .get(&image)
                .into_iter()
                .flatten()
                .map(|it| (it.stroke, selection.cut(it.label, self.ledger.labels())));
            let predicted = |region| {
                cut(self.prediction(image, region).filter(|_| selection.predictions)?.label)
            };
            visit(image, &Painting::new(mask, label, strokes).with_predictions(predicted))?;
            report_progress(image.0 as f32 / self.copy.catalog.len() as f32);
        }
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
pub struct ExportMasks(pub MaskFormat, pub ExportOptions);

impl Job for ExportMasks {
    const NAME: &str = "export masks";
    type Output = SharedBlob;

    async fn run(self) -> Result<SharedBlob> {
        let regions = Regions::require().await?;
        let (images, mut zip) = (&regions.copy.catalog, ArchiveWriter::new());
        let mut archive = MaskArchive::new(self.0, regions.ledger.labels())?;
        let add = |image, painting: &Painting| {
            let files = archive.add(images.image(image), images.paths(image), painting)?;
            files.iter().try_for_each(|file| zip.add(&file.path, &file.bytes, None))
        };
        regions.for_each_painting(self.1, add).await?;
        archive.finish().iter().try_for_each(|file| zip.add(&file.path, &file.bytes, None))?;
        zip.finish()
    }
}

/// The shares of all images' area that an export would fill with labels and with predictions.
#[derive(Serialize, Deserialize)]
pub struct MeasureMasks(pub ExportOptions);

impl Job for MeasureMasks {
    const NAME: &str = "measure masks";
    type Output = [f64; 2];

    async fn run(self) -> Result<[f64; 2]> {
        let (mut sums, mut images) = ([0.0; 2], 0.0_f64);
        let add = |_, painting: &Painting| {
            let shares = painting.shares();
            sums = [sums[0] + f64::from(shares.labelled), sums[1] + f64::from(shares.predicted)];
            images += 1.0;
            Ok(())
        };
        Regions::require().await?.for_each_painting(self.0, add).await?;
        Ok(sums.map(|sum| sum / images.max(1.0)))
    }
}

/// The step that puts a stored layer in force, with what was said of the last one carried over.
#[derive(Serialize, Deserialize)]
pub struct PutInForce(pub Layer);

impl Job for PutInForce {
    const NAME: &str = "put in force";
    type Output = Parcel<Step>;

    async fn run(self) -> Result<Parcel<Step>> {
        let copy = ProjectCopy::current();
        let counts = Store::open(copy.project).await?.region_counts(self.0).await?;
        let (old, blank) = (Regions::load().await?, Ledger::default());
        let said = old.as_ref().map_or(&blank, |old| &old.ledger);
        let mut carried = CarryOver::new(said, copy.catalog.cut(&counts), copy.ledger.labeling());
        if let Some(old) = &old {
            for image in copy.catalog.items() {
                let regions = Vec::from_iter(old.catalog.regions_in(image));
                if carried.concerns(&regions) {
                    let masks = [old.mask(old.layer, image).await?, old.mask(self.0, image).await?];
                    carried.add(image, &regions, masks.each_ref());
                }
            }
        }
        Ok(Parcel::new(&carried.finish(self.0)))
    }
}
