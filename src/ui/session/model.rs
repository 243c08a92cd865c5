//! The ontological ensemble: trained on request while labeling goes on, and stored with the project.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::pin::pin;
use std::rc::Rc;

use futures::future::{AbortHandle, abortable, try_join_all};
use futures::{StreamExt, TryStreamExt};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Session;
use super::readers::Readers;
use crate::browser::link::{Bytes, Link, Parcel};
use crate::browser::store::{Batch, Series};
use crate::browser::{Result, tab};
use crate::learn::Prediction;
use crate::learn::ontology::{MEMBERS, Window, training_sample};
use crate::project::{ItemId, ItemSet, LabelId};
use crate::vision::FeatureKind;

use crate::worker::model::{
    Assemble, Classify, CollectWindows, Explain, Model, ModelCard, TrainMembers,
};

/// Each holds all the examples.
const MAX_TRAINERS: usize = 3;

#[derive(Debug, Clone, PartialEq)]
pub struct Trained {
    pub card: ModelCard,
    /// Labels that were in the tree but on no image, so that it cannot predict them.
    unused: BTreeSet<LabelId>,
    /// The items that it learned from. An ensemble of the first release did not keep them.
    examples: Option<ItemSet>,
    /// By item, as far as the ensemble has come.
    pub(super) predictions: Vec<Option<Prediction>>,
}

impl Trained {
    pub(super) fn predicted_labels(&self) -> impl Iterator<Item = (ItemId, LabelId)> {
        (0..)
            .map(ItemId)
            .zip(&self.predictions)
            .filter_map(|(item, it)| Some((item, it.as_ref()?.label)))
    }

    /// Its examples by the members that left them out, and every other item that is no copy of one.
    pub(super) fn held_out(&self, originals: &[ItemId]) -> BTreeMap<ItemId, LabelId> {
        let original = |item: ItemId| originals.get(item.index()).copied().unwrap_or(item);
        let learned =
            self.examples.as_ref().map(|items| ItemSet::from_iter(items.iter().map(original)));
        let is_new =
            |item| learned.as_ref().is_some_and(|learned| !learned.contains(original(item)));
        self.predicted_labels()
            .filter(|it| is_new(it.0))
            .chain(self.card.held_out.iter().copied())
            .collect()
    }
}

#[derive(Clone)]
pub struct Training {
    pub stage: &'static str,
    pub share: f32,
    stop: AbortHandle,
}

impl Session {
    pub fn train_model(self) {
        self.stop_training();
        self.run_training(async move {
            self.train().await?;
            self.outdate_spot_report().await;
            self.classify_new_images().await
        });
    }

    pub fn stop_training(self) {
        if let Some(training) = self.training.write().take() {
            training.stop.abort();
        }
    }

    /// Whether images have labels that the ensemble had no example of.
    pub fn is_model_outdated(self) -> bool {
        self.trained.read().as_ref().is_some_and(|Trained { card, unused, .. }| {
            let is_new = |label: &LabelId| card.last_label < Some(*label) || unused.contains(label);
            self.tally.read().by_label.keys().any(is_new)
        })
    }

    pub async fn explain(self, item: ItemId, label: LabelId) -> Result<Vec<(LabelId, Window)>> {
        let preview = self.stored(Series::Previews, item).await?;
        self.model_readers().await?.call(Explain(preview, label)).await
    }

    pub(super) async fn load_model(self) -> Result<()> {
        let store = &self.services().store;
        let Some(card) = store.get(Series::ModelCard, 0).await? else { return Ok(()) };
        let mut predictions = Vec::new();
        for block in store.list(Series::ModelPredictions, 0..=u32::MAX, u32::MAX).await? {
            predictions.extend(Parcel::<Vec<Option<Prediction>>>::from_bytes(block).open()?);
        }
        let unused = store.get(Series::ModelCard, 1).await?;
        let unused = unused.map(|record| Parcel::from_bytes(record).open()).transpose()?;
        let (card, unused) = (Parcel::from_bytes(card).open()?, unused.unwrap_or_default());
        let examples = store.get(Series::ModelCard, 2).await?;
        let examples = examples.map(|record| Parcel::from_bytes(record).open()).transpose()?;
        self.trained.set(Some(Trained { card, unused, examples, predictions }));
        Ok(())
    }

    /// Has the ensemble label the images that came after it.
    pub(super) fn extend_model(self) {
        let is_behind = self
            .trained
            .read_untracked()
            .as_ref()
            .is_some_and(|trained| trained.predictions.len() < self.item_count());
        if is_behind && self.training.read_untracked().is_none() {
            self.run_training(self.classify_new_images());
        }
    }

    fn run_training(self, work: impl Future<Output = Result<()>> + 'static) {
        let (work, stop) = abortable(work);
        self.training.set(Some(Training { stage: "Starting", share: 0.0, stop }));
        spawn_local(async move {
            if let Ok(outcome) = work.await {
                self.notices.check(outcome);
                self.training.set(None);
                self.held_out.set(None);
                self.replan();
            }
        });
    }

    fn report(self, stage: &'static str, share: f32) {
        if let Some(training) = self.training.write().as_mut() {
            (training.stage, training.share) = (stage, share);
        }
    }

