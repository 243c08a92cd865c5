//! Files on their way in: from a drop, a picker or a remembered folder to a flat list of paths.

use js_sys::{Array, Promise, Uint8Array};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::preserve;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, DataTransfer, File, FileList, FileSystemDirectoryEntry, FileSystemEntry,
    FileSystemFileEntry, FileSystemFileHandle,
};

use super::bindings::DroppedItem;
use super::blob::{self, BlobReader};
use super::folder::{self, Folder};
use crate::decode::archive::ArchiveEntry;
use crate::decode::is_clutter;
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

enum PendingEntry {
    File(Found),
    Entry(String, FileSystemDirectoryEntry),
    Handle(String, Folder),
}

impl PendingEntry {
    fn path(&self) -> &str {
        match self {
            Self::File(Found { path, .. }) | Self::Entry(path, _) | Self::Handle(path, _) => path,
        }
    }

    fn of_entry(path: String, entry: FileSystemEntry) -> Self {
        if entry.is_directory() {
            Self::Entry(path, entry.unchecked_into())
        } else {
            Self::File(Found { path, location: Location::Entry(entry.unchecked_into()) })
        }
    }
}

/// What the person handed over in one gesture.
#[derive(Default)]
pub struct Incoming {
    roots: Vec<PendingEntry>,
    handles: Vec<Promise>,
}

impl Incoming {
    /// Must be called while the drop event is being handled: its items go dead afterwards.
    pub fn dropped(transfer: &DataTransfer) -> Self {
        let mut incoming = Self::default();
        let items = transfer.items();
        for item in (0..items.length()).filter_map(|index| items.get(index)) {
            if let Ok(Some(entry)) =
                item.webkit_get_as_entry().map(|entry| entry.filter(|entry| entry.is_directory()))
            {
                incoming
                    .handles
                    .extend(item.unchecked_ref::<DroppedItem>().get_as_file_system_handle());
                incoming.roots.push(PendingEntry::of_entry(entry.name(), entry));
            } else if let Ok(Some(file)) = item.get_as_file() {
                incoming.roots.push(PendingEntry::File(Found::blob(file.name(), file.into())));
            }
        }
        incoming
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

    /// Every file but clutter, in no set order. It stops early when `go_on`, which hears how many
    /// there are so far, says so.
    pub async fn list(self, mut go_on: impl FnMut(usize) -> bool) -> Vec<Found> {
        let mut pending = self.roots;
        let mut files = Vec::new();
        while let Some(node) = pending.pop() {
            let path = node.path().to_owned();
            let children = match node {
                _ if is_clutter(&path) => continue,
                PendingEntry::File(found) => {
                    files.push(found);
                    continue;
                }
                _ if !go_on(files.len()) => break,
                PendingEntry::Entry(_, folder) => entry_children(&path, &folder).await,
                PendingEntry::Handle(_, folder) => handle_children(&path, &folder).await,
            };
            match children {
                Ok(children) => pending.extend(children),
                Err(fault) => files.push(Found { path, location: Location::Unreadable(fault) }),
            }
        }
        files
    }
}

async fn entry_children(
    path: &str,
    folder: &FileSystemDirectoryEntry,
) -> Result<Vec<PendingEntry>> {
    let reader = folder.create_reader();
    let mut children = Vec::new();
    // Each call gives at most 100 entries, and an empty list at the end.
    loop {
        let reading = Promise::new(&mut |read, failed| {
            if let Err(thrown) = reader.read_entries_with_callback_and_callback(&read, &failed) {
                let _ = failed.call1(&thrown, &thrown);
            }
        });
        let entries: Array = JsFuture::from(reading).await?.unchecked_into();
        if entries.length() == 0 {
            return Ok(children);
        }
        children.extend(entries.iter().map(|entry| {
            let entry: FileSystemEntry = entry.unchecked_into();
            PendingEntry::of_entry(format!("{path}/{}", entry.name()), entry)
        }));
    }
}

async fn handle_children(path: &str, folder: &Folder) -> Result<Vec<PendingEntry>> {
    let children = folder::children(folder).await?.into_iter().map(|child| {
        let path = format!("{path}/{}", child.name());
        match child.dyn_into() {
            Ok(folder) => PendingEntry::Handle(path, folder),
            Err(file) => PendingEntry::File(Found {
                path,
                location: Location::Handle(file.unchecked_into()),
            }),
        }
    });
    Ok(children.collect())
}
