//! Turns any image that Coppice reads into one that every browser and training tool does.

use serde::{Deserialize, Serialize};

use crate::browser::incoming::Content;
use crate::browser::link::{Job, Parcel};
use crate::browser::{blob, pixels};
use crate::decode;
use crate::fault::Result;

/// Gives the upright picture as a file.
#[derive(Serialize, Deserialize)]
pub struct Convert {
    pub content: Content,
    pub longest_side: u32,
    /// Otherwise it is in whichever type shows it best.
    pub as_jpeg: bool,
}

impl Job for Convert {
    const NAME: &str = "convert";
    type Role = ();
    type Output = Parcel<[u8]>;

    async fn run(self, (): &mut ()) -> Result<Self::Output> {
        let bytes = self.content.read().await?;
        let file = bytes.to_vec();
        let header = decode::inspect(&file)?;
        let decoded = if header.needs_codec {
            decode::decode(&file, self.longest_side)?
        } else {
            pixels::decode(bytes, &header, self.longest_side).await?
        };
        let mime = if self.as_jpeg { "image/jpeg" } else { pixels::display_type(&decoded.picture) };
        Ok(Parcel::from_bytes(blob::read(&pixels::encode(&decoded.picture, mime).await?).await?))
    }
}
