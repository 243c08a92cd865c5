//! The error type of everything that stores, schedules or shows.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A value, or else a [`Fault`].
pub type Result<T, E = Fault> = std::result::Result<T, E>;

/// Something that went wrong, as a sentence for the person.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault(String);

impl Fault {
    /// Takes whole sentences, since they are shown as they are.
    pub fn new(sentence: impl fmt::Display) -> Self {
        Self(sentence.to_string())
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl From<Fault> for std::io::Error {
    fn from(fault: Fault) -> Self {
        Self::other(fault.0)
    }
}

/// Errors whose text is already written for the person.
macro_rules! fault_from {
    ($($error:ty),* $(,)?) => {$(
        impl From<$error> for Fault {
            fn from(error: $error) -> Self {
                Self::new(error)
            }
        }
    )*};
}

fault_from!(
    crate::decode::DecodeError,
    crate::decode::archive::ArchiveError,
    crate::formats::ImportError,
    crate::formats::masks::LabelNumberError,
    crate::formats::npy::NpyError,
    crate::project::LabelError,
    crate::vision::WeightsError,
    std::io::Error,
);
