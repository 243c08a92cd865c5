//! Every strategy on one folder: early accuracy, cost to finish, slips and calibration.

mod guided;
mod report;
mod scorer;
pub mod singles;

use coppice::guide::{Order, Reason};
use coppice::project::{Action, Assignment, ItemId, Ledger};
use coppice::simulate::{Annotator, Manner, Simulation};

pub use report::Report;
pub use scorer::{Scorer, Vote, best};

use crate::trial::{Collection, Images, classes};
use crate::{finish, tuning};

/// Interactions for each class.
pub const BUDGETS: [usize; 4] = [1, 2, 4, 8];

/// HCGL in its three orders, then with a least size, then with the annotators of the two methods
/// that its paper compares it with.
pub const HCGL: [(&str, Manner, Order, u32); 6] = [
    ("hcgl-delta", Manner::Quick, Order::Delta, 0),
    ("hcgl-size", Manner::Quick, Order::Size, 0),
    ("hcgl-path-length", Manner::Quick, Order::PathLength, 0),
    ("hcgl-delta-10", Manner::Quick, Order::Delta, 10),
    ("pure-groups-only", Manner::PureOnly, Order::Delta, 0),
    ("largest-subset", Manner::LargestSubset, Order::Delta, 0),
];

pub struct Trial {
    pub collection: Collection,
    pub scorer: Scorer,
}

pub fn evaluate(images: &Images, trials: u64, is_uneven: bool) -> Report {
    let mut report = Report::default();
    for seed in 0..trials {
        eprintln!("Trial {} of {trials}", seed + 1);
        let images = if is_uneven { &finish::uneven(images, seed) } else { images };
        let (trial, reduced) = Trial::new(images, seed);
        trial.measure_quick(&mut report);
        let (train, test) = images.split(0.8, seed);
        trial.measure_careful(&train, &reduced, &mut report);
        trial.measure_groups(&mut report);
        trial.measure_singles(&mut report);
        trial.measure_supervised(&train, &test, &mut report);
    }
    report
}

impl Trial {
    /// It also gives the reduced images that its collection is made of.
    fn new(images: &Images, seed: u64) -> (Self, Images) {
        let class_count = images.truth.iter().max().map_or(0, |last| last + 1);
        let (train, test) = images.split(0.8, seed);
        let (train, test) = train.reduced_with(test);
        let scorer = Scorer::new(train.rows.view(), test, class_count);
        (Self { collection: Collection::new(train.clone(), seed), scorer }, train)
    }

    /// With every label known: the exported model, or without tuning the scoring classifier.
    fn measure_supervised(&self, train: &Images, test: &Images, report: &mut Report) {
        let vote = |(item, &class): (usize, &usize)| Vote { item, class, weight: 1.0 };
        let votes = Vec::from_iter(self.collection.truth.iter().enumerate().map(vote));
        let untuned = self.scorer.score(&votes);

        let tuned = tuning::model::classify(train, test);
        let score = tuned.map_or(untuned, |classes| self.scorer.score_answers(classes));
        report.untuned_supervised_accuracy.push(untuned.accuracy);
        report.supervised_accuracy.push(score.accuracy);
        report.supervised_recall.push(score.recall);
    }

    /// Each multiple of the number of classes, with the interactions that it allows.
    fn budgets(&self) -> [(usize, usize); BUDGETS.len()] {
        BUDGETS.map(|multiple| (multiple, multiple * self.scorer.class_count))
    }

    fn measure_groups(&self, report: &mut Report) {
        for (name, manner, order, least_size) in HCGL {
            let mut session = self.collection.hcgl(manner, order, least_size);
            for (multiple, budget) in self.budgets() {
                let ledger = run_until(&mut session, budget);
                self.record(report, name, multiple, &ledger, &label_votes(&ledger));
            }
        }
        for (multiple, budget) in self.budgets() {
            let ledger = self.ward_cut(budget);
            self.record(report, "ward-cut", multiple, &ledger, &label_votes(&ledger));
        }
    }

    /// The answers to a flat cut of the tree into `budget` groups.
    pub fn ward_cut(&self, budget: usize) -> Ledger {
        let atlas = self.collection.guide.atlas();
        let (mut annotator, mut ledger) =
            (self.collection.annotator(Manner::Quick), Ledger::default());
        for node in atlas.tree().cut(budget) {
            let members = atlas.tree().members(node).iter().map(|&point| ItemId(point));
            annotator.answer(&atlas.question(members, Reason::Group), &mut ledger);
        }
        ledger
    }

    fn measure_singles(&self, report: &mut Report) {
        let Collection { guide, truth, .. } = &self.collection;
        let [.., (_, most)] = self.budgets();
        let (margin, cost) = singles::margin(&self.scorer, truth, most..=truth.len());
        let herding = singles::herding(guide.atlas().embedding(), &self.scorer, truth, most);
        let random = Vec::from_iter(0..truth.len());
        let vote = |&item: &usize| Vote { item, class: truth[item], weight: 1.0 };

        for (name, asked) in
            [("uncertainty-herding", herding), ("margin", margin), ("random", random)]
        {
            for (multiple, budget) in self.budgets() {
                let votes = Vec::from_iter(asked.iter().take(budget).map(vote));
                let labels = Vec::from_iter(votes.iter().map(|vote| (vote.item, vote.class)));
                report.strategy(name).record(
                    multiple,
                    self.scorer.score(&votes),
                    &labels,
                    votes.len(),
                    truth,
                );
            }
        }
        report.strategy("margin").interactions_to_99.push(cost as f64);
        report.strategy("margin").tiles_to_99.push(cost as f64);
    }

    fn record(
        &self,
        report: &mut Report,
        name: &'static str,
        multiple: usize,
        ledger: &Ledger,
        votes: &[Vote],
    ) {
        let tiles = ledger.answers().map(|answer| answer.shown.len()).sum();
        let labels = Vec::from_iter(classes(ledger));
        report.strategy(name).record(
            multiple,
            self.scorer.score(votes),
            &labels,
            tiles,
            &self.collection.truth,
        );
    }
}

/// The log after the last answer that fits in the budget.
pub fn run_until(session: &mut Simulation, budget: usize) -> Ledger {
    while session.interactions() < budget && session.step() {}
    let mut ledger = session.ledger().clone();
    if session.interactions() > budget {
        ledger.record(0, Action::Undo);
    }
    ledger
}

/// The labels alone, with the members of a large group counting for less.
pub fn label_votes(ledger: &Ledger) -> Vec<Vote> {
    let vote = |(item, held): (ItemId, Assignment)| Vote {
        item: item.index(),
        class: Annotator::class_of(held.label, ledger.labels()),
        weight: (held.group_size as f32).sqrt().recip(),
    };
    ledger.labeling().labelled().map(vote).collect()
}
