//! Why a file was skipped, in the words that the person reads.

use super::{Format, MAX_FILE_BYTES, MAX_PIXELS};

/// Why an image file cannot be read, in words for the person.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    #[error("The file is empty.")]
    Empty,
    #[error("This is a video. Save its frames as images first.")]
    Video,
    #[error("This is a text file, not an image.")]
    Text,
    #[error("This is a PDF. Save its pages as images first.")]
    Pdf,
    #[error("This is a camera RAW file. Convert it to JPEG or TIFF first.")]
    CameraRaw,
    #[error("This is an archive. Unpack it first.")]
    Archive,
    #[error("Coppice cannot read {0}. Convert the file to an ordinary JPEG or PNG first.")]
    Unsupported(&'static str),
    #[error("This is not a JPEG, PNG, WebP, GIF, BMP, AVIF, TIFF, HEIC or PGM image.")]
    Unknown,
    #[error("The {0} file is cut off. It may not have been copied completely.")]
    CutOff(Format),
    #[error("The {0} file is damaged.")]
    Damaged(Format),
    #[error(
        "The image has {width} × {height} pixels, more than the limit of {} megapixels.",
        MAX_PIXELS / 1_000_000
    )]
    TooManyPixels { width: u32, height: u32 },
    #[error("The image takes more than the limit of {} MB.", MAX_FILE_BYTES / 1_000_000)]
    TooManyBytes,
}
