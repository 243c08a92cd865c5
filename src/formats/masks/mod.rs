//! Labelled regions as pixels: palette PNG masks and COCO.
//!
//! Everything is in the frame of the upright image, after EXIF orientation.

mod archive;
mod brush;
mod coco;
mod enlarge;
mod painting;
mod palette;
mod region_labels;
mod regions;
mod run_lengths;
#[cfg(test)]
mod tests;

pub use archive::{MaskArchive, MaskFormat};
pub use painting::{Painting, Shares};
pub use palette::{LabelNumberError, labelmap};
pub use region_labels::RegionLabels;
pub use regions::RegionRecord;
