//! The 13-Scenes experiment of the HCGL paper (its figures 6 and 7): unreduced features, an SVM,
//! and the majority of the whole group.

mod plot;
mod svm;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fmt, fs};

use anyhow::{Context, Result};
use coppice::guide::{Order, hcgl_questions};
use coppice::project::Ledger;
use coppice::simulate::Manner;
use serde::Serialize;

use crate::figure::{Figure, share};
use crate::trial::{Collection, Images, classes};
use plot::Chart;
use svm::Svm;

const ORDERS: [(&str, Order); 3] =
    [("Δ", Order::Delta), ("Size", Order::Size), ("Path length", Order::PathLength)];
/// Interactions as a percentage of the training images.
const EFFORTS: [f64; 10] = [0.25, 0.5, 1.0, 2.0, 3.5, 5.0, 7.5, 10.0, 20.0, 30.0];
const PERCENT_TICKS: [f64; 5] = [0.0, 25.0, 50.0, 75.0, 100.0];

#[derive(Debug, Default, Serialize)]
pub struct Report {
    supervised_accuracy: Figure,
    orders: BTreeMap<&'static str, [Point; EFFORTS.len()]>,
}

#[derive(Debug, Default, Serialize)]
struct Point {
    effort_percent: f64,
    accuracy: Figure,
    share_of_classes: Figure,
    share_labelled: Figure,
    label_accuracy: Figure,
}

pub fn evaluate(images: &Images, trials: u64) -> Report {
    let class_count = BTreeSet::from_iter(&images.truth).len();
    let mut report = Report::default();
    for seed in 0..trials {
        eprintln!("Trial {} of {trials}", seed + 1);
        let (train, test) = images.split(0.8, seed);
        let svm = Svm::new(&train, &test);
        let collection = Collection::new(train, seed);
        let truth = &collection.truth;
        report
            .supervised_accuracy
            .push(svm.accuracy(&Vec::from_iter(truth.iter().copied().enumerate())));
        for (name, order) in ORDERS {
            let (mut annotator, mut ledger) =
                (collection.annotator(Manner::WholeGroup), Ledger::default());
            for (point, effort) in report.orders.entry(name).or_default().iter_mut().zip(EFFORTS) {
                // The paper's annotator has no lag: each group is chosen after the last answer.
                while (ledger.entries().len() as f64) < effort / 100.0 * truth.len() as f64 {
                    let questions =
                        hcgl_questions(collection.guide.atlas(), order, 0, &ledger, None);
                    let Some(question) = questions.first() else { break };
                    annotator.answer(question, &mut ledger);
                }
                let labels = Vec::from_iter(classes(&ledger));
                let wrong = labels.iter().filter(|&&(item, class)| truth[item] != class).count();
                point.effort_percent = effort;
                point.accuracy.push(svm.accuracy(&labels));
                point.share_of_classes.push(share(ledger.labels().len(), class_count));
                point.share_labelled.push(share(labels.len(), truth.len()));
                point.label_accuracy.push(1.0 - share(wrong, labels.len()));
            }
        }
    }
    report
}

impl Report {
    pub fn write_plots(&self, folder: &Path) -> Result<()> {
        let mut accuracy = self.chart("Test accuracy, %", |point| &point.accuracy);
        let ceiling = self.supervised_accuracy.percent().mean().unwrap_or_default();
        accuracy
            .lines
            .push(("All labels", vec![(0.0, ceiling), (EFFORTS[EFFORTS.len() - 1], ceiling)]));
        let charts = [
            ("accuracy", accuracy),
            ("discovery", self.chart("Classes discovered, %", |point| &point.share_of_classes)),
            ("labelled", self.chart("Images labelled, %", |point| &point.share_labelled)),
            (
                "label-accuracy",
                self.chart("Labels that are right, %", |point| &point.label_accuracy),
            ),
        ];
        fs::create_dir_all(folder).with_context(|| format!("Cannot make {}.", folder.display()))?;
        for (name, chart) in charts {
            let path = folder.join(format!("hcgl-{name}.svg"));
            fs::write(&path, chart.to_svg())
                .with_context(|| format!("Cannot write {}.", path.display()))?;
        }
        Ok(())
    }

    fn chart<'a>(&self, title: &'a str, measure: fn(&Point) -> &Figure) -> Chart<'a> {
        let place = |point: &Point| Some((point.effort_percent, measure(point).percent().mean()?));
        Chart {
            title,
            x_title: "Interactions, % of the training images",
            x_ticks: &[0.0, 5.0, 10.0, 15.0, 20.0, 25.0, 30.0],
            y_ticks: &PERCENT_TICKS,
            lines: ORDERS
                .map(|(name, _)| (name, self.orders[name].iter().filter_map(place).collect()))
                .into(),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            out,
            "| Order | Effort | Accuracy | Classes | Labelled | Labels right |\n{}|",
            "| --- ".repeat(6)
        )?;
        for (name, points) in &self.orders {
            for point in points {
                let figures = [
                    &point.accuracy,
                    &point.share_of_classes,
                    &point.share_labelled,
                    &point.label_accuracy,
                ];
                let cells = figures.map(|figure| figure.percent().to_string()).join(" | ");
                writeln!(out, "| {name} | {}% | {cells} |", point.effort_percent)?;
            }
        }
        write!(out, "\nEvery label known: {}", self.supervised_accuracy.percent())
    }
}
