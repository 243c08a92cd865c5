//! The bytes in which records are kept: a format version, then the record in postcard.
//!
//! Postcard knows fields and variants by position. Within one version a stored type may only gain
//! variants at its end; any other change needs a new version and a migration in [`decode`].

use serde::Serialize;
use serde::de::DeserializeOwned;

pub const FORMAT_VERSION: u16 = 1;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum StoredError {
    #[error(
        "This was saved by a newer version of Coppice. Reload the page to update, then try again."
    )]
    Newer,
    #[error("The saved data is damaged.")]
    Damaged,
}

pub fn encode<T: Serialize + ?Sized>(record: &T) -> Vec<u8> {
    postcard::to_stdvec(&(FORMAT_VERSION, record)).expect("records are plain data")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, StoredError> {
    match postcard::take_from_bytes::<u16>(bytes) {
        Ok((FORMAT_VERSION, record)) => postcard::from_bytes(record).or(Err(StoredError::Damaged)),
        Ok((version, _)) if version > FORMAT_VERSION => Err(StoredError::Newer),
        _ => Err(StoredError::Damaged),
    }
}
