//! Runs the model on files that are not stored, and makes use of what it said of them.

use std::cell::RefCell;
use std::collections::BTreeSet;

use futures::{StreamExt, stream};
use serde::{Deserialize, Serialize};

use super::reading::{FILES_IN_FLIGHT, refuse_early};
use crate::browser::blob_writer::BlobWriter;
use crate::browser::database::{Database, OpenMode};
use crate::browser::incoming::Content;
use crate::browser::link::{Job, Parcel, Setup, SharedBlob};
use crate::browser::pixels;
use crate::decode;
use crate::fault::Result;
use crate::formats::model::{sorted_heading, sorted_rows};
use crate::storage::library::ProjectId;
use crate::storage::sorting::{self, Sorting};
use crate::storage::{PREVIEW_SIDE, Store, series};
use crate::tune::{Opinion, Picks, SortedFile, Sorter, path_hash};

/// Puts this sorting, by the stored model, in the place of the last.
#[derive(Serialize, Deserialize)]
pub struct BeginSorting(pub ProjectId, pub Sorting);

impl Job for BeginSorting {
    const NAME: &str = "begin sorting";
    type Role = ();
    type Output = ();

    async fn run(self, (): &mut ()) -> Result<()> {
        let store = Database::of_project(self.0, OpenMode::AsItIs).await?;
        store.write(self.1.begin(&series::model().require(&store, 0).await?)).await
    }
}

/// Gives the stored sorting, and the [`path_hash`] of each of its files in ascending order.
#[derive(Serialize, Deserialize)]
pub struct ListSorted(pub ProjectId);

impl Job for ListSorted {
    const NAME: &str = "list sorted";
    type Role = ();
    type Output = (Sorting, Parcel<Vec<u64>>);

    async fn run(self, (): &mut ()) -> Result<Self::Output> {
        let (store, mut hashes) =
            (Database::of_project(self.0, OpenMode::AsItIs).await?, Vec::new());
        let note = |files: &[SortedFile]| {
            hashes.extend(files.iter().map(|file| path_hash(&file.path)));
            Ok(())
        };
        sorting::for_each_run(&store, note).await?;
        hashes.sort_unstable();
        Ok((series::sorting().require(&store, 0).await?, Parcel::new(&hashes)))
    }
}

/// Gives a worker the sorting's model. The files in flight take turns at it.
#[derive(Serialize, Deserialize)]
pub struct LoadSorter(pub ProjectId);

impl Setup for LoadSorter {
    const NAME: &str = "load sorter";
    type From = ();
    type To = RefCell<Sorter>;
    type Output = ();

    async fn run(self, (): ()) -> Result<(Self::To, ())> {
        pixels::require_readable_canvas()?;
        let store = Database::of_project(self.0, OpenMode::AsItIs).await?;
        Ok((Sorter::new(series::sorting_model().require(&store, 0).await?.network).into(), ()))
    }
}

/// Tries each file. One that the browser cannot decode, or would show as black, has no opinion.
#[derive(Serialize, Deserialize)]
pub struct SortFiles(pub Vec<Content>);

impl Job for SortFiles {
    const NAME: &str = "sort files";
    type Role = RefCell<Sorter>;
    type Output = Vec<Result<Option<Opinion>>>;

    async fn run(self, sorter: &mut Self::Role) -> Result<Self::Output> {
        let sort = async |content: &Content| {
            refuse_early(content).await?;
            let bytes = content.read().await?;
            let header = decode::inspect(&bytes.to_vec())?;
            if header.needs_codec {
                return Ok(None);
            }
            let picture = pixels::decode(bytes, &header, PREVIEW_SIDE).await?.picture;
            Ok(Some(sorter.borrow_mut().opinion(&picture)))
        };
        Ok(stream::iter(&self.0).map(&sort).buffered(FILES_IN_FLIGHT).collect().await)
    }
}

/// Gives the CSV of the files that are sorted so far.
#[derive(Serialize, Deserialize)]
pub struct ExportSorted(pub ProjectId);

impl Job for ExportSorted {
    const NAME: &str = "export sorted";
    type Role = ();
    type Output = SharedBlob;

    async fn run(self, (): &mut ()) -> Result<SharedBlob> {
        let store = Database::of_project(self.0, OpenMode::AsItIs).await?;
        let names = series::sorting_model().require(&store, 0).await?.names;
        let mut file = BlobWriter::default();
        file.add(&sorted_heading())?;
        sorting::for_each_run(&store, |files| file.add(&sorted_rows(files, &names))).await?;
        file.finish()
    }
}

/// Gives the [`Picks`] among the files that are sorted so far.
#[derive(Serialize, Deserialize)]
pub struct PickSorted(pub ProjectId);

impl Job for PickSorted {
    const NAME: &str = "pick sorted";
    type Role = ();
    type Output = Parcel<BTreeSet<u64>>;

    async fn run(self, (): &mut ()) -> Result<Self::Output> {
        let store = Database::of_project(self.0, OpenMode::AsItIs).await?;
        let Sorting { files, skipped, .. } = series::sorting().require(&store, 0).await?;
        let mut picks = Picks::new(files - skipped);
        let offer = |files: &[SortedFile]| {
            files.iter().for_each(|file| picks.offer(file));
            Ok(())
        };
        sorting::for_each_run(&store, offer).await?;
        Ok(Parcel::new(&picks.into_paths()))
    }
}
