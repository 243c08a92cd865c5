//! The exported model on images that it never saw, beside what its card says.

use std::fmt;

use coppice::learn::Predictions;
use coppice::project::{ItemId, Ledger};
use coppice::simulate::{Annotator, Manner};
use coppice::tune::{Model, ModelPlan, Opinion, Sorter};
use serde::Serialize;

use super::training::{Files, on_two_threads};
use crate::figure::{Figure, share};
use crate::labeling::run_until;
use crate::trial::{Collection, Images};

#[derive(Debug, Default, Serialize)]
pub struct Report {
    accuracy: Figure,
    mean_confidence: Figure,
    card_accuracy: Figure,
    card_margin: Figure,
}

/// With every label, or with those that so many careful interactions give.
pub fn evaluate(images: &Images, trials: u64, interactions: Option<usize>) -> Report {
    let mut report = Report::default();
    for seed in 0..trials {
        let (train, test) = images.split(0.8, seed);
        let collection = Collection::new(train.clone().reduced(), seed);
        let ledger = match interactions {
            Some(budget) => run_until(&mut collection.guided(Manner::Careful), budget),
            None => Annotator::imported((0..).map(ItemId).zip(train.truth.iter().copied())),
        };
        report.measure(&collection, &ledger, &train, &test);
    }
    report
}

/// The class that a model of every label gives each test image. Nothing if tuning is left out.
pub fn classify(train: &Images, test: &Images) -> Option<Vec<usize>> {
    let ledger = Annotator::imported((0..).map(ItemId).zip(train.truth.iter().copied()));
    // With no image to test a twin on, only the model itself is trained.
    let plan = ModelPlan::new(&ledger, &[], |_| Predictions::default());
    let (model, _) = Files(&train.paths).train_model(plan.filter(|_| !train.paths.is_empty())?);
    opinions(&model, test).iter().map(|opinion| model.names[opinion.class].parse().ok()).collect()
}

fn opinions(model: &Model, test: &Images) -> Vec<Opinion> {
    on_two_threads(&Vec::from_iter((0..test.len()).map(ItemId::from_index)), |items| {
        let mut sorter = Sorter::new(model.network.clone());
        items.iter().map(|&item| sorter.opinion(&Files(&test.paths).picture(item))).collect()
    })
}

impl Report {
    fn measure(&mut self, collection: &Collection, ledger: &Ledger, train: &Images, test: &Images) {
        let Some(plan) = ModelPlan::by_guide(&collection.guide, ledger) else { return };
        let (model, card) = Files(&train.paths).train_model(plan);
        let opinions = opinions(&model, test);
        let answers = opinions.iter().map(|opinion| &model.names[opinion.class]);
        let right = answers.zip(&test.truth).filter(|(name, class)| **name == class.to_string());
        self.accuracy.push(share(right.count(), test.len()));
        let confidence: f32 = opinions.iter().map(|opinion| opinion.confidence).sum();
        self.mean_confidence.push(f64::from(confidence) / test.len() as f64);
        if let Some(accuracy) = card.accuracy {
            self.card_accuracy.push(accuracy.share.into());
            self.card_margin.push(accuracy.margin.into());
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "Right on new images, %: {}", self.accuracy.percent())?;
        writeln!(out, "Mean confidence there, %: {}", self.mean_confidence.percent())?;
        writeln!(out, "Accuracy on the card, %: {}", self.card_accuracy.percent())?;
        write!(out, "Its margin, points: {}", self.card_margin.percent())
    }
}
