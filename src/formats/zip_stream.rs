//! Writes a ZIP archive a file at a time, handing back the bytes to emit.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

use rawzip::ZipArchiveWriter;
use rawzip::time::UtcDateTime;

/// The content passes through the writer for its checksum alone, this much at a time.
const PIECE_BYTES: usize = 1 << 16;

/// Keeps only the directory in memory. Files are stored, since images do not shrink; names are
/// UTF-8; ZIP64 sets in where sizes or counts need it.
#[derive(Debug)]
pub struct ZipStream {
    archive: ZipArchiveWriter<Outbox>,
    outbox: Outbox,
    modified: UtcDateTime,
}

impl ZipStream {
    /// Every file gets the time `modified_s`, in seconds from 1970.
    pub fn new(modified_s: i64) -> Self {
        let outbox = Outbox::default();
        let archive = ZipArchiveWriter::new(outbox.clone());
        Self { archive, outbox, modified: UtcDateTime::from_unix(modified_s) }
    }

    /// The bytes that add this file to the archive.
    #[must_use = "these are the next bytes of the archive"]
    pub fn add(&mut self, path: &str, content: &[u8]) -> Vec<u8> {
        self.frame(path, content).join(content)
    }

    /// For a caller that can emit the content from elsewhere: the bytes before it and after it.
    #[must_use = "these are the next bytes of the archive"]
    pub fn frame(&mut self, path: &str, content: &[u8]) -> [Vec<u8>; 2] {
        self.write(path, content).expect("paths are short, and writing to memory cannot fail")
    }

    /// The bytes that end the archive.
    #[must_use = "these are the last bytes of the archive"]
    pub fn finish(self) -> Vec<u8> {
        self.archive.finish().expect("writing to memory cannot fail").0.take()
    }

    fn write(&mut self, path: &str, content: &[u8]) -> Result<[Vec<u8>; 2], rawzip::Error> {
        let file = self.archive.new_file(path).last_modified(self.modified);
        // Unless the archive says that it comes from Unix, `unzip` takes names for a DOS code page.
        let (mut entry, config) = file.unix_permissions(0o644).start()?;
        let before = self.outbox.0.take();
        let mut writer = config.wrap(&mut entry);
        for piece in content.chunks(PIECE_BYTES) {
            writer.write_all(piece)?;
            self.outbox.0.borrow_mut().clear();
        }
        let (_, descriptor) = writer.finish()?;
        entry.finish(descriptor)?;
        Ok([before, self.outbox.0.take()])
    }
}

/// Shared, because the archive writer does not lend out what it writes to.
#[derive(Debug, Clone, Default)]
struct Outbox(Rc<RefCell<Vec<u8>>>);

impl Write for Outbox {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
