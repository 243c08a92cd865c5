//! Finds an image's size, orientation and capture time, and that it is whole, without decoding it.

use heifer::heifer_isobmff::boxes::Property;
use heifer::heifer_isobmff::{Error as HeifError, HeifFile};
use serde::{Deserialize, Serialize};

use super::exif::{Directory, tag};
use super::mending::misstated_subsampling;
use super::netpbm::Netpbm;
use super::{DecodeError, Format, MAX_PIXELS, Orientation, check_size, jpeg};

/// What is known of an image file without decoding it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    pub format: Format,
    /// As displayed, after orientation.
    pub width: u32,
    pub height: u32,
    /// Upright for AVIF and HEIC, whose decoders do the turning.
    pub orientation: Orientation,
    /// The camera's own clock, in seconds from 1970 with no time zone.
    pub captured_s: Option<i64>,
    /// Whether browsers lack its format, or would not all show it as a photo viewer does.
    pub needs_codec: bool,
    /// Whether the usual training loaders show it as Coppice does, transparency aside.
    suits_loaders: bool,
    is_lossless: bool,
    /// Whether any pixel can be transparent.
    pub has_alpha: bool,
    /// False if the mark of the image's end is missing, so that only decoding tells if it is whole.
    pub(super) has_end: bool,
}

/// Reads the header, and refuses a file that is too large or of no known format.
pub fn inspect(bytes: &[u8]) -> Result<Header, DecodeError> {
    check_size(bytes.len() as u64)?;
    let format = Format::of(bytes)?;
    let mut header = Header {
        format,
        width: 0,
        height: 0,
        orientation: Orientation::UPRIGHT,
        captured_s: None,
        needs_codec: !format.suits_browsers(),
        suits_loaders: false,
        is_lossless: matches!(format, Format::Png | Format::Bmp | Format::Tiff | Format::Netpbm),
        has_alpha: false,
        has_end: true,
    };
    let file = File { bytes, format };
    let (width, height) = match format {
        Format::Jpeg => jpeg(file, &mut header),
        Format::Png => png(file, &mut header),
        Format::WebP => webp(file, &mut header),
        Format::Gif => gif(file),
        Format::Bmp => bmp(file, &mut header),
        Format::Netpbm => netpbm(file),
        Format::Tiff => tiff(file, &mut header),
        Format::Avif | Format::Heic => heif(file, &mut header).map_err(|error| match error {
            HeifError::UnexpectedEof => DecodeError::CutOff(format),
            _ => DecodeError::Damaged(format),
        }),
    }?;
    let (width, height) = header.orientation.displayed_size(width, height);
    match u64::from(width) * u64::from(height) {
        0 => Err(DecodeError::Damaged(format)),
        1..=MAX_PIXELS => Ok(Header { width, height, ..header }),
        _ => Err(DecodeError::TooManyPixels { width, height }),
    }
}

/// Width and height as stored.
type Size = (u32, u32);

/// A file in which any read past the end means that it was cut off.
#[derive(Clone, Copy)]
struct File<'a> {
    bytes: &'a [u8],
    format: Format,
}

impl<'a> File<'a> {
    fn slice(self, start: usize, length: u32) -> Result<&'a [u8], DecodeError> {
        let rest = self.bytes.get(start..).unwrap_or_default();
        rest.get(..length as usize).ok_or(DecodeError::CutOff(self.format))
    }

    fn big_endian(self, start: usize, length: u32) -> Result<u32, DecodeError> {
        Ok(self.slice(start, length)?.iter().fold(0, |sum, &byte| sum << 8 | u32::from(byte)))
    }

    fn little_endian(self, start: usize, length: u32) -> Result<u32, DecodeError> {
        Ok(self.big_endian(start, length)?.swap_bytes() >> (32 - 8 * length))
    }
}

impl Header {
    /// What a training set must hold in its place, for loaders to see what Coppice showed.
    pub fn conversion(&self, is_transparent: bool) -> Option<Format> {
        let format = if self.is_lossless { Format::Png } else { Format::Jpeg };
        (!self.suits_loaders || is_transparent).then_some(format)
    }

    fn take_exif(&mut self, exif: &[u8]) {
        if let Some(directory) = Directory::first(exif) {
            self.orientation = directory.orientation();
            self.captured_s = directory.captured_s();
        }
    }
}

