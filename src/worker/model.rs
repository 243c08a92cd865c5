//! Trains and applies the ontological ensemble.

use std::cell::RefCell;

use futures::{StreamExt, TryStreamExt, stream};
use serde::{Deserialize, Serialize};

use super::reading::{FILES_IN_FLIGHT, decode_preview, with_extractor};
use crate::browser::link::{Bytes, Job, Parcel, report_progress};
use crate::browser::{Fault, Result};
use crate::learn::Prediction;
use crate::learn::ontology::{
    Ensemble, Example, Member, Recipe, TrainingSet, Window, Windows, back_off,
};
use crate::project::{Entry, ItemId, LabelId, LabelTree, Ledger, Source};

thread_local! {
    static MODEL: RefCell<Option<(Ensemble, LabelTree)>> = const { RefCell::new(None) };
}

/// A stored ensemble, and the log that tells what its labels are today.
#[derive(Clone, Serialize, Deserialize)]
pub struct Model {
    pub ensemble: Bytes,
    pub entries: Bytes,
}

impl Model {
    pub(super) fn install(self) -> Result<()> {
        MODEL.set(Some((Parcel::from_bytes(self.ensemble.0).open()?, labels(self.entries)?)));
        Ok(())
    }
}

fn with_model<T>(work: impl FnOnce(&Ensemble, &LabelTree) -> T) -> T {
    MODEL.with_borrow(|model| {
        let (ensemble, labels) = model.as_ref().expect("the reader is prepared with a model");
        work(ensemble, labels)
    })
}

fn labels(entries: Bytes) -> Result<LabelTree> {
    let ledger: Ledger = Parcel::<Vec<Entry>>::from_bytes(entries.0).open()?.into_iter().collect();
    Ok(ledger.labels().clone())
}

/// One pass of MobileNet over each preview.
async fn map_windows<T>(previews: &[Bytes], work: impl Fn(Windows) -> T) -> Result<Vec<T>> {
    let pictures = stream::iter(previews).map(|preview| decode_preview(&preview.0));
    let windows = pictures.buffered(FILES_IN_FLIGHT).map_ok(|picture| {
        let (whole, maps) = with_extractor(|extractor| extractor.describe_with_maps(&picture));
        Windows::new(&whole, &maps[0], &maps[1])
    });
    windows.map_ok(work).try_collect().await
}

#[derive(Serialize, Deserialize)]
pub struct CollectWindows(pub Vec<Bytes>);

impl Job for CollectWindows {
    const NAME: &str = "collect windows";
    type Output = Vec<Parcel<Windows>>;

    async fn run(self) -> Result<Self::Output> {
        map_windows(&self.0, |windows| Parcel::new(&windows)).await
    }
}

#[derive(Serialize, Deserialize)]
pub struct TrainMembers {
    /// The fields of each [`Example`], with its [`Windows`] packed.
    pub examples: Vec<(ItemId, LabelId, Source, ItemId, Bytes)>,
    pub entries: Bytes,
    pub members: Vec<usize>,
}

impl Job for TrainMembers {
    const NAME: &str = "train members";
    type Output = Vec<Parcel<Member>>;

    async fn run(self) -> Result<Self::Output> {
        let unpack = |(item, label, source, original, windows): (_, _, _, _, Bytes)| {
            Ok(Example {
                item,
                label,
                source,
                original,
                windows: Parcel::from_bytes(windows.0).open()?,
            })
        };
        let examples = self.examples.into_iter().map(unpack).collect::<Result<_>>()?;
        let set = TrainingSet::new(examples, &labels(self.entries)?, Recipe::COPPICE);
        let set = set.ok_or_else(|| Fault::new("There are no labels to learn from."))?;
        let train = |(done, &member): (usize, &usize)| {
            let progress =
                |share| report_progress((done as f32 + share) / self.members.len() as f32);
            Parcel::new(&Member::train(&set, member, progress))
        };
        Ok(self.members.iter().enumerate().map(train).collect())
    }
}

/// What the page needs to know of an ensemble, stored beside it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ModelCard {
    pub examples: u32,
    /// The newest label that it learned of.
    pub last_label: Option<LabelId>,
    pub held_out: Vec<(ItemId, LabelId)>,
}

/// Gives the ensemble and its held-out predictions.
#[derive(Serialize, Deserialize)]
pub struct Assemble(pub Vec<Parcel<Member>>);

impl Job for Assemble {
    const NAME: &str = "assemble";
    type Output = (Parcel<Ensemble>, Vec<(ItemId, LabelId)>);

    async fn run(self) -> Result<Self::Output> {
        let ensemble = Ensemble::new(self.0.iter().map(Parcel::open).collect::<Result<_>>()?);
        Ok((Parcel::new(&ensemble), ensemble.held_out().to_vec()))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Classify(pub Vec<Bytes>);

impl Job for Classify {
    const NAME: &str = "classify";
    type Output = Vec<Option<Prediction>>;

    async fn run(self) -> Result<Self::Output> {
        map_windows(&self.0, |windows| {
            with_model(|ensemble, labels| back_off(&ensemble.predict(&windows), labels))
        })
        .await
    }
}

/// The window that fired at each level, from the top of the tree down to the label.
#[derive(Serialize, Deserialize)]
pub struct Explain(pub Bytes, pub LabelId);

impl Job for Explain {
    const NAME: &str = "explain";
    type Output = Vec<(LabelId, Window)>;

    async fn run(self) -> Result<Self::Output> {
        let explain =
            |windows| with_model(|ensemble, labels| ensemble.explain(&windows, self.1, labels));
        Ok(map_windows(&[self.0], explain).await?.concat())
    }
}
