//! Trains the model to export, and downloads it.

use super::state::Host;
use super::{exports, guides, trainers};
use crate::browser::link::Parcel;
use crate::browser::tab;
use crate::fault::{Fault, Result};
use crate::project::CollectionId;
use crate::session::{Intent, ModelReport, Report};
use crate::tune::{ModelCard, ModelPlan};
use crate::worker::guidance::PlanModel;
use crate::worker::model::{ExportModel, StoreModel};

/// Downloads a model of the labels as they are now, which may have to be trained first.
pub async fn download(host: &'static Host) -> Result<()> {
    if await_current(host).await? {
        let archive = host.start_worker().await?.call(ExportModel(host.id)).await?;
        tab::download(&host.session().summary().file_name("-model.zip"), &archive.0)?;
    }
    Ok(())
}

/// Waits for a model that has every answer and image so far. False if the person stops its training.
pub(super) async fn await_current(host: &'static Host) -> Result<bool> {
    let trained_on = || host.session().model_card().map(|card| card.made_of);
    let wanted = host.session().size();
    // A training that is under way may have begun before the last answer.
    while !trained_on().is_some_and(|it| it.covers(wanted)) {
        let before = trained_on();
        host.send(Intent::TrainModel);
        host.until(|session| session.model_share().is_none()).await;
        if trained_on() == before {
            return host.session().model_fault().cloned().map_or(Ok(false), Err);
        }
    }
    Ok(true)
}

pub(super) async fn run(host: &'static Host) -> Report {
    Report::Model(ModelReport::Trained(train(host).await))
}

async fn train(host: &'static Host) -> Result<ModelCard> {
    let images = CollectionId::Images;
    host.until(|session| session.work().is_none()).await;
    exports::await_predictions(host, &[images]).await;
    let plan = guides::consult(host, images, PlanModel).await?.open();
    let plan = plan.ok_or_else(|| {
        Fault::new("A model needs images of two labels, of which neither is a kind of the other.")
    })?;
    let progress = |share| _ = host.send(Report::Model(ModelReport::Progress(share)));
    let trained = trainers::train(
        host,
        images,
        &plan.courses,
        plan.class_count(),
        ModelPlan::EFFORT,
        progress,
    )
    .await?;
    let job = StoreModel { project: host.id, plan: Parcel::new(&plan), trained };
    Ok(host.start_worker().await?.call(job).await?.open())
}
