//! Starts the GPU's worker, feeds it, and lets go of it at any sign of trouble.

use std::cell::RefCell;
use std::pin::pin;
use std::rc::Rc;

use futures::StreamExt;
use futures::channel::{mpsc, oneshot};
use futures::future::{Either, select};
use gloo::timers::future::TimeoutFuture;

use super::state::Host;
use crate::browser::link::{Link, Parcel, SharedBlob};
use crate::browser::pool::Pool;
use crate::browser::tab;
use crate::gpu::{Balance, GpuExtractor, Task};
use crate::storage::features::FeatureRow;
use crate::vision::Network;
use crate::worker::reading::Reader;
use crate::worker::squares::{DescribeOnGpu, OpenGpu, RunTrial, Square};

/// How many batches go to the worker in one job. Their results come back together.
const BATCHES_PER_JOB: usize = 8;
/// A device that takes this much longer than it should is taken to hang.
const PATIENCE_SECONDS: f64 = 20.0;

/// A device that has worked is often only lost for a moment, as when the machine sleeps.
const MOST_STARTS: usize = 3;

/// A batch, and where its rows go. If the GPU fails, that end is dropped.
pub(super) type Request = (Vec<Square>, oneshot::Sender<Parcel<Vec<FeatureRow>>>);

/// A GPU that is at work.
pub(super) struct Accelerator {
    pub balance: Balance,
    pub requests: mpsc::UnboundedSender<Request>,
}

/// It is empty before the GPU has passed its trial, and again once it has failed.
pub(super) type AcceleratorSlot = Rc<RefCell<Option<Accelerator>>>;

/// What the GPU last took over a picture with this network, unless it has failed since.
pub fn known_gpu_seconds(network: Network) -> Option<f64> {
    tab::recall(&pace_key(network))?.parse().ok()
}

/// Whether the GPU has had its trial with this network, whatever came of it.
pub(super) fn is_tried(network: Network) -> bool {
    tab::recall(&pace_key(network)).is_some()
}

/// Notes that the GPU is not to be counted on for this network. It gets a new trial all the same.
pub(super) fn forget_pace(network: Network) {
    if is_tried(network) {
        tab::remember(&pace_key(network), "");
    }
}

fn pace_key(network: Network) -> String {
    format!("coppice-gpu-seconds-{}", network.traits().stored_name)
}

/// Keeps the GPU in the slot for as long as it works. Dropping this ends its worker.
pub(super) async fn run(
    host: &Host,
    task: Task,
    weights: SharedBlob,
    readers: &Pool<Reader>,
    slot: AcceleratorSlot,
) {
    let key = pace_key(task.network);
    for _ in 0..MOST_STARTS {
        let Some((mut link, balance)) = open(host, task, weights.clone(), readers).await else {
            break;
        };
        let (seconds, (requests, waiting)) = (balance.gpu_seconds(), mpsc::unbounded());
        tab::remember(&key, &seconds.to_string());
        slot.replace(Some(Accelerator { balance, requests }));
        serve(&mut link, &slot, waiting).await;
        slot.take();
        tab::remember(&key, "");
    }
    tab::remember(&key, "");
}

async fn open(
    host: &Host,
    task: Task,
    weights: SharedBlob,
    readers: &Pool<Reader>,
) -> Option<(Link<GpuExtractor>, Balance)> {
    let started = futures::try_join!(readers.call(RunTrial(task)), host.assets.start_gpu_worker());
    let (trial, worker) = started.ok()?;
    let core_seconds = trial.open().seconds_per_picture;
    let (link, gpu_seconds) = worker.set_up(OpenGpu { weights, trial }).await.ok()?;
    Some((link, Balance::new(core_seconds, readers.size(), gpu_seconds)?))
}

/// Ends when a job fails, and so drops every request that is still open.
async fn serve(
    link: &mut Link<GpuExtractor>,
    slot: &AcceleratorSlot,
    waiting: mpsc::UnboundedReceiver<Request>,
) {
    let mut jobs = waiting.ready_chunks(BATCHES_PER_JOB);
    while let Some(requests) = jobs.next().await {
        let (batches, replies): (Vec<_>, Vec<_>) = requests.into_iter().unzip();
        let (pictures, began_ms) = (batches.iter().flatten().count(), tab::uptime_ms());
        let expected =
            slot.borrow().as_ref().map_or(0.0, |it| it.balance.gpu_seconds()) * pictures as f64;
        let deadline = TimeoutFuture::new((1e3 * (PATIENCE_SECONDS + 4.0 * expected)) as u32);
        let job = pin!(link.call(DescribeOnGpu(batches)));
        let Either::Left((Ok(results), _)) = select(job, deadline).await else { return };
        if let Some(gpu) = slot.borrow_mut().as_mut() {
            gpu.balance.note_gpu_job(pictures, (tab::uptime_ms() - began_ms) / 1e3);
        }
        replies.into_iter().zip(results).for_each(|(reply, rows)| _ = reply.send(rows));
    }
}
