//! Lists a ZIP archive once, then reads its members one at a time from wherever they lie.

use std::io::{self, BufReader, Read, Seek, SeekFrom};

use deflate64::Deflate64Decoder;
use flate2::bufread::DeflateDecoder;
use rawzip::extra_fields::ExtraFieldId;
use rawzip::{CompressionMethod, ZipArchive, ZipFileHeaderRecord};
use serde::{Deserialize, Serialize};

use super::{Charset, DecodeError, check_size, is_clutter};

/// The most entries in one archive, which may hold several other files for every image.
pub const MAX_MEMBERS: u64 = 1_000_000;
/// The most that the files of one archive may unpack to.
pub const MAX_CONTENT_BYTES: u64 = 500_000_000_000;

/// Every read of a browser's file is costly, so reads are this long where they can be.
const READ_BYTES: usize = 4 << 20;
const LOCAL_HEADER_BYTES: usize = 30;

/// Why a ZIP archive cannot be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ArchiveError {
    #[error("The ZIP archive is damaged, incomplete, or one part of several.")]
    Damaged,
    #[error("The ZIP archive could not be read. It may have been moved or changed.")]
    Unreadable,
    #[error("The ZIP archive is protected by a password. Unpack it first.")]
    Encrypted,
    #[error("The ZIP archive uses {0} compression, which Coppice cannot read. Unpack it first.")]
    Compression(&'static str),
    #[error("The ZIP archive holds more than the limit of {} million files.", MAX_MEMBERS / 1_000_000)]
    TooManyMembers,
    #[error("The ZIP archive unpacks to more than the limit of {} GB.", MAX_CONTENT_BYTES / 1_000_000_000)]
    TooMuchContent,
    #[error(transparent)]
    Member(#[from] DecodeError),
}

const ENDING: &str = ".zip";

/// Whether a file is named as a ZIP archive.
pub fn is_archive(path: &str) -> bool {
    path.to_ascii_lowercase().ends_with(ENDING)
}

/// What goes before the path of each member, so that an archive reads as if unpacked where it lies:
/// into a folder of its name, unless it holds just one folder.
pub fn unpacked_prefix(archive_path: &str, members: &[ArchiveEntry]) -> String {
    let mut tops = members.iter().map(|member| member.path.split_once('/').map(|(top, _)| top));
    match tops.next().flatten().is_some_and(|first| tops.all(|top| top == Some(first))) {
        true => archive_path[..archive_path.rfind('/').map_or(0, |slash| slash + 1)].to_owned(),
        false => format!("{}/", &archive_path[..archive_path.len() - ENDING.len()]),
    }
}

/// One file of an archive.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArchiveEntry {
    /// Inside the archive, with forward slashes.
    pub path: String,
    /// Unpacked, as the directory declares it.
    pub size: u64,
    packed_size: u64,
    header_offset: u64,
    method: u16,
    encrypted: bool,
    crc: u32,
}

/// What an archive holds.
#[derive(Debug, Serialize, Deserialize)]
pub struct ArchiveListing {
    /// In the directory's order, without folders and [clutter](is_clutter).
    pub members: Vec<ArchiveEntry>,
    /// How the names that are not UTF-8 were read, if there are any.
    pub charset: Option<Charset>,
}

#[derive(Clone, Copy)]
enum Packing {
    Stored,
    Deflate,
    Deflate64,
}

/// Reads the archive's directory.
pub fn list(mut reader: impl Read + Seek) -> Result<ArchiveListing, ArchiveError> {
    let length = reader.seek(SeekFrom::End(0))?;
    let mut buffer = vec![0; READ_BYTES];
    let archive = ZipArchive::from_seekable(reader, &mut buffer)?;
    if archive.entries_hint() > MAX_MEMBERS {
        return Err(ArchiveError::TooManyMembers);
    }
    let mut entries = archive.entries(&mut buffer);
    let mut named = Vec::new();
    while let Some(entry) = entries.next_entry()? {
        if named.len() as u64 == MAX_MEMBERS {
            return Err(ArchiveError::TooManyMembers);
        }
        named.push((name(&entry), ArchiveEntry::unnamed(&entry)));
    }
    let count = named.len() as u64;
    let legacy = Vec::from_iter(named.iter().filter_map(|(name, _)| name.as_ref().err().cloned()));
    let charset = (!legacy.is_empty()).then(|| Charset::of_archive(&legacy.join(&b'\n')));
    let decoded = |bytes: Vec<u8>| charset.unwrap_or_default().decode(&bytes).into_owned();
    let members =
        named.into_iter().filter_map(|(name, it)| it.named(&name.unwrap_or_else(decoded)));
    let members = Vec::from_iter(members);

    let total =
        |size: fn(&ArchiveEntry) -> u64| members.iter().map(size).fold(0, u64::saturating_add);
    if total(|member| member.size) > MAX_CONTENT_BYTES {
        return Err(ArchiveError::TooMuchContent);
    }
    // Members that share their bytes would make a small archive endless to read.
    if total(|member| member.packed_size) > length || count < archive.entries_hint() {
        return Err(ArchiveError::Damaged);
    }
    // One reason for the archive says more than the same reason for each of its files.
    if let Some(first) = members.first()
        && members.iter().all(|member| member.packing().is_err())
    {
        first.packing()?;
    }
    Ok(ArchiveListing { members, charset })
}

