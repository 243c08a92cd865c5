//! Trains the ensemble on several workers, and has it predict and explain.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Range;
use std::pin::pin;
use std::rc::Rc;

use futures::TryStreamExt;
use futures::future::try_join_all;

use super::state::Host;
use super::{guides, pictures, readers};
use crate::browser::link::Parcel;
use crate::browser::pool::{Pool, in_batches};
use crate::browser::tab;
use crate::fault::Result;
use crate::learn::classifiers::ClassifierCard;
use crate::learn::ontology::{MEMBERS, Window, Windows};
use crate::project::{Assignment, CollectionId, Entry, ImageId, ItemId, ItemSet, LabelId};
use crate::session::{Report, Training, TrainingPhase, TrainingReport, TrainingTask};
use crate::storage::{Batch, Preview, Store, project, series};
use crate::vision::Network;
use crate::worker::ensemble::{
    Assemble, Classify, CollectWindows, Explain, LoadEnsemble, PackedExample, Predictor,
    TrainMembers,
};
use crate::worker::guidance::FindFirstCopies;

/// Each holds all the examples.
const MAX_TRAINERS: usize = 3;

/// The window that speaks for the label at each level of the tree, from the top down.
pub async fn explain(
    host: &'static Host,
    image: ImageId,
    label: LabelId,
) -> Result<Vec<(LabelId, Window)>> {
    let preview = pictures::preview(host, image).await?;
    predictors(host).await?.call(Explain(preview, label)).await
}

pub(super) async fn run(host: &'static Host, task: TrainingTask) -> Report {
    Report::Training(match task {
        TrainingTask::Fit { examples, labels } => {
            TrainingReport::Trained(fit(host, examples, labels).await)
        }
        TrainingTask::Predict { images, except } => {
            TrainingReport::Finished(predict(host, images, except).await)
        }
    })
}

fn report(host: &'static Host, phase: TrainingPhase, share: f32) {
    host.send(Report::Training(TrainingReport::Progress(Training { phase, share })));
}

async fn fit(
    host: &'static Host,
    sample: Vec<(ItemId, Assignment)>,
    labels: BTreeSet<LabelId>,
) -> Result<ClassifierCard> {
    let (entries, items) = (log(host), Vec::from_iter(sample.iter().map(|&(item, _)| item)));
    let first_copies = guides::consult(host, CollectionId::Images, FindFirstCopies).await?.open();
    let example = |((item, Assignment { label, source, .. }), windows): ((ItemId, _), _)| {
        let original = first_copies.get(item.index()).copied().unwrap_or(item);
        PackedExample { item, label, source, original, windows }
    };
    let windows = collect_windows(host, &items).await?;
    let examples = Vec::from_iter(sample.into_iter().zip(windows).map(example));

    let trainers = tab::worker_count().min(MAX_TRAINERS);
    let shares = RefCell::new(vec![0.0; trainers]);
    let train = async |trainer: usize| {
        let members = (trainer..MEMBERS).step_by(trainers).collect();
        let job = TrainMembers { examples: examples.clone(), entries: entries.clone(), members };
        let progress = |share| {
            shares.borrow_mut()[trainer] = share;
            let mean = shares.borrow().iter().sum::<f32>() / trainers as f32;
            report(host, TrainingPhase::Fitting, mean);
        };
        host.start_worker().await?.call_with_progress(job, progress).await
    };
    let members = try_join_all((0..trainers).map(train)).await?.into_iter().flatten().collect();
    let (ensemble, held_out) = host.start_worker().await?.call(Assemble(members)).await?;

    let (example_count, examples) = (items.len(), Some(ItemSet::from_iter(items)));
    let card = ClassifierCard { example_count, examples, labels, held_out };
    host.send(Report::Training(TrainingReport::Replacing));
    host.store.write(project::replace_ensemble(&ensemble, &card)).await?;
    Ok(card)
}

async fn collect_windows(host: &'static Host, items: &[ItemId]) -> Result<Vec<Parcel<Windows>>> {
    let readers = readers::pool(host, Network::FOR_ENSEMBLE).await?;
    let mut batches =
        pin!(in_batches(0..items.len(), Network::FOR_ENSEMBLE.batch_limit(), |batch| {
            let (readers, items) = (readers.clone(), items[batch].to_vec());
            async move { readers.call(CollectWindows(previews(host, items).await?)).await }
        }));
    let mut windows = Vec::new();
    while let Some(batch) = batches.try_next().await? {
        windows.extend(batch);
        report(host, TrainingPhase::Looking, windows.len() as f32 / items.len() as f32);
    }
    Ok(windows)
}

async fn predict(host: &'static Host, images: Range<usize>, except: ItemSet) -> Result<()> {
    let (predictors, except) = (predictors(host).await?, Rc::new(except));
    let mut batches =
        pin!(in_batches(images.clone(), Network::FOR_ENSEMBLE.batch_limit(), |batch| {
            let (predictors, except) = (predictors.clone(), except.clone());
            async move {
                let (items, is_wanted) =
                    (batch.map(ItemId::from_index), |&it: &ItemId| !except.contains(it));
                let previews = previews(host, items.clone().filter(is_wanted)).await?;
                let mut wanted = predictors.call(Classify(previews)).await?.into_iter();
                Result::<_>::Ok(Vec::from_iter(
                    items.map(|it| is_wanted(&it).then(|| wanted.next()?)?),
                ))
            }
        }));
    let mut next = images.start;
    while let Some(predictions) = batches.try_next().await? {
        let batch = Batch::putting(&series::ensemble_predictions(), next as u32, &predictions);
        host.store.write(batch).await?;
        next += predictions.len();
        host.send(Report::Training(TrainingReport::Predicted(predictions)));
        report(host, TrainingPhase::Predicting, (next - images.start) as f32 / images.len() as f32);
    }
    Ok(())
}

async fn previews(host: &Host, items: impl IntoIterator<Item = ItemId>) -> Result<Vec<Preview>> {
    let image = |item| host.session().catalog().whole_images().get(item).image;
    try_join_all(items.into_iter().map(|item| pictures::preview(host, image(item)))).await
}

async fn predictors(host: &'static Host) -> Result<Rc<Pool<Predictor>>> {
    let ensemble = series::ensemble().require(&host.store, 0).await?;
    let ensemble = LoadEnsemble { ensemble, entries: log(host) };
    let network = readers::setup(host, Network::FOR_ENSEMBLE, &[]).await?;
    Ok(Pool::new(move || {
        let (network, ensemble) = (network.clone(), ensemble.clone());
        async move {
            let (reader, ()) = host.start_worker().await?.set_up(network).await?;
            Ok(reader.set_up(ensemble).await?.0)
        }
    }))
}

fn log(host: &Host) -> Parcel<Vec<Entry>> {
    Parcel::from(host.session().log().entries())
}
