//! The sorting of a folder in words.

use super::text::{count, number};
use crate::storage::sorting::Sorting;

/// How far it has come. `pace` is in files a second.
pub fn status(sorting: Option<&Sorting>, is_running: bool, pace: Option<f64>) -> String {
    let Some(Sorting { name, files, skipped, is_finished, .. }) = sorting else {
        return "Getting the model ready…".to_owned();
    };
    let images = count(files - skipped, "image");
    let progress = match pace {
        _ if *is_finished => format!("Sorted all of “{name}”: {images}"),
        Some(pace) => {
            format!("Sorting “{name}”: {images}, at {} files a second", number(pace as usize))
        }
        None if is_running => format!("Sorting “{name}”: {images}"),
        None => format!("Sorting “{name}” stopped after {images}"),
    };
    match skipped {
        0 => format!("{progress}."),
        _ => format!("{progress}. The CSV says why {} could not be read.", count(*skipped, "file")),
    }
}
