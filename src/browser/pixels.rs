//! The browser's own image codecs.

use js_sys::{Array, Uint8Array};
use wasm_bindgen::{Clamped, JsCast};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, ImageData, ImageEncodeOptions, OffscreenCanvas, OffscreenCanvasRenderingContext2d,
};

use super::bindings::{DecodeResult, Frame, ImageDecoder, has_global, options, scope};
use super::blob;
use crate::decode::{Decoded, Format, Header, Orientation};
use crate::fault::{Fault, Result};
use crate::vision::Picture;

/// A JPEG decodes several times faster at an eighth or a quarter of its size, so a picture may
/// come out as small as this share of the side that was asked for.
const LEAST_SHARE_OF_SIDE: f64 = 0.75;

/// Below this many pixels, JPEG's blocks would show when a tile is enlarged.
const LOSSLESS_PIXELS: u32 = 128 * 128;
const PREVIEW_QUALITY: f64 = 0.85;
const EXPORT_QUALITY: f64 = 0.95;

/// Fits twice a preview.
const SCRATCH_SIDE: u32 = 1_280;

thread_local! {
    /// Making a canvas for every picture costs as much as decoding a small one.
    static SCRATCH: Option<OffscreenCanvasRenderingContext2d> =
        canvas(SCRATCH_SIDE, SCRATCH_SIDE).ok();
}

/// The upright first frame of a file, no larger than `longest_side`. The browser may take over the
/// whole buffer of `bytes`, which spares it a copy.
pub async fn decode(bytes: Uint8Array, header: &Header, longest_side: u32) -> Result<Decoded> {
    let damaged = |_| Fault::new("The image is damaged, or this browser cannot decode it.");
    let least_side = f64::from(longest_side) * LEAST_SHARE_OF_SIDE;
    let eighths = (8.0 * least_side / f64::from(header.width.max(header.height))).ceil();
    // `createImageBitmap` takes a blob, which costs a trip to the browser's own process and back.
    let is_quicker = eighths < 8.0 || header.orientation == Orientation::UPRIGHT;
    if header.format == Format::Jpeg && is_quicker && has_global("ImageDecoder") {
        let frame = decode_jpeg(bytes, header, eighths.min(8.0) / 8.0).await.map_err(damaged)?;
        let (width, height) = frame.size();
        let is_ready =
            header.orientation == Orientation::UPRIGHT && width.max(height) <= 2 * longest_side;
        let picture = match is_ready && frame.converts_to_rgba() {
            true => frame.copied().await?.fit_within(longest_side),
            false => frame.drawn(longest_side)?.picture,
        };
        let (width, height) = (header.width, header.height);
        return Ok(Decoded { picture, width, height, is_transparent: false });
    }
    let bitmap = scope().create_image_bitmap(&blob::of(&bytes, header.format.mime())?);
    let frame = OpenFrame(
        JsFuture::from(bitmap).await.map_err(Fault::from).map_err(damaged)?.unchecked_into(),
    );
    frame.drawn(longest_side)
}

async fn decode_jpeg(bytes: Uint8Array, header: &Header, scale: f64) -> Result<OpenFrame> {
    let reduced = |side: u32| (f64::from(side) * scale).ceil().into();
    let decoder = ImageDecoder::new(&options([
        ("transfer", Array::of1(&bytes.buffer()).into()),
        ("data", bytes.into()),
        ("type", header.format.mime().into()),
        ("desiredWidth", reduced(header.width)),
        ("desiredHeight", reduced(header.height)),
    ]))?;
    let decoded = JsFuture::from(decoder.decode()).await;
    decoder.close();
    Ok(OpenFrame(decoded?.unchecked_into::<DecodeResult>().image()))
}

/// Decoded pixels, which the garbage collector is too slow to free.
struct OpenFrame(Frame);

impl Drop for OpenFrame {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl OpenFrame {
    fn size(&self) -> (u32, u32) {
        let video_size = self.0.display_width().zip(self.0.display_height());
        video_size.unwrap_or_else(|| (self.0.width(), self.0.height()))
    }

    /// A browser that does not know the option ignores it, even with a value that is not allowed.
    fn converts_to_rgba(&self) -> bool {
        self.0.allocation_size(&options([("format", "none".into())])).is_err()
    }

    /// Chromium keeps a copy of the last thousand pictures drawn on a canvas, and this leaves none.
    async fn copied(&self) -> Result<Picture> {
        let (width, height) = self.size();
        let rgba = Uint8Array::new_with_length(4 * width * height);
        JsFuture::from(self.0.copy_to(&rgba, &options([("format", "RGBA".into())]))).await?;
        Ok(Picture::from_rgba(width, height, &rgba.to_vec()))
    }

