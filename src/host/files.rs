//! The files that the person has handed over, and the folders that the browser remembers.

use js_sys::Array;
use wasm_bindgen::JsCast;

use super::state::Host;
use crate::browser::folder::{self, Access, Folder};
use crate::browser::incoming::{Found, Incoming};
use crate::project::DropId;
use crate::session::{FilePurpose, FilesId, Intent};

const DROPPED: &str = "dropped";

/// What a [`FilesId`] stands for. Listing turns `incoming` into the rest.
#[derive(Default)]
pub(super) struct HeldFiles {
    pub incoming: Incoming,
    pub listed: Vec<Found>,
    pub folders: Vec<Folder>,
}

/// Hands files to the session, which reads them in their turn.
pub fn offer_files(host: &'static Host, purpose: FilePurpose, incoming: Incoming) {
    host.send(Intent::Receive(purpose, hold(host, incoming)));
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
pub(super) async fn remember(host: &Host, drop: DropId, folders: &[Folder]) {
    let _ = host.store.put_handle(DROPPED, drop.0, &Array::from_iter(folders)).await;
}

/// The folders of each remembered drop, oldest first.
pub(super) async fn remembered(host: &Host) -> Vec<Vec<Folder>> {
    let drops = host.store.handles(DROPPED).await.unwrap_or_default();
    drops
        .iter()
        .map(|drop| Array::from(&drop).iter().map(JsCast::unchecked_into).collect())
        .collect()
}

pub(super) async fn last_drop(host: &Host, may_ask: bool) -> Option<Incoming> {
    let folders = remembered(host).await.pop().filter(|folders| !folders.is_empty())?;
    for folder in &folders {
        folder::permit(folder, Access::Read, may_ask).await.then_some(())?;
    }
    Some(Incoming::remembered(folders))
}
