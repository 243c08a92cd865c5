//! Decodes the files that browsers do not show as a photo viewer would.

mod channels;
mod jpeg;
mod netpbm;
mod range;
mod raster;
mod tiff;

use std::borrow::Cow;
use std::io::Cursor;

use self::raster::{Alpha, Colour, Encoding, Raster};
use super::{DecodeError, Format, Header, MAX_FILE_BYTES, MAX_PIXELS, Orientation, inspect};
use crate::vision::Picture;

/// What a codec makes of a file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Decoded {
    /// Upright, and shrunk to the size that was asked for.
    pub picture: Picture,
    /// Of the whole image, as displayed.
    pub width: u32,
    pub height: u32,
    /// Whether any of it was transparent. Only the browser's codecs tell.
    pub is_transparent: bool,
}

/// A picture as it is stored, and the ICC profile that says what its colours mean.
type Profiled = (Picture, Option<Vec<u8>>);

/// Decodes a file whose header [needs a codec](super::Header::needs_codec).
pub fn decode(bytes: &[u8], longest_side: u32) -> Result<Decoded, DecodeError> {
    let header = inspect(bytes)?;
    let (stored, profile) = match header.format {
        Format::Tiff => tiff::read(bytes)?,
        Format::Png => read_png(bytes, &header)?,
        Format::Jpeg => jpeg::read(bytes, &header)?,
        Format::Heic => (read_heic(bytes)?, None),
        Format::Netpbm => (netpbm::read(bytes)?.render(), None),
        _ => return Err(DecodeError::Unsupported("this format without a browser")),
    };
    let (width, height) = header.orientation.displayed_size(stored.width(), stored.height());
    let picture = upright(stored.fit_within(longest_side), header.orientation);
    let picture = profile.and_then(|profile| in_srgb(&picture, &profile)).unwrap_or(picture);
    Ok(Decoded { picture, width, height, is_transparent: false })
}

/// Nothing, if the profile is damaged or not for red, green and blue.
fn in_srgb(picture: &Picture, profile: &[u8]) -> Option<Picture> {
    profile.get(16..20).filter(|space| *space == b"RGB ")?;
    let (source, mut srgb) =
        (qcms::Profile::new_from_slice(profile, false)?, qcms::Profile::new_sRGB());
    srgb.precache_output_transform();
    let transform =
        qcms::Transform::new(&source, &srgb, qcms::DataType::RGB8, qcms::Intent::default())?;
    let mut rgb = picture.rgb().to_vec();
    transform.apply(&mut rgb);
    Some(Picture::new(picture.width(), picture.height(), rgb))
}

/// Room for an image's samples, which are held to the same limit as an uncompressed file.
fn sample_buffer(length: usize) -> Result<Vec<u8>, DecodeError> {
    super::check_size(length as u64).map(|()| vec![0; length])
}

fn read_png(bytes: &[u8], header: &Header) -> Result<Profiled, DecodeError> {
    const END: &[u8] = b"\0\0\0\0IEND\xae\x42\x60\x82";
    let fault = if header.has_end { DecodeError::Damaged } else { DecodeError::CutOff };
    let damaged = |_| fault(Format::Png);
    let bytes = if header.has_end { Cow::from(bytes) } else { [bytes, END].concat().into() };
    let limits = png::Limits { bytes: MAX_FILE_BYTES as usize };
    let mut decoder = png::Decoder::new_with_limits(Cursor::new(bytes), limits);
    decoder.set_transformations(png::Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);

    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut data = sample_buffer(reader.output_buffer_size().unwrap_or(usize::MAX))?;
    let frame = reader.next_frame(&mut data).map_err(damaged)?;
    let channels = frame.color_type.samples();
    let raster = Raster {
        data,
        width: frame.width,
        height: frame.height,
        channels,
        planar: false,
        encoding: Encoding::Packed { bits: frame.bit_depth as usize },
        colour: if channels < 3 { Colour::Grey } else { Colour::Rgb },
        alpha: channels.is_multiple_of(2).then_some(Alpha::Straight),
        no_data: None,
    };
    Ok((raster.render(), reader.info().icc_profile.as_deref().map(Vec::from)))
}

fn read_heic(bytes: &[u8]) -> Result<Picture, DecodeError> {
    let options = heifer::Options { max_threads: 1, max_pixels: MAX_PIXELS };
    // An HDR transfer curve has no conversion to sRGB, and looks flat but clear without one.
    let image = match heifer::decode_srgb_rgba8(bytes, &options) {
        Err(heifer::Error::Unsupported(_)) => heifer::decode_rgba8(bytes, &options),
        outcome => outcome,
    };
    match image {
        Ok(image) if !image.data.is_empty() => {
            Ok(Picture::from_rgba(image.width, image.height, &image.data))
        }
        Err(heifer::Error::Unsupported(_)) => Err(DecodeError::Unsupported("this kind of HEIF")),
        _ => Err(DecodeError::Damaged(Format::Heic)),
    }
}

/// The picture as it is to be shown.
pub fn upright(stored: Picture, orientation: Orientation) -> Picture {
    if orientation == Orientation::UPRIGHT {
        return stored;
    }
    let (width, height) = orientation.displayed_size(stored.width(), stored.height());
    let pixels = stored.rgb().as_chunks::<3>().0;
    let rgb = (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).flat_map(|(x, y)| {
        let (x, y) = orientation.stored_position(x, y, stored.width(), stored.height());
        pixels[(y * stored.width() + x) as usize]
    });
    Picture::new(width, height, rgb.collect())
}
