//! From what was dropped to the files to read, with archives opened out.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::state::Host;
use crate::browser::incoming::{Content, Found, Incoming, Location};
use crate::browser::pool::Pool;
use crate::browser::walk::Walk;
use crate::decode::Charset;
use crate::decode::archive::{ArchiveEntry, ArchiveListing, is_archive, unpacked_prefix};
use crate::fault::Result;
use crate::formats::FileKind;
use crate::project::MAX_ITEMS;
use crate::session::{Progress, Report};
use crate::tune::{Highest, path_hash};
use crate::worker::reading::ListArchive;

/// Which of the files to read.
#[derive(Default)]
pub(super) enum Selection {
    #[default]
    All,
    /// All, or if they are too many those that have the path of an image.
    Originals,
    /// So many, at random.
    Sample(usize),
    /// Each as its [`path_hash`].
    Paths(BTreeSet<u64>),
}

/// A walk that goes into archives too.
pub(super) struct Listing {
    walk: Walk,
    archives: Vec<Found>,
    listers: Rc<Pool>,
    charset: Option<Charset>,
}

impl Listing {
    pub fn new(host: &'static Host, incoming: &Incoming) -> Self {
        Self {
            walk: incoming.walk(),
            archives: Vec::new(),
            listers: Pool::new(|| host.start_worker()),
            charset: None,
        }
    }

    /// The next few files, or all those of one archive. Nothing at the end.
    pub async fn next(&mut self) -> Result<Option<Vec<Found>>> {
        if let Some(archive) = self.archives.pop() {
            return self.members(archive).await.map(Some);
        }
        let mut files = self.walk.next().await;
        self.archives
            .extend(files.iter_mut().flat_map(|it| it.extract_if(.., |it| is_archive(&it.path))));
        Ok(files)
    }

    async fn members(&mut self, archive: Found) -> Result<Vec<Found>> {
        let members = match archive.location.open().await {
            Ok(content) => {
                (self.listers.try_call(ListArchive(content.clone())).await?).map(|listing| {
                    let ArchiveListing { members, charset } = listing.open();
                    self.charset = charset.or(self.charset);
                    opened_out(&archive.path, &content, members)
                })
            }
            Err(fault) => Err(fault),
        };
        Ok(members.unwrap_or_else(|fault| {
            vec![Found { location: Location::Unreadable(fault), ..archive }]
        }))
    }
}

/// The files, and how any names that are not UTF-8 were read.
///
/// It gives up once there are more files than a project holds, or `goes_on` says so.
pub(super) async fn list(
    host: &'static Host,
    incoming: &Incoming,
    selection: &Selection,
    goes_on: &mut dyn FnMut() -> bool,
) -> Result<(Vec<Found>, Option<Charset>)> {
    let (mut listing, mut files, mut found) = (Listing::new(host, incoming), Vec::new(), 0);
    let mut sample = Highest::new(if let Selection::Sample(size) = selection { *size } else { 0 });
    let mut sidecars = 0;
    while is_within_limits(files.len(), sidecars)
        && goes_on()
        && let Some(next) = listing.next().await?
    {
        let hundreds = found / 100;
        found += next.len();

        match selection {
            Selection::All => {
                sidecars += count_sidecars(&next);
                files.extend(next);
            }
            Selection::Originals => files.extend(next),
            Selection::Sample(_) => {
                next.into_iter().for_each(|file| sample.offer(path_hash(&file.path) as f32, file))
            }
            Selection::Paths(paths) => {
                files.extend(next.into_iter().filter(|file| paths.contains(&path_hash(&file.path))))
            }
        }
        if found / 100 > hundreds {
            host.send(Report::Progress(Progress::Found(found)));
        }
    }
    if files.len() > MAX_ITEMS && matches!(selection, Selection::Originals) {
        return Box::pin(list(host, incoming, &Selection::Paths(known_paths(host)), goes_on)).await;
    }
    files.extend(sample.into_values());
    Ok((files, listing.charset))
}

/// Whether [`list`] has given up on these.
pub(super) fn are_too_many(files: &[Found]) -> bool {
    !is_within_limits(files.len(), count_sidecars(files))
}

/// Each image may come with a file of boxes, and a few more files with those.
fn is_within_limits(files: usize, sidecars: usize) -> bool {
    files - sidecars <= MAX_ITEMS && sidecars <= 2 * MAX_ITEMS
}

fn count_sidecars(files: &[Found]) -> usize {
    files.iter().filter(|file| FileKind::of(&file.path).is_about_images()).count()
}

fn known_paths(host: &Host) -> BTreeSet<u64> {
    let session = host.session();
    let paths = session.catalog().ids().flat_map(|image| session.catalog().paths(image));
    paths.map(|it| path_hash(&it.path)).collect()
}

fn opened_out(path: &str, archive: &Content, members: Vec<ArchiveEntry>) -> Vec<Found> {
    let prefix = unpacked_prefix(path, &members);
    let found = members.into_iter().map(|member| Found {
        path: format!("{prefix}{}", member.path),
        location: Location::Open(Content { blob: archive.blob.clone(), member: Some(member) }),
    });
    found.collect()
}
