//! Files that a model has sorted, and the few of any number that are worth a look.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Opinion;

/// One file of a sorted folder.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SortedFile {
    pub path: String,
    /// Or why it could not be read.
    pub opinion: Result<Opinion, String>,
}

/// Stands for a path in eight bytes, so that millions can be remembered.
pub fn path_hash(path: &str) -> u64 {
    u64::from_le_bytes(*Sha256::digest(path).first_chunk().expect("it has 32 bytes"))
}

/// Keeps the values with the highest scores, in memory that does not grow with their number.
pub struct Highest<T> {
    limit: usize,
    kept: Vec<(f32, T)>,
}

impl<T> Highest<T> {
    /// Room for so many.
    pub fn new(limit: usize) -> Self {
        Self { limit, kept: Vec::new() }
    }

    /// Of equal scores the earlier stays.
    pub fn offer(&mut self, score: f32, value: T) {
        self.kept.push((score, value));
        if self.kept.len() >= 2 * self.limit {
            self.trim();
        }
    }

    /// The highest first.
    pub fn into_values(mut self) -> impl Iterator<Item = T> {
        self.trim();
        self.kept.into_iter().map(|(_, value)| value)
    }

    fn trim(&mut self) {
        self.kept.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.kept.truncate(self.limit);
    }
}

/// The sorted files that would teach the model most: the most doubtful, and the most unusual.
pub struct Picks([Highest<u64>; 2]);

impl Picks {
    /// How many there are of both kinds together, at most.
    pub const MOST: usize = 3_000;

    /// For a folder of so many images. Each kind takes no more than a tenth of them.
    pub fn new(images: usize) -> Self {
        Self([(); 2].map(|()| Highest::new(images.div_ceil(10).min(Self::MOST / 2))))
    }

    /// Considers one file.
    pub fn offer(&mut self, file: &SortedFile) {
        if let Ok(opinion) = file.opinion {
            let ([doubtful, unusual], hash) = (&mut self.0, path_hash(&file.path));
            doubtful.offer(-opinion.confidence, hash);
            unusual.offer(opinion.unusualness, hash);
        }
    }

    /// Each as its [`path_hash`].
    pub fn into_paths(self) -> BTreeSet<u64> {
        self.0.into_iter().flat_map(Highest::into_values).collect()
    }
}
