//! The files that tests give to the page, and readers of those that it gives back.

pub mod kinds;
mod labels;

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::path::PathBuf;

use anyhow::anyhow;
use coppice_browser::{Drawn, Result};
use image::{DynamicImage, ImageFormat};
use rawzip::{ZipArchive, ZipArchiveWriter};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

pub use self::labels::Labels;

/// Contents by path.
pub type Files = BTreeMap<String, Vec<u8>>;

/// A folder that is removed when this is dropped.
pub struct Disk(TempDir);

impl Disk {
    pub fn new() -> Result<Self> {
        Ok(Self(TempDir::new()?))
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    /// Makes the folders on the way.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.path(path);
        fs::create_dir_all(path.parent().expect("the path is inside the folder"))?;
        fs::write(&path, content)?;
        Ok(path)
    }
}

pub fn encode(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.into().write_to(&mut file, format).expect("the format takes this picture");
    file.into_inner()
}

/// A small JPEG, different for each number.
pub fn jpeg(number: usize) -> Vec<u8> {
    encode(Drawn::picture(number % 6, number as u32, 48, 36), ImageFormat::Jpeg)
}

/// A small PNG. Unlike a small JPEG, it is not kept whole as its own preview.
pub fn png(number: usize) -> Vec<u8> {
    encode(Drawn::picture(number % 6, number as u32, 160, 120), ImageFormat::Png)
}

pub fn sha256(bytes: &[u8]) -> String {
    data_encoding::HEXLOWER.encode(&Sha256::digest(bytes))
}

pub fn zip(files: impl IntoIterator<Item = (impl AsRef<str>, Vec<u8>)>) -> Result<Vec<u8>> {
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for (path, content) in files {
        let (mut entry, config) = archive.new_file(path.as_ref()).start()?;
        let mut writer = config.wrap(&mut entry);
        writer.write_all(&content)?;
        let (_, descriptor) = writer.finish()?;
        entry.finish(descriptor)?;
    }
    Ok(archive.finish()?)
}

/// Reads an archive of stored files, checking their sums and that no path comes twice.
pub fn unzip(bytes: &[u8]) -> Result<Files> {
    let (archive, mut files) = (ZipArchive::from_slice(bytes)?, Files::new());
    for header in archive.entries() {
        let header = header?;
        let path = String::from_utf8(header.file_path().as_ref().to_vec())?;
        let content = archive.get_entry(header.wayfinder())?.data().to_vec();
        anyhow::ensure!(rawzip::crc32(&content) == header.crc32(), "{path} is damaged");
        files.insert(path.clone(), content).map_or(Ok(()), |_| Err(anyhow!("{path} is twice")))?;
    }
    Ok(files)
}

/// A NumPy file of float32 rows.
pub fn npy(rows: &[Vec<f32>]) -> Vec<u8> {
    let shape = (rows.len(), rows[0].len());
    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': {shape:?}, }}\n");
    let values = Vec::from_iter(rows.iter().flatten().flat_map(|value| value.to_le_bytes()));
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), &values]
        .concat()
}
