//! The way back to the full-size files: those of this visit, or a folder that the browser remembers.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use web_sys::{Blob, Url};

use super::files;
use super::state::Host;
use crate::browser::blob;
use crate::browser::folder::{self, Access, Folder};
use crate::browser::incoming::{Content, Location};
use crate::decode::inspect;
use crate::project::{Catalog, ContentHash, ImageId, ItemSet};
use crate::storage::may_be_own_preview;
use crate::worker::codec::Convert;

const ENLARGED_SIDE: u32 = 4_096;

#[derive(Default)]
pub(super) struct Originals {
    locations: RefCell<HashMap<ImageId, Location>>,
    /// The images that an export looked for in vain.
    lost: RefCell<BTreeSet<ImageId>>,
    /// The URL of the last enlarged image, freed when the next is made.
    enlarged: RefCell<Option<String>>,
}

impl Originals {
    /// Remembers where those of these files are that are the project's images.
    pub fn note(
        &self,
        catalog: &Catalog,
        files: impl IntoIterator<Item = (ContentHash, Location)>,
    ) {
        let images = files.into_iter().filter_map(|(hash, at)| Some((catalog.find(&hash)?, at)));
        for (image, location) in images {
            self.lost.borrow_mut().remove(&image);
            self.locations.borrow_mut().insert(image, location);
        }
    }

    pub fn note_lost(&self, image: ImageId) {
        self.lost.borrow_mut().insert(image);
        self.locations.borrow_mut().remove(&image);
    }

    pub fn count(&self) -> usize {
        self.locations.borrow().len()
    }
}

/// The names of the dropped folders that the browser remembers, sorted.
pub async fn remembered_names(host: &Host) -> Vec<String> {
    let mut names = Vec::from_iter(files::remembered(host).await.iter().map(|it| it.name()));
    names.sort();
    names.dedup();
    names
}

/// The remembered folders that the page may read.
pub async fn permitted_folders(host: &Host, may_ask: bool) -> Vec<Folder> {
    let mut permitted = Vec::new();
    if may_ask {
        host.originals.lost.take();
    }
    for folder in files::remembered(host).await {
        if folder::permit(&folder, Access::Read, may_ask).await {
            permitted.push(folder);
        }
    }
    permitted
}

/// The whole images whose files cannot be had, as far as that is known without opening any.
pub(super) fn out_of_reach(host: &Host, folders: &[Folder]) -> ItemSet {
    let names = BTreeSet::from_iter(folders.iter().map(|folder| folder.name()));
    let (session, originals) = (host.session(), &host.originals);
    let images = session.catalog().whole_images();
    let is_in_reach = |item| {
        let id = images.get(item).image;
        let mut tops = images.paths(item).iter().filter_map(|at| at.path.split_once('/'));
        // Of an image that an earlier release read, only the name tells whether it is a JPEG.
        let is_known =
            images.image(item).file.is_some() || images.path(item).to_lowercase().contains(".jp");
        let is_somewhere = (is_known && may_be_own_preview(images.image(item)))
            || originals.locations.borrow().contains_key(&id)
            || tops.any(|(top, _)| names.contains(top));
        is_somewhere && !originals.lost.borrow().contains(&id)
    };
    images.ids().filter(|&item| !is_in_reach(item)).collect()
}

/// A URL of the image at full size, if the browser can still reach its file.
pub async fn full_size_url(host: &Host, image: ImageId) -> Option<String> {
    let content = find(host, image, &permitted_folders(host, false).await).await?;
    let shows_as_it_is = content.member.is_none()
        && !inspect(&verified(host, image, &content).await?).ok()?.needs_codec;
    let picture = if shows_as_it_is {
        content.blob
    } else {
        let convert = Convert { content, longest_side: ENLARGED_SIDE, format: None };
        let converted = host.assets.start_decoder().await.ok()?.call(convert).await.ok()?;
        blob::of(converted.bytes(), "image/jpeg").ok()?
    };
    let url = Url::create_object_url_with_blob(&picture).ok()?;
    host.originals.enlarged.replace(Some(url.clone())).map(|last| Url::revoke_object_url(&last));
    Some(url)
}

pub(super) async fn find(host: &Host, image: ImageId, folders: &[Folder]) -> Option<Content> {
    let location = host.originals.locations.borrow().get(&image).cloned();
    if let Some(location) = location
        && let Ok(content) = location.open().await
    {
        return Some(content);
    }
    let paths = host.session().catalog().paths(image).to_vec();
    for (top, rest) in paths.iter().filter_map(|at| at.path.split_once('/')) {
        for folder in folders.iter().filter(|folder| folder.name() == top) {
            let Ok(file) = folder::read(folder, rest).await else { continue };
            let content = Content::from(Blob::from(file));
            if verified(host, image, &content).await.is_some() {
                return Some(content);
            }
        }
    }
    None
}

/// The file's bytes if they are the image's: two cards can use one path, and files change.
async fn verified(host: &Host, image: ImageId, content: &Content) -> Option<Vec<u8>> {
    let bytes = content.read().await.ok()?;
    let hash = blob::hash(&bytes).await.ok()?;
    (hash == host.session().catalog().image(image).hash).then(|| bytes.to_vec())
}
