//! The label files, boxes and backups that come inside a dropped folder.

use wasm_bindgen_futures::spawn_local;

use super::state::{Host, Output};
use super::{box_imports, exports};
use crate::browser::incoming::Found;
use crate::fault::Result;
use crate::formats::FileKind;
use crate::worker::label_files::PickPromising;

/// A detector's output can have a text file for every image.
const MOST_EXAMINED: usize = 20;

/// Offers those among the files of a drop, and leaves the ones to read. True if that is none.
pub(super) async fn offer(host: &'static Host, files: &mut Vec<Found>) -> Result<bool> {
    let boxes = box_imports::take_box_files(host, files).await?;
    let is = |file: &Found, kind| FileKind::of(&file.path) == kind;
    let backups = Vec::from_iter(files.extract_if(.., |file| is(file, FileKind::Backup)));
    // These stay among the files, since an image may have any name.
    let mut tables = Vec::from_iter(files.iter().filter(|it| is(it, FileKind::Labels)).cloned());
    let is_all = tables.len() == files.len() && tables.len() + backups.len() + boxes.len() > 0;
    tables.sort_by_cached_key(|it| {
        (it.path.ends_with(".txt"), it.path.matches('/').count(), it.path.clone())
    });
    tables.truncate(MOST_EXAMINED);
    spawn_local(async move {
        host.until(|session| !session.is_adding_items()).await;
        let mut promising = promising(host, &tables).await.unwrap_or_default();
        if is_all && promising.is_empty() && backups.is_empty() && boxes.is_empty() {
            // Its preview says what is wrong with it.
            promising.push(tables.remove(0));
        }
        (host.output)(Output::Enclosed { tables: promising, boxes, backups, is_all });
    });
    Ok(is_all)
}

async fn promising(host: &Host, tables: &[Found]) -> Result<Vec<Found>> {
    if tables.is_empty() {
        return Ok(Vec::new());
    }
    let mut files = Vec::new();
    for table in tables {
        files.push((table.path.clone(), table.location.open().await?));
    }
    let picked = exports::clerk(host).await?.call(PickPromising(files)).await?;
    Ok(picked.into_iter().map(|index| tables[index].clone()).collect())
}
