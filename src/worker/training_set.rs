//! Writes the exports that hold the images themselves. The page hands over originals a few at a
//! time, since only it can reach them.

use std::collections::BTreeSet;
use std::ops::Range;

use futures::future::join_all;
use futures::{FutureExt, StreamExt, stream};
use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::preserve;
use web_sys::Blob;

use super::archive_writer::ArchiveWriter;
use super::clerk::Clerk;
use crate::browser::blob;
use crate::browser::database::Database;
use crate::browser::folder::{self, Folder};
use crate::browser::incoming::Content;
use crate::browser::link::{Job, Parcel, Setup, SharedBlob};
use crate::fault::Result;
use crate::formats::{Convention, ExportOptions, Layout};
use crate::project::{Catalog, Image, ImageId, ItemId, LabelId};
use crate::storage::series;

const FILES_IN_FLIGHT: usize = 4;
/// A larger image is better left in its file than copied into an archive.
const SMALL_IMAGE_PIXELS: u32 = 320 * 320;

/// A clerk that has laid out a training set, and now writes its files.
pub struct SetWriter {
    catalog: Catalog,
    layout: Layout,
    /// None if storage has failed, which need not stop an export of originals.
    store: Option<Database>,
    previews_will_do: bool,
    sink: Sink,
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

/// Decides which file goes where.
#[derive(Serialize, Deserialize)]
pub struct LayOut {
    pub convention: Convention,
    pub selection: ExportOptions,
    pub near_duplicates: Parcel<Vec<Vec<ItemId>>>,
    pub destination: Destination,
    /// Whether a preview may stand in for an original that is gone.
    pub previews_will_do: bool,
}

/// What the page needs to know of a layout.
#[derive(Serialize, Deserialize)]
pub struct LaidOut {
    /// The image for each file to write.
    pub items: Vec<ItemId>,
    pub too_small_to_split: Vec<LabelId>,
}

impl Setup for LayOut {
    const NAME: &str = "lay out";
    type From = Clerk;
    type To = SetWriter;
    type Output = Parcel<LaidOut>;

    async fn run(self, clerk: Clerk) -> Result<(SetWriter, Self::Output)> {
        let near = self.near_duplicates.open();
        let layout = Layout::new(self.convention, &clerk.snapshot(), self.selection, &near);
        let laid_out = LaidOut {
            items: layout.originals().iter().map(|original| original.item).collect(),
            too_small_to_split: layout.too_small_to_split().to_vec(),
        };
        let sink = match self.destination {
            Destination::Zip => Sink::Zip(Box::new(ArchiveWriter::new())),
            Destination::Folder(parent, name) => Sink::Inside(parent, name),
        };
        let (store, previews_will_do) = (clerk.store().await.ok(), self.previews_will_do);
        let writer = SetWriter { catalog: clerk.catalog, layout, store, previews_will_do, sink };
        Ok((writer, Parcel::new(&laid_out)))
    }
}

/// A file that the writer cannot go on with by itself.
#[derive(Serialize, Deserialize)]
pub enum Unwritten {
    /// Its file is gone or has changed. Nothing after it was tried.
    Missing,
    /// Training tools cannot read it: send a JPEG of this content in [`WriteConverted`].
    NeedsJpeg { path: String, content: Content },
}

/// Writes those of the layout's files whose stored preview is the very file, as a small JPEG's is,
/// and tells which are left. That spares opening each.
#[derive(Serialize, Deserialize)]
pub struct WriteStored(pub Range<usize>);

impl Job for WriteStored {
    const NAME: &str = "write stored";
    type Role = SetWriter;
    type Output = Vec<usize>;

    async fn run(self, writer: &mut SetWriter) -> Result<Vec<usize>> {
        let (images, mut left) =
            (writer.catalog.whole_images(), BTreeSet::from_iter(self.0.clone()));
        let files = self.0.map(|index| (index, writer.layout.originals()[index].item));
        let is_small = |image: &Image| image.width * image.height <= SMALL_IMAGE_PIXELS;
        let small = Vec::from_iter(files.filter(|file| is_small(images.image(file.1))));
        let numbers = Vec::from_iter(small.iter().map(|file| images.get(file.1).image.0));
        let previews = match &writer.store {
            Some(store) => series::previews().get_each(store, &numbers).await.unwrap_or_default(),
            None => Vec::new(),
        };
        let checked = small.into_iter().zip(previews).map(async |((index, item), preview)| {
            let bytes = preview?.0;
            is_the_image(images.image(item), &bytes.as_slice().into())
                .await
                .then_some((index, bytes))
        });
        for (index, bytes) in join_all(checked).await.into_iter().flatten() {
            let path = writer.layout.place(index, &bytes).path;
            writer.sink.write(&path, &bytes, None).await?;
            left.remove(&index);
        }
        Ok(Vec::from_iter(left))
    }
}

/// Writes the layout's files of these numbers, each from its original if that was found.
#[derive(Serialize, Deserialize)]
pub struct WriteOriginals(pub Vec<(usize, Option<Content>)>);

impl Job for WriteOriginals {
    const NAME: &str = "write originals";
    type Role = SetWriter;
    type Output = Vec<Unwritten>;

    async fn run(self, writer: &mut SetWriter) -> Result<Vec<Unwritten>> {
        let (store, previews_will_do) = (writer.store.as_ref(), writer.previews_will_do);
        let fetches = Vec::from_iter(self.0.into_iter().map(|(index, original)| {
            let id = writer.catalog.whole_images().get(writer.layout.originals()[index].item).image;
            let found = fetch(id, writer.catalog.image(id), original, store, previews_will_do);
            found.map(move |found| (index, found))
        }));
        let mut fetched = stream::iter(fetches).buffered(FILES_IN_FLIGHT);
        let mut unwritten = Vec::new();
        while let Some((index, found)) = fetched.next().await {
            let Some((bytes, original)) = found else { return Ok(vec![Unwritten::Missing]) };
            let bytes = bytes.to_vec();
            let placement = writer.layout.place(index, &bytes);
            match original {
                Some(content) if placement.convert_to_jpeg => {
                    unwritten.push(Unwritten::NeedsJpeg { path: placement.path, content })
                }
                original => {
                    let file = original.filter(|it| it.member.is_none()).map(|it| it.blob);
                    writer.sink.write(&placement.path, &bytes, file.as_ref()).await?;
                }
            }
        }
        Ok(unwritten)
    }
}

/// An image's bytes, and the original if they came from it.
async fn fetch(
    id: ImageId,
    image: &Image,
    original: Option<Content>,
    store: Option<&Database>,
    previews_will_do: bool,
) -> Option<(Uint8Array, Option<Content>)> {
    if let Some(content) = original
        && let Ok(bytes) = content.read().await
        && is_the_image(image, &bytes).await
    {
        return Some((bytes, Some(content)));
    }
    let preview = Uint8Array::from(&*series::previews().require(store?, id.0).await.ok()?.0);
    (previews_will_do || is_the_image(image, &preview).await).then_some((preview, None))
}

/// A file is trusted only by its hash.
async fn is_the_image(image: &Image, bytes: &Uint8Array) -> bool {
    blob::hash(bytes).await == Ok(image.hash)
}

/// Writes a JPEG under this path.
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
        SetWriter { layout, mut sink, .. }: SetWriter,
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
