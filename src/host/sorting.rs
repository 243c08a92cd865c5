//! Runs the model over a folder of any size, and brings the files that it is unsure of back.

use std::cell::RefCell;
use std::pin::pin;
use std::rc::Rc;

use futures::{FutureExt, Stream, StreamExt, TryStreamExt, stream};
use js_sys::Array;
use wasm_bindgen_futures::spawn_local;

use super::landmarks::Landmarks;
use super::listing::{Listing, Selection};
use super::state::Host;
use super::{files, model, readers};
use crate::browser::incoming::{Content, Found, Incoming};
use crate::browser::pool::Pool;
use crate::browser::{blob, tab};
use crate::fault::{Fault, Result};
use crate::session::{FilePurpose, FilesId, Intent, Report, SortingReport};
use crate::storage::sorting::Sorting;
use crate::storage::{PREVIEW_SIDE, Store};
use crate::tune::{Opinion, SortedFile, Sorter, path_hash};
use crate::worker::codec::Convert;
use crate::worker::sorting::{
    BeginSorting, ExportSorted, ListSorted, LoadSorter, PickSorted, SortFiles,
};

/// How many files of a drop that is too large are enough to label.
pub const SAMPLE_SIZE: usize = 5_000;
/// The name that the sorted folders are remembered under.
const SORTED: &str = "sorted";
const FILES_PER_CALL: usize = 25;
const CALLS_PER_WRITE: usize = 12;

/// Sorts these files, or goes on with them.
pub fn start(host: &'static Host, incoming: Incoming) {
    let name = incoming.title().unwrap_or("Files").to_owned();
    host.send(Intent::Sort(files::hold(host, incoming), name));
}

/// Goes on with the stored sorting. False if its folder has to be handed over again.
pub async fn resume(host: &'static Host) -> bool {
    folder(host).await.map(|incoming| start(host, incoming)).is_some()
}

/// Sorts the drop that was more than a project holds.
pub fn sort_too_many(host: &'static Host) {
    host.too_many.take().into_iter().for_each(|incoming| start(host, incoming));
}

/// Adds a random part of that drop to the project.
pub fn sample_too_many(host: &'static Host) {
    if let Some(incoming) = host.too_many.take() {
        files::offer_some(host, FilePurpose::AddImages, incoming, Selection::Sample(SAMPLE_SIZE));
    }
}

/// Adds the most doubtful and the most unusual of the sorted files to the project, from the `given`
/// folder or else from the remembered one. False if there is neither.
pub async fn add_picks(host: &'static Host, given: Option<Incoming>) -> Result<bool> {
    let incoming = if given.is_some() { given } else { folder(host).await };
    let Some(incoming) = incoming else { return Ok(false) };
    let known = host.session().sorting().map(|it| it.landmarks.clone()).unwrap_or_default();
    Landmarks::find(host, &incoming, Some(&known)).await?.ok_or_else(another_folder)?;
    let paths = host.start_worker().await?.call(PickSorted(host.id)).await?.open();
    files::offer_some(host, FilePurpose::AddImages, incoming, Selection::Paths(paths));
    Ok(true)
}

/// Downloads the CSV of all that is sorted so far.
pub async fn download(host: &Host) -> Result<()> {
    let file = host.start_worker().await?.call(ExportSorted(host.id)).await?;
    tab::download(&host.session().summary().file_name("-sorted.csv"), &file.0)
}

pub(super) async fn run(host: &'static Host, files: FilesId, name: String) -> Report {
    Report::Sorting(SortingReport::Ended(sort(host, files::take(host, files).incoming, name).await))
}

async fn folder(host: &Host) -> Option<Incoming> {
    let held = host.sorted.borrow().clone();
    if held.is_some() { held } else { files::reopen(host, SORTED, true).await }
}

