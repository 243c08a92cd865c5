//! Writes the exports that hold the images themselves. The page hands over originals a few at a
//! time, since only it can reach them.

use std::ops::Range;
use std::rc::Rc;

use futures::future::join_all;
use futures::{FutureExt, StreamExt, stream};
use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::preserve;
use web_sys::Blob;

use super::archive_writer::ArchiveWriter;
use super::box_files::LabelledBoxes;
use super::clerk::Clerk;
use crate::browser::blob;
use crate::browser::database::Database;
use crate::browser::folder::{self, Folder};
use crate::browser::incoming::Content;
use crate::browser::link::{Job, Parcel, Setup, SharedBlob};
use crate::decode::{Format, inspect};
use crate::fault::{Fault, Result};
use crate::formats::boxes::{BoxFormat, BoxLayout, given_splits};
use crate::formats::{
    Convention, ExportOptions, Forecast, GivenSplits, Layout, Placement, SetLayout,
};
use crate::project::{Catalog, CollectionId, Image, ImageId, ItemId, ItemSet};
use crate::storage::{may_be_own_preview, series};

const FILES_IN_FLIGHT: usize = 4;
/// A larger image is better left in its file than copied into an archive.
const SMALL_IMAGE_PIXELS: u32 = 320 * 320;

/// A clerk that has laid out a training set, and now writes its files.
pub struct SetWriter {
    catalog: Catalog,
    layout: Box<dyn SetLayout>,
    /// Whose `items` the pictures are. See [`SetLayout::items`].
    collection: CollectionId,
    items: Vec<(ItemId, bool)>,
    /// None if storage has failed, which need not stop an export of originals.
    store: Option<Rc<Database>>,
    sink: Sink,
    /// After an original has proved to be gone, the others are only checked.
    has_failed: bool,
}

enum Sink {
    Zip(Box<ArchiveWriter>),
    /// The export's own folder is made with its first file, so an early failure leaves nothing.
    Inside(Folder, String),
    Folder(Folder),
}

impl Sink {
    async fn write(&mut self, path: &str, bytes: &[u8], file: Option<&Blob>) -> Result<()> {
        let folder = match self {
            Self::Zip(archive) => return archive.add(path, bytes, file),
            Self::Inside(parent, name) => folder::create_fresh(parent, name).await?,
            Self::Folder(folder) => folder.clone(),
        };
        *self = Self::Folder(folder.clone());
        folder::write(&folder, path, &bytes.into()).await
    }
}

/// Where the files go.
#[derive(Serialize, Deserialize)]
pub enum Destination {
    Zip,
    /// A new folder of that name inside this one.
    Folder(#[serde(with = "preserve")] Folder, String),
}

/// What a set is made of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum SetKind {
    Images(Convention),
    /// In class folders.
    Crops,
    Boxes(BoxFormat),
}

/// Decides which file goes where.
#[derive(Serialize, Deserialize)]
pub struct LayOut {
    pub kind: SetKind,
    pub options: ExportOptions,
    pub copies: Parcel<Vec<Vec<ItemId>>>,
    pub out_of_reach: Parcel<ItemSet>,
    pub destination: Destination,
}

/// What the page needs to know of a layout.
#[derive(Serialize, Deserialize)]
pub struct LaidOut {
    /// That of each file to write.
    pub images: Vec<ImageId>,
    pub forecast: Forecast,
}

impl Setup for LayOut {
    const NAME: &str = "lay out";
    type From = Clerk;
    type To = SetWriter;
    type Output = Parcel<LaidOut>;

