//! The guide, with its own copy of the log, working behind the person's back.

use serde::{Deserialize, Serialize};

use crate::browser::database::{Database, OpenMode};
use crate::browser::link::{Job, Parcel, Setup};
use crate::cluster::Dendrogram;
use crate::fault::Result;
use crate::guide::{Atlas, Extent, Guide, Plan, Question, Strategy, TunedRows};
use crate::learn::{Appraisal, Meaning};
use crate::project::{Entry, ItemId, ItemSet, LabelId, Ledger};
use crate::storage::features::FeatureSet;
use crate::storage::library::ProjectId;
use crate::storage::project::stored_atlas;
use crate::tune::{ModelPlan, PairPlan};

/// A worker that holds a collection's guide.
pub struct GuideWorker {
    guide: Guide,
    ledger: Ledger,
}

/// Makes a worker a guide, and tells what its atlas covers.
#[derive(Serialize, Deserialize)]
pub enum OpenGuide {
    Stored(ProjectId, FeatureSet),
    Given(Parcel<Atlas>, FeatureSet),
}

impl Setup for OpenGuide {
    const NAME: &str = "open guide";
    type From = ();
    type To = GuideWorker;
    type Output = Extent;

    async fn run(self, (): ()) -> Result<(GuideWorker, Extent)> {
        let (Self::Stored(_, features) | Self::Given(_, features)) = self;
        let kind = features.collection.kind();
        let atlas = match self {
            Self::Given(atlas, _) => atlas.open(),
            Self::Stored(project, features) => {
                let store = Database::of_project(project, OpenMode::AsItIs).await?;
                stored_atlas(&store, features).await?
            }
        };
        let covered = atlas.extent();
        Ok((
            GuideWorker { guide: Guide::new(atlas).of_kind(kind), ledger: Ledger::default() },
            covered,
        ))
    }
}

/// The log from entry number `first` on, and the new meanings. Hearing some twice does no harm.
#[derive(Serialize, Deserialize)]
pub struct Learn {
    pub first: usize,
    pub entries: Parcel<Vec<Entry>>,
    pub meanings: Parcel<Vec<Meaning>>,
}

impl Job for Learn {
    const NAME: &str = "learn";
    type Role = GuideWorker;
    type Output = ();

    async fn run(self, GuideWorker { guide, ledger }: &mut GuideWorker) -> Result<()> {
        guide.add_meanings(&self.meanings.open());
        let known = ledger.entries().len() - self.first;
        ledger.extend(self.entries.open().into_iter().skip(known));
        Ok(())
    }
}

/// [`Guide::plan`], given the question on screen.
#[derive(Serialize, Deserialize)]
pub struct PlanAhead(pub Strategy, pub Parcel<Option<Question>>);

impl Job for PlanAhead {
    const NAME: &str = "plan ahead";
    type Role = GuideWorker;
    type Output = Parcel<Plan>;

    async fn run(self, worker: &mut GuideWorker) -> Result<Self::Output> {
        Ok(Parcel::new(&worker.guide.plan(self.0, &worker.ledger, self.1.open().as_ref())))
    }
}

/// [`Guide::first_copies`].
#[derive(Serialize, Deserialize)]
pub struct FindFirstCopies;

impl Job for FindFirstCopies {
    const NAME: &str = "find first copies";
    type Role = GuideWorker;
    type Output = Parcel<Vec<ItemId>>;

    async fn run(self, worker: &mut GuideWorker) -> Result<Self::Output> {
        Ok(Parcel::new(&worker.guide.first_copies()))
    }
}

/// [`Guide::held_out`]. One fold a job, so that a plan never waits for a whole cross-validation.
#[derive(Serialize, Deserialize)]
pub struct HoldOut(pub Parcel<ItemSet>);

impl Job for HoldOut {
    const NAME: &str = "hold out";
    type Role = GuideWorker;
    type Output = Parcel<Vec<(ItemId, LabelId)>>;

    async fn run(self, worker: &mut GuideWorker) -> Result<Self::Output> {
        Ok(Parcel::new(&worker.guide.held_out(&self.0.open(), &worker.ledger)))
    }
}

