//! The header of a PBM, PGM or PPM file.

use super::{DecodeError, Format};

pub(super) struct Netpbm<'a> {
    pub width: u32,
    pub height: u32,
    pub channels: usize,
    /// The value of white, or nothing in a bitmap, where one is black.
    pub white: Option<u16>,
    /// Whether the samples are written out as numbers.
    pub is_text: bool,
    pub samples: &'a [u8],
}

impl<'a> Netpbm<'a> {
    /// Nothing, unless the file starts with a whole header.
    pub fn parse(file: &'a [u8]) -> Option<Self> {
        let [b'P', kind @ b'1'..=b'6', b' ' | b'\t' | b'\r' | b'\n', ..] = *file else {
            return None;
        };
        let mut rest = &file[2..];
        let (width, height) = (take_number(&mut rest)?, take_number(&mut rest)?);
        let white = match kind {
            b'1' | b'4' => None,
            _ => Some(take_number(&mut rest)?.try_into().ok().filter(|&white| white > 0)?),
        };
        let channels = if matches!(kind, b'3' | b'6') { 3 } else { 1 };
        Some(Self { width, height, channels, white, is_text: kind < b'4', samples: rest.get(1..)? })
    }

    /// Refuses a file that is too short for its size.
    pub fn check_length(&self) -> Result<(), DecodeError> {
        let row_samples = u64::from(self.width) * self.channels as u64;
        let row_bytes = match self.white {
            _ if self.is_text => row_samples,
            None => row_samples.div_ceil(8),
            Some(white) => row_samples * if white > 255 { 2 } else { 1 },
        };
        let is_whole = row_bytes.saturating_mul(self.height.into()) <= self.samples.len() as u64;
        is_whole.then_some(()).ok_or(DecodeError::CutOff(Format::Netpbm))
    }
}

/// The next number, after any spaces and comments.
pub(super) fn take_number(text: &mut &[u8]) -> Option<u32> {
    while let Some(comment) = text.trim_ascii_start().strip_prefix(b"#") {
        *text = &comment[memchr::memchr2(b'\n', b'\r', comment)?..];
    }
    let start = text.trim_ascii_start();
    let (digits, rest) = start.split_at(start.iter().take_while(|it| it.is_ascii_digit()).count());
    *text = rest;
    str::from_utf8(digits).ok()?.parse().ok()
}
