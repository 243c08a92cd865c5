//! The start of a `.npy` file: a signature, then a Python dictionary that describes the array.

use std::io::Read;

use half::f16;

use super::{MAX_DIMENSIONS, NpyError};
use crate::decode::is_zip;

const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy starts the values at a multiple of this.
const ALIGNMENT: usize = 64;

/// The header of a float32 matrix whose [rows](super::rows) follow one after the other.
pub fn header(rows: usize, dimensions: usize) -> Vec<u8> {
    let text =
        format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({rows}, {dimensions}), }}");
    let prefix = MAGIC.len() + 4;
    let width = (prefix + text.len() + 1).next_multiple_of(ALIGNMENT) - prefix - 1;
    let text = format!("{text:width$}\n");
    [MAGIC, &[1, 0], &(text.len() as u16).to_le_bytes(), text.as_bytes()].concat()
}

#[derive(Debug, Clone, Copy)]
pub struct Matrix {
    pub rows: u64,
    pub dimensions: usize,
    /// Whether the file holds one column after the other.
    pub by_columns: bool,
    /// Where the values start.
    pub offset: u64,
    pub value_bytes: usize,
    big_endian: bool,
}

impl Matrix {
    pub fn read(reader: &mut dyn Read) -> Result<Self, NpyError> {
        let mut take = |length: u64| {
            let mut bytes = Vec::new();
            (&mut *reader)
                .take(length)
                .read_to_end(&mut bytes)
                .map(|_| bytes)
                .or(Err(NpyError::CutOff))
        };
        let start = take(MAGIC.len() as u64 + 4)?;
        let (prefix, length) = match start.strip_prefix(MAGIC) {
            Some(&[1, _, low, high]) => (10, u16::from_le_bytes([low, high])),
            // Later versions have room for the long headers of record types, which are no use here.
            Some(&[2 | 3, _, low, high]) if take(2)? == [0, 0] => {
                (12, u16::from_le_bytes([low, high]))
            }
            _ if is_zip(&start) => return Err(NpyError::Archive),
            _ => return Err(NpyError::NotNpy),
        };
        let text = String::from_utf8(take(length.into())?).or(Err(NpyError::NotNpy))?;
        if text.len() < length.into() {
            return Err(NpyError::CutOff);
        }

        let kind = field(&text, "descr", ',')?.trim_matches(['\'', '"']);
        let value_bytes = match kind.trim_start_matches(['<', '>', '=']) {
            "f2" => 2,
            "f4" => 4,
            "f8" => 8,
            _ => return Err(NpyError::NotFloats(kind.chars().take(20).collect())),
        };
        let (rows, dimensions) = shape(field(&text, "shape", ')')?.trim_start_matches('('))?;
        Ok(Self {
            rows,
            dimensions,
            by_columns: field(&text, "fortran_order", ',')? == "True",
            offset: prefix + u64::from(length),
            value_bytes,
            big_endian: kind.starts_with('>'),
        })
    }

    /// Reads the value that these bytes start with.
    pub fn value(&self, bytes: &[u8]) -> f32 {
        let mut word = [0; 8];
        word[..self.value_bytes].copy_from_slice(&bytes[..self.value_bytes]);
        if self.big_endian {
            word[..self.value_bytes].reverse();
        }
        let bits = u64::from_le_bytes(word);
        match self.value_bytes {
            2 => f16::from_bits(bits as u16).into(),
            4 => f32::from_bits(bits as u32),
            _ => f64::from_bits(bits) as f32,
        }
    }
}

/// The text after `'key':`, up to `end` or the end of the dictionary.
fn field<'a>(dictionary: &'a str, key: &str, end: char) -> Result<&'a str, NpyError> {
    let value = dictionary.split_once(key).and_then(|(_, rest)| rest.split_once(':'));
    value.and_then(|(_, rest)| rest.split([end, '}']).next()).map(str::trim).ok_or(NpyError::NotNpy)
}

/// Takes `N, D`, and also the `N, D, 1, 1` that a pooling layer leaves.
fn shape(text: &str) -> Result<(u64, usize), NpyError> {
    let sides = text.split(',').map(str::trim).filter(|side| !side.is_empty());
    let mut sides: Vec<u64> =
        sides.map(str::parse).collect::<Result<_, _>>().or(Err(NpyError::NotNpy))?;
    while sides.len() > 2
        && let Some(axis) = sides[1..].iter().position(|&side| side == 1)
    {
        sides.remove(1 + axis);
    }
    match sides[..] {
        [_, width] if width > MAX_DIMENSIONS as u64 => Err(NpyError::TooWide(width)),
        [rows, width] if width > 0 => Ok((rows, width as usize)),
        _ => Err(NpyError::NotAMatrix(text.chars().take(60).collect())),
    }
}
