//! Trains tuned networks, and runs a pair of them over the stored previews.

use std::pin::pin;

use futures::{Stream, StreamExt, TryStreamExt, stream};
use serde::{Deserialize, Serialize};

use super::reading::{FILES_IN_FLIGHT, decode_preview};
use crate::browser::blob::BlobReader;
use crate::browser::database::{Database, OpenMode};
use crate::browser::link::{Job, Parcel, Setup, SharedBlob, report_progress};
use crate::browser::pixels;
use crate::fault::Result;
use crate::guide::TunedRows;
use crate::project::{CollectionId, ItemId, ItemSet};
use crate::storage::features::FeatureRow;
use crate::storage::library::ProjectId;
use crate::storage::tuning::{self, Tuning};
use crate::storage::{Store, series};
use crate::tune::{
    Course, Example, Flip, Pair, PairRunner, Recipe, Sorter, Symmetry, Trainer, TunedNetwork,
};
use crate::vision::{MobileNetWeights, Picture};

/// The page is told of progress once for so many pictures.
const PICTURES_PER_REPORT: usize = 64;

/// Gives the flips that keep these examples' labels true.
#[derive(Serialize, Deserialize)]
pub struct FindFlips {
    pub project: ProjectId,
    pub collection: CollectionId,
    pub weights: SharedBlob,
    pub sample: Parcel<Vec<Example>>,
}

impl Job for FindFlips {
    const NAME: &str = "find flips";
    type Role = ();
    type Output = Vec<Flip>;

    async fn run(self, (): &mut ()) -> Result<Vec<Flip>> {
        pixels::require_readable_canvas()?;
        let store = Database::of_project(self.project, OpenMode::AsItIs).await?;
        let (mut symmetry, sample) = (Symmetry::new(&untuned(&self.weights)?), self.sample.open());
        let mut pictures =
            pin!(pictures(&store, self.collection, sample.iter().map(|it| it.item)).enumerate());
        while let Some((place, picture)) = pictures.next().await {
            symmetry.add(&picture?, &sample[place]);
        }
        Ok(symmetry.flips())
    }
}

/// Gives one network, and its scores for the course's tested images.
#[derive(Serialize, Deserialize)]
pub struct TrainNetwork {
    pub project: ProjectId,
    pub collection: CollectionId,
    pub weights: SharedBlob,
    pub recipe: Recipe,
    pub class_count: usize,
    pub effort: usize,
    pub course: Parcel<Course>,
}

/// What comes of [`TrainNetwork`].
#[derive(Serialize, Deserialize)]
pub struct Trained {
    pub network: Parcel<TunedNetwork>,
    pub scores: Parcel<Vec<Vec<f32>>>,
}

impl Job for TrainNetwork {
    const NAME: &str = "train network";
    type Role = ();
    type Output = Trained;

    async fn run(self, (): &mut ()) -> Result<Trained> {
        let store = Database::of_project(self.project, OpenMode::AsItIs).await?;
        let Course { examples, tested } = self.course.open();
        let counts = [self.class_count, examples.len()];
        let mut trainer = Trainer::new(untuned(&self.weights)?, self.recipe, counts, self.effort);
        let looking = trainer.looking_share();
        let mut examined =
            pin!(pictures(&store, self.collection, examples.iter().map(|it| it.item)).enumerate());
        while let Some((place, picture)) = examined.next().await {
            trainer.add(&picture?, &examples[place]);
            if place.is_multiple_of(PICTURES_PER_REPORT) {
                report_progress(looking * place as f32 / examples.len() as f32);
            }
        }
        let network = trainer.train(|done| report_progress(looking + (1.0 - looking) * done));
        let (parcel, mut sorter) = (Parcel::new(&network), Sorter::new(network));
        let scores = pictures(&store, self.collection, tested)
            .map_ok(|it| sorter.scores(&it))
            .try_collect()
            .await?;
        Ok(Trained { network: parcel, scores: Parcel::new(&scores) })
    }
}

