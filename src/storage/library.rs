//! The list of saved projects, which is a database of its own.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::record::with_new_last_fields;
use super::series::Series;
use super::{Batch, Encoded, Store, StoredError, Table, Versioned, Write, version_1};
use crate::decode::Charset;
use crate::fault::Result;
use crate::formats::ExportOptions;
use crate::guide::Strategy;
use crate::present::export::Target;
use crate::project::ItemKind;
use crate::vision::Network;

/// A project's number. As text it names the project's database, its lock and its address.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ProjectId(pub u32);

impl fmt::Display for ProjectId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "project-{:08x}", self.0)
    }
}

/// A project's name and settings, and enough of its state for the start screen.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    pub id: ProjectId,
    pub name: String,
    pub opened_ms: u64,
    pub images: u32,
    pub labelled: u32,
    /// The network that was chosen for each kind of items.
    pub networks: BTreeMap<ItemKind, Network>,
    /// Whether whole images are grouped by imported features instead.
    pub uses_imported_features: bool,
    /// The items that the project opens on, if it has any of them.
    pub shown: ItemKind,
    pub strategy: Strategy,
    /// Set while a drop is being read, so that a later visit can tell that it was cut short.
    pub reading: bool,
    /// How many entries of the log have been saved outside the browser.
    pub backed_up_entries: u32,
    pub closer_look: CloserLook,
    /// Whether the person has stopped the tuning that otherwise starts by itself.
    pub is_tuning_off: bool,
    /// How the names in a ZIP archive were read, if any were not UTF-8.
    pub archive_charset: Option<Charset>,
    /// What was chosen last in the Export view.
    pub export: Option<(Target, ExportOptions)>,
}

/// What the person wants of SigLIP.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum CloserLook {
    /// It starts by itself where that is quick and downloads nothing.
    #[default]
    Unasked,
    On,
    /// What it has seen is used, and it looks at no more.
    Paused,
    Off,
}

impl Versioned for Summary {
    const VERSION: u16 = 6;

    fn upgrade(version: u16, postcard: &[u8]) -> Option<Self> {
        match version {
            1 => postcard::from_bytes::<version_1::OldSummary>(postcard).ok().map(Self::from),
            _ => with_new_last_fields(postcard),
        }
    }
}

impl Summary {
    /// That of an empty project, whose images `network` will describe.
    pub fn new(id: ProjectId, name: String, network: Network) -> Self {
        Self {
            id,
            name,
            opened_ms: 0,
            images: 0,
            labelled: 0,
            networks: [(ItemKind::Image, network)].into(),
            uses_imported_features: false,
            shown: ItemKind::Image,
            strategy: Strategy::default(),
            reading: false,
            backed_up_entries: 0,
            closer_look: CloserLook::default(),
            is_tuning_off: false,
            archive_charset: None,
            export: None,
        }
    }

    /// The network that describes new items of this kind.
    pub fn network(&self, kind: ItemKind) -> Network {
        let default = Network::by_preference(kind.traits().is_pooled)[0];
        self.networks.get(&kind).copied().unwrap_or(default)
    }

    /// The project's name, cut down to what every file system takes, and then `ending`.
    pub fn file_name(&self, ending: &str) -> String {
        let safe = |letter: char| if letter.is_alphanumeric() { letter } else { '-' };
        let stem: String = self.name.chars().take(60).map(safe).collect();
        let stem = Some(stem.trim_matches('-')).filter(|stem| !stem.is_empty());
        format!("{}{ending}", stem.unwrap_or("coppice"))
    }
}

/// The saved projects.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ProjectList {
    /// The most recently opened first.
    pub projects: Vec<Summary>,
    /// Why some other project cannot be listed.
    pub refusal: Option<StoredError>,
}

impl ProjectList {
    /// `title`, with a number after it if a project has that name already.
    pub fn free_name(&self, title: &str) -> String {
        let numbered = (2..).map(|number| format!("{title} ({number})"));
        let is_free = |name: &String| self.projects.iter().all(|project| project.name != *name);
        [title.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
    }
}

/// The list of projects in a store.
pub struct Library<S>(pub S);

fn summaries() -> Series<Encoded<Summary>> {
    Series::new(Table::Projects, "summary")
}

/// Only the numbers of its records mean anything.
fn unlisted() -> Series<Encoded<()>> {
    Series::new(Table::Projects, "unlisted")
}

impl<S: Store> Library<S> {
    /// Every project.
    pub async fn list(&self) -> Result<ProjectList> {
        let mut list = ProjectList::default();
        for record in summaries().list(&self.0, 0, u32::MAX).await? {
            match record.open() {
                Ok(project) => list.projects.push(project),
                Err(error) => list.refusal = Some(error),
            }
        }
        list.projects.sort_by_key(|project| Reverse(project.opened_ms));
        Ok(list)
    }

    /// The project's summary, if it is listed.
    pub async fn get(&self, id: ProjectId) -> Result<Option<Encoded<Summary>>> {
        summaries().get(&self.0, id.0).await
    }

    /// Lists a project, or brings its entry up to date.
    pub async fn save(&self, summary: &Summary) -> Result<()> {
        self.0.write(Batch::putting(&summaries(), summary.id.0, &Encoded::new(summary))).await
    }

    /// Notes a database that no listed project owns: one that is being restored, or was given up.
    pub async fn unlist(&self, id: ProjectId) -> Result<()> {
        let mut batch = Batch(vec![(unlisted().id, Write::Put(id.0, Vec::new()))]);
        batch.delete(&summaries(), id.0);
        self.0.write(batch).await
    }

    /// The databases that [`Self::unlist`] has noted, and that have not been listed since.
    pub async fn unlisted(&self) -> Result<Vec<ProjectId>> {
        let listed = self.0.numbers(&summaries().id).await?;
        let noted = self.0.numbers(&unlisted().id).await?.into_iter();
        Ok(noted.filter(|number| !listed.contains(number)).map(ProjectId).collect())
    }

    /// Drops all mention of a project whose database is gone.
    pub async fn forget(&self, id: ProjectId) -> Result<()> {
        let mut batch = Batch::default();
        batch.delete(&summaries(), id.0);
        batch.delete(&unlisted(), id.0);
        self.0.write(batch).await
    }
}
