//! Reads the first page of a TIFF file as plain samples.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;

use tiff::decoder::{Decoder, Limits};
use tiff::tags::{SampleFormat, Tag};
use tiff::{TiffError, TiffUnsupportedError};

use super::raster::{Alpha, Colour, Encoding, Raster};
use super::sample_buffer;
use crate::decode::exif::{Directory, tag};
use crate::decode::{DecodeError, Format, MAX_FILE_BYTES};

const DAMAGED: DecodeError = DecodeError::Damaged(Format::Tiff);
const JPEG_COMPRESSION: u32 = 7;
/// Hyperspectral cameras have a few hundred.
const MAX_CHANNELS: usize = 1_024;
/// The longest row, over all channels.
const MAX_ROW_SAMPLES: u64 = 1 << 26;

pub fn read(bytes: &[u8]) -> Result<Raster, DecodeError> {
    let directory = Directory::first(bytes).ok_or(DAMAGED)?;
    let mut limits = Limits::default();
    limits.intermediate_buffer_size = MAX_FILE_BYTES as usize;
    let mut decoder = Decoder::new(AsGrey::new(bytes, &directory)?)?.with_limits(limits);

    let (width, height) = decoder.dimensions()?;
    let samples = decoder.colortype()?;
    let (bits, channels) = (usize::from(samples.bit_depth()), usize::from(samples.num_samples()));
    if channels > MAX_CHANNELS || u64::from(width) * channels as u64 > MAX_ROW_SAMPLES {
        return Err(DecodeError::TooManyBytes);
    }
    let alpha = match directory.number(tag::EXTRA_SAMPLES) {
        Some(1) => Some(Alpha::Premultiplied),
        Some(2) => Some(Alpha::Straight),
        _ => None,
    };
    let colour = match directory.number(tag::PHOTOMETRIC) {
        Some(0) => Colour::InvertedGrey,
        // The first three bands of a multispectral image.
        Some(1) if channels >= 3 && alpha.is_none() => Colour::Rgb,
        Some(1) => Colour::Grey,
        Some(2) => Colour::Rgb,
        Some(3) => palette(&decoder.get_tag_u16_vec(Tag::ColorMap)?),
        Some(5) => Colour::Cmyk,
        Some(6) => {
            let subsampling = decoder.find_tag_unsigned_vec::<u16>(Tag::ChromaSubsampling)?;
            let is_jpeg = directory.number(tag::COMPRESSION) == Some(JPEG_COMPRESSION);
            if !is_jpeg && subsampling.is_none_or(|factors| factors != [1, 1]) {
                return Err(DecodeError::Unsupported("TIFF with subsampled colour"));
            }
            Colour::YCbCr
        }
        _ => return Err(DecodeError::Unsupported("this TIFF's colour space")),
    };
    if channels < colour.channels() {
        return Err(DAMAGED);
    }

    let layout = decoder.image_buffer_layout()?;
    let encoding = encoding(layout.sample_format, bits)?;
    let mut data = sample_buffer(layout.complete_len)?;
    decoder.inner().reverse_bits = directory.number(tag::FILL_ORDER) == Some(2);
    decoder.read_image_bytes(&mut data)?;
    if matches!(encoding, Encoding::Packed { bits: 9.. }) && directory.is_big_endian() {
        // The decoder took the packed bits for 16-bit words and swapped their bytes.
        for row in data.chunks_mut(layout.row_stride.ok_or(DAMAGED)?.get()) {
            row.as_chunks_mut::<2>().0.iter_mut().for_each(|word| word.reverse());
        }
    }
    Ok(Raster {
        data,
        width,
        height,
        channels,
        planar: layout.planes > 1,
        encoding,
        alpha: alpha.filter(|_| channels > colour.channels()),
        colour,
        no_data: directory.text(tag::GDAL_NO_DATA).and_then(|text| text.parse().ok()),
    })
}

fn encoding(format: SampleFormat, bits: usize) -> Result<Encoding, DecodeError> {
    Ok(match (format, bits) {
        (SampleFormat::Uint, 8) => Encoding::U8,
        (SampleFormat::Uint, 16) => Encoding::U16,
        (SampleFormat::Uint, 32) => Encoding::U32,
        (SampleFormat::Uint, 1..16) => Encoding::Packed { bits },
        (SampleFormat::Int, 8) => Encoding::I8,
        (SampleFormat::Int, 16) => Encoding::I16,
        (SampleFormat::Int, 32) => Encoding::I32,
        (SampleFormat::IEEEFP, 16) => Encoding::F16,
        (SampleFormat::IEEEFP, 32) => Encoding::F32,
        (SampleFormat::IEEEFP, 64) => Encoding::F64,
        _ => return Err(DecodeError::Unsupported("this TIFF's type of samples")),
    })
}

/// A colour map lists all reds, then all greens, then all blues.
fn palette(map: &[u16]) -> Colour {
    // Levels have 16 bits, but some writers fill only the lower 8.
    let shift = if map.iter().all(|&level| level < 256) { 0 } else { 8 };
    let count = map.len() / 3;
    let colour = |index| [0, 1, 2].map(|channel| (map[channel * count + index] >> shift) as u8);
    Colour::Palette((0..count).map(colour).collect())
}

impl From<TiffError> for DecodeError {
    fn from(error: TiffError) -> Self {
        match error {
            TiffError::UnsupportedError(TiffUnsupportedError::UnsupportedCompressionMethod(_)) => {
                Self::Unsupported("this TIFF's compression")
            }
            TiffError::UnsupportedError(_) => Self::Unsupported("this kind of TIFF"),
            TiffError::IoError(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                Self::CutOff(Format::Tiff)
            }
            _ => DAMAGED,
        }
    }
}

/// The file, read as if its colour space were "grey, zero is black". The decoder refuses palettes
/// and more, but for grey it hands over any number of channels untouched.
struct AsGrey<'a> {
    file: Cursor<&'a [u8]>,
    colour_space: Range<usize>,
    least_significant: usize,
    /// Fax machines fill each byte from its other end, which the decoder does not know.
    reverse_bits: bool,
}

impl<'a> AsGrey<'a> {
    fn new(bytes: &'a [u8], directory: &Directory) -> Result<Self, DecodeError> {
        let (colour_space, _) = directory.locate(tag::PHOTOMETRIC).ok_or(DAMAGED)?;
        let Range { start, end } = colour_space;
        let least_significant =
            if directory.is_big_endian() { end.saturating_sub(1) } else { start };
        Ok(Self { file: Cursor::new(bytes), colour_space, least_significant, reverse_bits: false })
    }
}

impl Read for AsGrey<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let start = usize::try_from(self.file.position()).unwrap_or(usize::MAX);
        let count = self.file.read(buffer)?;
        for at in self.colour_space.start.max(start)..self.colour_space.end.min(start + count) {
            buffer[at - start] = u8::from(at == self.least_significant);
        }
        if self.reverse_bits {
            buffer[..count].iter_mut().for_each(|byte| *byte = byte.reverse_bits());
        }
        Ok(count)
    }
}

impl Seek for AsGrey<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
