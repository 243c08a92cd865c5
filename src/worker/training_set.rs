//! Writes the exports that hold the images themselves. The page hands over originals a few at a
//! time, since only it can reach them.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Range;

use futures::future::join_all;
use futures::{FutureExt, StreamExt, stream};
use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::preserve;
use web_sys::Blob;

use super::archive_writer::ArchiveWriter;
use super::project_copy::ProjectCopy;
use crate::browser::folder::{self, Folder};
use crate::browser::incoming::Content;
use crate::browser::link::{Bytes, Job, Parcel, SharedBlob};
use crate::browser::store::{Series, Store};
use crate::browser::{Result, blob};
use crate::formats::{Convention, ExportOptions, Layout};
use crate::project::{Image, ItemId, LabelId};

const FILES_IN_FLIGHT: usize = 4;
/// A larger image is better left in its file than copied into an archive.
const SMALL_IMAGE_PIXELS: u32 = 320 * 320;

thread_local! {
    static WRITER: RefCell<Option<Writer>> = const { RefCell::new(None) };
}

struct Writer {
    layout: Layout,
    /// None if storage has failed, which need not stop an export of originals.
    store: Option<Store>,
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

async fn with_writer<T>(work: impl AsyncFnOnce(&mut Writer) -> Result<T>) -> Result<T> {
    let mut writer = WRITER.take().expect("a training set is laid out first");
    let done = work(&mut writer).await;
    WRITER.set(Some(writer));
    done
}

#[derive(Serialize, Deserialize)]
pub enum Destination {
    Zip,
    /// A new folder of that name inside this one.
    Folder(#[serde(with = "preserve")] Folder, String),
}

#[derive(Serialize, Deserialize)]
pub struct LayOut {
    pub convention: Convention,
    pub selection: ExportOptions,
    pub near_duplicates: Parcel<Vec<Vec<ItemId>>>,
    pub destination: Destination,
    /// Whether a preview may stand in for an original that is gone.
    pub previews_will_do: bool,
}

#[derive(Serialize, Deserialize)]
pub struct LaidOut {
    /// The image for each file to write.
    pub items: Vec<ItemId>,
    pub too_small_to_split: Vec<LabelId>,
}

impl Job for LayOut {
    const NAME: &str = "lay out";
    type Output = Parcel<LaidOut>;

    async fn run(self) -> Result<Self::Output> {
        let (copy, near) = (ProjectCopy::current(), self.near_duplicates.open()?);
        let layout = Layout::new(self.convention, &copy.snapshot(), self.selection, &near);
        let laid_out = LaidOut {
            items: layout.originals().iter().map(|original| original.item).collect(),
            too_small_to_split: layout.too_small_to_split().to_vec(),
        };
        let sink = match self.destination {
            Destination::Zip => Sink::Zip(Box::new(ArchiveWriter::new())),
            Destination::Folder(parent, name) => Sink::Inside(parent, name),
        };
        let store = Store::open(ProjectCopy::current().project).await.ok();
        WRITER.set(Some(Writer { layout, store, previews_will_do: self.previews_will_do, sink }));
        Ok(Parcel::new(&laid_out))
    }
}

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
    type Output = Vec<usize>;

    async fn run(self) -> Result<Vec<usize>> {
        with_writer(async |writer| {
            let (copy, mut left) = (ProjectCopy::current(), BTreeSet::from_iter(self.0.clone()));
            let files = self.0.map(|index| (index, writer.layout.originals()[index].item));
            let is_small = |image: &Image| image.width * image.height <= SMALL_IMAGE_PIXELS;
            let small = Vec::from_iter(files.filter(|file| is_small(copy.catalog.image(file.1))));
            let numbers = Vec::from_iter(small.iter().map(|file| file.1.0));
            let previews = match &writer.store {
                Some(store) => store.get_each(Series::Previews, &numbers).await.unwrap_or_default(),
                None => Vec::new(),
            };
            let checked =
                small.into_iter().zip(previews).map(|((index, item), preview)| async move {
                    let preview = preview?;
                    is_the_image(item, &preview).await.then_some((index, preview))
                });
            for (index, preview) in join_all(checked).await.into_iter().flatten() {
                let bytes = preview.to_vec();
                let path = writer.layout.place(index, &bytes).path;
                writer.sink.write(&path, &bytes, None).await?;
                left.remove(&index);
            }
            Ok(Vec::from_iter(left))
        })
        .await
    }
}

/// Writes the layout's files of these numbers, each from its original if that was found.
#[derive(Serialize, Deserialize)]
pub struct WriteOriginals(pub Vec<(usize, Option<Content>)>);

impl Job for WriteOriginals {
    const NAME: &str = "write originals";
    type Output = Vec<Unwritten>;

    async fn run(self) -> Result<Vec<Unwritten>> {
        with_writer(async |writer| {
            let (store, previews_will_do) = (writer.store.as_ref(), writer.previews_will_do);
            let fetches = Vec::from_iter(self.0.into_iter().map(|(index, original)| {
                let item = writer.layout.originals()[index].item;
                fetch(item, original, store, previews_will_do).map(move |found| (index, found))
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
                        let file = original
                            .filter(|content| content.member.is_none())
                            .map(|content| content.blob);
                        writer.sink.write(&placement.path, &bytes, file.as_ref()).await?;
                    }
                }
            }
            Ok(unwritten)
        })
        .await
    }
}

/// An item's bytes, and the original if they came from it.
async fn fetch(
    item: ItemId,
    original: Option<Content>,
    store: Option<&Store>,
    previews_will_do: bool,
) -> Option<(Uint8Array, Option<Content>)> {
    if let Some(content) = original
        && let Ok(bytes) = content.read().await
        && is_the_image(item, &bytes).await
    {
        return Some((bytes, Some(content)));
    }
    let preview = store?.get(Series::Previews, item.0).await.ok()??;
    (previews_will_do || is_the_image(item, &preview).await).then_some((preview, None))
}

/// A file is trusted only by its hash.
async fn is_the_image(item: ItemId, bytes: &Uint8Array) -> bool {
    let hash = ProjectCopy::current().catalog.image(item).hash;
    blob::hash(bytes).await == Ok(hash)
}

#[derive(Serialize, Deserialize)]
pub struct WriteConverted(pub String, pub Bytes);

impl Job for WriteConverted {
    const NAME: &str = "write converted";
    type Output = ();

    async fn run(self) -> Result<()> {
        with_writer(async |writer| writer.sink.write(&self.0, &self.1.0.to_vec(), None).await).await
    }
}

/// Writes the manifest, and gives the archive if it is one.
#[derive(Serialize, Deserialize)]
pub struct FinishTrainingSet;

impl Job for FinishTrainingSet {
    const NAME: &str = "finish training set";
    type Output = Option<SharedBlob>;

    async fn run(self) -> Result<Self::Output> {
        let Writer { layout, mut sink, .. } =
            WRITER.take().expect("a training set is laid out first");
        for file in layout.finish() {
            sink.write(&file.path, &file.bytes, None).await?;
        }
        match sink {
            Sink::Zip(archive) => archive.finish().map(Some),
            Sink::Inside(..) | Sink::Folder(_) => Ok(None),
        }
    }
}
