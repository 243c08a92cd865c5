//! Small files, drawn or assembled byte by byte.

use crate::decode::exif::tag::{BITS, PHOTOMETRIC};

/// 64 × 32 with red, green, blue and white quarters, stored with 10 bits and turned a quarter
/// clockwise for display. Encoded by libheif, as a check from outside the decoder's family.
pub const TURNED_HEIC: &[u8] = include_bytes!("turned.heic");

pub const SAMPLE_FORMAT: u16 = 339;

/// A big-endian TIFF of one strip, 8-bit grey unless `tags` say otherwise. A tag with no
/// values is left out.
pub fn tiff(width: u16, height: u16, tags: &[(u16, &[u16])], data: &[u8]) -> Vec<u8> {
    let length = data.len() as u16;
    let usual = [(256, width), (257, height), (BITS, 8), (PHOTOMETRIC, 1), (273, 8), (279, length)];
    let mut all = std::collections::BTreeMap::from(usual.map(|(tag, value)| (tag, vec![value])));
    all.extend(tags.iter().map(|&(tag, values)| (tag, values.to_vec())));

    all.retain(|_, values| !values.is_empty());
    let mut body = data.to_vec();
    let mut directory = (all.len() as u16).to_be_bytes().to_vec();
    for (tag, values) in all {
        let mut slot: Vec<u8> = values.iter().flat_map(|value| value.to_be_bytes()).collect();
        if slot.len() > 4 {
            let offset = 8 + body.len() as u32;
            body.append(&mut slot);
            slot.extend(offset.to_be_bytes());
        }
        slot.resize(4, 0);
        let count = (values.len() as u32).to_be_bytes();
        directory.extend([&tag.to_be_bytes()[..], &[0, 3], &count, &slot].concat());
    }
    [b"MM\0*", &(8 + body.len() as u32).to_be_bytes()[..], &body, &directory, &[0; 4]].concat()
}

/// A little-endian EXIF block with an orientation and a capture time.
pub fn exif(orientation: u8, captured: &str) -> Vec<u8> {
    let parts: [&[u8]; 8] = [
        b"II*\0\x08\0\0\0\x02\0",
        &[0x12, 0x01, 3, 0, 1, 0, 0, 0, orientation, 0, 0, 0],
        &[0x69, 0x87, 4, 0, 1, 0, 0, 0, 38, 0, 0, 0],
        &[0, 0, 0, 0, 1, 0],
        &[0x03, 0x90, 2, 0, 20, 0, 0, 0, 56, 0, 0, 0],
        &[0; 4],
        captured.as_bytes(),
        &[0],
    ];
    parts.concat()
}

/// The markers of a JPEG, with a thumbnail that has a size and an end of its own.
pub fn jpeg(width: u16, height: u16, exif: &[u8]) -> Vec<u8> {
    let segment = |marker: u8, content: &[u8]| {
        [&[0xff, marker], &(content.len() as u16 + 2).to_be_bytes(), content].concat()
    };
    let frame = |width: u16, height: u16| {
        segment(
            0xc0,
            &[&[8][..], &height.to_be_bytes(), &width.to_be_bytes(), &[1, 1, 17, 0]].concat(),
        )
    };
    let thumbnail = [b"\xff\xd8", &frame(16, 12)[..], b"\xff\xd9"].concat();
    let parts: [&[u8]; 5] = [
        b"\xff\xd8",
        &segment(0xe1, &[b"Exif\0\0", exif, &thumbnail].concat()),
        &frame(width, height),
        &segment(0xda, &[1, 1, 0, 0, 63, 0]),
        b"\x12\xff\x00\x34\xff\xd0\x56\xff\xff\xd9",
    ];
    parts.concat()
}

pub fn png(width: u32, colour: png::ColorType, samples: &[u16], exif: Option<Vec<u8>>) -> Vec<u8> {
    let height = (samples.len() / colour.samples()) as u32 / width;
    let mut info = png::Info::with_size(width, height);
    (info.color_type, info.bit_depth) = (colour, png::BitDepth::Sixteen);
    info.exif_metadata = exif.map(Into::into);
    let mut file = Vec::new();
    let mut writer = png::Encoder::with_info(&mut file, info).unwrap().write_header().unwrap();
    writer.write_image_data(&words(samples)).unwrap();
    writer.finish().unwrap();
    file
}

/// Black, 3 × 2, with its rows from the top.
pub fn bmp() -> Vec<u8> {
    let fields = [78, 0, 54, 40, 3, -2, 24 << 16 | 1, 0, 0, 0, 0, 0, 0].map(i32::to_le_bytes);
    [b"BM", fields.as_flattened(), &[0; 24]].concat()
}

/// The blocks of a 3 × 2 GIF, up to the end of its first frame.
pub fn gif() -> Vec<u8> {
    let parts: [&[u8]; 4] = [
        b"GIF89a\x03\0\x02\0\x80\0\0\0\0\0\xff\xff\xff",
        b"!\xf9\x04\0\0\0\0\0",
        b",\0\0\0\0\x03\0\x02\0\0",
        b"\x02\x02\x84\x5f\0",
    ];
    parts.concat()
}

/// The container of a lossless WebP of 3 × 2.
pub fn webp() -> Vec<u8> {
    b"RIFF\x12\0\0\0WEBPVP8L\x06\0\0\0\x2f\x02\x40\0\0\0".to_vec()
}

pub fn words(samples: &[u16]) -> Vec<u8> {
    samples.iter().flat_map(|sample| sample.to_be_bytes()).collect()
}
