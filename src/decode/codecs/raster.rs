//! Turns samples of any depth and colour model into a picture that a person can see.

use std::ops::Range;

use half::f16;

use super::range::Survey;
use crate::vision::Picture;

/// About how many samples the range of a deep image is estimated from.
const RANGE_SAMPLES: usize = 1 << 20;

/// Scientific files mark missing values with the largest floats that there are.
const LARGEST_MEASUREMENT: f32 = 1e30;
/// The most channels that are shown.
pub const MAX_COLOURS: usize = 7;
/// Red, green, blue, grey, cyan, magenta and yellow, as in ImageJ.
const TINTS: [[u8; 3]; MAX_COLOURS] =
    [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 1, 1], [1, 0, 1], [1, 1, 0]];
/// Green and magenta, which people who confuse red and green can tell apart.
const TWO_TINTS: [[u8; 3]; 2] = [[0, 1, 0], [1, 0, 1]];

/// How one sample lies in the bytes. All but `Packed` are in this machine's byte order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    /// Unsigned, 1 to 16 bits, most significant first. Each row starts on a new byte.
    Packed {
        bits: usize,
    },
    U8,
    U16,
    U32,
    I8,
    I16,
    I32,
    F16,
    F32,
    F64,
}

impl Encoding {
    fn bits(self) -> usize {
        match self {
            Self::Packed { bits } => bits,
            Self::U8 | Self::I8 => 8,
            Self::U16 | Self::I16 | Self::F16 => 16,
            Self::U32 | Self::I32 | Self::F32 => 32,
            Self::F64 => 64,
        }
    }

    /// The values that stand for none and for full intensity.
    fn nominal_range(self) -> (f32, f32) {
        let levels = (self.bits() as f32).exp2();
        match self {
            Self::F16 | Self::F32 | Self::F64 => (0.0, 1.0),
            Self::I8 | Self::I16 | Self::I32 => (-levels / 2.0, levels / 2.0 - 1.0),
            Self::Packed { .. } | Self::U8 | Self::U16 | Self::U32 => (0.0, levels - 1.0),
        }
    }

