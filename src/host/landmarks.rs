//! Knows a folder again by the contents of a few of its files.

use std::rc::Rc;

use super::listing::Listing;
use super::state::Host;
use crate::browser::incoming::{Found, Incoming};
use crate::browser::pool::Pool;
use crate::fault::Result;
use crate::project::ContentHash;
use crate::worker::reading::HashFiles;

/// Any one of them is enough, so that deleting a file does not make it another folder.
const COUNT: usize = 3;
/// A video would take too long to read.
const MOST_BYTES: f64 = 100e6;

/// A few files of a folder that could be read.
pub(super) struct Landmarks {
    files: Vec<(Found, ContentHash)>,
    hashers: Rc<Pool>,
}

impl Landmarks {
    /// The first few files, or else those of the `known` ones that the folder has. Nothing if
    /// there are none.
    pub async fn find(
        host: &'static Host,
        incoming: &Incoming,
        known: Option<&[(String, ContentHash)]>,
    ) -> Result<Option<Self>> {
        let mut found =
            Self { files: Vec::new(), hashers: Pool::of_size(1, || host.start_worker()) };
        let (mut listing, wanted) = (Listing::new(host, incoming), known.map_or(COUNT, |_| 1));
        while found.files.len() < wanted
            && let Some(files) = listing.next().await?
        {
            for file in files {
                let expected = known.map(|known| known.iter().find(|it| it.0 == file.path));
                if found.files.len() < COUNT
                    && expected.is_none_or(|it| it.is_some())
                    && let Some(hash) = found.hash(&file).await?
                    && expected.flatten().is_none_or(|it| it.1 == hash)
                {
                    found.files.push((file, hash));
                }
            }
        }
        Ok((!found.files.is_empty()).then_some(found))
    }

    /// What to keep of them.
    pub fn to_known(&self) -> Vec<(String, ContentHash)> {
        self.files.iter().map(|(file, hash)| (file.path.clone(), *hash)).collect()
    }

    /// False once the folder is gone, as when its drive is pulled out.
    pub async fn are_in_reach(&self) -> Result<bool> {
        for (file, _) in &self.files {
            if self.hash(file).await?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    async fn hash(&self, file: &Found) -> Result<Option<ContentHash>> {
        let content = file.location.open().await.ok();
        let small = content.filter(|it| it.member.is_some() || it.blob.size() < MOST_BYTES);
        Ok(self.hashers.call(HashFiles(small.into_iter().collect())).await?.pop().flatten())
    }
}
