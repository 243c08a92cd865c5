//! Turns any image that Coppice reads into one that every browser and training tool does.

use serde::{Deserialize, Serialize};

use crate::browser::incoming::Content;
use crate::browser::link::{Job, Parcel};
use crate::browser::{blob, pixels};
use crate::decode::{self, Format};
use crate::fault::Result;
use crate::vision::Picture;

/// Gives the upright picture as a file.
#[derive(Serialize, Deserialize)]
pub struct Convert {
    pub content: Content,
    pub longest_side: u32,
    /// JPEG or PNG for an export. With none, it is in whichever type shows it best.
    pub format: Option<Format>,
}

impl Job for Convert {
    const NAME: &str = "convert";
    type Role = ();
    type Output = Parcel<[u8]>;

    async fn run(self, (): &mut ()) -> Result<Self::Output> {
        let picture = decode_any(&self.content, self.longest_side).await?;
        let encoded = match self.format {
            Some(format) => pixels::encode_for_export(&picture, format).await?,
            None => pixels::encode(&picture, pixels::display_type(&picture)).await?,
        };
        Ok(Parcel::from_bytes(blob::read(&encoded).await?))
    }
}

/// The upright picture, by the browser's codecs where it has one.
pub(super) async fn decode_any(content: &Content, longest_side: u32) -> Result<Picture> {
    let bytes = content.read().await?;
    let file = bytes.to_vec();
    let header = decode::inspect(&file)?;
    Ok(if !header.needs_codec {
        pixels::decode(bytes, &header, longest_side).await?.picture
    } else if let Some(mended) = decode::mended_for_browser(&file, &header) {
        let stored = pixels::decode(mended.as_slice().into(), &header, longest_side).await?;
        decode::upright(stored.picture, header.orientation)
    } else {
        decode::decode(&file, longest_side)?.picture
    })
}
