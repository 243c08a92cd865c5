//! Reads the JPEG files that browsers would show turned, or filled up with grey.

use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::Profiled;
use crate::decode::jpeg::END_OF_IMAGE;
use crate::decode::{DecodeError, Format, Header};
use crate::vision::Picture;

/// An evenly coloured corner can be coded as zeros too.
const MOST_TRUE_ZEROS: usize = 256;

pub fn read(bytes: &[u8], header: &Header) -> Result<Profiled, DecodeError> {
    if header.has_end {
        return decode(bytes);
    }
    // A copy that broke off can end in zeros, which would pass for pixels.
    let written = &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    let written = if bytes.len() - written.len() > MOST_TRUE_ZEROS { written } else { bytes };
    // If every pixel is there, it does not matter what follows.
    let [plain, padded] =
        [&[][..], &[0x55; 16]].map(|filler| decode(&[written, filler, &END_OF_IMAGE].concat()));
    plain.ok().filter(|plain| padded.as_ref() == Ok(plain)).ok_or(DecodeError::CutOff(Format::Jpeg))
}

fn decode(bytes: &[u8]) -> Result<Profiled, DecodeError> {
    let longest = usize::from(u16::MAX);
    let options = DecoderOptions::default().set_max_width(longest).set_max_height(longest);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    let (rgb, size) = (decoder.decode().ok(), decoder.dimensions());
    let (rgb, (width, height)) = (rgb.zip(size))
        .filter(|(rgb, (width, height))| !rgb.is_empty() && rgb.len() == 3 * width * height)
        .ok_or(DecodeError::Damaged(Format::Jpeg))?;
    Ok((Picture::new(width as u32, height as u32, rgb), decoder.icc_profile()))
}
