//! The one error type of the browser layer.

use std::fmt;

use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::DomException;

pub type Result<T, E = Fault> = std::result::Result<T, E>;

/// Something that went wrong, as a sentence for the person.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault(String);

impl Fault {
    pub fn new(sentence: impl fmt::Display) -> Self {
        Self(sentence.to_string())
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl From<JsValue> for Fault {
    fn from(thrown: JsValue) -> Self {
        if let Some(exception) = thrown.dyn_ref::<DomException>() {
            return match exception.name().as_str() {
                "QuotaExceededError" => Self::new("The browser's storage is full."),
                "NotFoundError" | "NotReadableError" => {
                    Self::new("The file was moved or changed, or its disk was taken out.")
                }
                _ => Self(exception.message()),
            };
        }
        match thrown.dyn_ref::<js_sys::Error>() {
            Some(error) => Self(error.message().into()),
            None => Self(thrown.as_string().unwrap_or_else(|| format!("{thrown:?}"))),
        }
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
    crate::project::stored::StoredError,
    crate::vision::WeightsError,
    serde_wasm_bindgen::Error,
    std::io::Error,
);
