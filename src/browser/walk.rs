//! Goes through dropped folders a few files at a time, so that their number does not matter.

use std::rc::Rc;

use js_sys::{Array, AsyncIterator, IteratorNext, Promise};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    FileSystemDirectoryEntry, FileSystemDirectoryReader, FileSystemEntry, FileSystemHandle,
};

use super::folder::Folder;
use super::incoming::{Found, Location};
use crate::decode::is_clutter;
use crate::fault::Result;

/// As many as a reader of entries gives at once.
const FILES_AT_ONCE: usize = 100;

#[derive(Clone)]
pub(super) enum PendingEntry {
    File(Found),
    Entry(String, FileSystemDirectoryEntry),
    Handle(String, Folder),
}

impl PendingEntry {
    pub fn path(&self) -> &str {
        match self {
            Self::File(Found { path, .. }) | Self::Entry(path, _) | Self::Handle(path, _) => path,
        }
    }

    pub fn of_entry(path: String, entry: FileSystemEntry) -> Self {
        if entry.is_directory() {
            Self::Entry(path, entry.unchecked_into())
        } else {
            Self::File(Found { path, location: Location::Entry(entry.unchecked_into()) })
        }
    }
}

/// A folder that is being listed.
enum Listing {
    Entries(FileSystemDirectoryReader),
    Handles(AsyncIterator),
}

/// Gives every file but clutter, in no set order.
pub struct Walk {
    roots: Rc<[PendingEntry]>,
    roots_taken: usize,
    pending: Vec<PendingEntry>,
    /// With its path. Its subfolders wait until it has ended.
    listing: Option<(String, Listing)>,
}

impl Walk {
    pub(super) fn new(roots: Rc<[PendingEntry]>) -> Self {
        Self { roots, roots_taken: 0, pending: Vec::new(), listing: None }
    }

    /// The next few files, which may be none. Nothing at the end.
    pub async fn next(&mut self) -> Option<Vec<Found>> {
        let entries = match self.listing.take().or_else(|| self.open_next_folder()) {
            Some((path, listing)) => match listing.next(&path).await {
                Ok(entries) => {
                    self.listing = (!entries.is_empty()).then_some((path, listing));
                    entries
                }
                Err(fault) => {
                    return Some(vec![Found { path, location: Location::Unreadable(fault) }]);
                }
            },
            None => {
                let roots = self.roots[self.roots_taken..].chunks(FILES_AT_ONCE).next()?;
                self.roots_taken += roots.len();
                roots.to_vec()
            }
        };
        let mut files = Vec::new();
        for entry in entries.into_iter().filter(|entry| !is_clutter(entry.path())) {
            match entry {
                PendingEntry::File(found) => files.push(found),
                folder => self.pending.push(folder),
            }
        }
        Some(files)
    }

    fn open_next_folder(&mut self) -> Option<(String, Listing)> {
        match self.pending.pop()? {
            PendingEntry::Entry(path, folder) => {
                Some((path, Listing::Entries(folder.create_reader())))
            }
            PendingEntry::Handle(path, folder) => Some((path, Listing::Handles(folder.values()))),
            PendingEntry::File(_) => unreachable!("only folders wait"),
        }
    }
}

impl Listing {
    /// None at the end.
    async fn next(&self, path: &str) -> Result<Vec<PendingEntry>> {
        match self {
            Self::Entries(reader) => next_entries(path, reader).await,
            Self::Handles(handles) => next_handles(path, handles).await,
        }
    }
}

async fn next_entries(path: &str, reader: &FileSystemDirectoryReader) -> Result<Vec<PendingEntry>> {
    let reading = Promise::new(&mut |read, failed| {
        if let Err(thrown) = reader.read_entries_with_callback_and_callback(&read, &failed) {
            let _ = failed.call1(&thrown, &thrown);
        }
    });
    let entries: Array = JsFuture::from(reading).await?.unchecked_into();
    let entries = entries.iter().map(JsCast::unchecked_into::<FileSystemEntry>);
    Ok(entries.map(|it| PendingEntry::of_entry(format!("{path}/{}", it.name()), it)).collect())
}

async fn next_handles(path: &str, handles: &AsyncIterator) -> Result<Vec<PendingEntry>> {
    let mut entries = Vec::new();
    while entries.len() < FILES_AT_ONCE {
        let next: IteratorNext = JsFuture::from(handles.next()?).await?.unchecked_into();
        if next.done() {
            break;
        }
        let handle: FileSystemHandle = next.value().unchecked_into();
        let path = format!("{path}/{}", handle.name());
        entries.push(match handle.dyn_into() {
            Ok(folder) => PendingEntry::Handle(path, folder),
            Err(file) => PendingEntry::File(Found {
                path,
                location: Location::Handle(file.unchecked_into()),
            }),
        });
    }
    Ok(entries)
}
