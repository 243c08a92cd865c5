//! Spreads a nearest-neighbour search over several workers.

use futures::future::{join, join_all};
use futures::lock::Mutex;
use js_sys::Float32Array;
use serde::{Deserialize, Serialize};

use crate::browser::link::{Job, Link, Parcel, Program};
use crate::fault::Result;
use crate::math::{Neighbours, SearchRequest, Searcher};

/// Every worker holds all the points, so more than this cost much memory for little time.
const MAX_SHARES: usize = 4;

/// With fewer pairs than this, sending the points takes longer than the search.
const LEAST_SHARED_PAIRS: u64 = 4_000_000;

/// This worker and its assistants, which start when a search is first worth sharing.
pub struct SearchTeam {
    program: Program,
    size: usize,
    assistants: Mutex<Vec<Link>>,
}

impl SearchTeam {
    /// A team of up to so many workers, which start when they are first needed.
    pub fn new(program: Program, workers: usize) -> Self {
        Self { program, size: workers.min(MAX_SHARES), assistants: Mutex::default() }
    }

    async fn hire(&self) -> Result<Link> {
        let mut link = Link::start(&self.program)?;
        // A nested worker cannot start while its parent is busy, so wait for it now.
        link.call(Wake).await?;
        Ok(link)
    }
}

impl Searcher for SearchTeam {
    async fn search(
        &self,
        mut request: SearchRequest,
        progress: &mut dyn FnMut(f32),
    ) -> Neighbours {
        if (request.queries as u64 * request.ids.len() as u64) < LEAST_SHARED_PAIRS {
            return request.run_share(0, 1, progress);
        }
        let mut assistants = self.assistants.lock().await;
        let hired = join_all((assistants.len() + 1..self.size).map(|_| self.hire())).await;
        assistants.extend(hired.into_iter().flatten());

        let of = assistants.len() + 1;
        let points = std::mem::take(&mut request.points);
        let jobs: Vec<SearchShare> = (1..of)
            .map(|index| SearchShare {
                points: Parcel::from_bytes(bytemuck::cast_slice::<f32, u8>(&points).into()),
                request: Parcel::new(&request),
                index,
                of,
            })
            .collect();
        request.points = points;
        let theirs = join_all(assistants.iter_mut().zip(jobs).map(|(link, job)| link.call(job)));
        let (theirs, own) = join(theirs, async { request.run_share(0, of, progress) }).await;

        // The share of an assistant that failed is done here instead.
        let theirs = (1..).zip(theirs).map(|(index, share)| {
            share.map_or_else(|_| request.run_share(index, of, |_| {}), |share| share.open())
        });
        Neighbours::merge(std::iter::once(own).chain(theirs))
    }
}

/// Does nothing, and so tells that the worker has started.
#[derive(Serialize, Deserialize)]
pub struct Wake;

impl Job for Wake {
    const NAME: &str = "wake";
    type Role = ();
    type Output = ();

    async fn run(self, (): &mut ()) -> Result<()> {
        Ok(())
    }
}

/// One assistant's part of a search.
#[derive(Serialize, Deserialize)]
pub struct SearchShare {
    /// Apart from the request, since they are nearly all of its size and need no packing.
    points: Parcel<[f32]>,
    request: Parcel<SearchRequest>,
    index: usize,
    of: usize,
}

impl Job for SearchShare {
    const NAME: &str = "search share";
    type Role = ();
    type Output = Parcel<Neighbours>;

    async fn run(self, (): &mut ()) -> Result<Self::Output> {
        let points = Float32Array::new(&self.points.bytes().buffer()).to_vec();
        let request = SearchRequest { points, ..self.request.open() };
        Ok(Parcel::new(&request.run_share(self.index, self.of, |_| {})))
    }
}