    async fn train(self) -> Result<()> {
        let entries = self.packed_log();
        let mut unused = BTreeSet::from_iter(self.labels.read_untracked().iter().map(|(id, _)| id));
        let last_label = unused.last().copied();
        self.tally.with_untracked(|tally| unused.retain(|id| !tally.by_label.contains_key(id)));
        let sample: Vec<_> = self.ledger.with_untracked(|ledger| {
            let labeling = ledger.labeling();
            training_sample(labeling)
                .into_iter()
                .filter_map(|item| Some((item, labeling.get(item)?)))
                .collect()
        });
        let originals = self.originals().await?;
        let windows = self.collect_windows(sample.iter().map(|(item, _)| *item).collect()).await?;
        let examples: Vec<_> = sample
            .iter()
            .zip(windows)
            .map(|(&(item, held), windows)| {
                (item, held.label, held.source, originals[item.index()], windows)
            })
            .collect();

        let program = self.services().assets.worker().await?;
        let trainers = tab::worker_count().min(MAX_TRAINERS);
        let shares = RefCell::new(vec![0.0; trainers]);
        let train = async |trainer: usize| {
            let members = (trainer..MEMBERS).step_by(trainers).collect();
            let job =
                TrainMembers { examples: examples.clone(), entries: entries.clone(), members };
            let progress = |share| {
                shares.borrow_mut()[trainer] = share;
                self.report("Training", shares.borrow().iter().sum::<f32>() / trainers as f32);
            };
            Link::start(&program)?.call_with_progress(job, progress).await
        };
        let members = try_join_all((0..trainers).map(train)).await?.into_iter().flatten().collect();
        let (ensemble, held_out) = Link::start(&program)?.call(Assemble(members)).await?;

        let card = ModelCard { examples: sample.len() as u32, last_label, held_out };
        let mut batch = Batch::default();
        batch.clear(Series::ModelPredictions);
        batch.put(Series::Ensemble, 0, ensemble.bytes());
        batch.put(Series::ModelCard, 0, Parcel::new(&card).bytes());
        batch.put(Series::ModelCard, 1, Parcel::new(&unused).bytes());
        let examples: ItemSet = sample.iter().map(|(item, _)| *item).collect();
        batch.put(Series::ModelCard, 2, Parcel::new(&examples).bytes());
        // Forgotten first, so that a stop during the write cannot leave old predictions in use.
        self.trained.set(None);
        self.held_out.set(None);
        self.services().store.write(batch).await?;
        self.trained.set(Some(Trained {
            card,
            unused,
            examples: Some(examples),
            predictions: Vec::new(),
        }));
        Ok(())
    }

    async fn collect_windows(self, items: Vec<ItemId>) -> Result<Vec<Bytes>> {
        let readers =
            Readers::new(&self.services().assets, FeatureKind::MobileNet, Vec::new(), None).await?;
        let jobs = Readers::batches(0..items.len(), readers.batch_limit()).map(|batch| {
            let (readers, items) = (readers.clone(), items[batch].to_vec());
            async move { readers.call(CollectWindows(self.previews_of(items).await?)).await }
        });
        let (mut batches, mut windows) = (pin!(Readers::in_order(jobs)), Vec::new());
        while let Some(batch) = batches.try_next().await? {
            windows.extend(batch.iter().map(|packed| Bytes(packed.bytes().clone())));
            self.report("Looking at the examples", windows.len() as f32 / items.len() as f32);
        }
        Ok(windows)
    }

    async fn classify_new_images(self) -> Result<()> {
        let (store, readers, total) =
            (&self.services().store, self.model_readers().await?, self.item_count());
        let progress = |trained: &Trained| {
            (trained.predictions.len(), trained.card.held_out.iter().map(|held| held.0).collect())
        };
        let Some((first, examples)) = self.trained.read_untracked().as_ref().map(progress) else {
            return Ok(());
        };
        let examples = Rc::<ItemSet>::new(examples);
        let jobs = Readers::batches(first..total, readers.batch_limit())
            .map(|images| self.classify(images, examples.clone(), readers.clone()));
        let (mut batches, mut done) = (pin!(Readers::in_order(jobs)), first);
        while let Some(predictions) = batches.next().await.transpose()? {
            let mut batch = Batch::default();
            batch.put(Series::ModelPredictions, done as u32, Parcel::new(&predictions).bytes());
            store.write(batch).await?;
            done += predictions.len();
            self.trained.update_untracked(|trained| {
                trained.as_mut().map(|trained| trained.predictions.extend(predictions))
            });
            self.report("Predicting", (done - first) as f32 / (total - first) as f32);
        }
        Ok(())
    }

    /// Its own examples get no prediction, since the ensemble would only repeat their labels.
    async fn classify(
        self,
        images: Range<usize>,
        examples: Rc<ItemSet>,
        readers: Rc<Readers>,
    ) -> Result<Vec<Option<Prediction>>> {
        let images = images.map(ItemId::from_index);
        let is_new = |image: &ItemId| !examples.contains(*image);
        let previews = self.previews_of(images.clone().filter(is_new)).await?;
        let mut predictions = readers.call(Classify(previews)).await?.into_iter();
        Ok(images.map(|image| is_new(&image).then(|| predictions.next()?)?).collect())
    }

    async fn previews_of(self, images: impl IntoIterator<Item = ItemId>) -> Result<Vec<Bytes>> {
        try_join_all(images.into_iter().map(|image| self.stored(Series::Previews, image))).await
    }

    async fn model_readers(self) -> Result<Rc<Readers>> {
        let model = Model {
            ensemble: self.stored(Series::Ensemble, ItemId(0)).await?,
            entries: self.packed_log(),
        };
        Readers::new(&self.services().assets, FeatureKind::MobileNet, Vec::new(), Some(model)).await
    }

    fn packed_log(self) -> Bytes {
        Bytes(Parcel::new(self.ledger.read_untracked().entries()).bytes().clone())
    }
}
