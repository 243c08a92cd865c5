//! A ZIP archive as a blob that refers to its files, and so holds none of them in memory.

use js_sys::Uint8Array;
use wasm_bindgen::JsValue;
use web_sys::Blob;

use crate::browser::link::SharedBlob;
use crate::browser::{Result, blob, tab};
use crate::formats::ZipStream;

pub struct ArchiveWriter {
    stream: ZipStream,
    parts: Vec<JsValue>,
}

impl ArchiveWriter {
    pub fn new() -> Self {
        Self { stream: ZipStream::new(tab::now_ms() as i64 / 1000), parts: Vec::new() }
    }

    /// `file` is a blob with these same bytes, if there is one already.
    pub fn add(&mut self, path: &str, bytes: &[u8], file: Option<&Blob>) -> Result<()> {
        let content = file.cloned().map_or_else(|| blob::of(&bytes.into(), ""), Ok)?;
        let [before, after] =
            self.stream.frame(path, bytes).map(|part| Uint8Array::from(part.as_slice()));
        self.parts.extend([before.into(), content.into(), after.into()]);
        Ok(())
    }

    pub fn finish(mut self) -> Result<SharedBlob> {
        self.parts.push(Uint8Array::from(self.stream.finish().as_slice()).into());
        SharedBlob::join(&self.parts)
    }
}
