//! Downloads SigLIP, and runs it on the images and on words.

use std::mem::take;
use std::pin::pin;
use std::rc::Rc;

use futures::StreamExt;
use futures::future::{join_all, try_join_all};

use super::describer::{Describer, Workload, expected_seconds};
use super::state::Host;
use super::{gpu, guides};
use crate::browser::assets::{self, TEXT_TOWER};
use crate::browser::link::Job;
use crate::browser::pool::in_changing_batches;
use crate::browser::tab;
use crate::fault::{Fault, Result};
use crate::gpu::{Devices, Task};
use crate::learn::Meaning;
use crate::present::closer_look::Prospect;
use crate::project::{CollectionId, ItemId, ItemSet};
use crate::session::{CloserReport, CloserTask, Report, Session};
use crate::storage::{Store, series};
use crate::vision::{Network, SiglipText};
use crate::worker::closer_look::{
    DescribePrompt, ListDescribed, LoadTextTower, SearchByWords, TimeSiglip,
};
use crate::worker::guidance::RankForCloserLook;

/// Where the browser keeps one worker's seconds for an image, with all of them at work.
const PACE_KEY: &str = "coppice-siglip-seconds";
const LEAST_PER_WRITE: usize = 8;
const MOST_BATCHES_PER_WRITE: usize = 8;
/// The guide is asked again which images matter most once their number has doubled.
const LEAST_ROUND: usize = 256;

pub(super) fn start(host: &'static Host, task: CloserTask) {
    let report = |report| Report::Closer(report);
    match task {
        CloserTask::Weigh => {
            host.spawn(async move { report(CloserReport::Weighed(weigh(host).await)) })
        }
        CloserTask::DescribeImages(id) => host.closer_look.spawn(host, async move {
            report(CloserReport::Ended(describe_images(host, id).await))
        }),
        CloserTask::DescribePrompts(prompts) => host.spawn(async move {
            report(CloserReport::PromptsDescribed(describe_prompts(host, prompts).await))
        }),
    }
}

/// What a closer look costs, as far as that is known without measuring. Nothing on a site that was
/// built without SigLIP.
pub fn rough_prospect(host: &Host) -> Option<Prospect> {
    let download_bytes = host.assets.closer_look_files()?.iter().map(|file| file.1).sum();
    let seconds = known_pace().unwrap_or(Network::Siglip.traits().seconds_per_image);
    let seconds_per_image = expected_seconds(Network::Siglip, seconds, worker_count(host));
    Some(Prospect { download_bytes, seconds_per_image, has_untried_gpu: false })
}

/// What starting it would cost, in words, if it can be started.
pub fn closer_look_cost(host: &Host, session: &Session) -> Option<String> {
    let prospect = || session.closer_prospect().or_else(|| rough_prospect(host));
    let unseen = session.subject_size().saturating_sub(session.closer_rows());
    Some(session.can_look_closer().then(prospect)??.text(unseen))
}

/// The images that SigLIP has seen, those that the words fit best first.
pub async fn search(host: &Host, id: CollectionId, words: String) -> Result<Vec<ItemId>> {
    if host.session().closer_rows() == 0 {
        return Ok(Vec::new());
    }
    if !host.session().is_looking_closer() && !missing_files(host).await?.is_empty() {
        return Err(Fault::new(
            "Searching needs a download. Click “Label by name” or “Look closer” first.",
        ));
    }
    Ok(ask_text_tower(host, SearchByWords(host.id, id, words)).await?.open())
}

/// Each holds about 190 MB, and a large project needs half of the 1.5 GB for itself.
fn worker_count(host: &Host) -> usize {
    tab::worker_count().min(if host.session().subject_size() > 20_000 { 2 } else { 4 })
}

fn known_pace() -> Option<f64> {
    tab::recall(PACE_KEY)?.parse().ok()
}

async fn weigh(host: &Host) -> Option<Prospect> {
    let download_bytes = missing_files(host).await.ok()?.iter().map(|file| file.1).sum();
    if known_pace().is_none() {
        let time = async |_| host.start_worker().await?.call(TimeSiglip).await;
        if let Ok(times) = try_join_all((0..worker_count(host)).map(time)).await {
            tab::remember(PACE_KEY, &(times.iter().sum::<f64>() / times.len() as f64).to_string());
        }
    }
    let has_gpu = tab::has_gpu().await;
    if !has_gpu {
        gpu::forget_pace(Network::Siglip);
    }
    let has_untried_gpu = has_gpu && !gpu::is_tried(Network::Siglip);
    Some(Prospect { download_bytes, has_untried_gpu, ..rough_prospect(host)? })
}

async fn missing_files(host: &Host) -> Result<Vec<(&str, usize)>> {
    let lacking = || Fault::new("This copy of Coppice was built without SigLIP's weights.");
    let files = host.assets.closer_look_files().ok_or_else(lacking)?;
    let kept = join_all(files.iter().map(|file| assets::is_kept(file.0))).await;
    Ok(files.into_iter().zip(kept).filter(|(_, is_kept)| !is_kept).map(|(file, _)| file).collect())
}

