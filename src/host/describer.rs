//! Runs a network on many pictures: on the readers, and on the GPU as soon as that is ready.
//!
//! The readers begin at once, and keep every batch until its rows are back. So a GPU that is missing,
//! wrong or lost costs no picture, and nobody waits for it.

use std::rc::Rc;

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::RemoteHandle;
use wasm_bindgen_futures::spawn_local;

use super::gpu::{self, AcceleratorSlot};
use super::readers;
use super::state::Host;
use crate::browser::pool::Pool;
use crate::browser::tab;
use crate::fault::Result;
use crate::gpu::{Device, Devices, Task};
use crate::project::ContentHash;
use crate::storage::features::FeatureRow;
use crate::storage::{Encoded, Preview};
use crate::vision::{Network, Segmentation, batch_limit};
use crate::worker::reading::{DescribePreviews, Reader};
use crate::worker::squares::{DescribeSquares, Square, SquarePreviews};

/// The processor finishes less work than this before a GPU could be ready.
const WORTHWHILE_SECONDS: f64 = 4.0;

pub(super) struct Describer {
    pub readers: Rc<Pool<Reader>>,
    network: Network,
    accelerator: AcceleratorSlot,
    _gpu: RemoteHandle<()>,
}

/// What a [`Describer`] is for.
pub(super) struct Workload<'a> {
    pub task: Task,
    pub pictures: usize,
    pub workers: usize,
    /// The images that need not be decoded again.
    pub known: &'a [ContentHash],
}

impl Describer {
    pub async fn new(host: &'static Host, workload: Workload<'_>) -> Result<Rc<Self>> {
        let Workload { task, pictures, workers, known } = workload;
        let (network, accelerator) = (task.network, AcceleratorSlot::default());
        let seconds = network.traits().seconds_per_image * pictures as f64 / workers as f64;
        let is_worthwhile = task.suits_a_gpu() && seconds >= WORTHWHILE_SECONDS;
        // The browser looks while the weights load, so that the trial is first in the readers' queue.
        let has_gpu = is_worthwhile.then(tab::has_gpu);
        let setup = readers::setup(host, network, known).await?;
        let (weights, readers) =
            (setup.weights.clone(), readers::pool_of_size(host, workers, setup));

        let (slot, pool) = (accelerator.clone(), readers.clone());
        let (running, _gpu) = async move {
            let Some(has_gpu) = has_gpu else { return };
            match has_gpu.await {
                true => gpu::run(host, task, weights, &pool, slot).await,
                false => gpu::forget_pace(network),
            }
        }
        .remote_handle();
        spawn_local(running);
        Ok(Rc::new(Self { readers, network, accelerator, _gpu }))
    }

    /// Whether pictures are to be made squares first.
    pub fn has_gpu(&self) -> bool {
        self.accelerator.borrow().is_some()
    }

    pub fn at_work(&self) -> Devices {
        self.accelerator.borrow().as_ref().map(|gpu| gpu.balance.at_work()).unwrap_or_default()
    }

    /// The most pictures that a batch should have now.
    pub fn batch_limit(&self) -> usize {
        let on_gpu = self.accelerator.borrow().as_ref().map(|gpu| gpu.balance.gpu_seconds());
        on_gpu.map_or(0, batch_limit).max(self.network.batch_limit())
    }

    /// The rows of each preview's items in turn. There is a mask for each if those are regions.
    pub async fn describe_previews(
        &self,
        previews: Vec<Preview>,
        masks: Vec<Encoded<Segmentation>>,
    ) -> Result<Vec<FeatureRow>> {
        if !self.has_gpu() {
            return Ok(self.readers.call(DescribePreviews { previews, masks }).await?.open());
        }
        let mut squares = self.readers.call(SquarePreviews(previews)).await?;
        squares.iter_mut().zip(masks).for_each(|(square, mask)| square.mask = Some(mask));
        self.describe_squares(squares).await
    }

    pub async fn describe_squares(&self, squares: Vec<Square>) -> Result<Vec<FeatureRow>> {
        let (count, (reply, from_gpu)) = (squares.len(), oneshot::channel());
        let device = self.accelerator.borrow_mut().as_mut().map(|gpu| {
            let device = gpu.balance.assign(count);
            if device == Device::Gpu {
                _ = gpu.requests.unbounded_send((squares.clone(), reply));
            }
            device
        });
        let rows = match from_gpu.await {
            Ok(rows) => rows,
            Err(oneshot::Canceled) => self.readers.call(DescribeSquares(squares)).await?,
        };
        if let (Some(gpu), Some(device)) = (self.accelerator.borrow_mut().as_mut(), device) {
            gpu.balance.finish(device, count);
        }
        Ok(rows.open())
    }
}

/// What an image is expected to take with so many readers, where one core takes `core_seconds`.
pub fn expected_seconds(network: Network, core_seconds: f64, workers: usize) -> f64 {
    let processor = core_seconds / workers as f64;
    // With a quick GPU, decoding and storing set the pace, much as they do for the quickest network.
    let least = Network::Gist.traits().seconds_per_image / workers as f64;
    gpu::known_gpu_seconds(network).map_or(processor, |gpu| gpu.max(least).min(processor))
}
