//! From what was dropped to the files to read, with archives opened out.

use super::state::Host;
use crate::browser::incoming::{Content, Found, Incoming, Location};
use crate::browser::pool::Pool;
use crate::decode::archive::{ArchiveEntry, is_archive, unpacked_prefix};
use crate::fault::Result;
use crate::project::MAX_ITEMS;
use crate::session::{Progress, Report};
use crate::worker::reading::ListArchive;

/// It gives up once there are more files than a project holds, or `goes_on` says so.
pub(super) async fn list(
    host: &'static Host,
    incoming: Incoming,
    mut goes_on: impl FnMut() -> bool,
) -> Result<Vec<Found>> {
    let listed = incoming.list(|found| {
        host.send(Report::Progress(Progress::Found(found)));
        found <= MAX_ITEMS && goes_on()
    });
    let (archives, mut files): (Vec<Found>, Vec<Found>) =
        listed.await.into_iter().partition(|found| is_archive(&found.path));
    let listers = Pool::new(|| host.start_worker());
    for archive in archives {
        if files.len() > MAX_ITEMS || !goes_on() {
            break;
        }
        let members = match archive.location.open().await {
            Ok(content) => (listers.try_call(ListArchive(content.clone())).await?)
                .map(|members| opened_out(&archive.path, &content, members.open())),
            Err(fault) => Err(fault),
        };
        match members {
            Ok(members) => files.extend(members),
            Err(fault) => files.push(Found { location: Location::Unreadable(fault), ..archive }),
        }
    }
    Ok(files)
}

fn opened_out(path: &str, archive: &Content, members: Vec<ArchiveEntry>) -> Vec<Found> {
    let prefix = unpacked_prefix(path, &members);
    let found = members.into_iter().map(|member| Found {
        path: format!("{prefix}{}", member.path),
        location: Location::Open(Content { blob: archive.blob.clone(), member: Some(member) }),
    });
    found.collect()
}
