//! From a file's bytes to a picture, or to the reason why there is none.
//!
//! [`inspect`] reads headers only and links no codec, so every reading worker can afford it.
//! [`decode`] holds the codecs for what browsers do not show well: see [`Header::needs_codec`].

pub mod archive;
mod charset;
mod codecs;
mod error;
mod exif;
mod format;
mod header;
mod jpeg;
mod mending;
mod netpbm;
#[cfg(test)]
mod tests;

pub use charset::Charset;
pub use codecs::{Decoded, decode, upright};
pub use error::DecodeError;
pub use exif::Orientation;
pub use format::Format;
pub use header::{Header, inspect};
pub use jpeg::without_metadata;
pub use mending::mended_for_browser;

/// The most pixels in one image. The largest phone and medium-format sensors have 200 million.
pub const MAX_PIXELS: u64 = 250_000_000;

/// The largest image file. A 100-megapixel TIFF with 16 bits a colour takes 600 MB.
pub const MAX_FILE_BYTES: u64 = 1_000_000_000;

/// Refuses a file by its size alone, so that the caller need not load it.
pub fn check_size(bytes: u64) -> Result<(), DecodeError> {
    match bytes {
        0 => Err(DecodeError::Empty),
        1..=MAX_FILE_BYTES => Ok(()),
        _ => Err(DecodeError::TooManyBytes),
    }
}

/// Whether the path is something that an operating system or a tool left among a person's files.
pub fn is_clutter(path: &str) -> bool {
    const NAMES: [&str; 18] = [
        "$recycle.bin",
        ".appledouble",
        ".directory",
        ".ds_store",
        ".fseventsd",
        ".git",
        ".ipynb_checkpoints",
        ".localized",
        ".picasa.ini",
        ".spotlight-v100",
        ".thumbnails",
        "@eadir",
        "__macosx",
        "desktop.ini",
        "ehthumbs.db",
        "icon\r",
        "system volume information",
        "thumbs.db",
    ];
    path.split(['/', '\\']).any(|name| {
        let name = name.to_ascii_lowercase();
        let is_trash = matches!(name.split('-').next(), Some(".trash" | ".trashes" | ".trashed"));
        is_trash || name.starts_with("._") || NAMES.contains(&name.as_str())
    })
}

/// Whether a file that starts with these four or more bytes is a ZIP archive.
pub fn is_zip(first_bytes: &[u8]) -> bool {
    matches!(first_bytes, [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] | [b'P', b'K', 7, 8, ..])
}