fn jpeg(file: File, header: &mut Header) -> Result<Size, DecodeError> {
    let (segments, end) = jpeg::segments(file.bytes)?;
    if end.is_none() && segments.iter().all(|segment| segment.marker != jpeg::START_OF_SCAN) {
        return Err(DecodeError::CutOff(file.format));
    }
    let frame = segments.iter().find(|segment| matches!(segment.marker, 0xc0..=0xc3 | 0xc9..=0xcb));
    let frame = frame.ok_or(DecodeError::Damaged(file.format))?;
    let (0xc0..=0xc2, &[8, y_high, y_low, x_high, x_low, channels, ..]) =
        (frame.marker, frame.content)
    else {
        return Err(DecodeError::Unsupported("12-bit, lossless or arithmetic JPEG"));
    };
    let exif = segments.iter().find_map(jpeg::Segment::exif).unwrap_or_default();
    header.take_exif(exif);
    if Directory::first(exif).is_none_or(|exif| !exif.has(tag::ORIENTATION)) {
        let packets = segments.iter().filter(|segment| segment.marker == jpeg::EXIF_OR_XMP);
        let stated = packets.filter_map(|segment| Orientation::in_xmp(segment.content)).next();
        header.orientation = stated.unwrap_or(Orientation::UPRIGHT);
        // Browsers do not look there.
        header.needs_codec = header.orientation != Orientation::UPRIGHT;
    }
    header.has_end = end.is_some();
    header.needs_codec |= !header.has_end;
    let profile = segments.iter().find(|segment| segment.is_colour_profile());
    header.suits_loaders = header.has_end
        && header.orientation == Orientation::UPRIGHT
        && channels <= 3
        && profile.is_none_or(|profile| names_srgb(profile.content));
    Ok((u16::from_be_bytes([x_high, x_low]).into(), u16::from_be_bytes([y_high, y_low]).into()))
}

/// Loaders ignore colour profiles, which is right only for this one.
fn names_srgb(profile: &[u8]) -> bool {
    [&b"sRGB"[..], b"s\0R\0G\0B"].iter().any(|name| memchr::memmem::find(profile, name).is_some())
}

fn png(file: File, header: &mut Header) -> Result<Size, DecodeError> {
    if file.slice(12, 4)? != b"IHDR" {
        return Err(DecodeError::Damaged(file.format));
    }
    const SRGB_GAMMA: u32 = 45_455;
    let (mut at, mut has_pixels, mut is_srgb) = (8, false, true);
    header.has_alpha = file.big_endian(25, 1)? & 4 != 0;
    while let Ok(kind) = file.slice(at + 4, 4)
        && kind != b"IEND"
    {
        let content = file.slice(at + 8, file.big_endian(at, 4)?)?;
        match kind {
            b"IDAT" => has_pixels = true,
            b"eXIf" => header.take_exif(content),
            b"tRNS" => header.has_alpha = true,
            b"iCCP" => is_srgb &= names_srgb(content),
            b"gAMA" => is_srgb &= file.big_endian(at + 8, 4)?.abs_diff(SRGB_GAMMA) < 500,
            _ => {}
        }
        at += 12 + content.len();
    }
    header.has_end = file.slice(at + 4, 4).is_ok();
    if !header.has_end && (!has_pixels || at > file.bytes.len()) {
        return Err(DecodeError::CutOff(file.format));
    }
    header.needs_codec = file.big_endian(24, 1)? == 16
        || header.orientation != Orientation::UPRIGHT
        || !header.has_end;
    header.suits_loaders = is_srgb && !header.needs_codec;
    Ok((file.big_endian(16, 4)?, file.big_endian(20, 4)?))
}

fn webp(file: File, header: &mut Header) -> Result<Size, DecodeError> {
    let end = 8 + file.slice(8, file.little_endian(4, 4)?)?.len();
    let mut at = 12;
    while at + 8 <= end {
        let content = file.slice(at + 8, file.little_endian(at + 4, 4)?)?;
        match file.slice(at, 4)? {
            b"EXIF" => header.take_exif(content),
            b"VP8L" => header.is_lossless = true,
            _ => {}
        }
        at += 8 + content.len().next_multiple_of(2);
    }
    header.needs_codec = header.orientation != Orientation::UPRIGHT;
    const SIDE: u32 = (1 << 14) - 1;
    Ok(match file.slice(12, 4)? {
        b"VP8X" => (file.little_endian(24, 3)? + 1, file.little_endian(27, 3)? + 1),
        b"VP8L" => {
            let sides = file.little_endian(21, 4)?;
            ((sides & SIDE) + 1, (sides >> 14 & SIDE) + 1)
        }
        _ => (file.little_endian(26, 2)? & SIDE, file.little_endian(28, 2)? & SIDE),
    })
}

