//! Tunes a pair of networks in the background, and has them describe the images.

use std::pin::pin;
use std::rc::Rc;

use futures::{StreamExt, TryStreamExt};

use super::state::Host;
use super::{guides, trainers};
use crate::browser::link::Parcel;
use crate::browser::pool::{Pool, in_batches};
use crate::fault::Result;
use crate::project::{CollectionId, ItemId, ItemSet};
use crate::session::{Report, TuningReport, TuningTask};
use crate::storage::tuning::{self, Rivals, Tuning};
use crate::storage::{Batch, Store, series};
use crate::tune::{Course, Milestone, PairPlan};
use crate::worker::guidance::{Appraise, FindFirstCopies, PlanPair};
use crate::worker::tuning::{
    DescribeTuned, Describer, ListTuned, LoadPair, ReduceTuned, StorePair,
};

const IMAGES_PER_CALL: usize = 32;
const CALLS_PER_WRITE: usize = 4;

pub(super) async fn run(host: &'static Host, id: CollectionId, task: TuningTask) -> Report {
    Report::Tuning(TuningReport::Ended(match task {
        TuningTask::Learn(milestone, rivals) => learn(host, id, milestone, rivals).await,
        TuningTask::Describe(rivals) => describe(host, id, rivals).await,
    }))
}

fn report(host: &'static Host, report: TuningReport) {
    host.send(Report::Tuning(report));
}

async fn learn(
    host: &'static Host,
    id: CollectionId,
    milestone: Milestone,
    rivals: Rivals,
) -> Result<()> {
    let last = series::tuning(id).get(&host.store, 0).await.unwrap_or_default();
    let number = last.map_or(0, |last| last.number + 1);
    let mut tuning = Tuning { number, milestone, has_networks: true, verdict: None };
    match guides::consult(host, id, PlanPair).await?.open() {
        Ok(PairPlan { class_count, halves, learned }) => {
            let courses = halves.map(|examples| Course { examples, tested: Vec::new() });
            let progress = |share| report(host, TuningReport::Progress(share));
            let trained =
                trainers::train(host, id, &courses, class_count, PairPlan::EFFORT, progress);
            let trained = trained.await?.try_into().ok().expect("one for each half");
            let job = StorePair {
                project: host.id,
                collection: id,
                tuning: tuning.clone(),
                trained,
                learned: Parcel::new(&learned),
            };
            report(host, TuningReport::Replacing);
            host.start_worker().await?.call(job).await?;
        }
        Err(untuned) => {
            (tuning.has_networks, tuning.verdict) = (false, Some((rivals, untuned)));
            report(host, TuningReport::Replacing);
            host.store.write(tuning::replace(id, &tuning, None)).await?;
        }
    }
    report(host, TuningReport::Stored(tuning, 0));
    Ok(())
}

/// The labelled images go first, since the others are not worth the time unless those win.
async fn describe(host: &'static Host, id: CollectionId, rivals: Rivals) -> Result<()> {
    let tuning = series::tuning(id).require(&host.store, 0).await?;
    if !tuning.has_networks {
        report(host, TuningReport::Stored(tuning, 0));
        return Ok(());
    }
    let (mut pass, learned) = Pass::resume(host, id, tuning).await?;
    if pass.tuning.appraisal(rivals).is_none() {
        pass.describe(learned.iter()).await?;
        let appraise = Appraise(pass.describers.call(ReduceTuned).await?);
        let appraisal = guides::consult(host, id, appraise).await?;
        pass.tuning.verdict = Some((rivals, appraisal));
        pass.store(Batch::putting(&series::tuning(id), 0, &pass.tuning)).await?;
    }
    if pass.tuning.winning_features(rivals).is_some() {
        let count = host.session().catalog().items(id).len();
        pass.describe((0..count).map(ItemId::from_index)).await?;
    }
    Ok(())
}

/// The stored pair's way through the images.
struct Pass {
    host: &'static Host,
    id: CollectionId,
    tuning: Tuning,
    describers: Rc<Pool<Describer>>,
    first_copies: Vec<ItemId>,
    /// By each network.
    described: [ItemSet; 2],
}

impl Pass {
    /// It also gives the images that the pair has learned from.
    async fn resume(
        host: &'static Host,
        id: CollectionId,
        tuning: Tuning,
    ) -> Result<(Self, ItemSet)> {
        let describers = Pool::new(move || async move {
            Ok(host.start_worker().await?.set_up(LoadPair(host.id, id)).await?.0)
        });
        let (learned, described) = describers.call(ListTuned).await?.open();
        let first_copies = guides::consult(host, id, FindFirstCopies).await?.open();
        let pass = Self { host, id, tuning, describers, first_copies, described };
        pass.store(Batch::default()).await?;
        Ok((pass, learned))
    }

    async fn describe(&mut self, wanted: impl Iterator<Item = ItemId>) -> Result<()> {
        let missing = wanted.filter(|&item| !self.described.iter().any(|it| it.contains(item)));
        let first_copy =
            |item: ItemId| self.first_copies.get(item.index()).copied().unwrap_or(item);
        let missing = Vec::from_iter(missing.map(|item| (item, first_copy(item))));
        let describers = self.describers.clone();
        let calls = in_batches(0..missing.len(), IMAGES_PER_CALL, |places| {
            let (describers, job) = (describers.clone(), DescribeTuned(missing[places].to_vec()));
            async move { describers.call(job).await }
        });
        let mut calls = pin!(calls.map_ok(|rows| rows.open()).chunks(CALLS_PER_WRITE));
        while let Some(calls) = calls.next().await {
            let mut blocks: [Vec<_>; 2] = Default::default();
            for rows in calls {
                blocks.iter_mut().zip(rows?).for_each(|(block, rows)| block.extend(rows));
            }
            let mut batch = Batch::default();
            let networks = series::tuned_features(self.id).into_iter().zip(&mut self.described);
            for ((features, described), block) in networks.zip(blocks) {
                let stored = described.len();
                described.extend(block.iter().map(|row| row.0));
                batch.0.extend(features.append(stored, block).0);
            }
            self.store(batch).await?;
        }
        Ok(())
    }

    /// Writes, and then reports how things stand.
    async fn store(&self, batch: Batch) -> Result<()> {
        self.host.store.write(batch).await?;
        let rows = self.described.iter().map(ItemSet::len).sum();
        report(self.host, TuningReport::Stored(self.tuning.clone(), rows));
        Ok(())
    }
}