    /// The canvas shrinks to twice the size, which spares copying a whole photo into wasm. The
    /// last step is ours, since it decides the features and canvases differ between browsers.
    fn drawn(&self, longest_side: u32) -> Result<Decoded> {
        let (width, height) = self.size();
        let scale = (2.0 * f64::from(longest_side) / f64::from(width.max(height))).min(1.0);
        let [width, height] =
            [width, height].map(|side| (f64::from(side) * scale).round().max(1.0));
        let scratch =
            SCRATCH.with(Clone::clone).filter(|_| width.max(height) <= SCRATCH_SIDE.into());
        let context = scratch.map_or_else(|| canvas(width as u32, height as u32), Ok)?;
        js_sys::Reflect::set(&context, &"imageSmoothingQuality".into(), &"medium".into())?;
        context.clear_rect(0.0, 0.0, width, height);
        context.draw_image_with_image_bitmap_and_dw_and_dh(
            self.0.unchecked_ref(),
            0.0,
            0.0,
            width,
            height,
        )?;
        let rgba = context.get_image_data(0.0, 0.0, width, height)?.data();
        let picture =
            Picture::from_rgba(width as u32, height as u32, &rgba).fit_within(longest_side);
        let is_transparent = rgba.as_chunks::<4>().0.iter().any(|pixel| pixel[3] < u8::MAX);
        let (width, height) = self.size();
        Ok(Decoded { picture, width, height, is_transparent })
    }
}

/// The type to show a picture in: JPEG, or PNG for a tiny one.
pub fn display_type(picture: &Picture) -> &'static str {
    if picture.width() * picture.height() <= LOSSLESS_PIXELS { "image/png" } else { "image/jpeg" }
}

/// The picture as a file of this media type.
pub async fn encode(picture: &Picture, mime: &str) -> Result<Blob> {
    encode_canvas(&canvas_of(picture)?, mime).await
}

/// The picture as a JPEG or PNG file that is good enough to stand in for its original.
pub async fn encode_for_export(picture: &Picture, format: Format) -> Result<Blob> {
    encode_at(&canvas_of(picture)?, format.mime(), EXPORT_QUALITY).await
}

/// A canvas that shows the picture.
pub fn canvas_of(picture: &Picture) -> Result<OffscreenCanvasRenderingContext2d> {
    let (width, height) = (picture.width(), picture.height());
    let context = canvas(width, height)?;
    // The image data is a view of these bytes, so they must outlive it.
    let rgba = picture.to_rgba();
    let pixels = ImageData::new_with_u8_clamped_array(Clamped(&rgba), width)?;
    context.put_image_data(&pixels, 0.0, 0.0)?;
    Ok(context)
}

/// What the canvas shows, as a file of this media type.
pub async fn encode_canvas(
    context: &OffscreenCanvasRenderingContext2d,
    mime: &str,
) -> Result<Blob> {
    encode_at(context, mime, PREVIEW_QUALITY).await
}

async fn encode_at(
    context: &OffscreenCanvasRenderingContext2d,
    mime: &str,
    quality: f64,
) -> Result<Blob> {
    let options = ImageEncodeOptions::new();
    options.set_type(mime);
    options.set_quality(quality);
    let encoding = context.canvas().convert_to_blob_with_options(&options)?;
    Ok(JsFuture::from(encoding).await?.unchecked_into())
}

/// Some privacy settings answer a canvas with made-up pixels. Others add a little noise, which does
/// no harm.
pub fn require_readable_canvas() -> Result<()> {
    const GREY: u8 = 0x80;
    let context = canvas(8, 8)?;
    context.set_fill_style_str("#808080");
    context.fill_rect(0.0, 0.0, 8.0, 8.0);
    let rgba = context.get_image_data(0.0, 0.0, 8.0, 8.0)?.data();
    let is_grey = |pixel: &[u8]| pixel[..3].iter().all(|value| value.abs_diff(GREY) < 16);
    rgba.chunks(4).all(is_grey).then_some(()).ok_or_else(|| {
        Fault::new(
            "This browser hides pictures from the page, to resist fingerprinting. \
             Allow canvas data for this site, then add the images again.",
        )
    })
}

/// A canvas in main memory, since everything drawn on it is read back.
pub fn canvas(width: u32, height: u32) -> Result<OffscreenCanvasRenderingContext2d> {
    let in_memory = options([("willReadFrequently", true.into())]);
    let context =
        OffscreenCanvas::new(width, height)?.get_context_with_context_options("2d", &in_memory)?;
    context.map(JsCast::unchecked_into).ok_or_else(|| Fault::new("The browser refused a canvas."))
}