/// [`Guide::question_about`].
#[derive(Serialize, Deserialize)]
pub struct AskAbout(pub Parcel<ItemSet>);

impl Job for AskAbout {
    const NAME: &str = "ask about";
    type Role = GuideWorker;
    type Output = Parcel<Question>;

    async fn run(self, worker: &mut GuideWorker) -> Result<Self::Output> {
        Ok(Parcel::new(&worker.guide.question_about(&self.0.open(), &worker.ledger)))
    }
}

/// [`Guide::similar_to`].
#[derive(Serialize, Deserialize)]
pub struct FindSimilar(pub ItemId);

impl Job for FindSimilar {
    const NAME: &str = "find similar";
    type Role = GuideWorker;
    type Output = Parcel<Vec<ItemId>>;

    async fn run(self, worker: &mut GuideWorker) -> Result<Self::Output> {
        Ok(Parcel::new(&worker.guide.similar_to(self.0)))
    }
}

/// [`Guide::unusualness`].
#[derive(Serialize, Deserialize)]
pub struct RateUnusualness;

impl Job for RateUnusualness {
    const NAME: &str = "rate unusualness";
    type Role = GuideWorker;
    type Output = Parcel<Vec<f32>>;

    async fn run(self, worker: &mut GuideWorker) -> Result<Self::Output> {
        Ok(Parcel::new(&worker.guide.unusualness()))
    }
}

/// [`Guide::near_duplicates`].
#[derive(Serialize, Deserialize)]
pub struct FindNearDuplicates;

impl Job for FindNearDuplicates {
    const NAME: &str = "find near duplicates";
    type Role = GuideWorker;
    type Output = Parcel<Vec<Vec<ItemId>>>;

    async fn run(self, worker: &mut GuideWorker) -> Result<Self::Output> {
        Ok(Parcel::new(&worker.guide.near_duplicates()))
    }
}

/// [`Atlas::tree`].
#[derive(Serialize, Deserialize)]
pub struct FetchTree;

impl Job for FetchTree {
    const NAME: &str = "fetch tree";
    type Role = GuideWorker;
    type Output = Parcel<Dendrogram>;

    async fn run(self, worker: &mut GuideWorker) -> Result<Self::Output> {
        Ok(Parcel::new(worker.guide.atlas().tree()))
    }
}

/// [`Guide::closer_look_order`].
#[derive(Serialize, Deserialize)]
pub struct RankForCloserLook;

impl Job for RankForCloserLook {
    const NAME: &str = "rank for closer look";
    type Role = GuideWorker;
    type Output = Parcel<Vec<ItemId>>;

    async fn run(self, worker: &mut GuideWorker) -> Result<Self::Output> {
        Ok(Parcel::new(&worker.guide.closer_look_order(&worker.ledger)))
    }
}

/// [`PairPlan::if_promising`].
#[derive(Serialize, Deserialize)]
pub struct PlanPair;

impl Job for PlanPair {
    const NAME: &str = "plan pair";
    type Role = GuideWorker;
    type Output = Parcel<Result<PairPlan, Appraisal>>;

    async fn run(self, worker: &mut GuideWorker) -> Result<Self::Output> {
        Ok(Parcel::new(&PairPlan::if_promising(&worker.guide, &worker.ledger)))
    }
}

/// [`Guide::appraise`].
#[derive(Serialize, Deserialize)]
pub struct Appraise(pub Parcel<Vec<TunedRows>>);

impl Job for Appraise {
    const NAME: &str = "appraise";
    type Role = GuideWorker;
    type Output = Appraisal;

    async fn run(self, worker: &mut GuideWorker) -> Result<Appraisal> {
        Ok(worker.guide.appraise(&self.0.open(), &worker.ledger))
    }
}

/// [`ModelPlan::by_guide`].
#[derive(Serialize, Deserialize)]
pub struct PlanModel;

impl Job for PlanModel {
    const NAME: &str = "plan model";
    type Role = GuideWorker;
    type Output = Parcel<Option<ModelPlan>>;

    async fn run(self, GuideWorker { guide, ledger }: &mut GuideWorker) -> Result<Self::Output> {
        Ok(Parcel::new(&ModelPlan::by_guide(guide, ledger)))
    }
}
