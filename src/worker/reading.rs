//! From a file to its identity, preview and features.

use std::cell::{RefCell, RefMut};
use std::collections::HashSet;

use futures::{StreamExt, stream};
use serde::{Deserialize, Serialize};

use super::squares::Square;
use crate::browser::blob::{self, BlobReader};
use crate::browser::incoming::Content;
use crate::browser::link::{Job, Parcel, Setup, SharedBlob};
use crate::browser::pixels;
use crate::decode::archive::{self, ArchiveListing};
use crate::decode::{self, Decoded, Format};
use crate::fault::{Fault, Result};
use crate::project::{ContentHash, FileFacts, Image};
use crate::storage::features::FeatureRow;
use crate::storage::project::Reading;
use crate::storage::{Encoded, PREVIEW_SIDE, Preview};
use crate::vision::{Extractor, Network, Picture, Segmentation};

/// A JPEG this small is its own preview, which saves encoding it and keeps every pixel.
const OWN_PREVIEW_BYTES: usize = 160_000;

const LARGE_FILE_BYTES: f64 = 10e6;

/// The browser reads, hashes and decodes on threads of its own, beside our forward pass.
pub(super) const FILES_IN_FLIGHT: usize = 3;

/// A worker that holds a network.
pub struct Reader {
    /// The files in flight take turns at it.
    extractor: RefCell<Extractor>,
    known: HashSet<ContentHash>,
}

/// Makes a worker a reader.
#[derive(Clone, Serialize, Deserialize)]
pub struct LoadNetwork {
    pub network: Network,
    pub weights: SharedBlob,
    /// The images that need not be decoded again.
    pub known: Parcel<Vec<ContentHash>>,
}

impl Setup for LoadNetwork {
    const NAME: &str = "load network";
    type From = ();
    type To = Reader;
    type Output = ();

    async fn run(self, (): ()) -> Result<(Reader, ())> {
        pixels::require_readable_canvas()?;
        let mut weights = BlobReader::buffered(&self.weights.0)?;
        let extractor = Extractor::new(self.network, &mut weights)?.into();
        Ok((Reader { extractor, known: self.known.open().into_iter().collect() }, ()))
    }
}

/// How far a reader has come with a file.
#[derive(Serialize, Deserialize)]
pub enum Attempt {
    Read(Reading),
    /// It lacks only its features.
    Decoded(Image, Preview, Square),
    /// An image that the browser cannot decode, or would show as black.
    NeedsCodec(Image),
}

/// Tries each file.
#[derive(Serialize, Deserialize)]
pub struct ReadFiles {
    pub contents: Vec<Content>,
    /// Whether to stop before the network, since a GPU may run that.
    pub only_decode: bool,
}

impl Job for ReadFiles {
    const NAME: &str = "read files";
    type Role = Reader;
    type Output = Vec<Result<Attempt>>;

    async fn run(self, reader: &mut Reader) -> Result<Self::Output> {
        let attempts =
            stream::iter(&self.contents).map(|content| reader.read(content, self.only_decode));
        Ok(attempts.buffered(FILES_IN_FLIGHT).collect().await)
    }
}

