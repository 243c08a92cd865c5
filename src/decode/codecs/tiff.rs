//! Reads the first picture of a TIFF file.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use tiff::decoder::{ChunkType, Decoder, Limits};
use tiff::tags::{SampleFormat, Tag};
use tiff::{TiffError, TiffUnsupportedError};

use super::raster::{Alpha, Colour, Encoding, MAX_COLOURS, Raster};
use super::{Profiled, channels, sample_buffer};
use crate::decode::exif::{Directory, tag};
use crate::decode::{DecodeError, Format, MAX_FILE_BYTES, check_size};

const DAMAGED: DecodeError = DecodeError::Damaged(Format::Tiff);
const JPEG_COMPRESSION: u32 = 7;
/// Hyperspectral cameras have a few hundred.
const MAX_CHANNELS: usize = 1_024;
/// The longest row, over all channels.
const MAX_ROW_SAMPLES: u64 = 1 << 26;

pub fn read(bytes: &[u8]) -> Result<Profiled, DecodeError> {
    let directory = Directory::first(bytes).ok_or(DAMAGED)?;
    let (mut raster, mut decoder) = read_first_page(bytes, &directory)?;
    if raster.alpha == Some(Alpha::Straight) && raster.is_alpha_a_band() {
        raster.alpha = None;
    }
    let is_grey = matches!(raster.colour, Colour::Grey | Colour::InvertedGrey | Colour::Palette(_));
    if is_grey && raster.channels == 1 {
        let description = directory.bytes(tag::DESCRIPTION).unwrap_or_default();
        add_channels(&mut raster, &mut decoder, &String::from_utf8_lossy(description))?;
    }
    if is_grey && raster.channels > 1 && raster.alpha.is_none() {
        // The first three bands of a multispectral image are its red, green and blue.
        let is_multispectral = raster.channels > 2 && directory.number(tag::CHANNELS) > Some(1);
        raster.colour =
            if is_multispectral { Colour::Rgb } else { Colour::Channels(raster.channels) };
    }
    Ok((raster.render(), directory.bytes(tag::COLOUR_PROFILE).map(Vec::from)))
}

/// Adds the pages that hold the other channels, as far as the file has them.
fn add_channels(
    raster: &mut Raster,
    decoder: &mut Decoder<Retold>,
    description: &str,
) -> Result<(), DecodeError> {
    let (page_bytes, samples) = (raster.data.len(), decoder.colortype()?);
    for page in channels::pages(description).take(MAX_COLOURS).skip(1) {
        let is_alike = decoder.seek_to_image(page).is_ok()
            && decoder.dimensions()? == (raster.width, raster.height)
            && decoder.colortype().ok() == Some(samples);
        if !is_alike {
            break;
        }
        let start = raster.data.len();
        check_size((start + page_bytes) as u64)?;
        raster.data.resize(start + page_bytes, 0);
        decoder.read_image_bytes(&mut raster.data[start..])?;
        (raster.channels, raster.planar) = (raster.channels + 1, true);
    }
    Ok(())
}

fn read_first_page<'a>(
    bytes: &'a [u8],
    directory: &Directory,
) -> Result<(Raster, Decoder<Retold<'a>>), DecodeError> {
    let mut limits = Limits::default();
    limits.intermediate_buffer_size = MAX_FILE_BYTES as usize;
    // The decoder refuses palettes and more, but for grey it hands over any channels untouched.
    let mut retold = vec![(tag::PHOTOMETRIC, 1)];
    // It knows no depth from 9 to 15, but a pixel of 12 bits lies just like 12 channels of one.
    let odd_depth = (directory.number(tag::BITS))
        .filter(|bits| (9..16).contains(bits) && directory.number(tag::CHANNELS) == Some(1));
    if let Some(bits) = odd_depth {
        retold.extend([(tag::BITS, 1), (tag::CHANNELS, bits as u8), (tag::PLANAR, 1)]);
    }
    let mut decoder = Decoder::new(Retold::new(bytes, directory, &retold))?.with_limits(limits);

    let (width, height) = decoder.dimensions()?;
    let samples = decoder.colortype()?;
    let (bits, channels) = match odd_depth {
        Some(bits) => (bits as usize, 1),
        None => (samples.bit_depth().into(), samples.num_samples().into()),
    };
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
    let row_bytes = layout.row_stride.ok_or(DAMAGED)?.get();
    if layout.planes > 1 && decoder.get_chunk_type() == ChunkType::Tile {
        read_tiled_planes(&mut decoder, bits, row_bytes, &mut data)?;
    } else {
        decoder.read_image_bytes(&mut data)?;
    }
    let raster = Raster {
        data,
        width,
        height,
        channels,
        planar: layout.planes > 1,
        encoding,
        alpha: alpha.filter(|_| channels > colour.channels()),
        colour,
        no_data: directory.text(tag::GDAL_NO_DATA).and_then(|text| text.parse().ok()),
    };
    Ok((raster, decoder))
}

/// Left to itself, the decoder writes the padding below one plane's last tiles over the next plane.
fn read_tiled_planes(
    decoder: &mut Decoder<Retold>,
    bits: usize,
    row_bytes: usize,
    data: &mut [u8],
) -> Result<(), DecodeError> {
    let ((width, height), (tile_width, tile_height)) =
        (decoder.dimensions()?, decoder.chunk_dimensions());
    let (across, down) = (width.div_ceil(tile_width), height.div_ceil(tile_height));
    let bytes = |pixels: u32| (pixels as usize * bits).div_ceil(8);
    let mut planes = data.chunks_mut(row_bytes * height as usize);
    for first in (0..decoder.tile_count()?).step_by((across * down) as usize) {
        let plane = planes.next().ok_or(DAMAGED)?;
        for index in 0..across * down {
            let (left, top) = (index % across * tile_width, index / across * tile_height);
            let mut tile = decoder.read_chunk(first + index)?;
            let tile = tile.as_buffer(0);
            let tile_rows = tile.as_bytes().chunks(bytes(tile_width.min(width - left)));
            for (row, tile_row) in plane.chunks_mut(row_bytes).skip(top as usize).zip(tile_rows) {
                row[bytes(left)..][..tile_row.len()].copy_from_slice(tile_row);
            }
        }
    }
    Ok(())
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

/// The file, read as if some tags had other values.
struct Retold<'a> {
    file: Cursor<&'a [u8]>,
    /// Positions in the file, and the bytes that stand there now.
    patches: Vec<(usize, u8)>,
    /// Fax machines fill each byte from its other end, which the decoder does not know.
    reverse_bits: bool,
}

impl<'a> Retold<'a> {
    /// The tags' old values must be below 256 too, since only their lowest byte is replaced.
    fn new(bytes: &'a [u8], directory: &Directory, values: &[(u16, u8)]) -> Self {
        let patch = |&(tag, value): &(u16, u8)| Some((directory.lowest_byte(tag)?, value));
        let patches = values.iter().filter_map(patch).collect();
        Self { file: Cursor::new(bytes), patches, reverse_bits: false }
    }
}

impl Read for Retold<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let start = usize::try_from(self.file.position()).unwrap_or(usize::MAX);
        let count = self.file.read(buffer)?;
        for &(at, byte) in self.patches.iter().filter(|(at, _)| (start..start + count).contains(at))
        {
            buffer[at - start] = byte;
        }
        if self.reverse_bits {
            buffer[..count].iter_mut().for_each(|byte| *byte = byte.reverse_bits());
        }
        Ok(count)
    }
}

impl Seek for Retold<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
