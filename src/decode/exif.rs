//! Reads a few tags from a TIFF directory, which is also what an EXIF block is.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use time::{Date, Month};

pub(super) mod tag {
    pub const SUBFILE_TYPE: u16 = 254;
    pub const WIDTH: u16 = 256;
    pub const HEIGHT: u16 = 257;
    pub const BITS: u16 = 258;
    pub const COMPRESSION: u16 = 259;
    pub const PHOTOMETRIC: u16 = 262;
    pub const FILL_ORDER: u16 = 266;
    pub const DESCRIPTION: u16 = 270;
    pub const MAKE: u16 = 271;
    pub const ORIENTATION: u16 = 274;
    pub const CHANNELS: u16 = 277;
    pub const PLANAR: u16 = 284;
    pub const MODIFIED: u16 = 306;
    pub const SUB_DIRECTORIES: u16 = 330;
    pub const EXTRA_SAMPLES: u16 = 338;
    pub const EXIF_DIRECTORY: u16 = 34665;
    pub const COLOUR_PROFILE: u16 = 34675;
    pub const CAPTURED: u16 = 36867;
    pub const GDAL_NO_DATA: u16 = 42113;
    pub const DNG_VERSION: u16 = 50706;
}

/// How stored pixels are turned for display, by its EXIF number from 1 to 8.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Orientation(u8);

impl Orientation {
    /// The picture is stored as it is to be shown.
    pub const UPRIGHT: Self = Self(1);

    /// Its EXIF number.
    pub fn exif_number(self) -> u8 {
        self.0
    }

    /// The one that an XMP packet states, as an attribute or as an element.
    pub(super) fn in_xmp(packet: &[u8]) -> Option<Self> {
        const NAME: &[u8] = b"tiff:Orientation";
        match packet[memchr::memmem::find(packet, NAME)? + NAME.len()..] {
            [b'=', _, digit @ b'1'..=b'8', ..] | [b'>', digit @ b'1'..=b'8', ..] => {
                Some(Self(digit - b'0'))
            }
            _ => None,
        }
    }

    /// The one with this EXIF number, if there is one.
    pub fn from_exif(number: u8) -> Option<Self> {
        (1..=8).contains(&number).then_some(Self(number))
    }

    /// Whether the stored columns, and the stored rows, are displayed in reverse.
    pub fn flips(self) -> [bool; 2] {
        [matches!(self.0, 2 | 3 | 7 | 8), matches!(self.0, 3 | 4 | 6 | 7)]
    }

    /// Whether stored rows are displayed as columns.
    pub fn swaps_sides(self) -> bool {
        self.0 >= 5
    }

    /// The displayed width and height of a stored image.
    pub fn displayed_size(self, width: u32, height: u32) -> (u32, u32) {
        if self.swaps_sides() { (height, width) } else { (width, height) }
    }

    /// Where the displayed pixel `x`, `y` lies in a stored image of this width and height.
    pub(super) fn stored_position(self, x: u32, y: u32, width: u32, height: u32) -> (u32, u32) {
        let (x, y) = if self.swaps_sides() { (y, x) } else { (x, y) };
        let x = if self.flips()[0] { width - 1 - x } else { x };
        let y = if self.flips()[1] { height - 1 - y } else { y };
        (x, y)
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Directory<'a> {
    file: &'a [u8],
    big_endian: bool,
    /// The size of counts and offsets: 4, or 8 in BigTIFF.
    word: usize,
    start: usize,
}

impl<'a> Directory<'a> {
    /// The first directory of a TIFF file or an EXIF block, unless it lies past the end.
    pub fn first(file: &'a [u8]) -> Option<Self> {
        let file = file.strip_prefix(b"Exif\0\0").unwrap_or(file);
        let word = if file.get(2..4)?.contains(&b'+') { 8 } else { 4 };
        let header = Self { file, big_endian: file.starts_with(b"MM"), word, start: 0 };
        header.at(header.unsigned(word, word)?)
    }

