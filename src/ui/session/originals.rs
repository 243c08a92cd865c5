//! The way back to the full-size files: those of this visit, or a folder that the browser remembers.

use std::cell::RefCell;
use std::collections::HashMap;

use futures::future::join_all;
use leptos::prelude::*;
use web_sys::Url;

use super::work::Pace;
use super::{Session, Work};
use crate::browser::blob;
use crate::browser::folder::{self, Access, Folder};
use crate::browser::incoming::{Content, Incoming, Location};
use crate::browser::link::Link;
use crate::decode::inspect;
use crate::present::text::number;
use crate::project::{ContentHash, ItemId};
use crate::worker::codec::Convert;
use crate::worker::reading::HashFiles;

const FILES_PER_CALL: usize = 64;
const ENLARGED_SIDE: u32 = 4_096;

#[derive(Default)]
pub struct Originals {
    locations: RefCell<HashMap<ItemId, Location>>,
    /// The URL of the last enlarged image, freed when the next is made.
    enlarged: RefCell<Option<String>>,
}

impl Session {
    /// Finds the project's images among these files, by content, and adds nothing.
    pub fn locate_originals(self, incoming: Incoming) {
        self.queue_work(Work::Listing { found: 0 }, async move {
            let files = self.list(incoming).await?;
            let mut hasher = Link::start(&self.services().assets.worker().await?)?;
            let (mut pace, mut stopped) = (Pace::start(self, files.len()), self.stop_signal());
            for files in files.chunks(FILES_PER_CALL).take_while(|_| stopped.try_recv().is_ok()) {
                let opened = join_all(files.iter().map(|file| file.location.open())).await;
                let hashes =
                    hasher.call(HashFiles(opened.iter().flatten().cloned().collect())).await?;
                let readable = files.iter().zip(&opened).filter(|(_, opened)| opened.is_ok());
                for ((file, _), hash) in readable.zip(hashes) {
                    hash.inspect(|hash| self.remember_original(hash, file.location.clone()));
                }
                pace.advance(files.len());
            }
            let found = self.services().originals.locations.borrow().len();
            self.notices.tell(format!(
                "Found {} of the {} originals. Now try again.",
                number(found),
                number(self.item_count())
            ));
            Ok(())
        });
    }

    pub async fn remembered_folder_names(self) -> Vec<String> {
        let mut names: Vec<String> =
            self.remembered_folders().await.iter().map(|folder| folder.name()).collect();
        names.sort();
        names.dedup();
        names
    }

    /// The remembered folders that the page may read.
    pub async fn permitted_folders(self, may_ask: bool) -> Vec<Folder> {
        let mut permitted = Vec::new();
        for folder in self.remembered_folders().await {
            if folder::permit(&folder, Access::Read, may_ask).await {
                permitted.push(folder);
            }
        }
        permitted
    }

    /// A URL of the image at full size, if the browser can still reach its file.
    pub async fn original_url(self, item: ItemId) -> Option<String> {
        let content = self.original(item, &self.permitted_folders(false).await).await?;
        let shows_as_it_is = content.member.is_none()
            && !inspect(&self.verified(item, &content).await?).ok()?.needs_codec;
        let picture = if shows_as_it_is {
            content.blob
        } else {
            let mut decoder = Link::start(&self.services().assets.decoder().await.ok()?).ok()?;
            let converted = decoder
                .call(Convert { content, longest_side: ENLARGED_SIDE, as_jpeg: false })
                .await
                .ok()?;
            blob::of(&converted.0, "image/jpeg").ok()?
        };
        let url = Url::create_object_url_with_blob(&picture).ok()?;
        self.services()
            .originals
            .enlarged
            .replace(Some(url.clone()))
            .map(|last| Url::revoke_object_url(&last));
        Some(url)
    }

    pub(super) fn remember_original(self, hash: &ContentHash, location: Location) {
        if let Some(item) = self.catalog.read_untracked().find(hash) {
            self.services().originals.locations.borrow_mut().insert(item, location);
        }
    }

    pub(super) async fn original(self, item: ItemId, folders: &[Folder]) -> Option<Content> {
        let location = self.services().originals.locations.borrow().get(&item).cloned();
        if let Some(location) = location
            && let Ok(content) = location.open().await
        {
            return Some(content);
        }
        let paths = self.catalog.read_untracked().paths(item).to_vec();
        for (top, rest) in paths.iter().filter_map(|at| at.path.split_once('/')) {
            for folder in folders.iter().filter(|folder| folder.name() == top) {
                let Ok(file) = folder::read(folder, rest).await else { continue };
                let content = Content::from(web_sys::Blob::from(file));
                if self.verified(item, &content).await.is_some() {
                    return Some(content);
                }
            }
        }
        None
    }

    /// The file's bytes if they are the item's: two cards can use one path, and files change.
    async fn verified(self, item: ItemId, content: &Content) -> Option<Vec<u8>> {
        let bytes = content.read().await.ok()?;
        let hash = blob::hash(&bytes).await.ok()?;
        (hash == self.catalog.read_untracked().image(item).hash).then(|| bytes.to_vec())
    }

    async fn remembered_folders(self) -> Vec<Folder> {
        self.services().store.remembered_folders().await.unwrap_or_default().concat()
    }
}
