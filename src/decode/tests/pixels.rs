use std::io::Cursor;

use tiff::encoder::{Compression, DeflateLevel, TiffEncoder, colortype};

use super::drawn::{self, SAMPLE_FORMAT, tiff, words};
use crate::decode::exif::tag::{BITS, CHANNELS, ORIENTATION, PHOTOMETRIC};
use crate::decode::*;

const GROUND: u8 = 192;

fn colours(file: &[u8]) -> Vec<[u8; 3]> {
    decode(file, 1_000).unwrap().picture.rgb().as_chunks().0.to_vec()
}

fn greys(file: &[u8]) -> Vec<u8> {
    colours(file).into_iter().map(|[red, ..]| red).collect()
}

#[test]
fn packed_samples_start_anew_on_each_row() {
    let fax_white = tiff(3, 2, &[(BITS, &[1]), (PHOTOMETRIC, &[0])], &[0b1010_0000, 0b0110_0000]);
    assert_eq!(greys(&fax_white), [0, 255, 0, 255, 0, 0]);
    let from_the_other_end = tiff(3, 1, &[(BITS, &[1]), (266, &[2])], &[0b0000_0011]);
    assert_eq!(greys(&from_the_other_end), [255, 255, 0]);
    assert_eq!(greys(&tiff(3, 1, &[(BITS, &[4])], &[0x0f, 0x50])), [0, 255, 85]);
    assert_eq!(
        greys(&tiff(3, 1, &[(BITS, &[12]), (CHANNELS, &[1])], &[0x00, 0x0f, 0xff, 0x55, 0x50])),
        [0, 255, 85]
    );
}

#[test]
fn a_deep_image_is_stretched_only_if_it_would_be_hard_to_see() {
    let deep = |samples: &[u16]| greys(&tiff(3, 1, &[(BITS, &[16])], &words(samples)));
    assert_eq!(deep(&[1_095, 2_095, 4_095]), [0, 85, 255]);
    assert_eq!(deep(&[212, 312, 512]), [0, 43, 128], "a dim one stays darker");
    assert_eq!(deep(&[30_000, 30_100, 30_300]), [0, 85, 255]);
    assert_eq!(deep(&[2_570, 25_700, 51_400]), [10, 100, 200]);
    assert_eq!(deep(&[0, 0, 0]), [0, 0, 0]);
    let png = drawn::png(2, png::ColorType::Rgb, &[0, 2_000, 6_000, 6_000, 6_000, 0], None);
    assert_eq!(colours(&png), [[0, 85, 255], [255, 255, 0]]);
}

#[test]
fn a_hot_pixel_does_not_darken_the_rest_and_a_lone_speck_shows() {
    let shown = |samples: &[u16]| greys(&drawn::png(100, png::ColorType::Grayscale, samples, None));
    let mut samples: Vec<u16> = (0..10_000).map(|index| index % 100 * 50).collect();
    samples[0] = u16::MAX;
    assert_eq!(shown(&samples)[99], 255);
    let mut samples = vec![7; 10_000];
    samples[1] = 9_000;
    assert_eq!(shown(&samples)[..2], [0, 255]);
}

#[test]
fn signed_and_float_samples_show_and_missing_ones_are_ground() {
    let signed = words(&[-300, -200, 0].map(i16::cast_unsigned));
    assert_eq!(greys(&tiff(3, 1, &[(BITS, &[16]), (SAMPLE_FORMAT, &[2])], &signed)), [0, 85, 255]);
    let floats = [-1.0, f32::NAN, 2.0, f32::MIN, 0.0].map(f32::to_be_bytes);
    let file = tiff(5, 1, &[(BITS, &[32]), (SAMPLE_FORMAT, &[3])], floats.as_flattened());
    assert_eq!(greys(&file), [0, GROUND, 255, GROUND, 85]);
}

