//! The label of each pixel of one image.

use std::collections::BTreeMap;

use super::brush::Brush;
use super::enlarge::Enlarger;
use crate::project::{LabelId, Stroke};
use crate::vision::{Segmentation, spans};

/// Regions filled with their labels, and brush strokes on top. It can be drawn at any size.
#[derive(Debug, Clone)]
pub struct Painting<'a> {
    segmentation: &'a Segmentation,
    regions: Vec<Paint>,
    strokes: Vec<(&'a Stroke, Paint)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Paint {
    pub label: Option<LabelId>,
    pub is_predicted: bool,
}

/// Parts of an image's area, from 0 to 1.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Shares {
    pub labelled: f32,
    pub predicted: f32,
}

impl<'a> Painting<'a> {
    /// Later strokes cover earlier ones.
    pub fn new(
        segmentation: &'a Segmentation,
        label_of_region: impl Fn(u32) -> Option<LabelId>,
        strokes: impl IntoIterator<Item = (&'a Stroke, LabelId)>,
    ) -> Self {
        let paint = |label| Paint { label, is_predicted: false };
        Self {
            segmentation,
            regions: (0..segmentation.region_count()).map(label_of_region).map(paint).collect(),
            strokes: strokes
                .into_iter()
                .map(|(stroke, label)| (stroke, paint(Some(label))))
                .collect(),
        }
    }

    /// Fills the regions that have no label with their predictions.
    #[must_use]
    pub fn with_predictions(mut self, prediction: impl Fn(u32) -> Option<LabelId>) -> Self {
        for (region, paint) in (0..).zip(&mut self.regions) {
            if paint.label.is_none() {
                *paint = Paint { label: prediction(region), is_predicted: true };
            }
        }
        self
    }

    /// How much of the picture is labelled, and how much predicted.
    pub fn shares(&self) -> Shares {
        let (width, height) = (self.segmentation.width(), self.segmentation.height());
        let mut areas = BTreeMap::<Paint, usize>::new();
        let count = |row: &[Paint]| {
            spans(row).for_each(|(span, paint)| *areas.entry(paint).or_default() += span.len());
        };
        self.draw([width, height], |paint| paint, count);

        let mut shares = Shares::default();
        for (paint, area) in areas.into_iter().filter(|(paint, _)| paint.label.is_some()) {
            let (is_predicted, share) = (paint.is_predicted, area as f32 / (width * height) as f32);
            *if is_predicted { &mut shares.predicted } else { &mut shares.labelled } += share;
        }
        shares
    }

    /// The labels of regions and strokes, with repeats.
    pub(super) fn labels(&self) -> impl Iterator<Item = LabelId> {
        let strokes = self.strokes.iter().map(|(_, paint)| paint);
        self.regions.iter().chain(strokes).filter_map(|paint| paint.label)
    }

    /// Hands over the rows from the top, so that the whole image is never in memory.
    pub(super) fn draw<T: Copy + PartialEq>(
        &self,
        [width, height]: [u32; 2],
        ink: impl Fn(Paint) -> T,
        mut take_row: impl FnMut(&[T]),
    ) {
        let inks: Vec<T> = self.regions.iter().copied().map(&ink).collect();
        let mut row = vec![inks[0]; width as usize];
        let mut regions = Enlarger::new(self.segmentation, &inks, [width, height]);
        let brushes: Vec<_> = self
            .strokes
            .iter()
            .map(|&(path, paint)| (Brush::new(path, width), ink(paint)))
            .collect();
        for y in 0..height {
            regions.draw_row(y, &mut row);
            for (brush, ink) in &brushes {
                brush.spans(y).for_each(|span| row[span].fill(*ink));
            }
            take_row(&row);
        }
    }
}
