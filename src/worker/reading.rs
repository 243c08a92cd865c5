//! From a file to its identity, preview and features.

use std::cell::RefCell;
use std::collections::HashSet;

use futures::{StreamExt, TryStreamExt, stream};
use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};

use super::features::FeatureRow;
use super::model::Model;

use crate::browser::blob::{self, BlobReader};
use crate::browser::incoming::Content;
use crate::browser::link::{Bytes, Job, Parcel};
use crate::browser::{Fault, Result, pixels};
use crate::decode::archive::{self, ArchiveEntry};
use crate::decode::{self, Format};
use crate::project::{ContentHash, Image};
use crate::vision::{Extractor, FeatureKind, Picture, Segmentation};

/// The longest side of a stored preview.
pub const PREVIEW_SIDE: u32 = 640;

/// A JPEG this small is its own preview, which saves encoding it and keeps every pixel.
const OWN_PREVIEW_BYTES: u32 = 160_000;

const LARGE_FILE_BYTES: f64 = 10e6;

/// The browser reads, hashes and decodes on threads of its own, beside our forward pass.
pub(super) const FILES_IN_FLIGHT: usize = 3;

thread_local! {
    static EXTRACTOR: RefCell<Option<Extractor>> = const { RefCell::new(None) };
    static KNOWN: RefCell<HashSet<ContentHash>> = RefCell::default();
}

/// Makes a worker a reader.
#[derive(Serialize, Deserialize)]
pub struct Prepare {
    pub kind: FeatureKind,
    pub weights: Bytes,
    /// The images that need not be decoded again.
    pub known: Parcel<Vec<ContentHash>>,
    pub model: Option<Model>,
}

impl Job for Prepare {
    const NAME: &str = "prepare";
    type Output = ();

    async fn run(self) -> Result<()> {
        pixels::require_readable_canvas()?;
        EXTRACTOR.set(Some(match self.kind {
            FeatureKind::MobileNet => Extractor::mobilenet(&self.weights.0.to_vec())?,
            FeatureKind::Dinov2 => Extractor::dinov2(&self.weights.0.to_vec())?,
            FeatureKind::Gist => Extractor::gist(),
        }));
        KNOWN.set(self.known.open()?.into_iter().collect());
        self.model.map_or(Ok(()), Model::install)
    }
}

#[derive(Serialize, Deserialize)]
pub enum Reading {
    Described {
        image: Image,
        preview: Bytes,
        features: FeatureRow,
    },
    Known(ContentHash),
    /// An image that the browser cannot decode, or would show as black.
    NeedsCodec(Image),
}

#[derive(Serialize, Deserialize)]
pub struct ReadFiles(pub Vec<Content>);

impl Job for ReadFiles {
    const NAME: &str = "read files";
    type Output = Vec<Result<Reading>>;

    async fn run(self) -> Result<Self::Output> {
        Ok(stream::iter(&self.0).map(read).buffered(FILES_IN_FLIGHT).collect().await)
    }
}

async fn read(content: &Content) -> Result<Reading> {
    refuse_early(content).await?;
    let bytes = content.read().await?;
    let header = decode::inspect(&bytes.to_vec())?;
    let hash = blob::hash(&bytes).await?;
    if KNOWN.with_borrow(|known| known.contains(&hash)) {
        return Ok(Reading::Known(hash));
    }
    let image = |width, height| Image { hash, width, height, captured_s: header.captured_s };
    if header.needs_codec {
        return Ok(Reading::NeedsCodec(image(header.width, header.height)));
    }
    let is_own_preview = header.format == Format::Jpeg
        && header.width.max(header.height) <= PREVIEW_SIDE
        && bytes.length() <= OWN_PREVIEW_BYTES;
    let own_preview = is_own_preview.then(|| Uint8Array::new(&bytes));
    let decoded = pixels::decode(bytes, &header, PREVIEW_SIDE).await?;
    let (picture, features) = (&decoded.picture, describe(&decoded.picture));
    let preview = match own_preview {
        Some(preview) => preview,
        None => blob::read(&pixels::encode(picture, pixels::display_type(picture)).await?).await?,
    };
    Ok(Reading::Described {
        image: image(decoded.width, decoded.height),
        preview: Bytes(preview),
        features,
    })
}