#[test]
fn colour_models_become_rgb() {
    let map = [0, 65_535, 65_535, 0, 0, 32_896];
    let palette = tiff(2, 1, &[(BITS, &[1]), (PHOTOMETRIC, &[3]), (320, &map)], &[0b0100_0000]);
    assert_eq!(colours(&palette), [[0, 255, 0], [255, 0, 128]]);
    let cmyk = tiff(2, 1, &[(CHANNELS, &[4]), (PHOTOMETRIC, &[5])], &[255, 0, 0, 0, 0, 0, 0, 155]);
    assert_eq!(colours(&cmyk), [[0, 255, 255], [100; 3]]);
    let ycbcr =
        tiff(1, 1, &[(CHANNELS, &[3]), (PHOTOMETRIC, &[6]), (530, &[1, 1])], &[76, 85, 255]);
    assert_eq!(colours(&ycbcr), [[254, 0, 0]]);
}

#[test]
fn transparency_lies_on_the_ground() {
    let with_alpha =
        |kind, data: &[u8]| greys(&tiff(2, 1, &[(CHANNELS, &[2]), (338, &[kind])], data));
    assert_eq!(with_alpha(2, &[0, 0, 200, 153]), [GROUND, 197]);
    assert_eq!(with_alpha(1, &[0, 0, 40, 51]), [GROUND, 194]);
    let png = drawn::png(2, png::ColorType::GrayscaleAlpha, &[0, 65_535, 0, 0], None);
    assert_eq!(greys(&png), [0, GROUND]);
}

#[test]
fn a_last_band_is_not_taken_for_opacity() {
    let tags: [(u16, &[u16]); 3] = [(CHANNELS, &[4]), (PHOTOMETRIC, &[2]), (338, &[2])];
    let pixels = Vec::from_iter((0..20).map(|it| [200 + it, 0, 0, 3 * it]));
    assert_eq!(colours(&tiff(20, 1, &tags, pixels.as_flattened()))[1], [201, 0, 0]);
    let shadow = Vec::from_iter((0..20).map(|it| [0, 0, 0, 3 * it]));
    assert_eq!(greys(&tiff(20, 1, &tags, shadow.as_flattened()))[0], GROUND);
}