/// Replaces the stored tuning with one that has these networks.
#[derive(Serialize, Deserialize)]
pub struct StorePair {
    pub project: ProjectId,
    pub collection: CollectionId,
    pub tuning: Tuning,
    pub trained: [Trained; 2],
    pub learned: Parcel<[ItemSet; 2]>,
}

impl Job for StorePair {
    const NAME: &str = "store pair";
    type Role = ();
    type Output = ();

    async fn run(self, (): &mut ()) -> Result<()> {
        let store = Database::of_project(self.project, OpenMode::AsItIs).await?;
        let networks = self.trained.map(|it| it.network.open());
        let pair = Pair { networks, learned: self.learned.open() };
        store.write(tuning::replace(self.collection, &self.tuning, Some(&pair))).await
    }
}

/// A worker that holds the stored pair.
pub struct Describer {
    store: Database,
    collection: CollectionId,
    runner: PairRunner,
}

/// Makes a worker a describer.
#[derive(Serialize, Deserialize)]
pub struct LoadPair(pub ProjectId, pub CollectionId);

impl Setup for LoadPair {
    const NAME: &str = "load pair";
    type From = ();
    type To = Describer;
    type Output = ();

    async fn run(self, (): ()) -> Result<(Describer, ())> {
        let store = Database::of_project(self.0, OpenMode::AsItIs).await?;
        let runner = PairRunner::new(&series::tuned_pair(self.1).require(&store, 0).await?);
        Ok((Describer { store, collection: self.1, runner }, ()))
    }
}

/// Gives the images that the pair learned from, and those that each network has described.
#[derive(Serialize, Deserialize)]
pub struct ListTuned;

impl Job for ListTuned {
    const NAME: &str = "list tuned";
    type Role = Describer;
    type Output = Parcel<(ItemSet, [ItemSet; 2])>;

    async fn run(
        self,
        Describer { store, collection, runner }: &mut Describer,
    ) -> Result<Self::Output> {
        let [first, second] = series::tuned_features(*collection);
        let described = [first.described(store).await?, second.described(store).await?];
        Ok(Parcel::new(&(runner.learned(), described)))
    }
}

/// Describes some images, each given with its first copy. It gives each network's rows.
#[derive(Serialize, Deserialize)]
pub struct DescribeTuned(pub Vec<(ItemId, ItemId)>);

impl Job for DescribeTuned {
    const NAME: &str = "describe tuned";
    type Role = Describer;
    type Output = Parcel<[Vec<(ItemId, FeatureRow)>; 2]>;

    async fn run(
        self,
        Describer { store, collection, runner }: &mut Describer,
    ) -> Result<Self::Output> {
        let mut rows: [Vec<_>; 2] = Default::default();
        let mut pictures =
            pin!(pictures(store, *collection, self.0.iter().map(|it| it.0)).enumerate());
        while let Some((place, picture)) = pictures.next().await {
            let (item, first_copy) = self.0[place];
            let (network, features) = runner.describe(&picture?, item, first_copy);
            rows[network].push((item, FeatureRow::new(&features)));
        }
        Ok(Parcel::new(&rows))
    }
}

/// [`tuning::reduced`].
#[derive(Serialize, Deserialize)]
pub struct ReduceTuned;

impl Job for ReduceTuned {
    const NAME: &str = "reduce tuned";
    type Role = Describer;
    type Output = Parcel<Vec<TunedRows>>;

    async fn run(self, describer: &mut Describer) -> Result<Self::Output> {
        Ok(Parcel::new(&tuning::reduced(&describer.store, describer.collection).await?))
    }
}

fn untuned(SharedBlob(file): &SharedBlob) -> Result<MobileNetWeights> {
    Ok(MobileNetWeights::read(&mut BlobReader::buffered(file)?)?)
}

/// The stored pictures of some items, each decoded while the one before is in use.
fn pictures(
    store: &Database,
    collection: CollectionId,
    items: impl IntoIterator<Item = ItemId>,
) -> impl Stream<Item = Result<Picture>> {
    let picture = move |item: ItemId| async move {
        decode_preview(&series::pictures(collection).require(store, item.0).await?).await
    };
    stream::iter(items).map(picture).buffered(FILES_IN_FLIGHT)
}