    async fn run(self, clerk: Clerk) -> Result<(SetWriter, Self::Output)> {
        let (copies, out_of_reach) = (self.copies.open(), self.out_of_reach.open());
        let options = self.options;
        let layout: Box<dyn SetLayout> = match self.kind {
            SetKind::Images(convention) => {
                let given = GivenSplits::new(clerk.catalog.whole_images());
                Box::new(Layout::new(
                    convention,
                    &clerk.snapshot(),
                    &given,
                    options,
                    &copies,
                    &out_of_reach,
                ))
            }
            SetKind::Crops => {
                let (boxes, imports) = LabelledBoxes::with_imports(&clerk).await?;
                let (convention, given) =
                    (Convention::ClassFolders, given_splits(boxes.with(&imports)));
                Box::new(Layout::new(
                    convention,
                    &boxes.snapshot(),
                    &given,
                    options,
                    &copies,
                    &ItemSet::new(),
                ))
            }
            SetKind::Boxes(format) => {
                let (boxes, imports) = LabelledBoxes::with_imports(&clerk).await?;
                Box::new(BoxLayout::new(format, boxes.with(&imports), options, &out_of_reach))
            }
        };
        let collection =
            if self.kind == SetKind::Crops { CollectionId::Boxes } else { CollectionId::Images };
        let sink = match self.destination {
            Destination::Zip => Sink::Zip(Box::new(ArchiveWriter::new())),
            Destination::Folder(parent, name) => Sink::Inside(parent, name),
        };
        let store = clerk.store().await.ok().map(Rc::new);
        let (catalog, items) = (clerk.catalog, layout.items());
        let writer =
            SetWriter { catalog, layout, collection, items, store, sink, has_failed: false };
        let images = (0..writer.items.len()).map(|index| writer.image(index)).collect();
        let laid_out = Parcel::new(&LaidOut { images, forecast: writer.layout.forecast().clone() });
        Ok((writer, laid_out))
    }
}

/// The files that the writer cannot go on with by itself.
#[derive(Default, Serialize, Deserialize)]
pub struct Remainder {
    /// By their numbers in the layout.
    pub unwritten: Vec<usize>,
    pub unconverted: Vec<Unconverted>,
}

/// A file to convert, and to send back in [`WriteConverted`].
#[derive(Serialize, Deserialize)]
pub struct Unconverted {
    pub path: String,
    pub content: Content,
    pub format: Format,
}

impl SetWriter {
    fn image(&self, index: usize) -> ImageId {
        self.catalog.items(self.collection).get(self.items[index].0).image
    }

    /// Writes one of the layout's files from these bytes, unless they must be converted first.
    async fn write(
        &mut self,
        index: usize,
        bytes: &[u8],
        original: Option<Content>,
    ) -> Result<Option<Unconverted>> {
        if self.has_failed {
            return Ok(None);
        }
        let Placement { path, conversion } = self.layout.place(index, &inspect(bytes)?);
        let Some(format) = conversion else {
            let file = original.filter(|it| it.member.is_none()).map(|it| it.blob);
            return self.sink.write(&path, bytes, file.as_ref()).await.map(|()| None);
        };
        let content =
            original.map_or_else(|| blob::of(&bytes.into(), "").map(Content::from), Ok)?;
        Ok(Some(Unconverted { path, content, format }))
    }
}

/// Writes those of the layout's files that are to be previews, or whose stored preview is the very
/// file, as a small JPEG's is. That spares opening each.
#[derive(Serialize, Deserialize)]
pub struct WriteStored(pub Range<usize>);

impl Job for WriteStored {
    const NAME: &str = "write stored";
    type Role = SetWriter;
    type Output = Remainder;

