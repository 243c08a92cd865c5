//! The ontological ensemble: trained on request while labeling goes on, and stored with the project.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Effect, Notice, Session};
use crate::fault::Result;
use crate::learn::Prediction;
use crate::learn::classifiers::{Classifier, ClassifierCard, TrainedClassifier};
use crate::learn::ontology::training_sample;
use crate::project::{Assignment, ItemId, ItemSet, LabelId};

/// How far a training has come.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Training {
    pub phase: TrainingPhase,
    /// The share of that phase that is done.
    pub share: f32,
}

/// The phases of a training, in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TrainingPhase {
    Starting,
    Looking,
    Fitting,
    Predicting,
}

impl TrainingPhase {
    /// What the person is told.
    pub fn name(self) -> &'static str {
        match self {
            Self::Starting => "Starting",
            Self::Looking => "Looking at the examples",
            Self::Fitting => "Training",
            Self::Predicting => "Predicting",
        }
    }
}

/// The host's part in a training.
#[derive(Debug)]
pub enum TrainingTask {
    /// Trains and stores an ensemble. Reports `Replacing`, and ends with `Trained`.
    Fit { examples: Vec<(ItemId, Assignment)>, labels: BTreeSet<LabelId> },
    /// Stores its predictions, reporting each `Predicted`, and ends with `Finished`.
    Predict { images: Range<usize>, except: ItemSet },
}

/// What the host has to tell of a [`TrainingTask`].
#[derive(Debug)]
pub enum TrainingReport {
    Progress(Training),
    /// The stored ensemble is about to be overwritten. A stop may come before that is reported.
    Replacing,
    Trained(Result<ClassifierCard>),
    /// For the next images in order.
    Predicted(Vec<Option<Prediction>>),
    Finished(Result<()>),
}

impl Session {
    /// The training that is under way.
    pub fn training(&self) -> Option<Training> {
        self.training
    }

    /// Whether there is anything to tell apart, and no long job is in the way.
    pub fn can_train(&self) -> bool {
        self.whole_images().tally().by_label.len() >= 2 && self.work().is_none()
    }

    pub(super) fn train(&mut self) {
        if !self.can_train() {
            return;
        }
        let labeling = self.log().labeling();
        let example = |item| Some((item, labeling.get(item)?));
        let examples = training_sample(labeling).into_iter().filter_map(example).collect();
        let labels = self.whole_images().tally().by_label.keys().copied().collect();
        self.stop_training();
        self.start_training(TrainingTask::Fit { examples, labels });
    }

    pub(super) fn stop_training(&mut self) {
        if self.training.take().is_some() {
            self.effects.push(Effect::StopTraining);
        }
    }

    /// Has the ensemble go on to the images that it has not predicted yet.
    pub(super) fn predict_new_images(&mut self) {
        let Some(ensemble) = self.whole_images().trained(Classifier::Ensemble) else { return };
        let images = ensemble.predictions.len()..self.catalog.len();
        // During a drop it would start over for every few images, so it waits for the end.
        if self.training.is_none() && !images.is_empty() && !self.is_reading() {
            let except = ensemble.card.held_out.iter().map(|&(item, _)| item).collect();
            self.start_training(TrainingTask::Predict { images, except });
        }
    }

    pub(super) fn note_training(&mut self, report: TrainingReport) {
        let whole_images = &mut self.collections[0];
        match report {
            TrainingReport::Progress(training) => self.training = Some(training),
            TrainingReport::Replacing => whole_images.set_trained(Classifier::Ensemble, None),
            TrainingReport::Predicted(predictions) => {
                whole_images.add_predictions(Classifier::Ensemble, predictions)
            }
            TrainingReport::Trained(Ok(card)) => {
                let ensemble = TrainedClassifier { card, predictions: Vec::new() };
                whole_images.set_trained(Classifier::Ensemble, Some(ensemble));
                whole_images.outdate_spot_report(&mut self.effects);
                self.training = None;
                self.predict_new_images();
            }
            TrainingReport::Finished(Ok(())) => {
                whole_images.compare_anew();
                self.training = None;
                // More images may have come in meanwhile.
                self.predict_new_images();
            }
            TrainingReport::Trained(Err(fault)) | TrainingReport::Finished(Err(fault)) => {
                whole_images.compare_anew();
                self.training = None;
                self.effects.push(Notice::warning(fault).into());
            }
        }
    }

    fn start_training(&mut self, task: TrainingTask) {
        self.training = Some(Training { phase: TrainingPhase::Starting, share: 0.0 });
        self.effects.push(Effect::Train(task));
    }
}
