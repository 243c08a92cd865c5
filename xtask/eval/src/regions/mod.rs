//! Every strategy on the regions of some images, scored on the pixels of others.
//! See `docs/regions-results.md`.

mod folder;
mod paper;
mod recut;
mod region;

use std::collections::BTreeMap;
use std::fmt;

use coppice::simulate::Manner;
use ndarray::s;
use serde::Serialize;

pub use folder::MaskedFolder;
pub use recut::Cut;
use region::{PixelScore, Region, as_items, split_by_image};

use crate::figure::Figure;
use crate::labeling::{HCGL, Scorer, Trial, Vote, label_votes, run_until, singles};
use crate::trial::Collection;

/// Interactions.
const BUDGETS: [usize; 3] = [50, 100, 200];
/// Uncertainty herding keeps every pair of its candidates, so it chooses among a sample.
const HERDING_CANDIDATES: usize = 4_000;

#[derive(Debug, Default, Serialize)]
pub struct Report {
    regions: usize,
    /// With the best class for every region: what the borders alone allow.
    pixel_accuracy_cap: Figure,
    supervised_pixel_accuracy: Figure,
    supervised_mean_iou: Figure,
    strategies: BTreeMap<&'static str, Curves>,
    paper: paper::Report,
}

#[derive(Debug, Default, Serialize)]
struct Curves {
    pixel_accuracy_at: BTreeMap<usize, Figure>,
    mean_iou_at: BTreeMap<usize, Figure>,
}

/// A mostly unlabelled region stays in the collection, as it would in the page. The annotator
/// spends answers on calling it something else, and the scoring classifier does not learn from it.
pub fn evaluate(images: &[Vec<Region>], class_count: usize, trials: u64) -> Report {
    let mut report = Report { regions: images.iter().map(Vec::len).sum(), ..Report::default() };
    for seed in 0..trials {
        eprintln!("Trial {} of {trials}", seed + 1);
        let [train_regions, test_regions] = split_by_image(images, 0.8, seed);
        let [train, test] = as_items([&train_regions, &test_regions]);
        let scorer = Scorer::new(train.rows.view(), test, class_count + 1);
        let trial = Trial { collection: Collection::of_regions(train, seed), scorer };
        let score = |mut votes: Vec<Vote>| {
            votes.retain(|vote| vote.class < class_count);
            PixelScore::new(&test_regions, &trial.scorer.classify(&votes))
        };

        let best = Vec::from_iter(test_regions.iter().map(|region| region.commonest_class()));
        report.pixel_accuracy_cap.push(PixelScore::new(&test_regions, &best).accuracy);
        let supervised = score(true_votes(&trial, 0..train_regions.len()));
        report.supervised_pixel_accuracy.push(supervised.accuracy);
        report.supervised_mean_iou.push(supervised.mean_iou);

        run_strategies(&trial, |name, budget, votes| {
            let (curves, score) = (report.strategies.entry(name).or_default(), score(votes));
            curves.pixel_accuracy_at.entry(budget).or_default().push(score.accuracy);
            curves.mean_iou_at.entry(budget).or_default().push(score.mean_iou);
        });
        report.paper.add_trial(images, class_count, seed);
    }
    report
}

/// Hands in what each strategy has collected within each budget.
fn run_strategies(trial: &Trial, mut hand_in: impl FnMut(&'static str, usize, Vec<Vote>)) {
    let mut session = trial.collection.guided(Manner::Quick);
    for budget in BUDGETS {
        let ledger = run_until(&mut session, budget);
        hand_in("guided", budget, trial.export_votes(&ledger));
        hand_in("guided-labels-only", budget, label_votes(&ledger));
        hand_in("ward-cut", budget, label_votes(&trial.ward_cut(budget)));
    }
    for (name, manner, order, least_size) in HCGL {
        let mut session = trial.collection.hcgl(manner, order, least_size);
        for budget in BUDGETS {
            hand_in(name, budget, label_votes(&run_until(&mut session, budget)));
        }
    }

    let ([.., most], truth) = (BUDGETS, &trial.collection.truth);
    let count = truth.len().min(HERDING_CANDIDATES);
    let candidates = trial.collection.guide.atlas().embedding().slice_move(s![..count, ..]);
    for (name, asked) in [
        ("margin", singles::margin(&trial.scorer, truth, most..=most).0),
        ("uncertainty-herding", singles::herding(candidates, &trial.scorer, truth, most)),
        ("random", Vec::from_iter(0..truth.len())),
    ] {
        for budget in BUDGETS {
            hand_in(name, budget, true_votes(trial, asked.iter().copied().take(budget)));
        }
    }
}

fn true_votes(trial: &Trial, items: impl Iterator<Item = usize>) -> Vec<Vote> {
    items.map(|item| Vote { item, class: trial.collection.truth[item], weight: 1.0 }).collect()
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let headings = ["Pixels", "Mean IoU"].map(|name| BUDGETS.map(|at| format!("{name}, {at}")));
        writeln!(out, "| Strategy | {} |", headings.as_flattened().join(" | "))?;
        writeln!(out, "{}|", "| --- ".repeat(1 + 2 * BUDGETS.len()))?;
        for (name, curves) in &self.strategies {
            let figures = curves.pixel_accuracy_at.values().chain(curves.mean_iou_at.values());
            let cells = Vec::from_iter(figures.map(|figure| figure.percent().to_string()));
            writeln!(out, "| {name} | {} |", cells.join(" | "))?;
        }
        let [accuracy, iou, cap] =
            [&self.supervised_pixel_accuracy, &self.supervised_mean_iou, &self.pixel_accuracy_cap]
                .map(Figure::percent);
        writeln!(out, "\nEvery label known: pixels {accuracy}, mean IoU {iou}")?;
        writeln!(out, "The borders of these {} regions allow: pixels {cap}\n", self.regions)?;
        self.paper.fmt(out)
    }
}
