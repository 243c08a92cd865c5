//! The Model view's accuracy, beside that on images added later, and on random labels.

use std::collections::BTreeMap;
use std::fmt;

use coppice::guide::Strategy;
use coppice::learn::held_out::Accuracy;
use coppice::project::{ItemId, ItemSet, Ledger};
use coppice::simulate::{Annotator, Manner, judge_predictions};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde::Serialize;

use crate::figure::{Figure, share};
use crate::trial::{Collection, Images};

const RANDOM_CLASSES: [usize; 3] = [2, 8, 200];

#[derive(Debug, Default, Serialize)]
pub struct AccuracyTally(BTreeMap<String, Claim>);

#[derive(Debug, Default, Serialize)]
struct Claim {
    shown: Figure,
    margin: Figure,
    /// The mean confidence of the predictions for the later images.
    confidence_later: Figure,
    right_later: Figure,
}

impl AccuracyTally {
    pub fn add(&mut self, first: &Images, later: &Images, seed: u64) {
        let all = first.followed_by(later);
        let [before, after] = [first, &all].map(|it| Collection::new(it.clone().reduced(), seed));
        let imported = |truth: &[usize]| {
            Annotator::imported((0..).map(ItemId).zip(truth[..first.len()].iter().copied()))
        };
        let mut measure = |name: &str, ledger: &Ledger, truth: &[usize]| {
            let labelled: ItemSet = ledger.labeling().labelled().map(|(item, _)| item).collect();
            let predictions = before.guide.plan(Strategy::Guided, ledger, None).predictions;
            let held_out = before.guide.cross_validate(&labelled, ledger);
            let Some(shown) = Accuracy::new(&held_out, &predictions, ledger.labeling()) else {
                return;
            };
            let mut predictions = after.guide.plan(Strategy::Guided, ledger, None).predictions;
            predictions.likeliest[..first.len()].fill(None);
            let judged = judge_predictions(&predictions, ledger.labeling(), truth);
            let claim = self.0.entry(name.to_owned()).or_default();
            claim.shown.push(shown.share.into());
            claim.margin.push(shown.margin.into());
            claim
                .confidence_later
                .push(judged.iter().map(|it| f64::from(it.0)).sum::<f64>() / later.len() as f64);
            claim.right_later.push(share(judged.iter().filter(|it| it.1).count(), later.len()));
        };
        measure("True, imported", &imported(&all.truth), &all.truth);
        let mut session = before.guided(Manner::Careful);
        while session.share_right() < 0.8 && session.step() {}
        measure("True, answered to 80% right", session.ledger(), &all.truth);
        while session.share_right() < 0.99 && session.step() {}
        measure("True, answered to 99% right", session.ledger(), &all.truth);
        let mut random = Pcg32::seed_from_u64(seed);
        for classes in RANDOM_CLASSES {
            let truth = Vec::from_iter((0..all.len()).map(|_| random.random_range(0..classes)));
            measure(&format!("Random, {classes:3} classes"), &imported(&truth), &truth);
        }
    }
}

impl fmt::Display for AccuracyTally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "| Labels | Accuracy shown | Its margin | Right on later images | Their confidence |\n| --- | --- | --- | --- | --- |"
        )?;
        for (name, claim) in &self.0 {
            let [shown, margin, right, confidence] =
                [&claim.shown, &claim.margin, &claim.right_later, &claim.confidence_later]
                    .map(Figure::percent);
            write!(out, "\n| {name} | {shown} | {margin} | {right} | {confidence} |")?;
        }
        Ok(())
    }
}
