//! A backup as one ZIP file, out and in.

use serde::{Deserialize, Serialize};

use super::archive_writer::ArchiveWriter;
use super::clerk::Clerk;
use crate::browser::blob::{self, BlobReader};
use crate::browser::database::{Database, OpenMode};
use crate::browser::incoming::Content;
use crate::browser::link::{Job, SharedBlob, report_progress};
use crate::decode::archive::{self, ArchiveEntry};
use crate::fault::Result;
use crate::project::CollectionId;
use crate::storage::backup::{Backup, not_a_backup, restore};
use crate::storage::library::{ProjectId, Summary};

const PART_PREFIX: &str = "part-";

/// Gives the file.
#[derive(Serialize, Deserialize)]
pub struct BackUp {
    pub summary: Summary,
    pub closer_rows: Vec<(CollectionId, usize)>,
    pub meanings: usize,
}

impl Job for BackUp {
    const NAME: &str = "back up";
    type Role = Clerk;
    type Output = SharedBlob;

    async fn run(self, clerk: &mut Clerk) -> Result<SharedBlob> {
        let Clerk { arrivals, catalog, log, .. } = &*clerk;
        let (mut archive, mut parts) = (ArchiveWriter::new(), 0);
        let add = |part: &[u8], share| {
            report_progress(share);
            parts += 1;
            archive.add(&format!("{PART_PREFIX}{parts:06}"), part, None)
        };
        let Self { summary, closer_rows, meanings } = self;
        Backup { summary, arrivals, catalog, log, closer_rows, meanings }
            .write(&clerk.store().await?, add)
            .await?;
        archive.finish()
    }
}

/// Fills a new project's database. The caller lists the project if that succeeds.
#[derive(Serialize, Deserialize)]
pub struct Restore {
    pub content: Content,
    pub project: ProjectId,
}

impl Job for Restore {
    const NAME: &str = "restore";
    type Role = ();
    type Output = Summary;

    async fn run(self, (): &mut ()) -> Result<Summary> {
        let file = match self.content.member {
            Some(_) => blob::of(&self.content.read().await?, "")?,
            None => self.content.blob,
        };
        let mut reader = BlobReader::buffered(&file)?;
        let members = archive::list(&mut reader).map_err(|_| not_a_backup())?.members;
        let read = |member: ArchiveEntry| {
            let bytes = member.read(&mut reader).ok();
            bytes.filter(|_| member.path.starts_with(PART_PREFIX)).ok_or_else(not_a_backup)
        };
        let store = Database::of_project(self.project, OpenMode::Create).await?;
        restore(&store, self.project, members.into_iter().map(read)).await
    }
}
