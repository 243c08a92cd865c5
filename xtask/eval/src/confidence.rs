//! What "Accept predictions" claims early in the work, beside the truth.

use std::collections::BTreeMap;
use std::fmt;

use coppice::simulate::{Manner, Simulation, judge_predictions};
use serde::Serialize;

use crate::figure::{Figure, share};
use crate::trial::{Collection, Images};

const MANNERS: [(&str, Manner); 4] = [
    ("careful", Manner::Careful),
    ("largest-subset", Manner::LargestSubset),
    ("quick", Manner::Quick),
    ("tidy", Manner::Tidy),
];
const PAGES: [usize; 3] = [10, 25, 70];

/// By manner, then by the number of pages answered.
#[derive(Debug, Default, Serialize)]
pub struct Report(BTreeMap<&'static str, BTreeMap<usize, Claim>>);

/// About the images that have no label.
#[derive(Debug, Default, Serialize)]
struct Claim {
    mean_confidence: Figure,
    share_right: Figure,
}

pub fn evaluate(images: &Images, trials: u64) -> Report {
    let mut report = Report::default();
    for seed in 0..trials {
        let collection = Collection::whole(images, seed);
        for (name, manner) in MANNERS {
            let mut session = collection.guided(manner);
            for pages in PAGES {
                while session.ledger().entries().len() < pages && session.step() {}
                let claim = report.0.entry(name).or_default().entry(pages).or_default();
                claim.record(&session, &collection.truth);
            }
        }
    }
    report
}

impl Claim {
    fn record(&mut self, session: &Simulation, truth: &[usize]) {
        let judged = judge_predictions(session.predictions(), session.ledger().labeling(), truth);
        if !judged.is_empty() {
            let confidence: f64 = judged.iter().map(|&(confidence, _)| f64::from(confidence)).sum();
            let right = judged.iter().filter(|&&(_, is_right)| is_right).count();
            self.mean_confidence.push(confidence / judged.len() as f64);
            self.share_right.push(share(right, judged.len()));
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "| Annotator | Pages | Mean confidence | Right |\n| --- | --- | --- | --- |")?;
        for (name, claims) in &self.0 {
            for (pages, Claim { mean_confidence, share_right }) in claims {
                let (claimed, right) = (mean_confidence.percent(), share_right.percent());
                write!(out, "\n| {name} | {pages} | {claimed:.0} | {right:.0} |")?;
            }
        }
        Ok(())
    }
}
