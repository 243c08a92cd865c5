use proptest::prelude::*;

use super::drawn::{self, TURNED_HEIC};
use crate::decode::*;

fn one_of_each() -> Vec<(Format, Vec<u8>)> {
    vec![
        (Format::Jpeg, drawn::jpeg(3, 2, &drawn::exif(1, "2024:05:31 18:04:09"))),
        (Format::Png, drawn::png(3, png::ColorType::Grayscale, &[1, 2, 3, 4, 5, 6], None)),
        (Format::WebP, drawn::webp()),
        (Format::Gif, drawn::gif()),
        (Format::Bmp, drawn::bmp()),
        (Format::Tiff, drawn::tiff(3, 2, &[], &[0; 6])),
        (Format::Netpbm, [b"P6 # drawn\n3 2 255\n", &[9; 18][..]].concat()),
    ]
}

#[test]
fn formats_are_told_by_content() {
    for (format, file) in one_of_each() {
        let header = inspect(&file).unwrap();
        assert_eq!((header.format, header.width, header.height), (format, 3, 2));
        assert_eq!(
            header.needs_codec,
            matches!(format, Format::Png | Format::Tiff | Format::Netpbm)
        );
    }
}

#[test]
fn a_cut_off_file_is_refused_but_a_trailer_is_not() {
    for (format, file) in one_of_each().into_iter().chain([(Format::Heic, TURNED_HEIC.to_vec())]) {
        let lost = if format == Format::Png { 20 } else { 9 };
        assert_eq!(decode(&file[..file.len() - lost], 8), Err(DecodeError::CutOff(format)));
    }
    for (_, file) in one_of_each() {
        let with_trailer = [&file[..], b"\0\0\0\x18ftypmp42\xff\xd8\xff"].concat();
        assert_eq!(inspect(&with_trailer), inspect(&file));
    }
}

#[test]
fn exif_gives_the_displayed_size_and_the_capture_time() {
    for number in 1..=8 {
        let header =
            inspect(&drawn::jpeg(40, 30, &drawn::exif(number, "2024:02:29 18:04:09"))).unwrap();
        assert_eq!(header.orientation.exif_number(), number);
        assert_eq!((header.width, header.height), if number < 5 { (40, 30) } else { (30, 40) });
        assert_eq!(header.captured_s, Some(1_709_229_849));
    }
    let unset = inspect(&drawn::jpeg(40, 30, &drawn::exif(0, "0000:00:00 00:00:00"))).unwrap();
    assert_eq!((unset.orientation, unset.captured_s), (Orientation::UPRIGHT, None));
}

#[test]
fn a_jpeg_without_metadata_keeps_only_its_orientation() {
    for number in [1, 6] {
        let file =
            [drawn::jpeg(40, 30, &drawn::exif(number, "2024:02:29 18:04:09")), b"trailer".into()]
                .concat();
        let bare = without_metadata(&file);
        let (before, after) = (inspect(&file).unwrap(), inspect(&bare).unwrap());
        assert_eq!(
            (after.width, after.orientation, after.captured_s),
            (before.width, before.orientation, None)
        );
        assert!(bare.ends_with(b"\xff\xd9") && without_metadata(&bare) == bare);
    }
}

#[test]
fn what_loaders_would_misread_is_converted() {
    let conversion = |file: &[u8]| inspect(file).unwrap().conversion(false);
    let conversions = one_of_each().into_iter().map(|(_, file)| conversion(&file));
    let (jpeg, png) = (Some(Format::Jpeg), Some(Format::Png));
    assert_eq!(Vec::from_iter(conversions), [None, png, png, jpeg, None, png, png]);
    assert_eq!(conversion(&drawn::jpeg(3, 2, &drawn::exif(6, "2024:02:29 18:04:09"))), jpeg);
    assert_eq!(inspect(&drawn::bmp()).unwrap().conversion(true), png);
}

#[test]
fn limits_lie_above_what_people_bring() {
    for (width, height) in [(1, 1), (20_000, 200), (11_648, 8_736), (16_320, 12_240)] {
        assert!(inspect(&drawn::jpeg(width, height, &[])).is_ok());
    }
    let refusal = inspect(&drawn::jpeg(60_000, 60_000, &[])).unwrap_err().to_string();
    assert!(refusal.contains("60000 × 60000") && refusal.contains("250 megapixels"), "{refusal}");
    assert_eq!(check_size(MAX_FILE_BYTES + 1), Err(DecodeError::TooManyBytes));
}

#[test]
fn other_files_are_named_for_what_they_are() {
    let nikon = drawn::tiff(1, 1, &[(254, &[1]), (271, &[0]), (330, &[0])], &[0]);
    let cases: [(&[u8], DecodeError); 10] = [
        (b"", DecodeError::Empty),
        (b"BMW,Audi\r\n", DecodeError::Text),
        (b"%PDF-1.7\n", DecodeError::Pdf),
        (b"\0\0\0\x14ftypisom\0\0\0\0mp41", DecodeError::Video),
        (b"RIFF\0\0\0\0AVI LIST", DecodeError::Video),
        (b"\0\0\0\x14ftypcrx \0\0\0\x01isom", DecodeError::CameraRaw),
        (&nikon, DecodeError::CameraRaw),
        (b"PK\x03\x04\x14\0", DecodeError::Archive),
        (b"<?xml?><svg/>", DecodeError::Unsupported("SVG")),
        (&[0; 600], DecodeError::Unknown),
    ];
    for (bytes, reason) in cases {
        assert_eq!(inspect(bytes), Err(reason));
    }
}

#[test]
fn clutter_is_known_by_name() {
    for path in [
        "a/.DS_Store",
        "._a.jpg",
        "a/Thumbs.db",
        "__MACOSX/a/b.jpg",
        "Desktop.ini",
        ".Trash-1000/a.jpg",
    ] {
        assert!(is_clutter(path), "{path}");
    }
    for path in ["a/_a.jpg", "thumbs/a.jpg", ".a.jpg", "trash/a.jpg"] {
        assert!(!is_clutter(path), "{path}");
    }
}

proptest! {
    #[test]
    fn damage_never_panics(kind in 0..8_usize, changes in prop::collection::vec((0..2_000_usize, any::<u8>()), 1..4)) {
        let mut file = one_of_each().get(kind).map_or(TURNED_HEIC, |(_, file)| file).to_vec();
        for (at, byte) in changes {
            let at = at % file.len();
            file[at] = byte;
        }
        let is_small = inspect(&file).is_ok_and(|header| header.width * header.height < 100_000);
        if is_small && let Ok(decoded) = decode(&file, 8) {
            prop_assert!(decoded.picture.width() <= 8);
        }
    }
}
