//! What a cut into regions would make and lose.

use std::ops::RangeInclusive;

use super::text::{count, number};
use crate::project::{ImageId, Items, LabelId, Labeling, Layer, MAX_ITEMS};
use crate::vision::DEFAULT_REGIONS;

/// The numbers of regions an image that can be asked for.
pub const SIZES: RangeInclusive<u32> = 6..=400;

/// As many images as can be cut while a slider is being moved.
const MOST_TRIAL_IMAGES: usize = 48;

/// The size to offer first for so many images.
pub fn first_size(images: usize, in_force: Option<Layer>) -> u32 {
    let fitting = DEFAULT_REGIONS.min((MAX_ITEMS / images.max(1)) as u32);
    in_force.map_or(fitting, |layer| layer.regions_per_image).max(*SIZES.start())
}

/// How many regions a size comes to, in words, or else why that is too many.
pub fn total(images: usize, per_image: u32) -> Result<String, String> {
    match per_image as usize * images {
        all @ ..=MAX_ITEMS => Ok(format!("Up to {per_image} an image, {} in all.", number(all))),
        _ => Err(format!("Too many: a project holds at most {} regions.", number(MAX_ITEMS))),
    }
}

/// Some of the images that have labelled regions, to try a new cut on.
pub struct LossTrial {
    /// Each with the label of each of its regions.
    pub images: Vec<(ImageId, Vec<Option<LabelId>>)>,
    labelled: usize,
    is_sample: bool,
}

impl LossTrial {
    /// Spreads them evenly over all.
    pub fn new(regions: Items, labeling: &Labeling) -> Self {
        let mut images = Vec::from_iter(labeling.labelled().map(|(it, _)| regions.get(it).image));
        let labelled = images.len();
        images.sort();
        images.dedup();
        let stride = images.len().div_ceil(MOST_TRIAL_IMAGES).max(1);
        let with_labels =
            |image| (image, regions.in_image(image).iter().map(|&it| labeling.label(it)).collect());
        let images = images.into_iter().step_by(stride).map(with_labels).collect();
        Self { images, labelled, is_sample: stride > 1 }
    }

    /// Scales the labels that these images would lose up to all images.
    pub fn loss(&self, lost: usize) -> Loss {
        let tried = self.images.iter().flat_map(|(_, labels)| labels).flatten().count();
        let lost = (lost as f64 / tried.max(1) as f64 * self.labelled as f64).round() as usize;
        Loss { labelled: self.labelled, lost, is_estimate: self.is_sample }
    }
}

/// What a new cut would do to the labelled regions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Loss {
    labelled: usize,
    /// Those that would leave no label.
    lost: usize,
    is_estimate: bool,
}

impl Loss {
    /// For the dialog.
    pub fn text(self) -> String {
        if self.lost == 0 {
            return "Labels carry over to the regions that they overlap, and you can undo the cut."
                .to_owned();
        }
        format!(
            "{}{} of your {} will lose their label, since they cover too little of a new region. \
             Undo brings them back.",
            if self.is_estimate { "About " } else { "" },
            number(self.lost),
            count(self.labelled, "labelled region"),
        )
    }
}
