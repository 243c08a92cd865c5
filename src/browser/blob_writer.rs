//! Writes a blob of any size, of which little is in this process at a time.

use std::io::{self, Write};

use js_sys::{Array, Uint8Array};
use web_sys::Blob;

use super::blob;
use super::link::SharedBlob;
use crate::fault::Result;

/// Each part costs a trip to the browser's own process, and a file another when the blob is saved.
/// So small files are copied, and gathered into parts of this size.
const PART_BYTES: usize = 4 << 20;
const SMALL_BYTES: usize = 16 << 10;
const MOST_LOOSE_PARTS: u32 = 512;

/// Builds a large file as a blob, so that all of it is never in wasm's memory.
#[derive(Default)]
pub struct BlobWriter {
    /// Blobs of earlier parts.
    folded: Array,
    parts: Array,
    gathered: Vec<u8>,
}

impl BlobWriter {
    /// Adds a file whose content is `bytes`. A large one is referred to, and not copied.
    pub fn add_file(&mut self, file: &Blob, bytes: &[u8]) -> Result<()> {
        if bytes.len() <= SMALL_BYTES {
            return self.add(bytes);
        }
        self.end_part()?;
        // The browser keeps kilobytes for each file that a worker holds, but not for one in a blob.
        if self.parts.push(file) >= MOST_LOOSE_PARTS {
            self.fold()?;
        }
        Ok(())
    }

    /// Appends bytes.
    pub fn add(&mut self, bytes: &[u8]) -> Result<()> {
        self.gathered.extend(bytes);
        if self.gathered.len() >= PART_BYTES { self.end_part() } else { Ok(()) }
    }

    /// The whole file.
    pub fn finish(mut self) -> Result<SharedBlob> {
        self.end_part()?;
        blob::join(&self.folded.concat(&self.parts), "application/octet-stream").map(SharedBlob)
    }

    fn fold(&mut self) -> Result<()> {
        self.folded.push(&blob::join(&std::mem::take(&mut self.parts), "")?.into());
        Ok(())
    }

    /// A blob's bytes leave this process, which is worth the trip only for many.
    fn end_part(&mut self) -> Result<()> {
        let bytes = Uint8Array::from(self.gathered.as_slice());
        match self.gathered.len() > SMALL_BYTES {
            true => self.parts.push(&blob::of(&bytes, "")?.into()),
            false => self.parts.push(&bytes),
        };
        self.gathered.clear();
        Ok(())
    }
}

impl Write for BlobWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.add(bytes)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
