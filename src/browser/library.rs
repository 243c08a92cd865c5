//! The list of saved projects.

use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};

use super::database::{Database, Shelf, Write};
use super::store::{ProjectId, Series, Store};
use super::{Result, tab};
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

/// The databases that no listed project may own: one being restored, or one that was given up.
fn unlisted() -> Shelf {
    Shelf::new(STORE, "unlisted")
}

/// The name of the lock that a tab holds while it restores the project.
fn restoring_lock(id: ProjectId) -> String {
    format!("{id}-restoring")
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

    /// Notes a database that is about to be filled, so that [`Self::sweep`] finds it if that is cut short.
    pub async fn begin_restoring(&self, id: ProjectId) -> Result<()> {
        tab::hold_lock(&restoring_lock(id)).await;
        self.0.write(&[Write::Put(unlisted(), id.0, id.0.into())]).await
    }

    /// Takes an open project off the list. [`Self::sweep`] deletes it once it is closed.
    pub async fn give_up(&self, id: ProjectId) -> Result<()> {
        self.0
            .write(&[
                Write::Put(unlisted(), id.0, id.0.into()),
                Write::Delete(shelf(), id.0..=id.0),
            ])
            .await
    }

    /// Deletes what holds no work and is open in no tab: the databases of restores that were cut
    /// short and of projects that were given up, and projects that never got a file.
    pub async fn sweep(&self) -> Result<()> {
        for number in self.0.list(&unlisted(), 0..=u32::MAX, u32::MAX).await? {
            let Some(id) = number.as_f64().map(|number| ProjectId(number as u32)) else { continue };
            if tab::is_locked(&restoring_lock(id)).await? || tab::is_locked(&id.to_string()).await?
            {
                continue;
            }
            if self.0.get(&shelf(), id.0).await?.is_none() {
                Store::delete(id).await?;
            }
            self.0.write(&[Write::Delete(unlisted(), id.0..=id.0)]).await?;
        }
        for project in self.list().await?.0.iter().filter(|it| it.images == 0 && !it.reading) {
            if !tab::is_locked(&project.id.to_string()).await? && is_empty(project.id).await? {
                self.delete(project.id).await?;
            }
        }
        Ok(())
    }

    /// The data goes first, so that an interrupted deletion leaves an entry to delete again.
    pub async fn delete(&self, id: ProjectId) -> Result<()> {
        Store::delete(id).await?;
        self.0.write(&[Write::Delete(shelf(), id.0..=id.0)]).await
    }
}

async fn is_empty(project: ProjectId) -> Result<bool> {
    let store = Store::open(project).await?;
    Ok(store.get(Series::Arrivals, 0).await?.is_none()
        && store.get(Series::Log, 0).await?.is_none())
}