    pub fn has(&self, tag: u16) -> bool {
        self.locate(tag).is_some()
    }

    /// The tag's first value.
    pub fn number(&self, tag: u16) -> Option<u32> {
        let (values, size) = self.locate(tag)?;
        self.unsigned(values.start, size)?.try_into().ok()
    }

    pub fn bytes(&self, tag: u16) -> Option<&'a [u8]> {
        self.file.get(self.locate(tag)?.0)
    }

    pub fn text(&self, tag: u16) -> Option<&'a str> {
        let text = str::from_utf8(self.bytes(tag)?).ok()?;
        Some(text.trim_end_matches('\0').trim())
    }

    pub fn orientation(&self) -> Orientation {
        match self.number(tag::ORIENTATION) {
            Some(number @ 1..=8) => Orientation(number as u8),
            _ => Orientation::UPRIGHT,
        }
    }

    /// The camera's clock, in seconds from 1970.
    pub fn captured_s(&self) -> Option<i64> {
        let exif = self.number(tag::EXIF_DIRECTORY).and_then(|start| self.at(start as usize));
        let captured = exif.and_then(|exif| exif.text(tag::CAPTURED)).and_then(seconds);
        // Simple cameras write only this tag. Without a maker it is the time of some conversion.
        captured
            .or_else(|| self.text(tag::MODIFIED).filter(|_| self.has(tag::MAKE)).and_then(seconds))
    }

    /// Where the least significant byte of the tag's first value lies in the file.
    pub fn lowest_byte(&self, tag: u16) -> Option<usize> {
        let (values, size) = self.locate(tag)?;
        values.start.checked_add(if self.big_endian { size - 1 } else { 0 })
    }

    /// Where the tag's values lie in the file, and the size of one.
    fn locate(&self, tag: u16) -> Option<(Range<usize>, usize)> {
        let entry = self.entries()?.find(|&entry| self.unsigned(entry, 2) == Some(tag.into()))?;
        let size: usize = match self.unsigned(entry + 2, 2)? {
            3 | 8 => 2,
            4 | 9 | 11 | 13 => 4,
            5 | 10 | 12 | 16..=18 => 8,
            _ => 1,
        };
        let length = size.checked_mul(self.unsigned(entry + 4, self.word)?)?;
        let slot = entry + 4 + self.word;
        let start = if length <= self.word { slot } else { self.unsigned(slot, self.word)? };
        Some((start..start.checked_add(length)?, size))
    }

    fn at(self, start: usize) -> Option<Self> {
        Some(Self { start, ..self }).filter(|directory| directory.entries().is_some())
    }

    fn entries(&self) -> Option<impl Iterator<Item = usize>> {
        let (count_size, entry_size) = if self.word == 8 { (8, 20) } else { (2, 12) };
        let count = self.unsigned(self.start, count_size)?;
        let first = self.start + count_size;
        let end = first.checked_add(count.checked_mul(entry_size)?)?;
        (end <= self.file.len()).then(|| (first..end).step_by(entry_size))
    }

    fn unsigned(&self, start: usize, size: usize) -> Option<usize> {
        let bytes = self.file.get(start..)?.get(..size)?.iter();
        let push = |number: u64, byte: &u8| number << 8 | u64::from(*byte);
        let number = if self.big_endian { bytes.fold(0, push) } else { bytes.rfold(0, push) };
        number.try_into().ok()
    }
}

/// Reads `2024:05:31 18:04:09`. A clock that was never set writes zeros, which is no date.
fn seconds(text: &str) -> Option<i64> {
    let mut fields = text.split(|c: char| !c.is_ascii_digit());
    let year: u16 = fields.next()?.parse().ok()?;
    let mut next = || fields.next()?.parse::<u8>().ok();
    let date =
        Date::from_calendar_date(year.into(), Month::try_from(next()?).ok()?, next()?).ok()?;
    Some(date.with_hms(next()?, next()?, next()?).ok()?.assume_utc().unix_timestamp())
}
