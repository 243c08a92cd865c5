//! Whether the spot check's interval holds for the export that is made straight after it.

use std::fmt;

use coppice::guide::Strategy;
use coppice::simulate::{Manner, Simulation};
use serde::Serialize;

use super::Rate;
use crate::figure::Figure;
use crate::trial::Collection;

/// A check is made after so many pages.
const PAGES: [usize; 5] = [2, 5, 10, 20, 40];

#[derive(Debug, Default, Serialize)]
pub struct SpotCheckTally {
    holds: Rate,
    width: Figure,
}

impl SpotCheckTally {
    /// However the pages were answered, the check itself is done with care.
    pub fn add(&mut self, collection: &Collection) {
        for manner in [Manner::Careful, Manner::Quick] {
            let mut session = collection.guided(manner);
            for pages in PAGES {
                while session.ledger().entries().len() < pages && session.step() {}
                let checker = collection.annotator(Manner::Careful);
                let mut check =
                    Simulation::resume(session.ledger().clone(), checker, |ledger, on_screen| {
                        collection.guide.plan(Strategy::Guided, ledger, on_screen)
                    });
                if let Some(report) = check.spot_check(&collection.guide) {
                    let [low, high] = report.interval;
                    self.holds.count((low..=high).contains(&(check.share_right() as f32)));
                    self.width.push(f64::from(high - low));
                }
            }
        }
    }
}

impl fmt::Display for SpotCheckTally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "The spot check's interval holds in {} checks, and is {} points wide.",
            self.holds,
            self.width.percent()
        )
    }
}
