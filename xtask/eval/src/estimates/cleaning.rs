//! A labelled set with planted mistakes: how many the Label view finds, and how good its suggestions are.

use std::fmt;

use coppice::guide::Strategy;
use coppice::project::ItemId;
use coppice::simulate::{Annotator, Manner, Simulation};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde::Serialize;

use super::Rate;
use crate::figure::Figure;
use crate::trial::{Collection, classes};

const MISTAKE_RATE: f64 = 0.05;

#[derive(Debug, Default, Serialize)]
pub struct CleaningTally {
    mended: Rate,
    suggestions_right: Rate,
    pages: Figure,
}

/// Each item's class, with a few changed at random.
pub fn with_mistakes(collection: &Collection) -> Vec<usize> {
    let (truth, mut random) = (&collection.truth, Pcg32::seed_from_u64(collection.seed));
    let class_count = truth.iter().max().map_or(0, |last| last + 1);
    let plant = |&class: &usize| match random.random_bool(MISTAKE_RATE) {
        true => (class + random.random_range(1..class_count)) % class_count,
        false => class,
    };
    truth.iter().map(plant).collect()
}

impl CleaningTally {
    pub fn add(&mut self, collection: &Collection) {
        let (truth, claims) = (&collection.truth, with_mistakes(collection));
        let start = Annotator::imported((0..).map(ItemId).zip(claims.iter().copied()));
        let mut session = Simulation::resume(
            start,
            collection.annotator(Manner::Careful),
            |ledger, on_screen| collection.guide.plan(Strategy::Guided, ledger, on_screen),
        );
        while let Some(question) = session.current() {
            for tile in &question.tiles {
                let Some(label) = tile.proposal.or(question.proposal) else { continue };
                self.suggestions_right.count(
                    Annotator::class_of(label, session.ledger().labels())
                        == truth[tile.item.index()],
                );
            }
            session.step();
        }
        for (item, class) in
            classes(session.ledger()).filter(|&(item, _)| claims[item] != truth[item])
        {
            self.mended.count(class == truth[item]);
        }
        self.pages.push(session.ledger().answers().count() as f64);
    }
}

impl fmt::Display for CleaningTally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { mended, suggestions_right, pages } = self;
        write!(
            out,
            "Cleaning mends {mended} planted mistakes in {pages} pages. {suggestions_right} suggestions are right."
        )
    }
}
