//! What tuning does for the guide's predictions, and for its doubts about wrong labels.

mod background;
pub mod model;
mod training;

use std::fmt;

pub use background::TunedGuide;
use coppice::guide::{Guide, Strategy};
use coppice::project::{ItemId, Ledger};
use coppice::simulate::Annotator;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde::Serialize;

use crate::figure::{Figure, share};
use crate::trial::{Collection, Images};

#[derive(Debug, Default, Serialize)]
pub struct Report {
    /// The share of trials in which the tuned features win.
    used: Figure,
    untuned: Outcome,
    tuned: Outcome,
}

#[derive(Debug, Default, Serialize)]
struct Outcome {
    /// On the fifth that has no label.
    accuracy: Figure,
    mean_confidence: Figure,
    /// The share of the wrong labels that are among as many of the most doubtful.
    mistakes_found: Figure,
}

/// Four fifths of the images have an imported label, of which a `wrong` share is drawn at random.
pub fn evaluate(images: &Images, trials: u64, wrong: f64) -> Report {
    let mut report = Report::default();
    for seed in 0..trials {
        let images = images.split(1.0, seed).0.reduced();
        let (collection, mut random) =
            (Collection::new(images.clone(), seed), Pcg32::seed_from_u64(seed));
        let classes = 0..=images.truth.iter().copied().max().unwrap_or(0);
        let labels = images.truth[..images.len() * 4 / 5].iter().map(|&class| {
            if random.random_bool(wrong) { random.random_range(classes.clone()) } else { class }
        });
        let ledger = Annotator::imported((0..).map(ItemId).zip(labels));
        let tuned = TunedGuide::new(&collection, &images).tune(&ledger);
        report.used.push(f64::from(tuned.is_some()));
        report.untuned.measure(&collection.guide, &ledger, &images.truth);
        report.tuned.measure(tuned.as_ref().unwrap_or(&collection.guide), &ledger, &images.truth);
    }
    report
}

impl Outcome {
    fn measure(&mut self, guide: &Guide, ledger: &Ledger, truth: &[usize]) {
        let predictions = guide.plan(Strategy::Guided, ledger, None).predictions;
        let judged = coppice::simulate::judge_predictions(&predictions, ledger.labeling(), truth);
        self.accuracy.push(share(judged.iter().filter(|it| it.1).count(), judged.len()));
        let confidence: f32 = judged.iter().map(|it| it.0).sum();
        self.mean_confidence.push(f64::from(confidence) / judged.len() as f64);

        let mut labels = Vec::from_iter(ledger.labeling().labelled().map(|(item, held)| {
            let is_wrong = Annotator::class_of(held.label, ledger.labels()) != truth[item.index()];
            (predictions.doubt(item), is_wrong)
        }));
        labels.sort_by(|a, b| b.0.total_cmp(&a.0));
        let wrong = |labels: &[(f32, bool)]| labels.iter().filter(|it| it.1).count();
        let planted = wrong(&labels);
        if planted > 0 {
            self.mistakes_found.push(share(wrong(&labels[..planted]), planted));
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Trials that use the tuned features, %: {}", self.used.percent())?;
        for (name, outcome) in [("Untuned", &self.untuned), ("Tuned", &self.tuned)] {
            let Outcome { accuracy, mean_confidence, mistakes_found } = outcome;
            let [accuracy, confidence, found] =
                [accuracy, mean_confidence, mistakes_found].map(Figure::percent);
            write!(
                out,
                "\n{name}, %: right {accuracy}, confidence {confidence}, mistakes found {found}"
            )?;
        }
        Ok(())
    }
}