/// The service worker keeps each file that is whole, so a later try goes on from there.
async fn download(host: &'static Host) -> Result<()> {
    let files = missing_files(host).await?;
    let (mut done_bytes, total_bytes) = (0, files.iter().map(|file| file.1).sum());
    for (url, bytes) in files {
        host.send(Report::Closer(CloserReport::Downloading { done_bytes, total_bytes }));
        assets::download(url).await.map_err(|_| {
            Fault::new("The download for the closer look broke off. Check the connection.")
        })?;
        done_bytes += bytes;
    }
    Ok(())
}

async fn describe_images(host: &'static Host, id: CollectionId) -> Result<()> {
    download(host).await?;
    let mut described = host.start_worker().await?.call(ListDescribed(host.id, id)).await?.open();
    host.send(Report::Closer(CloserReport::Stored(described.len(), Devices::Processor)));
    let mut kept: Option<(usize, Rc<Describer>)> = None;
    loop {
        let round = next_round(host, id, &described).await;
        if round.is_empty() {
            return Ok(());
        }
        // After a drop there may be room for fewer workers, or enough work for a GPU.
        let images = host.session().subject_size();
        let describer = match kept.take().filter(|(images_then, _)| *images_then == images) {
            Some((_, describer)) => describer,
            None => {
                let task = Task { network: Network::Siglip, is_for_regions: false };
                let (pictures, workers) = (images - described.len(), worker_count(host));
                Describer::new(host, Workload { task, pictures, workers, known: &[] }).await?
            }
        };
        describe_round(host, id, &describer, round, &mut described).await?;
        kept = Some((images, describer));
    }
}

/// The images that matter most among those that have no row.
async fn next_round(host: &Host, id: CollectionId, described: &ItemSet) -> Vec<ItemId> {
    // The first groups matter more, and boxes get their crops in that job.
    host.until(|session| {
        !session.is_reading() && (id == CollectionId::Images || !session.is_behind(id))
    })
    .await;
    let ranked = guides::consult(host, id, RankForCloserLook).await;
    let ranked = ranked.map(|ranked| ranked.open()).unwrap_or_default();
    let ungrouped = (ranked.len()..host.session().subject_size()).map(ItemId::from_index);
    let missing = ranked.into_iter().chain(ungrouped).filter(|&item| !described.contains(item));
    missing.take(described.len().max(LEAST_ROUND)).collect()
}

async fn describe_round(
    host: &'static Host,
    id: CollectionId,
    describer: &Rc<Describer>,
    round: Vec<ItemId>,
    described: &mut ItemSet,
) -> Result<()> {
    let batches = in_changing_batches(
        0..round.len(),
        || describer.batch_limit(),
        |places| {
            let (describer, items) = (describer.clone(), round[places].to_vec());
            async move {
                host.until(|session| !session.is_reading()).await;
                let previews = series::pictures(id);
                let previews =
                    try_join_all(items.iter().map(|item| previews.require(&host.store, item.0)))
                        .await?;
                let rows = describer.describe_previews(previews, Vec::new()).await?;
                Ok(Vec::from_iter(items.into_iter().zip(rows)))
            }
        },
    );
    let mut batches = pin!(batches.ready_chunks(MOST_BATCHES_PER_WRITE));
    let (end, mut block) = (described.len() + round.len(), Vec::new());
    while let Some(ready) = batches.next().await {
        block.extend(ready.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten());
        let stored = described.len();
        if block.len() >= LEAST_PER_WRITE.min(end - stored) {
            described.extend(block.iter().map(|row| row.0));
            host.store.write(series::closer_features(id).append(stored, take(&mut block))).await?;
            host.send(Report::Closer(CloserReport::Stored(described.len(), describer.at_work())));
            revise_prospect(host);
        }
    }
    Ok(())
}

/// The GPU may have passed its trial or failed since, which decides whether to go on unasked.
fn revise_prospect(host: &'static Host) {
    let Some(rough) = rough_prospect(host) else { return };
    let known = host.session().closer_prospect();
    if known.is_some_and(|known| known.seconds_per_image != rough.seconds_per_image) {
        host.send(Report::Closer(CloserReport::Weighed(Some(Prospect {
            download_bytes: 0,
            ..rough
        }))));
    }
}

async fn describe_prompts(host: &Host, prompts: Vec<String>) -> Result<Vec<Meaning>> {
    let mut meanings = Vec::new();
    for prompt in prompts {
        meanings.push(ask_text_tower(host, DescribePrompt(prompt)).await?.open());
    }
    Ok(meanings)
}

/// The worker starts when it is first needed, and stays for the next name or search.
async fn ask_text_tower<J: Job<Role = SiglipText>>(host: &Host, job: J) -> Result<J::Output> {
    let mut slot = host.text_tower.lock().await;
    let link = match slot.take().filter(|link| !link.has_crashed()) {
        Some(link) => link,
        None => {
            let weights = host.assets.weights(Some(TEXT_TOWER)).await?;
            host.assets.start_words_worker().await?.set_up(LoadTextTower(weights)).await?.0
        }
    };
    slot.insert(link).call(job).await
}