async fn sort(host: &'static Host, incoming: Incoming, name: String) -> Result<()> {
    let known = host.session().sorting().map(|it| it.landmarks.clone());
    let no_files = || Fault::new("There were no files that could be read.");
    let landmarks = Landmarks::find(host, &incoming, known.as_deref()).await?;
    let landmarks =
        landmarks.ok_or_else(if known.is_some() { another_folder } else { no_files })?;
    let (mut sorting, done) = match known {
        None if !model::await_current(host).await? => return Ok(()),
        None => {
            let sorting = Sorting { name, landmarks: landmarks.to_known(), ..Sorting::default() };
            host.start_worker().await?.call(BeginSorting(host.id, sorting.clone())).await?;
            (sorting, Vec::new())
        }
        Some(_) => {
            let (sorting, done) = host.start_worker().await?.call(ListSorted(host.id)).await?;
            (sorting, done.open())
        }
    };
    host.send(Report::Sorting(SortingReport::Stored(sorting.clone())));
    // Some private windows refuse to store a folder, which costs only the memory of it.
    let _ = host.store.put_handle(SORTED, 0, &Array::from_iter(incoming.folders().await)).await;
    host.sorted.replace(Some(incoming.clone()));

    let sorters = Sorters::new(host);
    let start = |files| {
        let (running, result) = sorters.clone().sort(files).remote_handle();
        spawn_local(running);
        result
    };
    let calls = batches(Listing::new(host, &incoming), &done).map_ok(start);
    let mut calls = pin!(calls.try_buffered(4 * tab::worker_count()).chunks(CALLS_PER_WRITE));
    while !sorting.is_finished {
        let next = calls.next().await;
        let is_finished = next.is_none();
        let files = next.into_iter().flatten().collect::<Result<Vec<_>>>()?.concat();
        // Otherwise every file that is left would be stored as one that cannot be read.
        if files.iter().any(|file| file.opinion.is_err()) && !landmarks.are_in_reach().await? {
            return Err(Fault::new(
                "The folder is out of reach. Sorting can go on once it is back.",
            ));
        }
        host.store.write(sorting.add(files, is_finished)).await?;
        host.send(Report::Sorting(SortingReport::Stored(sorting.clone())));
    }
    download(host).await
}

fn another_folder() -> Fault {
    Fault::new(
        "The sorted folder is out of reach, or this is another one of its name. Drop that very folder here.",
    )
}

/// The files whose paths are not among those that are `done`, a few at a time.
fn batches(listing: Listing, done: &[u64]) -> impl Stream<Item = Result<Vec<Found>>> {
    let next = async |mut listing: Listing| listing.next().await.map(|it| Some((it?, listing)));
    let each = |files: Vec<Found>| stream::iter(files).map(Ok::<_, Fault>);
    let is_new =
        |file: &Found| done.is_empty() || done.binary_search(&path_hash(&file.path)).is_err();
    let files = stream::try_unfold(listing, next).map_ok(each).try_flatten();
    let files = files.try_filter(move |file| std::future::ready(is_new(file)));
    files.chunks(FILES_PER_CALL).map(|files| files.into_iter().collect())
}

/// Workers with the model, and the decoders that they hand some files to.
#[derive(Clone)]
struct Sorters {
    sorters: Rc<Pool<RefCell<Sorter>>>,
    decoders: Rc<Pool>,
}

impl Sorters {
    fn new(host: &'static Host) -> Self {
        let start = move || async move {
            Ok(host.start_worker().await?.set_up(LoadSorter(host.id)).await?.0)
        };
        Self { sorters: Pool::new(start), decoders: Pool::new(|| host.assets.start_decoder()) }
    }

    async fn sort(self, files: Vec<Found>) -> Result<Vec<SortedFile>> {
        let (attempts, mut sorted) =
            (readers::attempt(&self.sorters, &files, SortFiles).await?, Vec::new());
        for (Found { path, .. }, attempt) in files.into_iter().zip(attempts) {
            let opinion = match attempt {
                Ok((_, Some(opinion))) => Ok(opinion),
                Ok((content, None)) => self.sort_with_codec(content).await?,
                Err(fault) => Err(fault),
            };
            sorted.push(SortedFile { path, opinion: opinion.map_err(|fault| fault.to_string()) });
        }
        Ok(sorted)
    }

    /// The outer error is one that would meet every other file too.
    async fn sort_with_codec(&self, content: Content) -> Result<Result<Opinion>> {
        let convert = Convert { content, longest_side: PREVIEW_SIDE, format: None };
        let file = match self.decoders.try_call(convert).await? {
            Ok(file) => blob::of(file.bytes(), "")?,
            Err(fault) => return Ok(Err(fault)),
        };
        let opinions = self.sorters.try_call(SortFiles(vec![file.into()])).await?;
        Ok(opinions
            .and_then(|mut it| it.remove(0)?.ok_or_else(|| Fault::new("It cannot be decoded."))))
    }
}
