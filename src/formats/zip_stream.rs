//! Writes a ZIP archive a file at a time, handing back the bytes to emit.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

use rawzip::ZipArchiveWriter;
use rawzip::time::UtcDateTime;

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

    #[must_use = "these are the next bytes of the archive"]
    pub fn add(&mut self, path: &str, content: &[u8]) -> Vec<u8> {
        self.outbox.0.borrow_mut().reserve(content.len() + path.len() + 128);
        self.write(path, content).expect("paths are short, and writing to memory cannot fail");
        self.outbox.0.take()
    }

    #[must_use = "these are the last bytes of the archive"]
    pub fn finish(self) -> Vec<u8> {
        self.archive.finish().expect("writing to memory cannot fail").0.take()
    }

    fn write(&mut self, path: &str, content: &[u8]) -> Result<(), rawzip::Error> {
        let file = self.archive.new_file(path).last_modified(self.modified);
        // Unless the archive says that it comes from Unix, `unzip` takes names for a DOS code page.
        let (mut entry, config) = file.unix_permissions(0o644).start()?;
        let mut writer = config.wrap(&mut entry);
        writer.write_all(content)?;
        let (_, descriptor) = writer.finish()?;
        entry.finish(descriptor).map(drop)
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
