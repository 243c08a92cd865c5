//! A ZIP archive as a blob that refers to its large files, and so holds none of them in memory.

use web_sys::Blob;

use crate::browser::blob_writer::BlobWriter;
use crate::browser::link::SharedBlob;
use crate::browser::tab;
use crate::fault::Result;
use crate::formats::ZipStream;

pub struct ArchiveWriter {
    stream: ZipStream,
    blob: BlobWriter,
}

impl ArchiveWriter {
    pub fn new() -> Self {
        Self { stream: ZipStream::new(tab::now_ms() as i64 / 1000), blob: BlobWriter::default() }
    }

    /// `file` is a blob with these same bytes, if there is one already.
    pub fn add(&mut self, path: &str, bytes: &[u8], file: Option<&Blob>) -> Result<()> {
        let [before, after] = self.stream.frame(path, bytes);
        self.blob.add(&before)?;
        match file {
            Some(file) => self.blob.add_file(file, bytes)?,
            None => self.blob.add(bytes)?,
        }
        self.blob.add(&after)
    }

    pub fn finish(mut self) -> Result<SharedBlob> {
        self.blob.add(&self.stream.finish())?;
        self.blob.finish()
    }
}
