//! A folder with one subfolder a class.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use image::ImageFormat;
use rand::SeedableRng;
use rand::seq::index;
use rand_pcg::Pcg32;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

#[derive(Debug, Clone)]
pub struct Example {
    pub path: PathBuf,
    /// The SHA-256 of the file, in hex.
    pub hash: String,
    pub class: usize,
}

#[derive(Debug)]
pub struct Folder {
    pub classes: Vec<String>,
    /// In the order of their paths. Of byte-identical files only the first is here.
    pub examples: Vec<Example>,
}

impl Folder {
    pub fn read(root: &Path) -> Result<Self> {
        let mut folder = Self { classes: Vec::new(), examples: Vec::new() };
        let mut hashes = BTreeSet::new();
        let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path())) {
            let entry = entry.with_context(|| format!("Cannot read {}.", root.display()))?;
            let path = entry.path();
            let is_image = ImageFormat::from_path(path).is_ok_and(|kind| kind.reading_enabled());
            if entry.depth() < 2 || !entry.file_type().is_file() || !is_image {
                continue;
            }
            let bytes =
                fs::read(path).with_context(|| format!("Cannot read {}.", path.display()))?;
            let hash = hex::encode(Sha256::digest(bytes));
            if hashes.insert(hash.clone()) {
                let subfolder = path.strip_prefix(root)?.iter().next().unwrap_or_default();
                let name = subfolder.to_string_lossy().into_owned();
                if folder.classes.last() != Some(&name) {
                    folder.classes.push(name);
                }
                let class = folder.classes.len() - 1;
                folder.examples.push(Example { path: path.to_owned(), hash, class });
            }
        }
        ensure!(
            folder.classes.len() >= 2,
            "{} needs at least two subfolders of JPEG or PNG images, one for each class.",
            root.display()
        );
        Ok(folder)
    }

    /// Keeps a seeded sample of at most `limit` images.
    pub fn limited(mut self, limit: Option<usize>) -> Self {
        let count = self.examples.len();
        if let Some(limit) = limit.filter(|&limit| limit < count) {
            let mut kept = index::sample(&mut Pcg32::seed_from_u64(0), count, limit).into_vec();
            kept.sort_unstable();
            self.examples = kept.into_iter().map(|index| self.examples[index].clone()).collect();
        }
        self
    }
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