impl ArchiveEntry {
    /// The file's bytes, checked against the directory's size and checksum.
    pub fn read(&self, mut reader: impl Read + Seek) -> Result<Vec<u8>, ArchiveError> {
        let packing = self.packing()?;
        check_size(self.size)?;
        reader.seek(SeekFrom::Start(self.header_offset))?;
        // With some room for the header, a small member takes a single read.
        let capacity = self.packed_size.saturating_add(1_024).min(READ_BYTES as u64);
        let mut reader = BufReader::with_capacity(capacity as usize, reader);

        let mut header = [0; LOCAL_HEADER_BYTES];
        reader.read_exact(&mut header)?;
        let [b'P', b'K', 3, 4, .., name_low, name_high, extra_low, extra_high] = header else {
            return Err(ArchiveError::Damaged);
        };
        let length = |low, high| i64::from(u16::from_le_bytes([low, high]));
        reader.seek_relative(length(name_low, name_high) + length(extra_low, extra_high))?;

        let mut packed = reader.take(self.packed_size);
        let unpacked: &mut dyn Read = match packing {
            Packing::Stored => &mut packed,
            Packing::Deflate => &mut DeflateDecoder::new(packed),
            Packing::Deflate64 => &mut Deflate64Decoder::with_buffer(packed),
        };
        let mut bytes = Vec::with_capacity(self.size.min(self.packed_size) as usize);
        unpacked.take(self.size + 1).read_to_end(&mut bytes)?;
        let is_whole = bytes.len() as u64 == self.size && rawzip::crc32(&bytes) == self.crc;
        is_whole.then_some(bytes).ok_or(ArchiveError::Damaged)
    }

    fn unnamed(entry: &ZipFileHeaderRecord) -> Self {
        Self {
            path: String::new(),
            size: entry.uncompressed_size_hint(),
            packed_size: entry.compressed_size_hint(),
            header_offset: entry.local_header_offset(),
            method: entry.compression_method().as_u16(),
            encrypted: entry.flags().is_encrypted(),
            crc: entry.crc32(),
        }
    }

    /// Nothing, for a folder or clutter.
    fn named(self, name: &str) -> Option<Self> {
        let name = name.replace('\\', "/");
        let parts: Vec<&str> =
            name.split('/').filter(|part| !matches!(*part, "" | "." | "..")).collect();
        (!name.ends_with('/') && !parts.is_empty() && !is_clutter(&name))
            .then(|| Self { path: parts.join("/"), ..self })
    }

    fn packing(&self) -> Result<Packing, ArchiveError> {
        match CompressionMethod::new(self.method) {
            _ if self.encrypted => Err(ArchiveError::Encrypted),
            CompressionMethod::STORE => Ok(Packing::Stored),
            CompressionMethod::DEFLATE => Ok(Packing::Deflate),
            CompressionMethod::DEFLATE64 => Ok(Packing::Deflate64),
            other => Err(ArchiveError::Compression(other.name().unwrap_or("an unknown"))),
        }
    }
}

/// macOS writes UTF-8 without setting the flag for it. Windows writes its DOS code page, and some
/// tools there add the UTF-8 name in an extra field, after a version and a checksum.
fn name(entry: &ZipFileHeaderRecord) -> Result<String, Vec<u8>> {
    let unicode = entry.extra_fields().find(|(id, _)| *id == ExtraFieldId::INFO_ZIP_UNICODE_PATH);
    let unicode = unicode.and_then(|(_, field)| field.get(5..)).filter(|name| !name.is_empty());
    let bytes = unicode.unwrap_or(entry.file_path().as_bytes());
    str::from_utf8(bytes).map(str::to_owned).map_err(|_| bytes.to_vec())
}

impl From<io::Error> for ArchiveError {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
        match error.kind() {
            InvalidData | InvalidInput | UnexpectedEof => Self::Damaged,
            _ => Self::Unreadable,
        }
    }
}

impl From<rawzip::Error> for ArchiveError {
    fn from(error: rawzip::Error) -> Self {
        match error.into_kind() {
            rawzip::ErrorKind::IO(error) => error.into(),
            _ => Self::Damaged,
        }
    }
}
