//! What "Accept predictions" claims early in the work, beside the truth.

use std::collections::BTreeMap;
use std::fmt;

use coppice::project::ItemId;
use coppice::simulate::{Annotator, Manner, Session};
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
    fn record(&mut self, session: &Session, truth: &[usize]) {
        let labeling = session.ledger().labeling();
        let (mut count, mut right, mut confidence) = (0, 0, 0.0);
        for (index, &class) in truth.iter().enumerate() {
            if let Some(found) = session.predictions().get(ItemId::from_index(index), labeling) {
                count += 1;
                right += usize::from(Annotator::class_of(found.label, labeling.labels()) == class);
                confidence += f64::from(found.confidence);
            }
        }
        if count > 0 {
            self.mean_confidence.push(confidence / count as f64);
            self.share_right.push(share(right, count));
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
