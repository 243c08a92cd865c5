//! The clerk: a worker with a copy of the project, for one import or export.

use serde::{Deserialize, Serialize};

use crate::browser::database::{Database, OpenMode};
use crate::browser::link::{Parcel, Setup};
use crate::fault::Result;
use crate::formats::Snapshot;
use crate::learn::Predictions;
use crate::project::{Arrival, Catalog, CollectionId, Entry, ItemBlock, ItemId, Ledger};
use crate::storage::Encoded;
use crate::storage::library::ProjectId;

/// Its copy comes from the page's memory, so that labels can be exported even when storage has failed.
pub struct Clerk {
    project: ProjectId,
    pub(super) arrivals: Vec<Encoded<Arrival>>,
    pub(super) catalog: Catalog,
    pub(super) log: Ledger,
    predictions: Vec<(CollectionId, Predictions)>,
}

impl Clerk {
    pub(super) async fn store(&self) -> Result<Database> {
        Database::of_project(self.project, OpenMode::AsItIs).await
    }

    pub(super) fn predictions(&self, collection: CollectionId) -> &Predictions {
        let found = self.predictions.iter().find(|(id, _)| *id == collection);
        &found.expect("every collection in force has its predictions sent").1
    }

    /// The whole images.
    pub(super) fn snapshot(&self) -> Snapshot<'_> {
        Snapshot {
            images: self.catalog.whole_images(),
            labeling: self.log.labeling(),
            predictions: self.predictions(CollectionId::Images),
        }
    }

    /// The whole images that have not been removed.
    pub(super) fn present(&self) -> Vec<ItemId> {
        let removed = self.log.labeling().removed();
        self.catalog.whole_images().ids().filter(|&item| !removed.contains(item)).collect()
    }
}

/// Makes a worker a clerk.
#[derive(Serialize, Deserialize)]
pub struct LoadProject {
    pub project: ProjectId,
    pub arrivals: Parcel<Vec<Encoded<Arrival>>>,
    pub tables: Vec<(CollectionId, Parcel<ItemBlock>)>,
    pub entries: Parcel<Vec<Entry>>,
    pub predictions: Vec<(CollectionId, Parcel<Predictions>)>,
}

impl Setup for LoadProject {
    const NAME: &str = "load project";
    type From = ();
    type To = Clerk;
    type Output = ();

    async fn run(self, (): ()) -> Result<(Clerk, ())> {
        let arrivals = self.arrivals.open();
        let mut catalog: Catalog = arrivals.iter().map(Encoded::open).collect::<Result<_, _>>()?;
        self.tables.iter().for_each(|(id, table)| catalog.add_items(*id, table.open()));
        let predictions = self.predictions.iter().map(|(id, it)| (*id, it.open())).collect();
        let log = Ledger::from_iter(self.entries.open());
        Ok((Clerk { project: self.project, arrivals, catalog, log, predictions }, ()))
    }
}
