//! Trains a few tuned networks side by side, each on a worker of its own.

use std::cell::Cell;

use futures::{StreamExt, TryStreamExt, stream};

use super::state::Host;
use crate::browser::link::Parcel;
use crate::browser::tab;
use crate::fault::Result;
use crate::project::CollectionId;
use crate::tune::{Course, Recipe, Symmetry};
use crate::vision::Network;
use crate::worker::tuning::{FindFlips, TrainNetwork, Trained};

/// What comes of each course. The first one's examples decide the recipe for all.
pub(super) async fn train(
    host: &Host,
    collection: CollectionId,
    courses: &[Course],
    class_count: usize,
    effort: usize,
    progress: impl Fn(f32),
) -> Result<Vec<Trained>> {
    let (project, examples) = (host.id, &courses[0].examples);
    let weights = host.assets.weights(Network::MobileNet.traits().weights).await?;
    let sample = Parcel::new(&Symmetry::sample(examples));
    let find = FindFlips { project, collection, weights: weights.clone(), sample };
    let flips = host.start_worker().await?.call(find).await?;
    let side = Recipe::side_for(
        examples
            .iter()
            .map(|example| host.session().catalog().items(collection).picture_size(example.item)),
    );

    let (shares, percent_told) = (vec![Cell::new(0.0); courses.len()], Cell::new(0));
    let train = async |(course, own_share): (&Course, &Cell<f32>)| {
        let (weights, recipe) = (weights.clone(), Recipe { side, flips: flips.clone() });
        let course = Parcel::new(course);
        let job =
            TrainNetwork { project, collection, weights, recipe, class_count, effort, course };
        let note = |share| {
            own_share.set(share);
            let mean = shares.iter().map(Cell::get).sum::<f32>() / shares.len() as f32;
            if percent_told.replace((100.0 * mean) as u32) != percent_told.get() {
                progress(mean);
            }
        };
        host.start_worker().await?.call_with_progress(job, note).await
    };
    let trainings = stream::iter(courses.iter().zip(&shares)).map(&train);
    trainings.buffered(tab::worker_count().min(most_trainers(host))).try_collect().await
}

/// Each holds up to 300 MB, and a large project needs half of the 1.5 GB for itself.
fn most_trainers(host: &Host) -> usize {
    if host.session().subject_size() > 20_000 { 1 } else { 2 }
}
