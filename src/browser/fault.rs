//! What the browser throws, as a sentence for the person.

use wasm_bindgen::{JsCast, JsValue};
use web_sys::DomException;

use crate::fault::Fault;

impl From<JsValue> for Fault {
    fn from(thrown: JsValue) -> Self {
        if let Some(exception) = thrown.dyn_ref::<DomException>() {
            return match exception.name().as_str() {
                "QuotaExceededError" => Self::new("The browser's storage is full."),
                "NotFoundError" | "NotReadableError" => {
                    Self::new("The file was moved or changed, or its disk was taken out.")
                }
                _ => Self::new(exception.message()),
            };
        }
        match thrown.dyn_ref::<js_sys::Error>() {
            Some(error) => Self::new(String::from(error.message())),
            None => Self::new(thrown.as_string().unwrap_or_else(|| format!("{thrown:?}"))),
        }
    }
}

impl From<serde_wasm_bindgen::Error> for Fault {
    fn from(error: serde_wasm_bindgen::Error) -> Self {
        Self::new(error)
    }
}
