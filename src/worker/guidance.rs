//! The guide, with its own copy of the log, working behind the person's back.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};

use crate::browser::link::{Job, Parcel};
use crate::browser::store::{FeatureSet, ProjectId, Series, Store};
use crate::browser::{Fault, Result};
use crate::cluster::Dendrogram;
use crate::guide::{Atlas, Guide, Plan, Question, Strategy};

use crate::project::{Entry, ItemId, ItemSet, LabelId, Ledger};

thread_local! {
    static GUIDE: RefCell<Option<Guide>> = const { RefCell::new(None) };
    static LEDGER: RefCell<Ledger> = RefCell::default();
}

fn consult<T: Serialize>(ask: impl FnOnce(&mut Guide, &Ledger) -> T) -> Result<Parcel<T>> {
    GUIDE.with_borrow_mut(|guide| {
        let guide = guide.as_mut().expect("the guide is opened first");
        Ok(Parcel::new(&LEDGER.with_borrow(|ledger| ask(guide, ledger))))
    })
}

/// Makes a worker the guide, and tells how many items its atlas covers.
#[derive(Serialize, Deserialize)]
pub enum OpenGuide {
    Fresh(Parcel<Atlas>),
    Stored(ProjectId, FeatureSet),
}

impl Job for OpenGuide {
    const NAME: &str = "open guide";
    type Output = usize;

    async fn run(self) -> Result<usize> {
        let atlas = match self {
            Self::Fresh(atlas) => atlas.open()?,
            Self::Stored(project, features) => {
                let store = Store::open(project).await?;
                let record = store.list(Series::Atlas(features), 0..=u32::MAX, 1).await?.pop();
                let record = record.ok_or_else(|| Fault::new("The images are not grouped yet."))?;
                Parcel::<Atlas>::from_bytes(record).open()?
            }
        };
        let covered = atlas.len();
        GUIDE.set(Some(Guide::new(atlas)));
        Ok(covered)
    }
}

/// The log from entry number `first` on. Hearing some of it twice does no harm.
#[derive(Serialize, Deserialize)]
pub struct Learn {
    pub first: usize,
    pub entries: Parcel<Vec<Entry>>,
}

impl Job for Learn {
    const NAME: &str = "learn";
    type Output = ();

    async fn run(self) -> Result<()> {
        let entries = self.entries.open()?.into_iter();
        LEDGER.with_borrow_mut(|ledger| {
            ledger.extend(entries.skip(ledger.entries().len() - self.first))
        });
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
pub struct PlanAhead {
    pub strategy: Strategy,
    pub on_screen: Parcel<Option<Question>>,
}

impl Job for PlanAhead {
    const NAME: &str = "plan ahead";
    type Output = Parcel<Plan>;

    async fn run(self) -> Result<Self::Output> {
        let on_screen = self.on_screen.open()?;
        consult(|guide, ledger| guide.plan(self.strategy, ledger, on_screen.as_ref()))
    }
}

#[derive(Serialize, Deserialize)]
pub struct FindOriginals;

impl Job for FindOriginals {
    const NAME: &str = "find originals";
    type Output = Parcel<Vec<ItemId>>;

    async fn run(self) -> Result<Self::Output> {
        consult(|guide, _| guide.originals())
    }
}

#[derive(Serialize, Deserialize)]
pub struct DealFolds(pub Parcel<ItemSet>);

impl Job for DealFolds {
    const NAME: &str = "deal folds";
    type Output = Parcel<Vec<ItemSet>>;

    async fn run(self) -> Result<Self::Output> {
        let items = self.0.open()?;
        consult(|guide, _| guide.folds(&items))
    }
}

/// One fold a job, so that a plan never waits for a whole cross-validation.
#[derive(Serialize, Deserialize)]
pub struct HoldOut(pub Parcel<ItemSet>);

impl Job for HoldOut {
    const NAME: &str = "hold out";
    type Output = Parcel<Vec<(ItemId, LabelId)>>;

    async fn run(self) -> Result<Self::Output> {
        let fold = self.0.open()?;
        consult(|guide, ledger| guide.held_out(&fold, ledger))
    }
}

#[derive(Serialize, Deserialize)]
pub struct AskAbout(pub Parcel<ItemSet>);

impl Job for AskAbout {
    const NAME: &str = "ask about";
    type Output = Parcel<Question>;

    async fn run(self) -> Result<Self::Output> {
        let members = self.0.open()?;
        consult(|guide, ledger| guide.question_about(&members, ledger))
    }
}

#[derive(Serialize, Deserialize)]
pub struct FindSimilar(pub ItemId);

impl Job for FindSimilar {
    const NAME: &str = "find similar";
    type Output = Parcel<Vec<ItemId>>;

    async fn run(self) -> Result<Self::Output> {
        consult(|guide, _| guide.similar_to(self.0))
    }
}

#[derive(Serialize, Deserialize)]
pub struct RateUnusualness;

impl Job for RateUnusualness {
    const NAME: &str = "rate unusualness";
    type Output = Parcel<Vec<f32>>;

    async fn run(self) -> Result<Self::Output> {
        consult(|guide, _| guide.unusualness())
    }
}

#[derive(Serialize, Deserialize)]
pub struct FindNearDuplicates;

impl Job for FindNearDuplicates {
    const NAME: &str = "find near duplicates";
    type Output = Parcel<Vec<Vec<ItemId>>>;

    async fn run(self) -> Result<Self::Output> {
        consult(|guide, _| guide.near_duplicates())
    }
}

#[derive(Serialize, Deserialize)]
pub struct FetchTree;

impl Job for FetchTree {
    const NAME: &str = "fetch tree";
    type Output = Parcel<Dendrogram>;

    async fn run(self) -> Result<Self::Output> {
        consult(|guide, _| guide.atlas().tree().clone())
    }
}
