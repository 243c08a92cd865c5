//! An image's regions as Coppice's own JSON lists them.

use serde::Serialize;

use super::run_lengths::{Shape, Tracer};
use crate::formats::json::PredictionRecord;
use crate::learn::Prediction;
use crate::project::{LabelId, LabelTree, Source};
use crate::vision::Segmentation;

/// One region. Its box, area and run lengths are in the pixels of the segmentation.
#[derive(Debug, Serialize)]
pub struct RegionRecord<'a> {
    #[serde(flatten)]
    shape: Shape,
    label: Option<&'a str>,
    source: Option<Source>,
    prediction: Option<PredictionRecord<'a>>,
}

impl<'a> RegionRecord<'a> {
    /// Every region in order of number. A prediction is listed only where there is no label.
    pub fn list(
        segmentation: &Segmentation,
        labels: &'a LabelTree,
        label_of_region: impl Fn(u32) -> Option<(LabelId, Source)>,
        prediction_of_region: impl Fn(u32) -> Option<Prediction>,
    ) -> Vec<Self> {
        let (mut tracer, mut row) = (Tracer::new(), Vec::new());
        for y in 0..segmentation.height() {
            row.clear();
            segmentation
                .row(y)
                .for_each(|(columns, region)| row.resize(columns.end as usize, region));
            tracer.push_row(&row);
        }
        let record = |(region, shape)| {
            let (label, source) = label_of_region(region).unzip();
            let prediction = prediction_of_region(region).filter(|_| label.is_none());
            Self {
                shape,
                label: label.map(|label| labels.name(label)),
                source,
                prediction: prediction.map(|prediction| PredictionRecord::new(prediction, labels)),
            }
        };
        tracer.finish().into_iter().map(record).collect()
    }
}