#[test]
fn a_microscopes_channels_are_shown_as_colours() {
    let paged = |description: &str| {
        let mut file = Cursor::new(Vec::new());
        let mut encoder = TiffEncoder::new(&mut file).unwrap();
        for level in [10, 20, 30, 40] {
            let mut page = encoder.new_image::<colortype::Gray8>(1, 1).unwrap();
            page.encoder().write_tag(tiff::tags::Tag::ImageDescription, description).unwrap();
            page.write_data(&[level]).unwrap();
        }
        colours(file.get_ref())[0]
    };
    assert_eq!(paged("ImageJ=1.54\nchannels=3\n"), [10, 20, 30]);
    assert_eq!(paged("ImageJ=1.54\nslices=4\n"), [10; 3]);
    assert_eq!(
        paged(r#"<Pixels DimensionOrder="XYZCT" SizeC="2" SizeZ="2" SizeT="1">"#),
        [30, 10, 30]
    );
    assert_eq!(colours(&tiff(1, 1, &[(CHANNELS, &[2])], &[10, 20])), [[20, 10, 20]]);
}

#[test]
fn netpbm_is_read_in_all_its_forms() {
    let files: [&[u8]; 5] = [
        b"P1 2 1 10",
        b"P4 2 1\n\x80",
        b"P2\n# note\n2 1 15\n0 15",
        b"P5 2 1 255 \0\xff",
        b"P5 2 1 65535 \0\0\xff\xff",
    ];
    files.iter().for_each(|file| assert_eq!(greys(file), [0, 255]));
    assert_eq!(colours(b"P3 1 1 255 1 2 3"), colours(b"P6 1 1 255\n\x01\x02\x03"));
    assert_eq!(decode(b"P2 2 2 255 100 100", 8), Err(DecodeError::CutOff(Format::Netpbm)));
}

#[test]
fn planes_and_tiles_are_put_together() {
    let tags: [(u16, &[u16]); 5] =
        [(CHANNELS, &[3]), (PHOTOMETRIC, &[2]), (284, &[2]), (273, &[8, 10, 12]), (279, &[2; 3])];
    assert_eq!(colours(&tiff(2, 1, &tags, &[1, 2, 3, 4, 5, 6])), [[1, 3, 5], [2, 4, 6]]);
    let tags: [(u16, &[u16]); 6] =
        [(273, &[]), (279, &[]), (322, &[16]), (323, &[16]), (324, &[8, 264]), (325, &[256; 2])];
    let tiled = tiff(17, 1, &tags, &[[10; 256], [20; 256]].concat());
    assert_eq!(greys(&tiled), [&[10; 16][..], &[20]].concat());
}

#[test]
fn the_padding_of_one_plane_stays_out_of_the_next() {
    let offsets: Vec<u16> = (0..6).map(|tile| 8 + 256 * tile).collect();
    let tags: [(u16, &[u16]); 9] = [
        (CHANNELS, &[3]),
        (PHOTOMETRIC, &[2]),
        (284, &[2]),
        (273, &[]),
        (279, &[]),
        (322, &[16]),
        (323, &[16]),
        (324, &offsets),
        (325, &[256; 6]),
    ];
    let tiles = [1, 2, 3, 4, 5, 6].map(|level| [level; 256]);
    let expected = [&[[1, 3, 5]; 32][..], &[[2, 4, 6]; 2]].concat();
    assert_eq!(colours(&tiff(2, 17, &tags, tiles.as_flattened())), expected);
}

#[test]
fn compressed_bigtiff_is_read_and_shrunk() {
    let stripes: Vec<u8> =
        (0..40 * 20).flat_map(|pixel| [200, 100, (pixel % 40 / 20 * 50) as u8]).collect();
    for compression in
        [Compression::Lzw, Compression::Deflate(DeflateLevel::Fast), Compression::Packbits]
    {
        let mut file = Cursor::new(Vec::new());
        let mut encoder = TiffEncoder::new_big(&mut file).unwrap().with_compression(compression);
        encoder.write_image::<colortype::RGB8>(40, 20, &stripes).unwrap();
        let Decoded { picture, width, height, .. } = decode(file.get_ref(), 10).unwrap();
        assert_eq!((width, height, picture.width(), picture.height()), (40, 20, 10, 5));
        assert_eq!(picture.rgb()[27..33], [200, 100, 50, 200, 100, 0]);
    }
}

#[test]
fn every_orientation_is_turned_upright() {
    let displayed = [
        [1, 2, 3, 4, 5, 6],
        [3, 2, 1, 6, 5, 4],
        [6, 5, 4, 3, 2, 1],
        [4, 5, 6, 1, 2, 3],
        [1, 4, 2, 5, 3, 6],
        [4, 1, 5, 2, 6, 3],
        [6, 3, 5, 2, 4, 1],
        [3, 6, 2, 5, 1, 4],
    ];
    for (number, expected) in (1..).zip(displayed) {
        assert_eq!(greys(&tiff(3, 2, &[(ORIENTATION, &[number])], &displayed[0])), expected);
    }
    let exif = drawn::exif(3, "2024:05:31 18:04:09");
    assert_eq!(
        greys(&drawn::png(2, png::ColorType::Grayscale, &[0, 65_535], Some(exif))),
        [255, 0]
    );
}

#[test]
fn heic_is_turned_as_its_container_says() {
    let header = inspect(drawn::TURNED_HEIC).unwrap();
    assert_eq!((header.format, header.width, header.height), (Format::Heic, 32, 64));
    let pixels = colours(drawn::TURNED_HEIC);
    let quarters =
        [(8, 16, [0, 0, 255]), (24, 16, [255, 0, 0]), (8, 48, [255; 3]), (24, 48, [0, 255, 0])];
    for (x, y, expected) in quarters {
        let found = pixels[y * 32 + x];
        assert!(
            found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) < 12),
            "{found:?} at {x}, {y}"
        );
    }
}
