//! Tells what a file is from its first bytes, whatever its name says.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::netpbm::Netpbm;
use super::{DecodeError, is_zip};

/// The kinds of image file that Coppice reads. Stored, so it only gains variants at its end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    Jpeg,
    Png,
    WebP,
    Gif,
    Bmp,
    Avif,
    Tiff,
    Heic,
    /// PBM, PGM or PPM.
    Netpbm,
}

/// Where a signature stands, its bytes, and what it means.
type Signature = (usize, &'static [u8], Result<Format, DecodeError>);

/// The first that fits decides.
const SIGNATURES: &[Signature] = &[
    (0, b"\xff\xd8\xff", Ok(Format::Jpeg)),
    (0, b"\x89PNG\r\n\x1a\n", Ok(Format::Png)),
    (8, b"WEBPVP8", Ok(Format::WebP)),
    (0, b"GIF87a", Ok(Format::Gif)),
    (0, b"GIF89a", Ok(Format::Gif)),
    (0, b"II*\0\x10\0\0\0CR", Err(DecodeError::CameraRaw)),
    (0, b"II*\0", Ok(Format::Tiff)),
    (0, b"MM\0*", Ok(Format::Tiff)),
    (0, b"II+\0", Ok(Format::Tiff)),
    (0, b"MM\0+", Ok(Format::Tiff)),
    (0, b"IIRO\x08", Err(DecodeError::CameraRaw)),
    (0, b"IIRS\x08", Err(DecodeError::CameraRaw)),
    (0, b"MMOR\0", Err(DecodeError::CameraRaw)),
    (0, b"IIU\0", Err(DecodeError::CameraRaw)),
    (0, b"FUJIFILMCCD-RAW", Err(DecodeError::CameraRaw)),
    (6, b"HEAPCCDR", Err(DecodeError::CameraRaw)),
    (8, b"AVI LIST", Err(DecodeError::Video)),
    (0, b"\x1a\x45\xdf\xa3", Err(DecodeError::Video)),
    (0, b"\x30\x26\xb2\x75", Err(DecodeError::Video)),
    (0, b"\0\0\x01\xba", Err(DecodeError::Video)),
    (0, b"FLV\x01", Err(DecodeError::Video)),
    (4, b"moov", Err(DecodeError::Video)),
    (4, b"mdat", Err(DecodeError::Video)),
    (0, b"%PDF-", Err(DecodeError::Pdf)),
    (0, b"\x1f\x8b", Err(DecodeError::Archive)),
    (0, b"7z\xbc\xaf", Err(DecodeError::Archive)),
    (0, b"Rar!\x1a", Err(DecodeError::Archive)),
    (257, b"ustar", Err(DecodeError::Archive)),
    (0, b"\xff\x0a", Err(DecodeError::Unsupported("JPEG XL"))),
    (4, b"JXL \r\n", Err(DecodeError::Unsupported("JPEG XL"))),
    (4, b"jP  \r\n", Err(DecodeError::Unsupported("JPEG 2000"))),
    (0, b"8BPS\0", Err(DecodeError::Unsupported("Photoshop documents"))),
    (128, b"DICM", Err(DecodeError::Unsupported("DICOM"))),
    (0, b"\x76\x2f\x31\x01", Err(DecodeError::Unsupported("OpenEXR"))),
    (0, b"\xff\xfe", Err(DecodeError::Text)),
];

impl Format {
    /// Tells the format from a file's first bytes, whatever its name.
    pub fn of(bytes: &[u8]) -> Result<Self, DecodeError> {
        let fits = |(at, magic, _): &&Signature| {
            bytes.get(*at..).is_some_and(|rest| rest.starts_with(magic))
        };
        if let Some((_, _, meaning)) = SIGNATURES.iter().find(fits) {
            return meaning.clone();
        }
        let start = &bytes[..bytes.len().min(512)];
        match start {
            [] => Err(DecodeError::Empty),
            &[_, _, _, size, b'f', b't', b'y', b'p', ref brands @ ..] => {
                of_brands(&brands[..brands.len().min(usize::from(size).saturating_sub(8))])
            }
            _ if Netpbm::parse(bytes).is_some() => Ok(Self::Netpbm),
            _ if is_zip(start) => Err(DecodeError::Archive),
            _ if start.iter().all(|byte| *byte >= b' ' || byte.is_ascii_whitespace()) => {
                let is_svg = start.windows(4).any(|tag| tag == b"<svg");
                Err(if is_svg { DecodeError::Unsupported("SVG") } else { DecodeError::Text })
            }
            // After text, since a sentence can start with these letters too.
            [b'B', b'M', ..] => Ok(Self::Bmp),
            _ => Err(DecodeError::Unknown),
        }
    }

    /// Its media type.
    pub fn mime(self) -> &'static str {
        match self {
            Self::Jpeg => "image/jpeg",
            Self::Png => "image/png",
            Self::WebP => "image/webp",
            Self::Gif => "image/gif",
            Self::Bmp => "image/bmp",
            Self::Avif => "image/avif",
            Self::Tiff => "image/tiff",
            Self::Heic => "image/heic",
            Self::Netpbm => "image/x-portable-anymap",
        }
    }

    /// How the name of such a file ends, without the dot.
    pub fn ending(self) -> &'static str {
        match self {
            Self::Jpeg => "jpg",
            Self::Tiff => "tif",
            Self::Netpbm => "pnm",
            _ => self.mime().trim_start_matches("image/"),
        }
    }

    /// Whether every browser shows it.
    pub fn suits_browsers(self) -> bool {
        !matches!(self, Self::Tiff | Self::Heic | Self::Netpbm)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Jpeg => "JPEG",
            Self::Png => "PNG",
            Self::WebP => "WebP",
            Self::Gif => "GIF",
            Self::Bmp => "BMP",
            Self::Avif => "AVIF",
            Self::Tiff => "TIFF",
            Self::Heic => "HEIC",
            Self::Netpbm => "Netpbm",
        })
    }
}

/// AVIF, HEIC, Canon's RAW and most videos share one container and differ by its brands.
fn of_brands(brands: &[u8]) -> Result<Format, DecodeError> {
    let has =
        |wanted: &[&[u8; 4]]| brands.as_chunks().0.iter().any(|brand| wanted.contains(&brand));
    if has(&[b"avif", b"avis"]) {
        Ok(Format::Avif)
    } else if has(&[b"heic", b"heix", b"mif1"]) {
        Ok(Format::Heic)
    } else if has(&[b"crx "]) {
        Err(DecodeError::CameraRaw)
    } else {
        Err(DecodeError::Video)
    }
}
