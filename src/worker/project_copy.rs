//! A clerk's copy of the project. It comes from the page's memory, so that labels can be exported
//! even when storage has failed.

use std::cell::RefCell;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::browser::Result;
use crate::browser::link::{Bytes, Job, Parcel};
use crate::browser::store::ProjectId;
use crate::formats::Snapshot;
use crate::learn::Predictions;
use crate::project::{Arrival, Catalog, Entry, ItemId, Ledger};

#[derive(Default)]
pub(super) struct ProjectCopy {
    pub project: ProjectId,
    pub arrivals: Vec<Bytes>,
    pub catalog: Catalog,
    pub ledger: Ledger,
    predictions: Predictions,
    pub region_predictions: Predictions,
}

thread_local! {
    static PROJECT_COPY: RefCell<Rc<ProjectCopy>> = RefCell::default();
}

impl ProjectCopy {
    pub fn current() -> Rc<Self> {
        PROJECT_COPY.with_borrow(Rc::clone)
    }

    pub fn snapshot(&self) -> Snapshot<'_> {
        Snapshot {
            catalog: &self.catalog,
            labeling: self.ledger.labeling(),
            predictions: &self.predictions,
        }
    }

    /// The items that have not been removed.
    pub fn items(&self) -> Vec<ItemId> {
        self.catalog
            .items()
            .filter(|&item| !self.ledger.labeling().removed().contains(item))
            .collect()
    }
}

/// Makes a worker a clerk.
#[derive(Serialize, Deserialize)]
pub struct LoadProject {
    pub project: ProjectId,
    pub arrivals: Vec<Bytes>,
    pub entries: Parcel<Vec<Entry>>,
    pub predictions: Parcel<Predictions>,
    pub region_predictions: Parcel<Predictions>,
}

impl Job for LoadProject {
    const NAME: &str = "load project";
    type Output = ();

    async fn run(self) -> Result<()> {
        let arrivals = self
            .arrivals
            .iter()
            .map(|record| Parcel::<Arrival>::from_bytes(record.0.clone()).open());
        PROJECT_COPY.set(Rc::new(ProjectCopy {
            catalog: arrivals.collect::<Result<Catalog>>()?,
            arrivals: self.arrivals,
            ledger: self.entries.open()?.into_iter().collect(),
            predictions: self.predictions.open()?,
            region_predictions: self.region_predictions.open()?,
            project: self.project,
        }));
        Ok(())
    }
}
