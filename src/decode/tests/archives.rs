use std::io::{Cursor, Write};

use flate2::write::DeflateEncoder;
use proptest::prelude::*;
use rawzip::path::EntryPath;
use rawzip::{CompressionMethod, ZipArchiveWriter};

use crate::decode::archive::{ArchiveError, list};
use crate::decode::{Charset, DecodeError, is_zip};

// Where the fields of a directory entry start.
const FLAGS: usize = 8;
const METHOD: usize = 10;
const PACKED_SIZE: usize = 20;
const SIZE: usize = 24;

/// Deflates each name, repeated, under that name.
fn zip(names: &[&[u8]]) -> Vec<u8> {
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for &name in names {
        let file = archive.new_file(EntryPath::verbatim(name));
        let (mut entry, config) =
            file.compression_method(CompressionMethod::DEFLATE).start().unwrap();
        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, flate2::Compression::fast()));
        writer.write_all(&name.repeat(50)).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap()
}

/// Overwrites a field in every entry of the directory.
fn declaring(mut archive: Vec<u8>, field: usize, value: &[u8]) -> Vec<u8> {
    for entry in memchr::memmem::find_iter(&archive.clone(), b"PK\x01\x02") {
        archive[entry + field..][..value.len()].copy_from_slice(value);
    }
    archive
}

fn read_all(archive: &[u8]) -> Result<Vec<Vec<u8>>, ArchiveError> {
    list(Cursor::new(archive))?
        .members
        .iter()
        .map(|member| member.read(Cursor::new(archive)))
        .collect()
}

#[test]
fn names_are_read_as_windows_and_macos_write_them() {
    let names: [&[u8]; 6] = [
        b"trip\\caf\x82.jpg",
        "trip/猫.jpg".as_bytes(),
        b"/../up.jpg",
        b"trip\\",
        b"__MACOSX/._a.jpg",
        b"Thumbs.db",
    ];
    let archive = zip(&names);
    assert!(is_zip(&archive));
    let paths: Vec<String> = list(Cursor::new(&archive))
        .unwrap()
        .members
        .into_iter()
        .map(|member| member.path)
        .collect();
    assert_eq!(paths, ["trip/café.jpg", "trip/猫.jpg", "up.jpg"]);
    assert_eq!(read_all(&archive).unwrap(), [0, 1, 2].map(|index| names[index].repeat(50)));
}

#[test]
fn names_in_other_code_pages_are_read() {
    for (charset, names) in [
        ("IBM866", ["кошка/1.jpg", "собака/2.jpg"]),
        // The first letter's second byte is a backslash.
        ("Shift_JIS", ["ソファ/1.jpg", "いす/2.jpg"]),
        ("GBK", ["猫咪/1.jpg", "小狗/2.jpg"]),
        ("IBM437", ["Eichhörnchen/1.jpg", "Mäuse/2.jpg"]),
        ("IBM437", ["écureuil/1.jpg", "lièvre/2.jpg"]),
    ] {
        let charset = Charset::named(charset).unwrap();
        let [first, second] = names.map(|name| charset.encode(name).unwrap());
        let listing = list(Cursor::new(zip(&[&first, &second]))).unwrap();
        assert_eq!(Vec::from_iter(listing.members.iter().map(|it| &it.path)), names);
        assert_eq!(listing.charset, Some(charset));
    }
}

#[test]
fn deflate64_is_unpacked() {
    // It differs from Deflate only in repeats that are longer than these.
    let archive = declaring(zip(&[b"a.jpg"]), METHOD, &[9]);
    assert_eq!(read_all(&archive).unwrap(), [b"a.jpg".repeat(50)]);
}

#[test]
fn what_cannot_be_unpacked_says_why() {
    let archive = zip(&[b"a.jpg", b"b.jpg"]);
    let refusal = |archive: &[u8]| list(Cursor::new(archive)).unwrap_err();
    assert_eq!(refusal(&declaring(archive.clone(), FLAGS, &[1])), ArchiveError::Encrypted);
    let lzma = refusal(&declaring(archive.clone(), METHOD, &[14]));
    assert!(lzma.to_string().to_uppercase().contains("LZMA"), "{lzma}");
    assert_eq!(refusal(&archive[..archive.len() - 30]), ArchiveError::Damaged);
}

#[test]
fn declared_sizes_are_limited_and_not_trusted() {
    let with = |count, field, size: u32| {
        read_all(&declaring(zip(&vec![&b"a.jpg"[..]; count]), field, &size.to_le_bytes()))
    };
    assert_eq!(with(1, SIZE, 10), Err(ArchiveError::Damaged));
    assert_eq!(with(1, SIZE, 900_000_000), Err(ArchiveError::Damaged));
    assert_eq!(with(1, SIZE, 4_000_000_000), Err(DecodeError::TooManyBytes.into()));
    assert_eq!(with(130, SIZE, 4_000_000_000), Err(ArchiveError::TooMuchContent));
    assert_eq!(with(3, PACKED_SIZE, 200), Err(ArchiveError::Damaged));
}

proptest! {
    #[test]
    fn damage_never_gives_wrong_bytes(at: prop::sample::Index, byte: u8) {
        let mut archive = zip(&[b"a.jpg"]);
        *at.get_mut(&mut archive) = byte;
        for content in read_all(&archive).unwrap_or_default() {
            prop_assert_eq!(content, b"a.jpg".repeat(50));
        }
    }
}
