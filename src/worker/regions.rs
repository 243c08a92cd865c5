//! Cuts images into regions, and draws them for the page.

use serde::{Deserialize, Serialize};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{CanvasWindingRule, ImageBitmap, Path2d, WorkerGlobalScope};

use super::reading::{decode_preview, open_mask};
use crate::browser::link::{Bytes, Job, Parcel};
use crate::browser::{Result, blob, pixels};
use crate::vision::{Segmentation, slic};

const TILE_SIDE: u32 = 288;
/// A tile shows this many times the region's longer side.
const SURROUNDINGS: f64 = 1.7;

#[derive(Serialize, Deserialize)]
pub struct CutPreviews {
    pub previews: Vec<Bytes>,
    pub regions_per_image: u32,
}

impl Job for CutPreviews {
    const NAME: &str = "cut previews";
    /// Each image's mask and its number of regions.
    type Output = Vec<(Parcel<Segmentation>, u32)>;

    async fn run(self) -> Result<Self::Output> {
        let mut masks = Vec::new();
        for preview in &self.previews {
            let mask = slic(&decode_preview(&preview.0).await?, self.regions_per_image);
            masks.push((Parcel::new(&mask), mask.region_count()));
        }
        Ok(masks)
    }
}

/// A mask as SVG paths, one for each region.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Outlines {
    pub width: u32,
    pub height: u32,
    pub paths: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct TraceOutlines(pub Bytes);

impl Job for TraceOutlines {
    const NAME: &str = "trace outlines";
    type Output = Outlines;

    async fn run(self) -> Result<Outlines> {
        let mask = open_mask(self.0.0)?;
        let paths = (0..mask.region_count()).map(|region| mask.outline(region)).collect();
        Ok(Outlines { width: mask.width(), height: mask.height(), paths })
    }
}

/// A region outlined in its faded surroundings, as a picture that any view can show as a tile.
#[derive(Serialize, Deserialize)]
pub struct DrawTile {
    pub preview: Bytes,
    pub mask: Bytes,
    pub region: u32,
}

impl Job for DrawTile {
    const NAME: &str = "draw tile";
    type Output = Bytes;

    async fn run(self) -> Result<Bytes> {
        let mask = open_mask(self.mask.0)?;
        let (bounds, size) =
            (mask.bounds(self.region), [mask.width(), mask.height()].map(f64::from));
        let extent = f64::from(bounds.width.max(bounds.height));
        let side = (SURROUNDINGS * extent).min(size[0].min(size[1])).max(extent);
        let corner = |start: u32, length: u32, room: f64| {
            let centred = f64::from(start) + (f64::from(length) - side) / 2.0;
            if side <= room { centred.clamp(0.0, room - side) } else { (room - side) / 2.0 }
        };
        let scale = f64::from(TILE_SIDE) / side;

        let worker: WorkerGlobalScope = js_sys::global().unchecked_into();
        let canvas = pixels::canvas(TILE_SIDE, TILE_SIDE)?;
        canvas.scale(scale, scale)?;
        canvas.translate(
            -corner(bounds.x, bounds.width, size[0]),
            -corner(bounds.y, bounds.height, size[1]),
        )?;
        let picture: ImageBitmap =
            JsFuture::from(worker.create_image_bitmap_with_blob(&blob::of(&self.preview.0, "")?)?)
                .await?
                .unchecked_into();
        canvas.draw_image_with_image_bitmap_and_dw_and_dh(&picture, 0.0, 0.0, size[0], size[1])?;
        picture.close();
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
        canvas.set_line_width(3.0 / scale);
        canvas.stroke_with_path(&Path2d::new_with_path_string(&outline)?);
        blob::read(&pixels::encode_canvas(&canvas, "image/jpeg").await?).await.map(Bytes)
    }
}
