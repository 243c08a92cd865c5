//! Makes, restores, opens and deletes projects. Only the tab that holds a project's lock changes it.

use std::pin::pin;

use futures::future::select;
use gloo::timers::future::TimeoutFuture;
use wasm_bindgen_futures::spawn_local;
use web_sys::Url;

use super::log_folder;
use super::state::{Host, Output};
use crate::browser::assets::Assets;
use crate::browser::database::{Database, OpenMode};
use crate::browser::incoming::Found;
use crate::browser::{blob, tab};
use crate::fault::{Fault, Result};
use crate::present::steps::work_in;
use crate::project::ItemKind;
use crate::session::Intent;
use crate::storage::library::{Library, ProjectId, ProjectList, Summary};
use crate::storage::{Preview, project, series};
use crate::worker::backup::Restore;

/// A page that has just been reloaded can hold its lock a moment longer.
const LOCK_PATIENCE_MS: u32 = 700;
const COVER_PICTURES: u32 = 4;

/// The saved projects.
pub async fn list() -> Result<ProjectList> {
    Database::library().await?.list().await
}

/// Makes an empty project's database. [`open`] lists the project, once it has its lock.
pub async fn create(name: String) -> Result<Summary> {
    // There is always one, since GIST needs no weights.
    let network = Assets::of_this_page()?.networks_for(ItemKind::Image)[0];
    let summary = Summary::new(random_id(), name, network);
    Database::of_project(summary.id, OpenMode::Create).await?;
    Ok(summary)
}

/// Makes a project of a backup.
pub async fn restore(backup: Found) -> Result<Summary> {
    let (project, content) = (random_id(), backup.location.open().await?);
    let library = Database::library().await?;
    // So that the database is swept if this is cut short, but not before.
    tab::hold_lock(&restoring_lock(project)).await;
    library.unlist(project).await?;
    let worker = Assets::of_this_page()?.start_worker().await;
    let summary = worker?.call(Restore { content, project }).await;
    match &summary {
        Ok(summary) => library.save(summary).await?,
        Err(_) => Database::delete(project).await?,
    }
    summary
}

/// Waits for the project's lock, and calls `when_locked` if another tab keeps it.
pub async fn open(
    summary: Summary,
    when_locked: impl FnOnce(),
    output: impl Fn(Output) + 'static,
) -> Result<&'static Host> {
    let (library, lock) = (Database::library().await?, summary.id.to_string());
    let is_taken = tab::is_locked(&lock).await?;
    let complain = async {
        TimeoutFuture::new(LOCK_PATIENCE_MS).await;
        is_taken.then(when_locked);
        std::future::pending::<()>().await;
    };
    select(pin!(tab::hold_lock(&lock)), pin!(complain)).await;
    // The tab that held the lock may have changed the settings.
    let summary = match library.get(summary.id).await? {
        Some(stored) => stored.open()?,
        None => summary,
    };
    spawn_local(sweep());
    let host = Host::open(library, summary, Box::new(output)).await?;
    // Loading a large project, resuming it and drawing it are each long enough for one task.
    tab::yield_now().await;
    host.send(Intent::Resume);
    tab::yield_now().await;
    spawn_local(log_folder::recall(host, false));
    Ok(host)
}

/// Takes an open project off the list. It is swept once it is closed.
pub async fn give_up(id: ProjectId) -> Result<()> {
    Database::library().await?.unlist(id).await
}

/// Deletes a project that is open in no tab.
pub async fn delete(id: ProjectId) -> Result<()> {
    if tab::is_locked(&id.to_string()).await? {
        return Err(Fault::new("That project is open in another tab. Close it there first."));
    }
    remove(&Database::library().await?, id).await
}

/// Deletes what holds no work and is open in no tab: the databases of restores that were cut short
/// and of projects that were given up, and projects that never got a file. What a fault leaves is
/// swept on a later visit.
pub async fn sweep() {
    let sweep = async {
        let library = Database::library().await?;
        for id in library.unlisted().await? {
            if !tab::is_locked(&restoring_lock(id)).await?
                && !tab::is_locked(&id.to_string()).await?
            {
                remove(&library, id).await?;
            }
        }
        for Summary { id, images, reading, .. } in library.list().await?.projects {
            let is_unused = images == 0 && !reading && !tab::is_locked(&id.to_string()).await?;
            if is_unused && project::is_empty(&look_into(id).await?).await? {
                remove(&library, id).await?;
            }
        }
        Result::<_>::Ok(())
    };
    drop(sweep.await);
}

/// URLs of the project's first few previews.
pub async fn cover(id: ProjectId) -> Result<Vec<String>> {
    let previews = series::previews().list(&look_into(id).await?, 0, COVER_PICTURES).await?;
    let url = |Preview(file): Preview| {
        Ok(Url::create_object_url_with_blob(&blob::of(&file.as_slice().into(), "image/jpeg")?)?)
    };
    previews.into_iter().map(url).collect()
}

/// All the work that deleting the project would lose, in words.
pub async fn work(id: ProjectId) -> Result<Option<String>> {
    Ok(work_in(&series::log().all(&look_into(id).await?).await?.into_iter().collect()))
}

/// Without the project's lock it is not migrated, so only what every layout has can be read.
async fn look_into(id: ProjectId) -> Result<Database> {
    Database::of_project(id, OpenMode::AsItIs).await
}

/// The data goes first, so that an interrupted deletion leaves an entry to delete again.
async fn remove(library: &Library<Database>, id: ProjectId) -> Result<()> {
    Database::delete(id).await?;
    library.forget(id).await
}

fn restoring_lock(id: ProjectId) -> String {
    format!("{id}-restoring")
}

fn random_id() -> ProjectId {
    ProjectId((js_sys::Math::random() * f64::from(u32::MAX)) as u32)
}
