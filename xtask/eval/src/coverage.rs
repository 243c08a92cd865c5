//! How much of a whole folder carries its right label after a few quick answers.

use std::fmt;

use coppice::simulate::Manner;
use serde::Serialize;

use crate::figure::{Figure, share};
use crate::trial::{Collection, Images, classes};

#[derive(Debug, Default, Serialize)]
pub struct Report {
    share_labelled_rightly: Figure,
    /// Counting the prediction of an image that has no label.
    share_right: Figure,
}

/// Trials differ in the order in which the images arrive.
pub fn evaluate(images: &Images, trials: u64, answers: usize) -> Report {
    let mut report = Report::default();
    for seed in 0..trials {
        let collection = Collection::whole(images, seed);
        let mut session = collection.guided(Manner::Quick);
        while session.interactions() < answers && session.step() {}
        let right =
            classes(session.ledger()).filter(|&(item, class)| collection.truth[item] == class);
        report.share_labelled_rightly.push(share(right.count(), images.len()));
        report.share_right.push(session.share_right());
    }
    report
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "Labelled rightly: {}", self.share_labelled_rightly.percent())?;
        write!(out, "Labelled or predicted rightly: {}", self.share_right.percent())
    }
}