/// A camera card's videos are told by their first bytes, and never loaded.
async fn refuse_early(content: &Content) -> Result<()> {
    if content.member.is_none() && content.blob.size() > LARGE_FILE_BYTES {
        Format::of(&blob::read(&content.blob.slice_with_i32_and_i32(0, 4096)?).await?.to_vec())?;
        decode::check_size(content.blob.size() as u64)?;
    }
    Ok(())
}

pub(super) fn with_extractor<T>(work: impl FnOnce(&mut Extractor) -> T) -> T {
    EXTRACTOR
        .with_borrow_mut(|extractor| work(extractor.as_mut().expect("a reader is prepared first")))
}

fn describe(picture: &Picture) -> FeatureRow {
    FeatureRow::new(&with_extractor(|extractor| extractor.describe(picture)))
}

pub(super) async fn decode_preview(preview: &Uint8Array) -> Result<Picture> {
    let header = decode::inspect(&preview.to_vec())?;
    Ok(pixels::decode(Uint8Array::new(preview), &header, PREVIEW_SIDE).await?.picture)
}

pub(super) fn open_mask(record: Uint8Array) -> Result<Segmentation> {
    Parcel::from_bytes(record).open()
}

/// Features from previews, when the originals are gone or the browser cannot decode them.
#[derive(Serialize, Deserialize)]
pub struct DescribePreviews(pub Vec<Bytes>);

impl Job for DescribePreviews {
    const NAME: &str = "describe previews";
    type Output = Vec<FeatureRow>;

    async fn run(self) -> Result<Vec<FeatureRow>> {
        let pictures = stream::iter(&self.0).map(|preview| decode_preview(&preview.0));
        pictures.buffered(FILES_IN_FLIGHT).map_ok(|picture| describe(&picture)).try_collect().await
    }
}

/// The features of each region of each preview in turn, from one pass of the network an image.
#[derive(Serialize, Deserialize)]
pub struct DescribeRegions {
    pub previews: Vec<Bytes>,
    pub masks: Vec<Bytes>,
}

impl Job for DescribeRegions {
    const NAME: &str = "describe regions";
    type Output = Vec<FeatureRow>;

    async fn run(self) -> Result<Vec<FeatureRow>> {
        let mut rows = Vec::new();
        for (preview, mask) in self.previews.into_iter().zip(self.masks) {
            let picture = decode_preview(&preview.0).await?;
            let map = with_extractor(|extractor| extractor.feature_map(&picture));
            let map = map.ok_or_else(|| Fault::new("Regions need a network's features."))?;
            rows.extend(
                map.pool(&open_mask(mask.0)?).iter().map(|features| FeatureRow::new(features)),
            );
        }
        Ok(rows)
    }
}

/// Tells which image each file is. A file that cannot be read is none.
#[derive(Serialize, Deserialize)]
pub struct HashFiles(pub Vec<Content>);

impl Job for HashFiles {
    const NAME: &str = "hash files";
    type Output = Vec<Option<ContentHash>>;

    async fn run(self) -> Result<Self::Output> {
        let hash = async |content: Content| blob::hash(&content.read().await.ok()?).await.ok();
        Ok(stream::iter(self.0).map(hash).buffered(FILES_IN_FLIGHT).collect().await)
    }
}

#[derive(Serialize, Deserialize)]
pub struct ListArchive(pub Content);

impl Job for ListArchive {
    const NAME: &str = "list archive";
    type Output = Parcel<Vec<ArchiveEntry>>;

    async fn run(self) -> Result<Self::Output> {
        Ok(Parcel::new(&archive::list(BlobReader::buffered(&self.0.blob)?)?))
    }
}
