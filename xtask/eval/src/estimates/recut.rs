//! The finish line and "Accept predictions" on regions, before and after a new cut.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::Result;
use coppice::guide::Strategy;
use coppice::project::Ledger;
use coppice::simulate::{Annotator, Manner, Simulation, judge_predictions};
use coppice::vision::DEFAULT_REGIONS;
use serde::Serialize;

use super::{MANNERS, Rate, finish_line, table};
use crate::features::Features;
use crate::figure::Figure;
use crate::regions::{Cut, MaskedFolder};

/// The first trial cuts anew after this many pages, and each later one after as many more.
const PAGES_BEFORE_CUT: usize = 11;
/// What "Accept predictions" offers first.
const SURE: f32 = 0.9;

#[derive(Debug, Default, Serialize)]
pub struct Report {
    finish_line: BTreeMap<String, finish_line::FinishLineTally>,
    /// At the moment of the new cut.
    sure_predictions: BTreeMap<String, Claim>,
}

#[derive(Debug, Default, Serialize)]
struct Claim {
    confidence: Figure,
    right: Rate,
}

pub fn evaluate(folder: &MaskedFolder, features: Features, trials: u64) -> Result<Report> {
    let cut = |regions| Cut::new(folder, features, regions);
    let first = cut(DEFAULT_REGIONS)?;
    let new_cuts = [("finer", cut(2 * DEFAULT_REGIONS)?), ("coarser", cut(DEFAULT_REGIONS / 2)?)];
    let mut report = Report::default();
    for (name, manner) in MANNERS {
        eprintln!("The {name} annotator");
        for seed in 0..trials {
            let before = report.finish_line.entry(format!("{name}, before")).or_default();
            // Only slips differ from one trial to the next.
            if seed == 0 || manner == Manner::Sloppy {
                before.add(&mut session(&first, Ledger::default(), manner, seed));
            }
            let mut old = session(&first, Ledger::default(), manner, seed);
            while old.ledger().entries().len() < PAGES_BEFORE_CUT * (seed as usize + 1)
                && old.step()
            {}
            for (size, cut) in &new_cuts {
                let row = format!("{name}, {size}");
                let mut new = session(cut, first.carry_over(old.ledger(), cut), manner, seed);
                let claim = report.sure_predictions.entry(row.clone()).or_default();
                let judged = judge_predictions(
                    new.predictions(),
                    new.ledger().labeling(),
                    &cut.collection.truth,
                );
                for (confidence, is_right) in judged.into_iter().filter(|it| it.0 >= SURE) {
                    claim.confidence.push(confidence.into());
                    claim.right.count(is_right);
                }
                report.finish_line.entry(row).or_default().add(&mut new);
            }
        }
    }
    Ok(report)
}

fn session(cut: &Cut, start: Ledger, manner: Manner, seed: u64) -> Simulation<'_> {
    let annotator = Annotator::new(manner, cut.collection.truth.clone(), seed);
    Simulation::resume(start, annotator, |ledger, on_screen| {
        cut.collection.guide.plan(Strategy::Guided, ledger, on_screen)
    })
}

impl fmt::Display for Claim {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} | {}", self.confidence.percent(), self.right)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        table(out, finish_line::HEADINGS, &self.finish_line)?;
        table(out, "Confidence of the sure predictions | Right", &self.sure_predictions)
    }
}
