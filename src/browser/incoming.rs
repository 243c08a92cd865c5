//! Files on their way in: from a drop, a picker or a remembered folder.

use std::rc::Rc;

use js_sys::{Promise, Uint8Array};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::preserve;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, DataTransfer, File, FileList, FileSystemFileEntry, FileSystemFileHandle};

use super::bindings::DroppedItem;
use super::blob::{self, BlobReader};
use super::folder::Folder;
use super::walk::{PendingEntry, Walk};
use crate::decode::archive::ArchiveEntry;

use crate::fault::{Fault, Result};

/// Where a file's bytes can be had. Opening 100,000 files takes long, so it is left until needed.
#[derive(Clone)]
pub enum Location {
    Open(Content),
    Entry(FileSystemFileEntry),
    Handle(FileSystemFileHandle),
    /// A folder that could not be listed.
    Unreadable(Fault),
}

/// A file, or a member of a ZIP file, in a form that can be sent to a worker.
#[derive(Clone, Serialize, Deserialize)]
pub struct Content {
    #[serde(with = "preserve")]
    pub blob: Blob,
    pub member: Option<ArchiveEntry>,
}

impl Content {
    /// In a worker only.
    pub async fn read(&self) -> Result<Uint8Array> {
        match &self.member {
            None => blob::read(&self.blob).await,
            Some(member) => Ok(member.read(BlobReader::new(&self.blob)?)?.as_slice().into()),
        }
    }
}

impl From<Blob> for Content {
    fn from(blob: Blob) -> Self {
        Self { blob, member: None }
    }
}

impl Location {
    /// Gets hold of the file, without reading it yet.
    pub async fn open(&self) -> Result<Content> {
        let opening = match self {
            Self::Open(content) => return Ok(content.clone()),
            Self::Unreadable(fault) => return Err(fault.clone()),
            Self::Handle(handle) => handle.get_file(),
            Self::Entry(entry) => Promise::new(&mut |opened, failed| {
                entry.file_with_callback_and_callback(&opened, &failed);
            }),
        };
        Ok(JsFuture::from(opening).await?.unchecked_into::<Blob>().into())
    }
}

/// A file with its path inside what was dropped.
#[derive(Clone)]
pub struct Found {
    pub path: String,
    pub location: Location,
}

impl Found {
    /// A file that exists only in memory.
    pub fn blob(path: String, blob: Blob) -> Self {
        Self { path, location: Location::Open(blob.into()) }
    }
}

/// What the person handed over in one gesture.
#[derive(Clone, Default)]
pub struct Incoming {
    roots: Rc<[PendingEntry]>,
    handles: Vec<Promise>,
}

impl Incoming {
    /// Must be called while the drop event is being handled: its items go dead afterwards.
    pub fn dropped(transfer: &DataTransfer) -> Self {
        let (mut roots, mut handles) = (Vec::new(), Vec::new());
        let items = transfer.items();
        for item in (0..items.length()).filter_map(|index| items.get(index)) {
            if let Ok(Some(entry)) =
                item.webkit_get_as_entry().map(|entry| entry.filter(|entry| entry.is_directory()))
            {
                handles.extend(item.unchecked_ref::<DroppedItem>().get_as_file_system_handle());
                roots.push(PendingEntry::of_entry(entry.name(), entry));
            } else if let Ok(Some(file)) = item.get_as_file() {
                roots.push(PendingEntry::File(Found::blob(file.name(), file.into())));
            }
        }
        Self { roots: roots.into(), handles }
    }

    /// What was chosen in a file input.
    pub fn picked(files: &FileList) -> Self {
        let found = |file: File| {
            let in_folder = js_sys::Reflect::get(&file, &"webkitRelativePath".into()).ok();
            let path = in_folder.and_then(|path| path.as_string()).filter(|path| !path.is_empty());
            Found::blob(path.unwrap_or_else(|| file.name()), file.into())
        };
        Self::files((0..files.length()).filter_map(|index| files.get(index)).map(found))
    }

    /// Loose files.
    pub fn files(files: impl IntoIterator<Item = Found>) -> Self {
        Self { roots: files.into_iter().map(PendingEntry::File).collect(), handles: Vec::new() }
    }

    /// Folders of an earlier visit.
    pub fn remembered(folders: Vec<Folder>) -> Self {
        let handles = folders
            .iter()
            .map(|folder| Promise::resolve(folder.as_ref() as &wasm_bindgen::JsValue))
            .collect();
        let roots =
            folders.into_iter().map(|folder| PendingEntry::Handle(folder.name(), folder)).collect();
        Self { roots, handles }
    }

    /// Whether there is neither a file nor a folder.
    pub fn is_empty(&self) -> bool {
        self.roots.is_empty()
    }

    /// The files, if all of them are loose: in no folder.
    pub fn loose_files(&self) -> Option<Vec<&Found>> {
        (self.roots.iter())
            .map(|node| match node {
                PendingEntry::File(found) if !found.path.contains('/') => Some(found),
                _ => None,
            })
            .collect()
    }

    /// The name of the first folder, or of the only file.
    pub fn title(&self) -> Option<&str> {
        match self.loose_files().as_deref() {
            Some([only]) => only.path.rsplit_once('.').map(|(stem, _)| stem),
            Some(_) => None,
            None => self.roots.iter().find_map(|node| match node {
                PendingEntry::File(found) => found.path.split_once('/').map(|(top, _)| top),
                folder => Some(folder.path()),
            }),
        }
    }

    /// The folders that the browser lets the page remember.
    pub async fn folders(&self) -> Vec<Folder> {
        let mut folders = Vec::new();
        for handle in &self.handles {
            folders.extend(JsFuture::from(handle.clone()).await.and_then(JsCast::dyn_into));
        }
        folders
    }

    /// Goes through every file but clutter. It can do so more than once.
    pub fn walk(&self) -> Walk {
        Walk::new(self.roots.clone())
    }
}