/// Walks to the end of the first frame, the only one that is shown.
fn gif(file: File) -> Result<Size, DecodeError> {
    let palette_bytes = |flags: u32| if flags & 0x80 == 0 { 0 } else { 6_usize << (flags & 7) };
    let mut at = 13 + palette_bytes(file.big_endian(10, 1)?);
    loop {
        let is_frame = file.slice(at, 1)? == b",";
        at += if is_frame { 11 + palette_bytes(file.big_endian(at + 9, 1)?) } else { 2 };
        while let length @ 1.. = file.big_endian(at, 1)? {
            at += 1 + length as usize;
        }
        at += 1;
        if is_frame {
            return Ok((file.little_endian(6, 2)?, file.little_endian(8, 2)?));
        }
    }
}

fn netpbm(file: File) -> Result<Size, DecodeError> {
    let netpbm = Netpbm::parse(file.bytes).ok_or(DecodeError::Damaged(file.format))?;
    netpbm.check_length().map(|()| (netpbm.width, netpbm.height))
}

fn bmp(file: File, header: &mut Header) -> Result<Size, DecodeError> {
    match file.little_endian(14, 4)? {
        12 => return Ok((file.little_endian(18, 2)?, file.little_endian(20, 2)?)),
        16..=124 => {}
        _ => return Err(DecodeError::Unknown),
    }
    // A negative height means that the rows run from the top.
    let height = file.little_endian(22, 4)?.cast_signed().unsigned_abs();
    let width = file.little_endian(18, 4)?;
    header.suits_loaders = file.little_endian(28, 2)? == 24;
    if matches!(file.little_endian(30, 4)?, 0 | 3) {
        let row_bytes = (u64::from(width) * u64::from(file.little_endian(28, 2)?)).div_ceil(8);
        let pixel_bytes = row_bytes.saturating_mul(height.into()).try_into().unwrap_or(u32::MAX);
        file.slice(file.little_endian(10, 4)? as usize, pixel_bytes)?;
    }
    Ok((width, height))
}

fn tiff(file: File, header: &mut Header) -> Result<Size, DecodeError> {
    let directory = Directory::first(file.bytes).ok_or(DecodeError::CutOff(file.format))?;
    let number = |tag| directory.number(tag).unwrap_or(0);
    // Most RAW formats are TIFFs that start with a preview, or with a sensor's mosaic.
    let starts_with_preview = number(tag::SUBFILE_TYPE) & 1 == 1 || !directory.has(tag::WIDTH);
    if (directory.has(tag::MAKE) && directory.has(tag::SUB_DIRECTORIES) && starts_with_preview)
        || directory.has(tag::DNG_VERSION)
        || number(tag::PHOTOMETRIC) == 32803
    {
        return Err(DecodeError::CameraRaw);
    }
    header.take_exif(file.bytes);
    Ok((number(tag::WIDTH), number(tag::HEIGHT)))
}

fn heif(file: File, header: &mut Header) -> Result<Size, HeifError> {
    let heif = HeifFile::parse(file.bytes)?;
    let image = heif.primary_id;
    header.needs_codec |= misstated_subsampling(file.bytes).is_some();
    // Fails if the picture's bytes, or those of any tile, lie past the end.
    for &item in heif.referenced_items(image, b"dimg").iter().chain([&image]) {
        if heif.item(item)?.location.is_some() {
            heif.item_data(item)?;
        }
    }
    let exif = heif.exif(image).ok().flatten().unwrap_or_default();
    header.captured_s = Directory::first(&exif).and_then(|exif| exif.captured_s());
    let whole = |(over, under): (u32, u32)| (f64::from(over) / f64::from(under)).round() as u32;
    let stored = heif.image_size(image)?.unwrap_or_default();
    Ok(heif.item_properties(image)?.fold(stored, |size, property| match *property {
        Property::CleanAperture { width, height, .. } => {
            (whole(width).min(size.0), whole(height).min(size.1))
        }
        Property::Rotation(1 | 3) => (size.1, size.0),
        _ => size,
    }))
}
