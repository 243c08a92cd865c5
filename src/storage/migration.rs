//! Brings a store from any released layout to today's.

use serde::{Deserialize, Serialize};

use super::series::Series;
use super::{Batch, Store, StoredError, Table, Versioned, version_1};
use crate::fault::{Fault, Result};

/// The version of a project's layout: which series it has, and what they hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct LayoutVersion(pub u16);

impl Versioned for LayoutVersion {
    const VERSION: u16 = 1;
}

/// One record. Layout 1 had none.
pub(super) fn layout_version() -> Series<LayoutVersion> {
    Series::new(Table::Items, "layout")
}

/// Each step is one write that also raises the layout's version. So after a kill or a full disk the
/// store is whole in one layout, and the next call goes on from there.
pub async fn migrate(store: &impl Store) -> Result<()> {
    loop {
        let version = layout_version().get(store, 0).await?.map_or(1, |it| it.0);
        let mut step: Batch = match version {
            1 => version_1::to_layout_2(store).await?,
            2 => return Ok(()),
            _ => return Err(StoredError::Newer.into()),
        };
        step.put(&layout_version(), 0, &LayoutVersion(version + 1));
        store.write(step).await.map_err(not_updated)?;
    }
}

/// What the person is told when a migration's write has failed for this `cause`.
pub fn not_updated(cause: Fault) -> Fault {
    Fault::new(format!(
        "{cause} This project needs a small update before it opens. Nothing of it is lost, \
         so make room and reload the page."
    ))
}