impl Reader {
    pub(super) fn extractor(&self) -> RefMut<'_, Extractor> {
        self.extractor.borrow_mut()
    }

    /// The features of the whole picture, or of each region of its mask.
    pub(super) fn describe(
        &self,
        picture: &Picture,
        mask: Option<&Encoded<Segmentation>>,
    ) -> Result<Vec<FeatureRow>> {
        let mask = mask.map(Encoded::open).transpose()?;
        let rows = self.extractor().describe_items(picture, mask.as_ref());
        let rows = rows.ok_or_else(|| Fault::new("Regions need a network's features."))?;
        Ok(rows.iter().map(|features| FeatureRow::new(features)).collect())
    }

    async fn read(&self, content: &Content, only_decode: bool) -> Result<Attempt> {
        refuse_early(content).await?;
        let bytes = content.read().await?;
        let header = decode::inspect(&bytes.to_vec())?;
        let hash = blob::hash(&bytes).await?;
        if self.known.contains(&hash) {
            return Ok(Attempt::Read(Reading::Known(hash)));
        }
        let image = |width, height, is_transparent, is_own_preview| {
            let conversion = header.conversion(is_transparent);
            let file = Some(FileFacts {
                format: header.format,
                conversion,
                is_own_preview,
                orientation: Some(header.orientation),
            });
            Image { hash, width, height, captured_s: header.captured_s, file }
        };
        if header.needs_codec {
            return Ok(Attempt::NeedsCodec(image(header.width, header.height, false, false)));
        }
        let is_small_jpeg = header.format == Format::Jpeg
            && header.width.max(header.height) <= PREVIEW_SIDE
            && bytes.length() as usize <= OWN_PREVIEW_BYTES;
        let own_preview = is_small_jpeg.then(|| decode::without_metadata(&bytes.to_vec()));
        let is_whole = own_preview.as_ref().is_some_and(|it| it.len() == bytes.length() as usize);
        let Decoded { picture, width, height, is_transparent } =
            pixels::decode(bytes, &header, PREVIEW_SIDE).await?;
        let (picture, image) = (&picture, image(width, height, is_transparent, is_whole));
        let preview = Preview(match own_preview {
            Some(preview) => preview,
            None => {
                let file = pixels::encode(picture, pixels::display_type(picture)).await?;
                blob::read(&file).await?.to_vec()
            }
        });
        if only_decode {
            return Ok(Attempt::Decoded(image, preview, Square::new(picture)));
        }
        let features = FeatureRow::new(&self.extractor().describe(picture));
        Ok(Attempt::Read(Reading::Described { image, preview, features }))
    }
}

/// A camera card's videos are told by their first bytes, and never loaded.
pub(super) async fn refuse_early(content: &Content) -> Result<()> {
    if content.member.is_none() && content.blob.size() > LARGE_FILE_BYTES {
        Format::of(&blob::read(&content.blob.slice_with_i32_and_i32(0, 4096)?).await?.to_vec())?;
        decode::check_size(content.blob.size() as u64)?;
    }
    Ok(())
}

pub(super) async fn decode_preview(preview: &Preview) -> Result<Picture> {
    decode_preview_within(preview, PREVIEW_SIDE).await
}

pub(super) async fn decode_preview_within(Preview(file): &Preview, side: u32) -> Result<Picture> {
    let header = decode::inspect(file)?;
    Ok(pixels::decode(file.as_slice().into(), &header, side).await?.picture)
}

/// The features of the items of some images in turn, from one pass of the network over each preview.
#[derive(Serialize, Deserialize)]
pub struct DescribePreviews {
    pub previews: Vec<Preview>,
    /// One for each preview if the items are regions, and none if they are the whole images.
    pub masks: Vec<Encoded<Segmentation>>,
}

impl Job for DescribePreviews {
    const NAME: &str = "describe previews";
    type Role = Reader;
    type Output = Parcel<Vec<FeatureRow>>;

    async fn run(self, reader: &mut Reader) -> Result<Self::Output> {
        let mut pictures =
            stream::iter(&self.previews).map(decode_preview).buffered(FILES_IN_FLIGHT);
        let (mut masks, mut rows) = (self.masks.iter(), Vec::new());
        while let Some(picture) = pictures.next().await.transpose()? {
            rows.extend(reader.describe(&picture, masks.next())?);
        }
        Ok(Parcel::new(&rows))
    }
}

/// Tells which image each file is. A file that cannot be read is none.
#[derive(Serialize, Deserialize)]
pub struct HashFiles(pub Vec<Content>);

impl Job for HashFiles {
    const NAME: &str = "hash files";
    type Role = ();
    type Output = Vec<Option<ContentHash>>;

    async fn run(self, (): &mut ()) -> Result<Self::Output> {
        let hash = async |content: Content| blob::hash(&content.read().await.ok()?).await.ok();
        Ok(stream::iter(self.0).map(hash).buffered(FILES_IN_FLIGHT).collect().await)
    }
}

/// Gives the members of a ZIP file.
#[derive(Serialize, Deserialize)]
pub struct ListArchive(pub Content);

impl Job for ListArchive {
    const NAME: &str = "list archive";
    type Role = ();
    type Output = Parcel<ArchiveListing>;

    async fn run(self, (): &mut ()) -> Result<Self::Output> {
        Ok(Parcel::new(&archive::list(BlobReader::buffered(&self.0.blob)?)?))
    }
}
