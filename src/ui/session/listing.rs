//! From what was dropped to the files to read, with archives opened out.

use leptos::prelude::*;

use super::{Session, Work};
use crate::browser::incoming::{Content, Found, Incoming, Location};
use crate::browser::link::Link;
use crate::browser::{Fault, Result};
use crate::present::text::number;
use crate::project::MAX_ITEMS;
use crate::worker::reading::ListArchive;

impl Session {
    /// Nothing if the person stops it.
    pub(super) async fn list(self, incoming: Incoming) -> Result<Vec<Found>> {
        let mut stopped = self.stop_signal();
        let listed = incoming.list(|found| {
            self.work.set(Some(Work::Listing { found }));
            found <= MAX_ITEMS && stopped.try_recv().is_ok()
        });
        let is_archive = |found: &Found| found.path.to_ascii_lowercase().ends_with(".zip");
        let (archives, mut files): (Vec<Found>, Vec<Found>) =
            listed.await.into_iter().partition(is_archive);
        let mut lister = None;
        for archive in archives {
            if files.len() > MAX_ITEMS || stopped.try_recv().is_err() {
                break;
            }
            let link = Link::keep_alive(&mut lister, &self.services().assets.worker().await?)?;
            match members(&archive, link).await {
                Ok(members) => files.extend(members),
                Err(fault) => {
                    files.push(Found { location: Location::Unreadable(fault), ..archive })
                }
            }
        }
        if files.len() > MAX_ITEMS {
            return Err(Fault::new(format!(
                "That is more than {} files, the most that one project holds, so none was read. \
                 Drop part of it.",
                number(MAX_ITEMS)
            )));
        }
        Ok(if stopped.try_recv().is_ok() { files } else { Vec::new() })
    }
}

/// An archive reads as if unpacked where it lies: into a folder of its name, unless it holds just
/// one folder.
async fn members(archive: &Found, lister: &mut Link) -> Result<Vec<Found>> {
    let content = archive.location.open().await?;
    let members = lister.call(ListArchive(content.clone())).await?.open()?;
    let top = |path: &str| path.split_once('/').map(|(top, _)| top.to_owned());
    let first_top = members.first().and_then(|member| top(&member.path));
    let prefix =
        if first_top.is_some() && members.iter().all(|member| top(&member.path) == first_top) {
            archive.path[..archive.path.rfind('/').map_or(0, |slash| slash + 1)].to_owned()
        } else {
            format!("{}/", &archive.path[..archive.path.len() - ".zip".len()])
        };
    let found = members.into_iter().map(|member| Found {
        path: format!("{prefix}{}", member.path),
        location: Location::Open(Content { blob: content.blob.clone(), member: Some(member) }),
    });
    Ok(found.collect())
}