    async fn run(self, writer: &mut SetWriter) -> Result<Remainder> {
        let image = |index| writer.catalog.image(writer.image(index));
        let is_preview = |index: usize| writer.items[index].1;
        let is_small =
            |it: &Image| may_be_own_preview(it) && it.width * it.height <= SMALL_IMAGE_PIXELS;
        let stored =
            Vec::from_iter(self.0.clone().filter(|&it| is_preview(it) || is_small(image(it))));
        let numbers = Vec::from_iter(stored.iter().map(|&index| writer.items[index].0.0));
        let previews = match &writer.store {
            Some(store) => series::pictures(writer.collection)
                .get_each(&**store, &numbers)
                .await
                .unwrap_or_default(),
            None => Vec::new(),
        };
        let checked = stored.into_iter().zip(previews).map(async |(index, preview)| {
            let bytes = preview?.0;
            let will_do =
                is_preview(index) || is_the_image(image(index), &bytes.as_slice().into()).await;
            will_do.then_some((index, bytes))
        });
        let mut remainder = Remainder { unwritten: self.0.collect(), ..Remainder::default() };
        for (index, bytes) in join_all(checked).await.into_iter().flatten() {
            remainder.unconverted.extend(writer.write(index, &bytes, None).await?);
            remainder.unwritten.retain(|&other| other != index);
        }
        // The whole original must never stand in for a crop.
        match writer.collection == CollectionId::Boxes && !remainder.unwritten.is_empty() {
            true => {
                Err(Fault::new("Some boxes have no crop yet. Group them first, in the Label view."))
            }
            false => Ok(remainder),
        }
    }
}

/// Writes the layout's files of these numbers, each from its original if that was found.
#[derive(Serialize, Deserialize)]
pub struct WriteOriginals(pub Vec<(usize, Option<Content>)>);

impl Job for WriteOriginals {
    const NAME: &str = "write originals";
    type Role = SetWriter;
    type Output = Remainder;

    async fn run(self, writer: &mut SetWriter) -> Result<Remainder> {
        let store = writer.store.clone();
        let fetches = Vec::from_iter(self.0.into_iter().map(|(index, original)| {
            let id = writer.image(index);
            let found = fetch(id, writer.catalog.image(id).clone(), original, store.as_deref());
            found.map(move |found| (index, found))
        }));
        let mut fetched = stream::iter(fetches).buffered(FILES_IN_FLIGHT);
        let mut remainder = Remainder::default();
        while let Some((index, found)) = fetched.next().await {
            match found {
                Some((bytes, original)) => remainder
                    .unconverted
                    .extend(writer.write(index, &bytes.to_vec(), original).await?),
                None => {
                    writer.has_failed = true;
                    remainder.unwritten.push(index);
                }
            }
        }
        Ok(remainder)
    }
}

/// An image's bytes, and the original if they came from it.
async fn fetch(
    id: ImageId,
    image: Image,
    original: Option<Content>,
    store: Option<&Database>,
) -> Option<(Uint8Array, Option<Content>)> {
    if let Some(content) = original
        && let Ok(bytes) = content.read().await
        && is_the_image(&image, &bytes).await
    {
        return Some((bytes, Some(content)));
    }
    let store = store.filter(|_| may_be_own_preview(&image))?;
    let preview = Uint8Array::from(&*series::previews().require(store, id.0).await.ok()?.0);
    is_the_image(&image, &preview).await.then_some((preview, None))
}

/// A file is trusted only by its hash.
async fn is_the_image(image: &Image, bytes: &Uint8Array) -> bool {
    blob::hash(bytes).await == Ok(image.hash)
}

/// Writes a converted file under this path.
#[derive(Serialize, Deserialize)]
pub struct WriteConverted(pub String, pub Parcel<[u8]>);

impl Job for WriteConverted {
    const NAME: &str = "write converted";
    type Role = SetWriter;
    type Output = ();

    async fn run(self, writer: &mut SetWriter) -> Result<()> {
        writer.sink.write(&self.0, &self.1.bytes().to_vec(), None).await
    }
}

/// Writes the manifest, and gives the archive if it is one.
#[derive(Serialize, Deserialize)]
pub struct FinishTrainingSet;

impl Setup for FinishTrainingSet {
    const NAME: &str = "finish training set";
    type From = SetWriter;
    type To = ();
    type Output = Option<SharedBlob>;

    async fn run(
        self,
        SetWriter { mut layout, mut sink, .. }: SetWriter,
    ) -> Result<((), Self::Output)> {
        for file in layout.finish() {
            sink.write(&file.path, &file.bytes, None).await?;
        }
        match sink {
            Sink::Zip(archive) => Ok(((), Some(archive.finish()?))),
            Sink::Inside(..) | Sink::Folder(_) => Ok(((), None)),
        }
    }
}
