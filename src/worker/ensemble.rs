//! Trains and applies the ontological ensemble.

use futures::{StreamExt, TryStreamExt, stream};
use serde::{Deserialize, Serialize};

use super::reading::{FILES_IN_FLIGHT, Reader, decode_preview};
use crate::browser::link::{Job, Parcel, Setup, report_progress};
use crate::fault::{Fault, Result};
use crate::learn::Prediction;
use crate::learn::ontology::{
    Ensemble, Example, Member, Recipe, TrainingSet, Window, Windows, back_off,
};
use crate::project::{Entry, ItemId, LabelId, LabelTree, Ledger, Source};
use crate::storage::{Encoded, Preview};

fn labels(entries: &Parcel<Vec<Entry>>) -> LabelTree {
    Ledger::from_iter(entries.open()).labels().clone()
}

/// One pass of the network over each preview.
async fn map_windows<T>(
    reader: &Reader,
    previews: &[Preview],
    work: impl Fn(Windows) -> T,
) -> Result<Vec<T>> {
    let pictures = stream::iter(previews).map(decode_preview).buffered(FILES_IN_FLIGHT);
    let windows = pictures.map_ok(|picture| {
        let (whole, maps) = reader.extractor().describe_with_maps(&picture);
        Windows::new(&whole, &maps[0], &maps[1])
    });
    windows.map_ok(work).try_collect().await
}

/// Gives what training needs of each image.
#[derive(Serialize, Deserialize)]
pub struct CollectWindows(pub Vec<Preview>);

impl Job for CollectWindows {
    const NAME: &str = "collect windows";
    type Role = Reader;
    type Output = Vec<Parcel<Windows>>;

    async fn run(self, reader: &mut Reader) -> Result<Self::Output> {
        map_windows(reader, &self.0, |windows| Parcel::new(&windows)).await
    }
}

/// An [`Example`] whose windows are still packed.
#[derive(Clone, Serialize, Deserialize)]
pub struct PackedExample {
    pub item: ItemId,
    pub label: LabelId,
    pub source: Source,
    pub original: ItemId,
    pub windows: Parcel<Windows>,
}

/// Trains the members with these numbers.
#[derive(Serialize, Deserialize)]
pub struct TrainMembers {
    pub examples: Vec<PackedExample>,
    pub entries: Parcel<Vec<Entry>>,
    pub members: Vec<usize>,
}

impl Job for TrainMembers {
    const NAME: &str = "train members";
    type Role = ();
    type Output = Vec<Parcel<Member>>;

    async fn run(self, (): &mut ()) -> Result<Self::Output> {
        let unpack = |PackedExample { item, label, source, original, windows }| Example {
            item,
            label,
            source,
            original,
            windows: windows.open(),
        };
        let examples = self.examples.into_iter().map(unpack).collect();
        let set = TrainingSet::new(examples, &labels(&self.entries), Recipe::COPPICE);
        let set = set.ok_or_else(|| Fault::new("There are no labels to learn from."))?;
        let train = |(done, &member): (usize, &usize)| {
            let progress =
                |share| report_progress((done as f32 + share) / self.members.len() as f32);
            Parcel::new(&Member::train(&set, member, progress))
        };
        Ok(self.members.iter().enumerate().map(train).collect())
    }
}

/// Gives the ensemble and its held-out predictions.
#[derive(Serialize, Deserialize)]
pub struct Assemble(pub Vec<Parcel<Member>>);

impl Job for Assemble {
    const NAME: &str = "assemble";
    type Role = ();
    type Output = (Encoded<Ensemble>, Vec<(ItemId, LabelId)>);

    async fn run(self, (): &mut ()) -> Result<Self::Output> {
        let ensemble = Ensemble::new(self.0.iter().map(Parcel::open).collect());
        Ok((Encoded::new(&ensemble), ensemble.held_out().to_vec()))
    }
}

/// A reader that also holds a trained ensemble.
pub struct Predictor {
    reader: Reader,
    ensemble: Ensemble,
    labels: LabelTree,
}

/// Makes a reader a predictor.
#[derive(Clone, Serialize, Deserialize)]
pub struct LoadEnsemble {
    pub ensemble: Encoded<Ensemble>,
    /// The log, which tells what the ensemble's labels are today.
    pub entries: Parcel<Vec<Entry>>,
}

impl Setup for LoadEnsemble {
    const NAME: &str = "load ensemble";
    type From = Reader;
    type To = Predictor;
    type Output = ();

    async fn run(self, reader: Reader) -> Result<(Predictor, ())> {
        let (ensemble, labels) = (self.ensemble.open()?, labels(&self.entries));
        Ok((Predictor { reader, ensemble, labels }, ()))
    }
}

/// Gives a prediction for each image.
#[derive(Serialize, Deserialize)]
pub struct Classify(pub Vec<Preview>);

impl Job for Classify {
    const NAME: &str = "classify";
    type Role = Predictor;
    type Output = Vec<Option<Prediction>>;

    async fn run(self, predictor: &mut Predictor) -> Result<Self::Output> {
        let Predictor { reader, ensemble, labels } = &*predictor;
        map_windows(reader, &self.0, |windows| back_off(&ensemble.predict(&windows), labels)).await
    }
}

/// The window that fired at each level, from the top of the tree down to the label.
#[derive(Serialize, Deserialize)]
pub struct Explain(pub Preview, pub LabelId);

impl Job for Explain {
    const NAME: &str = "explain";
    type Role = Predictor;
    type Output = Vec<(LabelId, Window)>;

    async fn run(self, predictor: &mut Predictor) -> Result<Self::Output> {
        let Predictor { reader, ensemble, labels } = &*predictor;
        let explain = |windows| ensemble.explain(&windows, self.1, labels);
        Ok(map_windows(reader, &[self.0], explain).await?.concat())
    }
}
