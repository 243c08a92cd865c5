//! Reads PBM, PGM and PPM files as plain samples.

use std::iter;

use super::raster::{Colour, Encoding, Raster};
use crate::decode::netpbm::{Netpbm, take_number};
use crate::decode::{DecodeError, Format};

pub fn read(bytes: &[u8]) -> Result<Raster, DecodeError> {
    let file = Netpbm::parse(bytes).ok_or(DecodeError::Damaged(Format::Netpbm))?;
    let Netpbm { width, height, channels, white, is_text, mut samples } = file;
    let colour = match (white, channels) {
        (None, _) => Colour::InvertedGrey,
        (_, 1) => Colour::Grey,
        _ => Colour::Rgb,
    };
    let raster = |data, encoding| Raster {
        data,
        width,
        height,
        channels,
        planar: false,
        encoding,
        colour,
        alpha: None,
        no_data: None,
    };
    let values: Box<dyn Iterator<Item = u32>> = match (white, is_text) {
        (None, false) => return Ok(raster(samples.to_vec(), Encoding::Packed { bits: 1 })),
        (Some(256..), false) => return Ok(raster(samples.to_vec(), Encoding::Packed { bits: 16 })),
        (Some(_), false) => Box::new(samples.iter().map(|&byte| byte.into())),
        // The digits of a bitmap need no spaces between them.
        (None, true) => Box::new(samples.iter().filter_map(|&digit| char::from(digit).to_digit(2))),
        (Some(_), true) => Box::new(iter::from_fn(|| take_number(&mut samples))),
    };
    let (count, white) = (width as usize * height as usize * channels, white.unwrap_or(1));
    let values = values.take(count).map(|value| value.min(white.into()));
    let (data, bytes_each): (Vec<u8>, _) = match white {
        256.. => (values.flat_map(|value| (value as u16).to_be_bytes()).collect(), 2),
        _ => (values.map(|value| (value * 255 / u32::from(white)) as u8).collect(), 1),
    };
    match data.len() == count * bytes_each {
        true => Ok(raster(data, Encoding::Packed { bits: 8 * bytes_each })),
        false => Err(DecodeError::CutOff(Format::Netpbm)),
    }
}
