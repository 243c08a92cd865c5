//! Cuts images into regions, and draws them for the page.

use serde::{Deserialize, Serialize};
use web_sys::{CanvasWindingRule, Path2d};

use super::reading::decode_preview;
use crate::browser::link::Job;
use crate::browser::{blob, pixels};
use crate::fault::Result;
use crate::project::{LabelId, lost_labels};
use crate::storage::{Encoded, Preview};
use crate::vision::{Segmentation, slic};

const TILE_SIDES: [f64; 2] = [128.0, 288.0];
/// Enlarging adds no detail, and this much leaves room for a fine outline.
const ENLARGEMENT: f64 = 2.0;
/// The outline's width as a share of the tile's.
const OUTLINE_WIDTH: f64 = 0.012;

/// Cuts each image into about so many regions.
#[derive(Serialize, Deserialize)]
pub struct CutPreviews {
    pub previews: Vec<Preview>,
    pub regions_per_image: u32,
}

impl Job for CutPreviews {
    const NAME: &str = "cut previews";
    type Role = ();
    /// Each image's mask and its number of regions.
    type Output = Vec<(Encoded<Segmentation>, u32)>;

    async fn run(self, (): &mut ()) -> Result<Self::Output> {
        pixels::require_readable_canvas()?;
        let mut masks = Vec::new();
        for preview in &self.previews {
            let mask = slic(&decode_preview(preview).await?, self.regions_per_image);
            masks.push((Encoded::new(&mask), mask.region_count()));
        }
        Ok(masks)
    }
}

/// How many of one image's labelled regions would leave no label in a cut at another size.
#[derive(Serialize, Deserialize)]
pub struct CountLostLabels {
    pub preview: Preview,
    pub mask: Encoded<Segmentation>,
    /// Of each region of the mask.
    pub labels: Vec<Option<LabelId>>,
    pub regions_per_image: u32,
}

impl Job for CountLostLabels {
    const NAME: &str = "count lost labels";
    type Role = ();
    type Output = usize;

    async fn run(self, (): &mut ()) -> Result<usize> {
        let new = slic(&decode_preview(&self.preview).await?, self.regions_per_image);
        Ok(lost_labels([&self.mask.open()?, &new], &self.labels))
    }
}

/// A mask as SVG paths, one for each region.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Outlines {
    pub width: u32,
    pub height: u32,
    pub paths: Vec<String>,
}

/// Gives a mask's outlines.
#[derive(Serialize, Deserialize)]
pub struct TraceOutlines(pub Encoded<Segmentation>);

impl Job for TraceOutlines {
    const NAME: &str = "trace outlines";
    type Role = ();
    type Output = Outlines;

    async fn run(self, (): &mut ()) -> Result<Outlines> {
        let mask = self.0.open()?;
        let paths = (0..mask.region_count()).map(|region| mask.outline(region)).collect();
        Ok(Outlines { width: mask.width(), height: mask.height(), paths })
    }
}

/// A region outlined in its faded surroundings, as a picture that any view can show as a tile.
#[derive(Serialize, Deserialize)]
pub struct DrawTile {
    pub preview: Preview,
    pub mask: Encoded<Segmentation>,
    pub region: u32,
}

impl Job for DrawTile {
    const NAME: &str = "draw tile";
    type Role = ();
    type Output = Preview;

    async fn run(self, (): &mut ()) -> Result<Preview> {
        let mask = self.mask.open()?;
        let view = mask.surroundings(self.region);
        let side = f64::from(view.width.max(view.height));
        let scale = (ENLARGEMENT * side).clamp(TILE_SIDES[0], TILE_SIDES[1]) / side;
        let scaled = |side: u32| (f64::from(side) * scale).round().max(1.0) as u32;
        let picture = decode_preview(&self.preview).await?.resized(mask.width(), mask.height());
        let picture = picture.cropped(view).resized(scaled(view.width), scaled(view.height));

        let canvas = pixels::canvas_of(&picture)?;
        canvas.scale(scale, scale)?;
        canvas.translate(-f64::from(view.x), -f64::from(view.y))?;
        let outline = mask.outline(self.region);
        let outside = Path2d::new_with_path_string(&format!(
            "M0 0H{}V{}H0z{outline}",
            mask.width(),
            mask.height()
        ))?;
        canvas.set_fill_style_str("rgb(150 150 150 / 50%)");
        canvas.fill_with_path_2d_and_winding(&outside, CanvasWindingRule::Evenodd);
        canvas.set_stroke_style_str("#fff");
        canvas.set_line_join("round");
        canvas.set_line_width(OUTLINE_WIDTH * side);
        canvas.stroke_with_path(&Path2d::new_with_path_string(&outline)?);
        blob::read(&pixels::encode_canvas(&canvas, "image/jpeg").await?)
            .await
            .map(|file| Preview(file.to_vec()))
    }
}
