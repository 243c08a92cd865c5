//! The pool of workers that read files, which survives any file.

use std::rc::Rc;

use futures::future::join_all;

use super::describer::{Describer, Workload};
use super::state::Host;
use crate::browser::incoming::{Content, Found};
use crate::browser::link::{Job, Parcel};
use crate::browser::pool::Pool;
use crate::browser::tab;
use crate::fault::Result;
use crate::gpu::Task;
use crate::project::{ContentHash, Image};
use crate::storage::project::Reading;
use crate::storage::{PREVIEW_SIDE, Preview};
use crate::vision::Network;
use crate::worker::codec::Convert;
use crate::worker::reading::{Attempt, LoadNetwork, ReadFiles, Reader};

/// Fetches a network, and the worker beside it. The `known` images will not be decoded again.
pub(super) async fn setup(
    host: &Host,
    network: Network,
    known: &[ContentHash],
) -> Result<LoadNetwork> {
    let weights = host.assets.weights(network.traits().weights);
    let (weights, _) = futures::try_join!(weights, host.assets.worker())?;
    Ok(LoadNetwork { network, weights, known: Parcel::from(known) })
}

pub(super) async fn pool(host: &'static Host, network: Network) -> Result<Rc<Pool<Reader>>> {
    Ok(pool_of_size(host, tab::worker_count(), setup(host, network, &[]).await?))
}

pub(super) fn pool_of_size(
    host: &'static Host,
    size: usize,
    setup: LoadNetwork,
) -> Rc<Pool<Reader>> {
    Pool::of_size(size, move || {
        let setup = setup.clone();
        async move { Ok(host.start_worker().await?.set_up(setup).await?.0) }
    })
}

/// Readers, and the decoders that they hand some files to.
#[derive(Clone)]
pub(super) struct FileReaders {
    pub describer: Rc<Describer>,
    decoders: Rc<Pool>,
}

impl FileReaders {
    pub async fn new(host: &'static Host, network: Network, files: usize) -> Result<Self> {
        let known = {
            let session = host.session();
            Vec::from_iter(session.catalog().ids().map(|image| session.catalog().image(image).hash))
        };
        let decoders = Pool::new(|| host.assets.start_decoder());
        let (task, workers) = (Task { network, is_for_regions: false }, tab::worker_count());
        let workload = Workload { task, pictures: files, workers, known: &known };
        Ok(Self { describer: Describer::new(host, workload).await?, decoders })
    }

    /// What became of each file. The outer error is one that would meet every other file too.
    pub async fn read(self, files: Vec<Found>) -> Result<Vec<(Found, Result<Reading>)>> {
        let only_decode = self.describer.has_gpu();
        let job = |contents| ReadFiles { contents, only_decode };
        let attempts = attempt(&self.describer.readers, &files, job).await?;
        let (mut readings, mut decoded, mut squares) = (Vec::new(), Vec::new(), Vec::new());
        for (place, attempt) in attempts.into_iter().enumerate() {
            match attempt {
                Ok((_, Attempt::Read(reading))) => readings.push(Ok(reading)),
                Ok((_, Attempt::Decoded(image, preview, square))) => {
                    decoded.push((place, image, preview));
                    squares.push(square);
                }
                Ok((content, Attempt::NeedsCodec(image))) => {
                    readings.push(self.read_with_codec(content, image).await?);
                }
                Err(fault) => readings.push(Err(fault)),
            }
        }
        if !squares.is_empty() {
            let rows = self.describer.describe_squares(squares).await?;
            for ((place, image, preview), features) in decoded.into_iter().zip(rows) {
                readings.insert(place, Ok(Reading::Described { image, preview, features }));
            }
        }
        Ok(files.into_iter().zip(readings).collect())
    }

    async fn read_with_codec(&self, content: Content, image: Image) -> Result<Result<Reading>> {
        let convert = Convert { content, longest_side: PREVIEW_SIDE, format: None };
        let preview = match self.decoders.try_call(convert).await? {
            Ok(file) => Preview(file.bytes().to_vec()),
            Err(fault) => return Ok(Err(fault)),
        };
        let rows = self.describer.describe_previews(vec![preview.clone()], Vec::new()).await;
        Ok(rows.map(|mut rows| Reading::Described { image, preview, features: rows.remove(0) }))
    }
}

/// Opens the files, and runs a job that tries each. The outer error is one that would meet every
/// other file too.
pub(super) async fn attempt<T, J: Job<Output = Vec<Result<T>>>>(
    pool: &Pool<J::Role>,
    files: &[Found],
    job: impl Fn(Vec<Content>) -> J,
) -> Result<Vec<Result<(Content, T)>>> {
    let opened = join_all(files.iter().map(|found| found.location.open())).await;
    let contents = Vec::from_iter(opened.iter().flatten().cloned());
    let mut attempts = pool.try_call(job(contents.clone())).await?.unwrap_or_default();
    // If there is none, one of the files crashed the worker. Alone, only that one will again.
    for content in contents.into_iter().skip(attempts.len()) {
        attempts
            .push(pool.try_call(job(vec![content])).await?.and_then(|mut alone| alone.remove(0)));
    }
    let mut attempts = attempts.into_iter();
    let outcome = |content: Result<_>| Ok((content?, attempts.next().expect("one for each file")?));
    Ok(opened.into_iter().map(outcome).collect())
}
