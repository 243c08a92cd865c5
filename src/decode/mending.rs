//! Small changes to a file's header, after which every browser decodes it alike.

use super::{Format, Header};

/// The byte of a WebP file that lists what it holds, and the bit for EXIF.
const WEBP_FLAGS: (usize, u8) = (20, 0x08);

/// The file for the browser's codec, if that is the one to use. The picture that comes of it is
/// yet to be turned [upright](super::upright).
pub fn mended_for_browser(file: &[u8], header: &Header) -> Option<Vec<u8>> {
    let (at, byte) = match header.format {
        // Some browsers turn it by its EXIF and some do not, so none gets to see that.
        Format::WebP => (WEBP_FLAGS.0, file.get(WEBP_FLAGS.0)? & !WEBP_FLAGS.1),
        Format::Avif => misstated_subsampling(file)?,
        _ => return None,
    };
    let mut mended = file.to_vec();
    mended[at] = byte;
    Some(mended)
}

/// Where an AVIF file's container contradicts its AV1 profile, and the byte that belongs there.
/// Some encoders leave the subsampling at zero, and Chromium then refuses the picture.
pub(super) fn misstated_subsampling(file: &[u8]) -> Option<(usize, u8)> {
    const TWELVE_BITS_OR_GREY: u8 = 0b0011_0000;
    const SUBSAMPLING: u8 = 0b0000_1100;
    let start = memchr::memmem::find(file, b"av1C\x81")? + 5;
    let [profile, flags] = *file.get(start..)?.first_chunk()?;
    let subsampling = *[0b1100, 0b0000, 0b1000].get(usize::from(profile >> 5))?;
    let is_wrong = flags & TWELVE_BITS_OR_GREY == 0 && flags & SUBSAMPLING != subsampling;
    is_wrong.then_some((start + 1, flags & !SUBSAMPLING | subsampling))
}
