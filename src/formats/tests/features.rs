use std::io::Cursor;

use half::f16;
use proptest::prelude::*;

use super::*;
use crate::formats::npy::{self, FeatureFile, NpyError};
use crate::project::ItemId;

type Rows = Vec<(ItemId, Vec<f32>)>;

fn file(kind: &str, by_columns: &str, shape: &str, values: &[u8]) -> Vec<u8> {
    let text =
        format!("{{'descr': '{kind}', 'fortran_order': {by_columns}, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\0", &[text.len() as u8, 0][..], text.as_bytes(), values].concat()
}

fn floats(rows: usize, values: &[f32]) -> Vec<u8> {
    [npy::header(rows, values.len() / rows), npy::rows(values)].concat()
}

fn read(bytes: &[u8], paths_name: &str, paths: &str) -> Result<Rows, NpyError> {
    let catalog = Project::new(&["t/x/a.jpg", "t/y/a.jpg", "t/removed.jpg"]).catalog;
    FeatureFile::open(
        Cursor::new(bytes),
        paths_name,
        paths.as_bytes(),
        catalog.whole_images(),
        &items([2]),
    )?
    .collect()
}

#[test]
fn every_float_type_and_order_reads_the_same() {
    let expected = vec![(ItemId(1), vec![1.0, 2.0, 3.0]), (ItemId(0), vec![4.0, 5.0, 6.0])];
    let (by_rows, by_columns) = ([1.0, 2.0, 3.0, 4.0, 5.0, 6.0], [1.0, 4.0, 2.0, 5.0, 3.0, 6.0]);
    let halves = by_rows.map(|value| f16::from_f32(value).to_le_bytes());
    for bytes in [
        floats(2, &by_rows),
        file("<f2", "False", "2, 3, 1, 1", halves.as_flattened()),
        file(">f8", "True", "2, 3", by_columns.map(f64::to_be_bytes).as_flattened()),
    ] {
        assert_eq!(
            read(&bytes, "a.txt", "/data/t/y/a.jpg\r\nx\\a.jpg\r\n").as_ref(),
            Ok(&expected)
        );
        assert_eq!(read(&bytes, "a.csv", ",path\n0,y/a.jpg\n1,x/a.jpg").as_ref(), Ok(&expected));
        assert_eq!(read(&bytes, "a.csv", "path\ny/a.jpg\nx/a.jpg").as_ref(), Ok(&expected));
    }
}

#[test]
fn an_export_comes_back_even_where_two_images_share_a_path() {
    let catalog = Project::new(&["t/a.jpg", "t/a.jpg", "t/b.jpg"]).catalog;
    let paths = npy::paths(catalog.whole_images(), &[2, 1, 0].map(ItemId));
    assert!(paths.starts_with(b"t/b.jpg\n") && npy::header(3, 1).len().is_multiple_of(64));
    let bytes = Cursor::new(floats(3, &[2.0, 1.0, 0.0]));
    let rows =
        FeatureFile::open(bytes, "paths.txt", &paths, catalog.whole_images(), &ItemSet::new())
            .unwrap();
    let expected = [2, 1, 0].map(|item| (ItemId(item), vec![item as f32]));
    assert_eq!(rows.collect::<Result<Rows, _>>().unwrap(), expected);
}

#[test]
fn files_that_do_not_fit_say_how() {
    let (good, both) = (floats(2, &[1.0, 2.0]), "x/a.jpg\ny/a.jpg");
    let refusal = |bytes: &[u8], paths| read(bytes, "a.txt", paths).unwrap_err();
    assert_eq!(refusal(&good, "x/a.jpg"), NpyError::WrongCount { rows: 2, paths: 1 });
    let missing = NpyError::MissingImages { count: 1, example: "t/y/a.jpg".into() };
    assert_eq!(refusal(&good, "x/a.jpg\nz/a.jpg"), missing);
    assert!(refusal(&good, "a.jpg\na.jpg").to_string().contains("“t/x/a.jpg” and “t/y/a.jpg”"));
    let not_finite = NpyError::NotFinite { path: "y/a.jpg".into(), row: 1 };
    assert_eq!(refusal(&floats(2, &[1.0, f32::NAN]), both), not_finite);
    assert_eq!(refusal(&good[..good.len() - 1], both), NpyError::CutOff);
    assert_eq!(refusal(b"PK\x03\x04", both), NpyError::Archive);
    assert_eq!(refusal(&file("|O", "False", "2, 1", &[]), both), NpyError::NotFloats("|O".into()));
    assert_eq!(refusal(&file("<f4", "False", "2,", &[]), both), NpyError::NotAMatrix("2,".into()));
    assert_eq!(refusal(&file("<f4", "False", "2, 9000", &[]), both), NpyError::TooWide(9_000));
}

proptest! {
    #[test]
    fn damage_gives_an_error_or_finite_rows(at: prop::sample::Index, byte: u8) {
        let mut bytes = file("<f4", "True", "2, 2", &[0x7f; 16]);
        *at.get_mut(&mut bytes) = byte;
        for (_, row) in read(&bytes, "a.txt", "x/a.jpg\ny/a.jpg").unwrap_or_default() {
            prop_assert!(row.iter().all(|value| value.is_finite()));
        }
    }
}
