//! A JSON object whose values stay the text that they were, unless they are set.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use super::listing::{TextFile, fault_on_line};
use crate::formats::ImportError;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct JsonObject(BTreeMap<String, Box<RawValue>>);

impl JsonObject {
    /// Anything but an object is an empty one.
    pub fn from_text(text: &str) -> Self {
        serde_json::from_str(text).unwrap_or_default()
    }

    pub fn get<'a, T: Deserialize<'a>>(&'a self, key: &str) -> Option<T> {
        serde_json::from_str(self.0.get(key)?.get()).ok()
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    pub fn set(&mut self, key: &str, value: impl Serialize) {
        self.0.insert(key.to_owned(), to_raw_value(&value).expect("it is plain data"));
    }

    pub fn set_if_missing(&mut self, key: &str, value: impl Serialize) {
        if !self.has(key) {
            self.set(key, value);
        }
    }

    pub fn remove(&mut self, key: &str) {
        self.0.remove(key);
    }

    pub fn to_text(&self) -> String {
        serde_json::to_string(self).expect("it is plain data")
    }
}

/// The members of an object in a file, each still a part of that file's text.
pub type Members<'a> = BTreeMap<String, &'a RawValue>;

/// Parses a `part` of a file's text. A fault names its line in the file.
pub fn parse<'a, T: Deserialize<'a>>(
    (path, whole): TextFile,
    part: &'a str,
) -> Result<T, ImportError> {
    serde_json::from_str(part).map_err(|error| {
        let before = &whole[..part.as_ptr() as usize - whole.as_ptr() as usize];
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |parts| parts.0);
        fault_on_line(path, before.matches('\n').count() + error.line().max(1), cause)
    })
}

/// Takes a list out of an object. One that is missing or null is empty.
pub fn take_list<'a>(
    file: TextFile,
    members: &mut Members<'a>,
    key: &str,
) -> Result<Vec<&'a RawValue>, ImportError> {
    let list = members.remove(key).map(|list| parse::<Option<_>>(file, list.get())).transpose()?;
    Ok(list.flatten().unwrap_or_default())
}

/// An id as text, so that `7` and `"7"` are one.
pub fn id_text(id: &RawValue) -> &str {
    id.get().trim_matches('"')
}
