//! Whether answering "car" in place of "mixed" saves interactions.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::Result;
use coppice::guide::Strategy;
use coppice::project::{Action, ItemId, Ledger};
use coppice::simulate::{Manner, Simulation};
use serde::Serialize;

use crate::classes::{Classes, steps};
use crate::figure::{Figure, share};
use crate::labeling::BUDGETS;
use crate::trial::{Collection, Images};

const ANNOTATORS: [(&str, Manner); 2] = [("mixed", Manner::Quick), ("coarse", Manner::Coarse)];

/// By interactions for each class, and then by annotator.
#[derive(Debug, Default, Serialize)]
pub struct Report(BTreeMap<usize, BTreeMap<&'static str, Measures>>);

#[derive(Debug, Default, Serialize)]
struct Measures {
    /// The share of images whose most specific guess is their class.
    leaf_accuracy: Figure,
    /// The mean number of steps through the tree from that guess to the class.
    leaf_distance: Figure,
    /// The same from the label, or else the prediction, which may both be coarse.
    export_distance: Figure,
    share_labelled: Figure,
}

/// A log that holds the classes' tree, with each label called by a number as the annotator needs.
fn numbered(classes: &Classes) -> Result<Ledger> {
    let (tree, numbers) = (&classes.tree, BTreeMap::from_iter(classes.labels.iter().zip(0..)));
    let mut ledger = Ledger::default();
    let (mut edit, mut made) = (ledger.edit(), BTreeMap::new());
    for (spare, (label, _)) in (classes.labels.len()..).zip(tree.outline()) {
        let name = numbers.get(&label).unwrap_or(&spare).to_string();
        let parent = tree.parent(label).map(|parent| made[&parent]);
        made.insert(label, edit.label(&name, parent)?);
    }
    ledger.record(0, Action::Do(edit.finish()));
    Ok(ledger)
}

/// Trials differ in the order in which the images arrive, and in which of them do.
pub fn evaluate(images: &Images, classes: &Classes, trials: u64) -> Result<Report> {
    const SHARE_USED: f64 = 0.8;
    let (start, class_count) = (numbered(classes)?, classes.labels.len());
    let mut report = Report::default();
    for seed in 0..trials {
        eprintln!("Trial {} of {trials}", seed + 1);
        let collection = Collection::whole(&images.split(SHARE_USED, seed).0, seed);
        for (name, manner) in ANNOTATORS {
            let mut session =
                Simulation::resume(start.clone(), collection.annotator(manner), |ledger, open| {
                    collection.guide.plan(Strategy::Guided, ledger, open)
                });
            for multiple in BUDGETS {
                while session.interactions() < multiple * class_count && session.step() {}
                let measures = report.0.entry(multiple).or_default().entry(name).or_default();
                measures.record(&collection, &session);
            }
        }
    }
    Ok(report)
}

impl Measures {
    fn record(&mut self, collection: &Collection, session: &Simulation) {
        let (labeling, tree) = (session.ledger().labeling(), session.ledger().labels());
        let beliefs = collection.guide.beliefs(session.ledger());
        let (mut right, mut leaf_steps, mut export_steps) = (0, 0, 0);
        for (index, class) in collection.truth.iter().enumerate() {
            let (item, truth) = (ItemId::from_index(index), tree.find(&class.to_string()));
            let kind = beliefs.kind(item).map(|kind| kind.label);
            let guess = kind.or(beliefs.predictions.label_or_prediction(item, labeling));
            let exported = session.predictions().label_or_prediction(item, labeling);
            right += usize::from(guess == truth);
            leaf_steps += steps(guess, truth, tree);
            export_steps += steps(exported, truth, tree);
        }
        let count = collection.truth.len();
        self.leaf_accuracy.push(share(right, count));
        self.leaf_distance.push(share(leaf_steps, count));
        self.export_distance.push(share(export_steps, count));
        self.share_labelled.push(share(labeling.labelled().count(), count));
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let headings = "Leaf accuracy | Leaf distance | Export distance | Labelled";
        write!(out, "| Answers | Annotator | {headings} |\n{}|", "| --- ".repeat(6))?;
        for (multiple, annotators) in &self.0 {
            for (name, measures) in annotators {
                write!(
                    out,
                    "\n| {multiple}K | {name} | {} | {:.2} | {:.2} | {:.0} |",
                    measures.leaf_accuracy.percent(),
                    measures.leaf_distance,
                    measures.export_distance,
                    measures.share_labelled.percent()
                )?;
            }
        }
        Ok(())
    }
}
