//! The model that leaves as a file: trained on request while labeling goes on, and stored.

use super::{Effect, Session};
use crate::fault::{Fault, Result};
use crate::tune::{ModelCard, ProjectSize};

/// What the host tells of [`Effect::TrainModel`].
#[derive(Debug)]
pub enum ModelReport {
    /// The share that is done.
    Progress(f32),
    /// The model is on disk now.
    Trained(Result<ModelCard>),
}

#[derive(Default)]
pub(super) struct ModelState {
    card: Option<ModelCard>,
    share: Option<f32>,
    fault: Option<Fault>,
}

impl ModelState {
    pub fn new(card: Option<ModelCard>) -> Self {
        Self { card, ..Self::default() }
    }
}

impl Session {
    /// That of the model that was trained last.
    pub fn model_card(&self) -> Option<&ModelCard> {
        self.model.card.as_ref()
    }

    /// Whether there is a model, and nothing has been answered or added since it was planned.
    pub fn is_model_current(&self) -> bool {
        self.model_card().is_some_and(|card| card.made_of.covers(self.size()))
    }

    /// What a model would be made of now.
    pub fn size(&self) -> ProjectSize {
        ProjectSize { entries: self.log().entries().len(), images: self.whole_images().grouped() }
    }

    /// How much of the training that is under way is done.
    pub fn model_share(&self) -> Option<f32> {
        self.model.share
    }

    /// Why the last training failed.
    pub fn model_fault(&self) -> Option<&Fault> {
        self.model.fault.as_ref()
    }

    /// A second click does not start it over.
    pub(super) fn train_model(&mut self) {
        if self.model.share.is_none() {
            (self.model.share, self.model.fault) = (Some(0.0), None);
            self.effects.push(Effect::TrainModel);
        }
    }

    pub(super) fn stop_model(&mut self) {
        if self.model.share.take().is_some() {
            self.effects.push(Effect::StopModel);
        }
    }

    pub(super) fn note_model(&mut self, report: ModelReport) {
        let model = &mut self.model;
        match report {
            ModelReport::Progress(share) => model.share = Some(share),
            ModelReport::Trained(Ok(card)) => (model.card, model.share) = (Some(card), None),
            ModelReport::Trained(Err(fault)) => (model.fault, model.share) = (Some(fault), None),
        }
    }
}
