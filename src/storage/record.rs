//! The bytes of one record: its type's version, then the value in postcard.
//!
//! Postcard knows fields and variants by position. Within one version a stored type may only gain
//! variants at its end. Any other change raises [`Versioned::VERSION`], and the old form is frozen
//! in a module such as `version_1`, for [`Versioned::upgrade`] to read.

use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::fault::Fault;
use crate::project::Image;

/// Why stored bytes cannot be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum StoredError {
    #[error(
        "This was saved by a newer version of Coppice. Reload the page to update, then try again."
    )]
    Newer,
    #[error("The saved data is damaged.")]
    Damaged,
}

impl From<StoredError> for Fault {
    fn from(error: StoredError) -> Self {
        Self::new(error)
    }
}

/// What a series can hold.
pub trait Record: Sized {
    /// The bytes to store.
    fn encode(&self) -> Vec<u8>;

    /// Reads what this or any earlier release stored.
    fn decode(bytes: Vec<u8>) -> Result<Self, StoredError>;
}

/// A record that starts with the version of its type.
pub trait Versioned: Serialize + DeserializeOwned {
    /// The version that is written.
    const VERSION: u16;

    /// Reads the postcard of an earlier version.
    fn upgrade(_version: u16, _postcard: &[u8]) -> Option<Self> {
        None
    }
}

/// Reads a form that lacks only the type's last few fields, which become `None`, false or
/// their first variant.
pub(super) fn with_new_last_fields<T: DeserializeOwned>(postcard: &[u8]) -> Option<T> {
    postcard::from_bytes(&[postcard, &[0; 4]].concat()).ok()
}

impl<T: Versioned> Record for T {
    fn encode(&self) -> Vec<u8> {
        postcard::to_stdvec(&(T::VERSION, self)).expect("records are plain data")
    }

    fn decode(bytes: Vec<u8>) -> Result<Self, StoredError> {
        let record = match postcard::take_from_bytes::<u16>(&bytes) {
            Ok((version, _)) if version > T::VERSION => return Err(StoredError::Newer),
            Ok((version, rest)) if version == T::VERSION => postcard::from_bytes(rest).ok(),
            Ok((version, rest)) => T::upgrade(version, rest),
            Err(_) => None,
        };
        record.ok_or(StoredError::Damaged)
    }
}

/// The longest side of a stored preview.
pub const PREVIEW_SIDE: u32 = 640;

/// Whether the stored preview can be the image's very file. Its hash tells for sure.
pub fn may_be_own_preview(image: &Image) -> bool {
    image.file.map_or(image.width.max(image.height) <= PREVIEW_SIDE, |file| file.is_own_preview)
}

/// A small image file, which is stored as it is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Preview(#[serde(with = "serde_bytes")] pub Vec<u8>);

impl Preview {
    /// One grey pixel, so that whatever goes through all previews need not know of deleted images.
    pub fn blank() -> Self {
        let parts: [&[u8]; 3] = [
            b"GIF89a\x01\0\x01\0\x80\0\0\xc0\xc0\xc0\0\0\0",
            b",\0\0\0\0\x01\0\x01\0\0",
            b"\x02\x02\x44\x01\0;",
        ];
        Self(parts.concat())
    }
}

impl Record for Preview {
    fn encode(&self) -> Vec<u8> {
        self.0.clone()
    }

    fn decode(bytes: Vec<u8>) -> Result<Self, StoredError> {
        Ok(Self(bytes))
    }
}

/// A record that goes between the store and a worker without being unpacked on the way.
#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Encoded<T> {
    bytes: ByteBuf,
    #[serde(skip)]
    content: PhantomData<T>,
}

impl<T: Record> Encoded<T> {
    /// Packs a record.
    pub fn new(record: &T) -> Self {
        Self { bytes: record.encode().into(), content: PhantomData }
    }

    /// Unpacks it.
    pub fn open(&self) -> Result<T, StoredError> {
        T::decode(self.bytes.to_vec())
    }
}

impl<T> Clone for Encoded<T> {
    fn clone(&self) -> Self {
        Self { bytes: self.bytes.clone(), content: PhantomData }
    }
}

impl<T> Record for Encoded<T> {
    fn encode(&self) -> Vec<u8> {
        self.bytes.to_vec()
    }

    fn decode(bytes: Vec<u8>) -> Result<Self, StoredError> {
        Ok(Self { bytes: bytes.into(), content: PhantomData })
    }
}
