//! Takes the fingerprints of images, and finds the copies among them.

use futures::{StreamExt, TryStreamExt, stream};
use serde::{Deserialize, Serialize};

use super::reading::{FILES_IN_FLIGHT, decode_preview_within};
use crate::browser::link::{Job, Parcel};
use crate::fault::Result;
use crate::guide::find_copies;
use crate::project::{Image, ItemId};
use crate::storage::Preview;
use crate::vision::Fingerprint;

/// Quick to decode, and fine enough that its rounding does not shift a fingerprint's cells.
const DECODED_SIDE: u32 = 256;

/// Gives one for each preview.
#[derive(Serialize, Deserialize)]
pub struct TakeFingerprints(pub Vec<Preview>);

impl Job for TakeFingerprints {
    const NAME: &str = "take fingerprints";
    type Role = ();
    type Output = Parcel<Vec<Fingerprint>>;

    async fn run(self, (): &mut ()) -> Result<Self::Output> {
        let pictures = stream::iter(&self.0).map(|it| decode_preview_within(it, DECODED_SIDE));
        let prints = pictures.buffered(FILES_IN_FLIGHT).map_ok(|it| Fingerprint::of(&it));
        Ok(Parcel::new(&prints.try_collect().await?))
    }
}

/// Gives the sets of copies.
#[derive(Serialize, Deserialize)]
pub struct FindCopies(pub Parcel<Vec<(Image, Fingerprint)>>);

impl Job for FindCopies {
    const NAME: &str = "find copies";
    type Role = ();
    type Output = Parcel<Vec<Vec<ItemId>>>;

    async fn run(self, (): &mut ()) -> Result<Self::Output> {
        Ok(Parcel::new(&find_copies(&self.0.open())))
    }
}