    fn read_row(self, row: &[u8], samples: &mut [f32]) {
        fn convert<const N: usize>(row: &[u8], samples: &mut [f32], value: fn([u8; N]) -> f32) {
            for (sample, &bytes) in samples.iter_mut().zip(row.as_chunks().0) {
                *sample = value(bytes);
            }
        }
        match self {
            Self::U8 => convert(row, samples, |[byte]| byte.into()),
            Self::I8 => convert(row, samples, |bytes| i8::from_ne_bytes(bytes).into()),
            Self::U16 => convert(row, samples, |bytes| u16::from_ne_bytes(bytes).into()),
            Self::I16 => convert(row, samples, |bytes| i16::from_ne_bytes(bytes).into()),
            Self::U32 => convert(row, samples, |bytes| u32::from_ne_bytes(bytes) as f32),
            Self::I32 => convert(row, samples, |bytes| i32::from_ne_bytes(bytes) as f32),
            Self::F16 => convert(row, samples, |bytes| f16::from_ne_bytes(bytes).into()),
            Self::F32 => convert(row, samples, f32::from_ne_bytes),
            Self::F64 => convert(row, samples, |bytes| f64::from_ne_bytes(bytes) as f32),
            Self::Packed { bits } => {
                let (mut bytes, mut window, mut held) = (row.iter(), 0_u32, 0);
                for sample in samples {
                    while held < bits {
                        window = window << 8 | bytes.next().map_or(0, |&byte| u32::from(byte));
                        held += 8;
                    }
                    held -= bits;
                    *sample = (window >> held & ((1 << bits) - 1)) as f32;
                }
            }
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Colour {
    Grey,
    /// Zero is white.
    InvertedGrey,
    Rgb,
    YCbCr,
    Cmyk,
    Palette(Vec<[u8; 3]>),
    /// So many measurements, such as stains, each shown in a colour of its own.
    Channels(usize),
}

impl Colour {
    pub fn channels(&self) -> usize {
        match self {
            Self::Grey | Self::InvertedGrey | Self::Palette(_) => 1,
            Self::Rgb | Self::YCbCr => 3,
            Self::Cmyk => 4,
            Self::Channels(count) => *count,
        }
    }

    /// Takes and gives levels from 0 to 255, except that a palette takes an index.
    fn to_rgb(&self, levels: [f32; MAX_COLOURS]) -> [f32; 3] {
        let [a, b, c, d, ..] = levels;
        match self {
            Self::Channels(count) => [0, 1, 2].map(|primary| {
                let tints = if *count == 2 { &TWO_TINTS[..] } else { &TINTS };
                let lit = tints.iter().zip(levels).filter(|(tint, _)| tint[primary] == 1);
                lit.map(|(_, level)| level.max(0.0)).sum()
            }),
            Self::Grey => [a; 3],
            Self::InvertedGrey => [255.0 - a; 3],
            Self::Rgb => [a, b, c],
            Self::YCbCr => {
                let (blue, red) = (b - 128.0, c - 128.0);
                [a + 1.402 * red, a - 0.344_136 * blue - 0.714_136 * red, a + 1.772 * blue]
            }
            Self::Cmyk => [a, b, c].map(|ink| (255.0 - ink) * (255.0 - d) / 255.0),
            Self::Palette(colours) => colours.get(a as usize).unwrap_or(&[0; 3]).map(f32::from),
        }
    }
}

/// What the channel after the colours means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Alpha {
    Straight,
    Premultiplied,
}

#[derive(Debug)]
pub struct Raster {
    pub data: Vec<u8>,
    pub width: u32,
    pub height: u32,
    /// Those of the colour, then alpha if there is any, then others that are not shown.
    pub channels: usize,
    /// Whether each channel is a whole image of its own, one after the other.
    pub planar: bool,
    pub encoding: Encoding,
    pub colour: Colour,
    pub alpha: Option<Alpha>,
    /// The value that marks a pixel as missing.
    pub no_data: Option<f32>,
}

impl Raster {
    pub fn render(self) -> Picture {
        let colours = self.colour.channels();
        // True colours share one range, so that hues stay.
        let ranges = match self.colour {
            Colour::Channels(_) => {
                Vec::from_iter((0..colours).map(|it| self.shown_range(it..it + 1)))
            }
            _ => vec![self.shown_range(0..colours); colours],
        };
        let opaque = self.encoding.nominal_range().1;
        let mut row = vec![0.0; self.width as usize * self.channels];
        let mut rgba = Vec::with_capacity(self.width as usize * self.height as usize);
        for y in 0..self.height as usize {
            self.read_row(y, &mut row);
            rgba.extend((0..self.width as usize).map(|x| {
                let sample = |channel| row[self.position(x, channel)];
                if (0..colours).all(|channel| !self.is_measurement(sample(channel))) {
                    return [0; 4];
                }
                let opacity = self.alpha.map_or(1.0, |_| sample(colours) / opaque);
                let gain =
                    if self.alpha == Some(Alpha::Premultiplied) { 255.0 / opacity } else { 255.0 };
                let mut levels = [0.0; MAX_COLOURS];
                for (channel, (black, white)) in ranges.iter().enumerate() {
                    levels[channel] = (sample(channel) - black) * gain / (white - black);
                }
                let [red, green, blue] = self.colour.to_rgb(levels);
                [red, green, blue, 255.0 * opacity].map(|level| (level + 0.5) as u8)
            }));
        }
        drop(self.data);
        Picture::from_rgba(self.width, self.height, rgba.as_flattened())
    }

    /// Programs call any last band opacity. A true one is mostly clear or opaque, unless it is all
    /// that there is to see.
    pub fn is_alpha_a_band(&self) -> bool {
        const FEW_LEVELS: usize = 8;
        let (colours, opaque) = (self.colour.channels(), self.encoding.nominal_range().1);
        let Survey { mut values, extremes } = self.survey(colours..colours + 1);
        let opaque_count = values.iter().filter(|&&value| value >= opaque).count();
        values.retain(|&value| 0.0 < value && value < opaque);
        let is_mostly_partial = values.len() > opaque_count;
        values.sort_unstable_by(f32::total_cmp);
        values.dedup();
        let (least, greatest) = self.survey(0..1).extremes;
        least < greatest
            && (extremes.1 < opaque / 2.0 || (is_mostly_partial && values.len() > FEW_LEVELS))
    }

    /// The sample values that become levels 0 and 255.
    fn shown_range(&self, channels: Range<usize>) -> (f32, f32) {
        let nominal = self.encoding.nominal_range();
        match self.colour {
            Colour::Palette(_) => (0.0, 255.0),
            Colour::YCbCr | Colour::Cmyk => nominal,
            _ if self.encoding.bits() <= 8 => nominal,
            _ => self.survey(channels).shown_range(nominal),
        }
    }

    fn survey(&self, channels: Range<usize>) -> Survey {
        let (width, height) = (self.width as usize, self.height as usize);
        let stride = (width * height).div_ceil(RANGE_SAMPLES);
        let mut row = vec![0.0; width * self.channels];
        let (mut values, mut least, mut greatest) = (Vec::new(), f32::MAX, f32::MIN);
        for y in 0..height {
            self.read_row(y, &mut row);
            for channel in channels.clone() {
                let samples = (0..width).map(|x| row[self.position(x, channel)]);
                for value in samples.clone().filter(|&value| self.is_measurement(value)) {
                    (least, greatest) = (least.min(value), greatest.max(value));
                }
                let some = samples.skip(y % stride).step_by(stride);
                values.extend(some.filter(|&value| self.is_measurement(value)));
            }
        }
        Survey { values, extremes: (least, greatest) }
    }

    fn is_measurement(&self, value: f32) -> bool {
        value.abs() < LARGEST_MEASUREMENT && Some(value) != self.no_data
    }

    /// Reads all channels of a row, in the order that [`Self::position`] gives.
    fn read_row(&self, y: usize, row: &mut [f32]) {
        let run = if self.planar { self.width as usize } else { row.len() };
        let run_bytes = (run as u64 * self.encoding.bits() as u64).div_ceil(8) as usize;
        for (plane, samples) in row.chunks_mut(run).enumerate() {
            let start = (plane * self.height as usize + y) * run_bytes;
            self.encoding.read_row(self.data.get(start..).unwrap_or_default(), samples);
        }
    }

    fn position(&self, x: usize, channel: usize) -> usize {
        if self.planar { channel * self.width as usize + x } else { x * self.channels + channel }
    }
}
