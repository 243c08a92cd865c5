//! The list of saved projects.

use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};

use super::Result;
use super::database::{Database, Shelf, Write};
use super::store::{ProjectId, Store};
use crate::guide::Strategy;
use crate::project::stored::{self, StoredError};
use crate::vision::FeatureKind;

/// A project's name and settings, and enough of its state for the start screen.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    pub id: ProjectId,
    pub name: String,
    pub opened_ms: u64,
    pub images: u32,
    pub labelled: u32,
    /// How the features of each new image are made.
    pub features: FeatureKind,
    /// Whether groups are made from imported features instead.
    pub uses_imported_features: bool,
    pub region_features: FeatureKind,
    /// Whether the project opens on its regions, if it has any.
    pub shows_regions: bool,
    pub strategy: Strategy,
    /// Set while a drop is being read, so that a later visit can tell that it was cut short.
    pub reading: bool,
    /// How many entries of the log have been saved outside the browser.
    pub backed_up_entries: u32,
}

pub struct Library(Database);

const STORE: &str = "projects";

fn shelf() -> Shelf {
    Shelf::new(STORE, "summary")
}

impl Library {
    pub async fn open() -> Result<Self> {
        Ok(Self(Database::open("coppice".to_owned(), &[STORE], STORE).await?))
    }

    /// Every project that can be read, the most recently opened first, and why any other cannot.
    pub async fn list(&self) -> Result<(Vec<Summary>, Option<StoredError>)> {
        let (mut projects, mut refusal) = (Vec::<Summary>::new(), None);
        for record in self.0.list(&shelf(), 0..=u32::MAX, u32::MAX).await? {
            match stored::decode(&Uint8Array::new(&record).to_vec()) {
                Ok(project) => projects.push(project),
                Err(error) => refusal = Some(error),
            }
        }
        projects.sort_by_key(|project| std::cmp::Reverse(project.opened_ms));
        Ok((projects, refusal))
    }

    pub async fn save(&self, summary: &Summary) -> Result<()> {
        let record = Uint8Array::from(stored::encode(summary).as_slice());
        self.0.write(&[Write::Put(shelf(), summary.id.0, record.into())]).await
    }

    /// The data goes first, so that an interrupted deletion leaves an entry to delete again.
    pub async fn delete(&self, id: ProjectId) -> Result<()> {
        Store::delete(id).await?;
        self.0.write(&[Write::Delete(shelf(), id.0..=id.0)]).await
    }
}
