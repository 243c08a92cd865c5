//! What is kept of a folder that the model sorts: a line for each file, and none of its pixels.

use serde::{Deserialize, Serialize};

use super::{Batch, Store, series};
use crate::fault::Result;
use crate::project::ContentHash;
use crate::tune::{Model, SortedFile};

/// A few megabytes.
const BLOCKS_PER_READ: u32 = 32;

/// How far a folder has been sorted.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sorting {
    /// That of the folder.
    pub name: String,
    pub files: usize,
    /// Those of the files that are no readable image.
    pub skipped: usize,
    pub is_finished: bool,
    /// The paths and contents of a few files, by which the folder is known again. Two camera cards
    /// can have the same name and paths.
    pub landmarks: Vec<(String, ContentHash)>,
}

impl Sorting {
    /// The one write that puts this in the place of the last. It keeps a copy of the model, so that
    /// all its lines are of one.
    pub fn begin(&self, model: &Model) -> Batch {
        let mut batch = discard();
        batch.put(&series::sorting(), 0, self);
        batch.put(&series::sorting_model(), 0, model);
        batch
    }

    /// Counts some more files, and gives the one write that stores them.
    pub fn add(&mut self, files: Vec<SortedFile>, is_finished: bool) -> Batch {
        self.files += files.len();
        self.skipped += files.iter().filter(|file| file.opinion.is_err()).count();
        self.is_finished = is_finished;
        let mut batch = Batch::putting(&series::sorting(), 0, self);
        if !files.is_empty() {
            batch.put(&series::sorted_files(), self.files as u32, &files);
        }
        batch
    }
}

/// The write that drops all of a sorting.
pub fn discard() -> Batch {
    let mut batch = Batch::default();
    batch.clear(&series::sorting());
    batch.clear(&series::sorting_model());
    batch.clear(&series::sorted_files());
    batch
}

/// Hands over the sorted files a run at a time, so that all of them are never in memory at once.
pub async fn for_each_run(
    store: &impl Store,
    mut visit: impl FnMut(&[SortedFile]) -> Result<()>,
) -> Result<()> {
    let mut done = 0;
    loop {
        let blocks = series::sorted_files().list(store, done as u32 + 1, BLOCKS_PER_READ).await?;
        if blocks.is_empty() {
            return Ok(());
        }
        for block in blocks {
            done += block.len();
            visit(&block)?;
        }
    }
}
