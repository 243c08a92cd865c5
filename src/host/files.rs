//! The files that the person has handed over, and the folders that the browser remembers.

use js_sys::Array;
use wasm_bindgen::JsCast;

use super::listing::Selection;
use super::state::Host;
use crate::browser::folder::{self, Access, Folder};
use crate::browser::incoming::{Found, Incoming};
use crate::project::DropId;
use crate::session::{FilePurpose, FilesId, Intent};

/// The names that folders are remembered under: those that were read whole, and the others.
const DROPPED: &str = "dropped";
const PICKED_FROM: &str = "picked-from";

/// What a [`FilesId`] stands for. Listing turns `incoming` into the rest.
#[derive(Default)]
pub(super) struct HeldFiles {
    pub incoming: Incoming,
    pub selection: Selection,
    pub listed: Vec<Found>,
    pub folders: Vec<Folder>,
}

/// Hands files to the session, which reads them in their turn.
pub fn offer_files(host: &'static Host, purpose: FilePurpose, incoming: Incoming) {
    let is_locating = purpose == FilePurpose::LocateOriginals;
    offer_some(
        host,
        purpose,
        incoming,
        if is_locating { Selection::Originals } else { Selection::All },
    );
}

/// The same for only some of them.
pub(super) fn offer_some(
    host: &'static Host,
    purpose: FilePurpose,
    incoming: Incoming,
    selection: Selection,
) {
    let id = hold(host, incoming);
    host.files.borrow_mut().entry(id).or_default().selection = selection;
    host.send(Intent::Receive(purpose, id));
}

/// Reads the last drop's folders again. False if the browser does not remember or allow that.
pub async fn resume_reading(host: &'static Host) -> bool {
    let folders = last_drop(host, true).await;
    folders.map(|folders| offer_files(host, FilePurpose::AddImages, folders)).is_some()
}

pub(super) fn hold(host: &Host, incoming: Incoming) -> FilesId {
    let id = FilesId(host.files_offered.replace(host.files_offered.get() + 1));
    host.files.borrow_mut().insert(id, HeldFiles { incoming, ..HeldFiles::default() });
    id
}

pub(super) fn take(host: &Host, id: FilesId) -> HeldFiles {
    host.files.borrow_mut().remove(&id).unwrap_or_default()
}

/// Some private windows refuse to store a folder, which costs only the memory of it.
pub(super) async fn remember(host: &Host, drop: DropId, folders: &[Folder], selection: &Selection) {
    // Going on with a drop after a reload reads all of its folders.
    let is_whole = matches!(selection, Selection::All);
    for (name, is_it) in [(DROPPED, is_whole), (PICKED_FROM, !is_whole)] {
        let folders = Array::from_iter(folders.iter().filter(|_| is_it));
        let _ = host.store.put_handle(name, drop.0, &folders).await;
    }
}

/// The folders that the project's images came from.
pub(super) async fn remembered(host: &Host) -> Vec<Folder> {
    [stored(host, DROPPED).await, stored(host, PICKED_FROM).await].concat().concat()
}

pub(super) async fn last_drop(host: &Host, may_ask: bool) -> Option<Incoming> {
    reopen(host, DROPPED, may_ask).await
}

/// The folders that were last stored under this name, if the page may read them all.
pub(super) async fn reopen(host: &Host, name: &str, may_ask: bool) -> Option<Incoming> {
    let folders = stored(host, name).await.pop().filter(|folders| !folders.is_empty())?;
    for folder in &folders {
        folder::permit(folder, Access::Read, may_ask).await.then_some(())?;
    }
    Some(Incoming::remembered(folders))
}

/// The folders of each drop, oldest first.
async fn stored(host: &Host, name: &str) -> Vec<Vec<Folder>> {
    let drops = host.store.handles(name).await.unwrap_or_default();
    drops
        .iter()
        .map(|drop| Array::from(&drop).iter().map(JsCast::unchecked_into).collect())
        .collect()
}
