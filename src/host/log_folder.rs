//! The folder that the log is copied to, in the browsers that lend one.

use wasm_bindgen::JsCast;

use super::state::Host;
use crate::browser::folder::{self, Access, Folder};
use crate::fault::Result;
use crate::session::{LogCopy, Report};

const KEPT_AS: &str = "backup";

/// Lets the person choose it.
pub async fn choose(host: &'static Host) -> Result<()> {
    let Some(folder) = folder::choose(Access::Write).await else { return Ok(()) };
    host.store.put_handle(KEPT_AS, 0, &folder).await?;
    take_up(host, folder, false).await;
    Ok(())
}

/// Goes back to the one that was chosen last. Asking for it works only just after a click.
pub async fn recall(host: &'static Host, may_ask: bool) {
    if let Some(folder) = host.store.handles(KEPT_AS).await.unwrap_or_default().iter().next() {
        take_up(host, folder.unchecked_into(), may_ask).await;
    }
}

pub(super) async fn write(host: &Host, name: &str, bytes: &[u8]) -> Result<()> {
    let folder = host.log_folder.borrow().clone().expect("the session was told of a folder");
    folder::write(&folder, name, &bytes.into()).await
}

async fn take_up(host: &'static Host, folder: Folder, may_ask: bool) {
    let is_permitted = folder::permit(&folder, Access::Write, may_ask).await;
    let state = if is_permitted { LogCopy::On } else { LogCopy::Paused }(folder.name());
    host.log_folder.replace(Some(folder));
    host.send(Report::LogFolder(state));
}
