//! The segments of a JPEG file.

use std::ops::Range;

use super::exif::Directory;
use super::{DecodeError, Format, Orientation};

pub(super) const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
pub(super) const START_OF_SCAN: u8 = 0xda;
pub(super) const EXIF_OR_XMP: u8 = 0xe1;
const COMMENT: u8 = 0xfe;

pub(super) struct Segment<'a> {
    pub marker: u8,
    pub content: &'a [u8],
    /// Where it lies in the file, with its marker and length.
    span: Range<usize>,
}

impl<'a> Segment<'a> {
    pub fn exif(&self) -> Option<&'a [u8]> {
        self.content.get(6..).filter(|_| self.is(EXIF_OR_XMP, b"Exif\0"))
    }

    pub fn is_colour_profile(&self) -> bool {
        self.is(0xe2, b"ICC_PROFILE\0")
    }

    /// Whether the pixels come out the same without it.
    fn is_metadata(&self) -> bool {
        let tells_colours =
            self.is_colour_profile() || self.is(0xe0, b"JFIF\0") || self.is(0xee, b"Adobe");
        matches!(self.marker, 0xe0..=0xef | COMMENT) && !tells_colours
    }

    fn is(&self, marker: u8, name: &[u8]) -> bool {
        self.marker == marker && self.content.starts_with(name)
    }
}

/// The segments in order, and where the image ends unless its end marker is missing. Segments are
/// stepped over whole, so the end of an embedded thumbnail is not taken for that.
pub(super) fn segments(file: &[u8]) -> Result<(Vec<Segment<'_>>, Option<usize>), DecodeError> {
    let (mut segments, mut at) = (Vec::new(), 2);
    while let Some(skipped) = memchr::memchr(0xff, &file[at..]) {
        let start = at + skipped;
        at = start + 1;
        match file[at..] {
            [0xd9, ..] => return Ok((segments, Some(at + 1))),
            // Stuffing, padding and restarts have no length.
            [] | [0x00 | 0x01 | 0xd0..=0xd8 | 0xff, ..] => {}
            [marker, high, low, ..] => {
                at += 1 + usize::from(u16::from_be_bytes([high, low]).max(2));
                let content = file.get(start + 4..at).ok_or(DecodeError::CutOff(Format::Jpeg))?;
                segments.push(Segment { marker, content, span: start..at });
            }
            _ => return Err(DecodeError::CutOff(Format::Jpeg)),
        }
    }
    Ok((segments, None))
}

/// The same picture with nothing else in it: no position, time, comment, thumbnail or trailer. A
/// file that is no JPEG is left as it is.
pub fn without_metadata(file: &[u8]) -> Vec<u8> {
    let Ok((segments, end)) = Format::of(file).and_then(|format| match format {
        Format::Jpeg => segments(file),
        _ => Err(DecodeError::Unknown),
    }) else {
        return file.to_vec();
    };
    let exif = segments.iter().find_map(Segment::exif).and_then(Directory::first);
    let orientation = exif.map(|exif| exif.orientation()).filter(|&it| it != Orientation::UPRIGHT);
    let mut bare = file[..2].to_vec();
    bare.extend(orientation.into_iter().flat_map(orientation_segment));
    let mut copied = 2;
    for segment in segments.iter().filter(|segment| segment.is_metadata()) {
        bare.extend(&file[copied..segment.span.start]);
        copied = segment.span.end;
    }
    bare.extend(&file[copied..end.unwrap_or(file.len())]);
    bare
}

/// An EXIF segment with this one tag.
fn orientation_segment(orientation: Orientation) -> Vec<u8> {
    let parts: [&[u8]; 4] = [
        &[0xff, EXIF_OR_XMP, 0, 34],
        b"Exif\0\0II*\0\x08\0\0\0\x01\0",
        &[0x12, 0x01, 3, 0, 1, 0, 0, 0, orientation.exif_number(), 0, 0, 0],
        &[0; 4],
    ];
    parts.concat()
}
