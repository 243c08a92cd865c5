//! A ZIP archive as a blob that refers to its large files, and so holds none of them in memory.

use js_sys::Uint8Array;
use wasm_bindgen::JsValue;
use web_sys::Blob;

use crate::browser::link::SharedBlob;
use crate::browser::{Result, blob, tab};
use crate::formats::ZipStream;

/// Each part costs a trip to the browser's own process, and a file another when the archive is
/// saved. So small files are copied, and gathered into parts of this size.
const PART_BYTES: usize = 4 << 20;
const SMALL_FILE_BYTES: usize = 16 << 10;
const MOST_LOOSE_PARTS: usize = 512;

pub struct ArchiveWriter {
    stream: ZipStream,
    parts: Vec<JsValue>,
    /// How many parts at the start are made of others.
    folded: usize,
    gathered: Vec<u8>,
}

impl ArchiveWriter {
    pub fn new() -> Self {
        let stream = ZipStream::new(tab::now_ms() as i64 / 1000);
        Self { stream, parts: Vec::new(), folded: 0, gathered: Vec::new() }
    }

    /// `file` is a blob with these same bytes, if there is one already.
    pub fn add(&mut self, path: &str, bytes: &[u8], file: Option<&Blob>) -> Result<()> {
        let [before, after] = self.stream.frame(path, bytes);
        self.gathered.extend(before);
        match file.filter(|_| bytes.len() > SMALL_FILE_BYTES) {
            Some(file) => {
                self.end_part()?;
                self.parts.push(file.into());
                self.fold_parts()?;
            }
            None => self.gathered.extend(bytes),
        }
        self.gathered.extend(after);
        if self.gathered.len() >= PART_BYTES {
            self.end_part()?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<SharedBlob> {
        self.gathered.extend(self.stream.finish());
        self.parts.push(Uint8Array::from(self.gathered.as_slice()).into());
        SharedBlob::join(&self.parts)
    }

    /// The browser keeps kilobytes for each file that a worker holds, but not for one inside a blob.
    fn fold_parts(&mut self) -> Result<()> {
        if self.parts.len() >= self.folded + MOST_LOOSE_PARTS {
            let folded = SharedBlob::join(&self.parts.split_off(self.folded))?;
            self.parts.push(folded.0.into());
            self.folded = self.parts.len();
        }
        Ok(())
    }

    /// A blob's bytes leave this process, which is worth the trip only for many.
    fn end_part(&mut self) -> Result<()> {
        let bytes = Uint8Array::from(self.gathered.as_slice());
        if self.gathered.len() > SMALL_FILE_BYTES {
            self.parts.push(blob::of(&bytes, "")?.into());
        } else {
            self.parts.push(bytes.into());
        }
        self.gathered.clear();
        Ok(())
    }
}
