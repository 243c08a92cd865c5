//! What was said of each image's regions, as the exports take it.

use std::collections::BTreeMap;

use super::{Painting, RegionRecord};
use crate::formats::ExportOptions;
use crate::learn::{Prediction, Predictions};
use crate::project::{ImageId, ItemId, Items, LabelId, Ledger, PaintedStroke, Source};
use crate::vision::Segmentation;

/// The labels, predictions and strokes of a collection of regions. A removed region has none.
pub struct RegionLabels<'a> {
    pub regions: Items<'a>,
    ledger: &'a Ledger,
    predictions: &'a Predictions,
    strokes: BTreeMap<ImageId, Vec<PaintedStroke<'a>>>,
}

impl<'a> RegionLabels<'a> {
    /// `ledger` is the log as the regions see it.
    pub fn new(regions: Items<'a>, ledger: &'a Ledger, predictions: &'a Predictions) -> Self {
        Self { regions, ledger, predictions, strokes: ledger.strokes() }
    }

    /// The image's regions for the JSON.
    pub fn records(&self, image: ImageId, mask: &Segmentation) -> Vec<RegionRecord<'a>> {
        let (label, prediction) =
            (|region| self.label(image, region), |region| self.prediction(image, region));
        RegionRecord::list(mask, self.ledger.labels(), label, prediction)
    }

    /// The image as a mask export fills it.
    pub fn painting<'m>(
        &'m self,
        image: ImageId,
        mask: &'m Segmentation,
        options: ExportOptions,
    ) -> Painting<'m> {
        let cut = |label| options.cut(label, self.ledger.labels());
        let is_chosen = |held: &(LabelId, Source)| options.inherited || held.1 != Source::Inherited;
        let label = |region| Some(cut(self.label(image, region).filter(is_chosen)?.0));
        let predicted = |region| {
            Some(cut(self.prediction(image, region).filter(|_| options.predictions)?.label))
        };
        let strokes = self.strokes.get(&image).into_iter().flatten();
        Painting::new(mask, label, strokes.map(|it| (it.stroke, cut(it.label))))
            .with_predictions(predicted)
    }

    fn label(&self, image: ImageId, region: u32) -> Option<(LabelId, Source)> {
        let held = self.ledger.labeling().get(self.item(image, region)?)?;
        Some((held.label, held.source))
    }

    fn prediction(&self, image: ImageId, region: u32) -> Option<Prediction> {
        self.predictions.get(self.item(image, region)?, self.ledger.labeling())
    }

    fn item(&self, image: ImageId, region: u32) -> Option<ItemId> {
        let item = *self.regions.in_image(image).get(region as usize)?;
        (!self.ledger.labeling().removed().contains(item)).then_some(item)
    }
}
