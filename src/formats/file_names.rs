//! Names for files and folders that are safe and distinct on Windows, macOS and Linux.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

/// A class folder and a file of this length still fit in the 260 characters of a Windows path.
const MAX_NAME_BYTES: usize = 80;

#[derive(Debug, Default)]
pub struct FileNames {
    /// The paths given out, as a file system that ignores case sees them, each with the last
    /// number that was tried to tell another from it.
    taken: HashMap<String, u32>,
}

impl FileNames {
    /// A path in `folder` that is close to `wanted` and was not given out before.
    pub fn claim(&mut self, folder: &str, wanted: &str) -> String {
        let name = safe(wanted);
        let plain = if folder.is_empty() { name } else { format!("{folder}/{name}") };
        let mut path = plain.clone();
        while self.taken.contains_key(&folded(&path)) {
            let number = self.taken.entry(folded(&plain)).or_default();
            *number += 1;
            path = format!("{plain}-{number}");
        }
        self.taken.insert(folded(&path), 1);
        path
    }

    /// The same for a path that has folders of its own, none of which can lead out of `folder`.
    pub fn claim_nested(&mut self, folder: &str, wanted: &str) -> String {
        let mut parts =
            Vec::from_iter(wanted.split(['/', '\\']).filter(|it| !matches!(*it, "" | "." | "..")));
        let name = parts.pop().unwrap_or_default();
        let folders = [folder.to_owned()].into_iter().chain(parts.into_iter().map(safe));
        self.claim(&Vec::from_iter(folders.filter(|it| !it.is_empty())).join("/"), name)
    }
}

/// By way of upper case, so that `ß` meets `ss` and `ς` meets `σ`.
fn folded(path: &str) -> String {
    path.to_lowercase().to_uppercase()
}

fn safe(wanted: &str) -> String {
    // Beyond what Windows forbids: brackets are patterns to loaders, and Chromium writes no name
    // with a tilde or an invisible mark, some of which can disguise an ending.
    let is_unsafe = |c: char| {
        c.is_control()
            || "<>:\"/\\|?*[]~".contains(c)
            || c.general_category() == GeneralCategory::Format
    };
    let name: String = wanted.nfc().map(|c| if is_unsafe(c) { '_' } else { c }).collect();
    // A leading dot hides a name, and Windows drops dots and spaces from the end.
    let name = name[..name.floor_char_boundary(MAX_NAME_BYTES)].trim_matches(['.', ' ']);
    if name.is_empty() || is_device(name) { format!("_{name}") } else { name.to_owned() }
}

/// Windows keeps these names for devices, whatever ending follows.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or_else(|| stem.strip_prefix("LPT"));
    matches!(stem.as_str(), "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$")
        || port.is_some_and(|number| {
            number.chars().count() == 1 && number.chars().all(char::is_numeric)
        })
}
