//! Cuts boxes out of their pictures.

use serde::{Deserialize, Serialize};

use super::codec::decode_any;
use super::reading::decode_preview;
use crate::browser::incoming::Content;
use crate::browser::link::Job;
use crate::browser::{blob, pixels};
use crate::decode::Format;
use crate::fault::Result;
use crate::project::Rect;
use crate::storage::{PREVIEW_SIDE, Preview};
use crate::vision::Picture;

/// A larger picture is decoded at this size, which takes about 300 MB.
const LARGEST_SIDE: f32 = 6_000.0;

/// Some boxes of one image.
#[derive(Clone, Serialize, Deserialize)]
pub struct Boxes {
    /// Of the image as displayed.
    pub size: [u32; 2],
    pub rects: Vec<Rect>,
}

impl Boxes {
    /// The side to decode at, so that even the smallest crop has all the pixels that it can keep.
    fn side_needed(&self) -> u32 {
        let smallest = self.rects.iter().map(|it| it.width.max(it.height)).fold(f32::MAX, f32::min);
        let side = self.size[0].max(self.size[1]) as f32 * PREVIEW_SIDE as f32 / smallest;
        side.min(LARGEST_SIDE) as u32
    }

    async fn cut_from(&self, picture: &Picture) -> Result<Vec<Preview>> {
        let mut crops = Vec::new();
        for rect in &self.rects {
            let crop = picture.cropped(rect.crop(self.size, [picture.width(), picture.height()]));
            let file =
                pixels::encode_for_export(&crop.fit_within(PREVIEW_SIDE), Format::Jpeg).await?;
            crops.push(Preview(blob::read(&file).await?.to_vec()));
        }
        Ok(crops)
    }
}

/// Decodes a file once for all its boxes.
#[derive(Serialize, Deserialize)]
pub struct CropOriginal(pub Content, pub Boxes);

impl Job for CropOriginal {
    const NAME: &str = "crop original";
    type Role = ();
    type Output = Vec<Preview>;

    async fn run(self, (): &mut ()) -> Result<Self::Output> {
        self.1.cut_from(&decode_any(&self.0, self.1.side_needed()).await?).await
    }
}

/// The same from a stored preview.
#[derive(Serialize, Deserialize)]
pub struct CropPreview(pub Preview, pub Boxes);

impl Job for CropPreview {
    const NAME: &str = "crop preview";
    type Role = ();
    type Output = Vec<Preview>;

    async fn run(self, (): &mut ()) -> Result<Self::Output> {
        self.1.cut_from(&decode_preview(&self.0).await?).await
    }
}
