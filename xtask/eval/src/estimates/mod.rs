//! Every estimate that the page shows, beside the truth. See `docs/estimates.md`.

mod accuracy;
pub mod cleaning;
mod finish_line;
mod proposals;
pub mod recut;
mod spot_check;

use std::collections::BTreeMap;
use std::fmt;

use coppice::simulate::Manner;
use serde::Serialize;

use crate::trial::{Collection, Images};

const MANNERS: [(&str, Manner); 4] = [
    ("careful", Manner::Careful),
    ("sloppy", Manner::Sloppy),
    ("quick", Manner::Quick),
    ("tidy", Manner::Tidy),
];

#[derive(Debug, Default, Serialize)]
pub struct Report {
    proposals: BTreeMap<&'static str, proposals::ProposalTally>,
    finish_line: BTreeMap<&'static str, finish_line::FinishLineTally>,
    spot_check: spot_check::SpotCheckTally,
    accuracy: accuracy::AccuracyTally,
    cleaning: cleaning::CleaningTally,
}

/// How often something held.
#[derive(Debug, Clone, Copy, Default, Serialize)]
struct Rate {
    held: usize,
    of: usize,
}

impl Rate {
    fn count(&mut self, held: bool) {
        self.held += usize::from(held);
        self.of += 1;
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:.1}% of {}", 100.0 * crate::figure::share(self.held, self.of), self.of)
    }
}

/// Each trial has another four fifths of the images, and keeps the rest as images added later.
pub fn evaluate(images: &Images, trials: u64) -> Report {
    let mut report = Report::default();
    for seed in 0..trials {
        eprintln!("Trial {} of {trials}", seed + 1);
        let (first, later) = images.split(0.8, seed);
        let collection = Collection::whole(&first, seed);
        for (name, manner) in MANNERS {
            report.proposals.entry(name).or_default().add(&collection, manner);
            report.finish_line.entry(name).or_default().add(&mut collection.guided(manner));
        }
        report.spot_check.add(&collection);
        report.accuracy.add(&first, &later, seed);
        report.cleaning.add(&collection);
    }
    report
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        table(out, proposals::HEADINGS, &self.proposals)?;
        table(out, finish_line::HEADINGS, &self.finish_line)?;
        write!(out, "{}\n\n{}\n\n{}", self.spot_check, self.accuracy, self.cleaning)
    }
}

fn table(
    out: &mut fmt::Formatter<'_>,
    headings: &str,
    rows: &BTreeMap<impl fmt::Display, impl fmt::Display>,
) -> fmt::Result {
    writeln!(
        out,
        "| Annotator | {headings} |\n{}|",
        "| --- ".repeat(headings.matches('|').count() + 2)
    )?;
    rows.iter().try_for_each(|(name, row)| writeln!(out, "| {name} | {row} |"))?;
    writeln!(out)
}
