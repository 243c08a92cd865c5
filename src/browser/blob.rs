//! Bytes in and out of blobs.

use std::io::{self, BufReader, Read, Seek, SeekFrom};

use js_sys::{Array, Uint8Array};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, FileReaderSync};

use super::bindings::SUBTLE_CRYPTO;
use crate::fault::{Fault, Result};
use crate::project::ContentHash;

/// One blob from parts that are blobs, buffers or text. A part that is a file is not copied.
pub fn join(parts: &Array, mime: &str) -> Result<Blob> {
    let options = BlobPropertyBag::new();
    options.set_type(mime);
    Ok(Blob::new_with_blob_sequence_and_options(parts, &options)?)
}

/// A blob with these bytes and this media type.
pub fn of(bytes: &Uint8Array, mime: &str) -> Result<Blob> {
    join(&Array::of1(bytes), mime)
}

/// Leave the bytes to the garbage collector. Detaching them frees nothing, and hides their size.
pub async fn read(blob: &Blob) -> Result<Uint8Array> {
    Ok(Uint8Array::new(&JsFuture::from(blob.array_buffer()).await?))
}

/// The browser's SHA-256 uses the processor's own instructions, which wasm cannot reach.
pub async fn hash(bytes: &Uint8Array) -> Result<ContentHash> {
    let digest =
        SUBTLE_CRYPTO.with(|subtle| subtle.digest_with_str_and_buffer_source("SHA-256", bytes))?;
    let mut hash = [0; 32];
    Uint8Array::new(&JsFuture::from(digest).await?).copy_to(&mut hash);
    Ok(ContentHash(hash))
}

/// Reads a blob of any size a piece at a time. Only workers can.
pub struct BlobReader {
    blob: Blob,
    reader: FileReaderSync,
    position: u64,
}

impl BlobReader {
    /// Starts at the blob's first byte. Only a worker can do this.
    pub fn new(blob: &Blob) -> Result<Self> {
        Ok(Self { blob: blob.clone(), reader: FileReaderSync::new()?, position: 0 })
    }

    /// Each read is a round trip to the browser's own process, so small ones need a buffer.
    pub fn buffered(blob: &Blob) -> Result<BufReader<Self>> {
        Ok(BufReader::with_capacity(1 << 20, Self::new(blob)?))
    }
}

impl Read for BlobReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let start = self.position as f64;
        let piece = (self.blob.slice_with_f64_and_f64(start, start + buffer.len() as f64))
            .and_then(|piece| self.reader.read_as_array_buffer(&piece))
            .map_err(Fault::from)?;
        let length = piece.byte_length() as usize;
        Uint8Array::new(&piece).copy_to(&mut buffer[..length]);
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for BlobReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => (self.blob.size() as u64).checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
