//! The results of all trials, as JSON or as tables in Markdown.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Serialize, Serializer};

use super::scorer::Score;
use crate::figure::{Figure, share};
use crate::finish::NameReport;

/// A figure for each multiple of the number of classes.
type Curve = BTreeMap<usize, Figure>;

#[derive(Debug, Default, Serialize)]
pub struct Report {
    /// The exported model's, unless tuning is left out.
    pub supervised_accuracy: Figure,
    /// The scoring classifier's.
    pub untuned_supervised_accuracy: Figure,
    pub supervised_recall: Figure,
    pub strategies: BTreeMap<&'static str, Measures>,
    #[serde(flatten)]
    pub names: NameReport,
    pub careful: Outcome,
    pub sloppy: Outcome,
    pub slips_in_top_tenth: Figure,
    pub calibration_error: CalibrationError,
}

#[derive(Debug, Default, Serialize)]
pub struct Measures {
    pub accuracy_at: Curve,
    pub recall_at: Curve,
    pub tiles_at: Curve,
    pub classes_discovered_at: Curve,
    pub share_labelled_at: Curve,
    pub label_accuracy_at: Curve,
    pub interactions_to_99: Figure,
    pub tiles_to_99: Figure,
}

#[derive(Debug, Default, Serialize)]
pub struct Outcome {
    pub share_right: Figure,
    pub accuracy: Figure,
}

#[derive(Debug, Default, Serialize)]
pub struct CalibrationError {
    pub quick: Reliability,
    pub careful: Reliability,
}

/// The predictions of all trials in ten bins of confidence.
#[derive(Debug, Default)]
pub struct Reliability {
    /// The sum of confidences less the number of right predictions.
    excess: [f64; 10],
    count: usize,
}

impl Report {
    pub fn strategy(&mut self, name: &'static str) -> &mut Measures {
        self.strategies.entry(name).or_default()
    }
}

impl Measures {
    /// `labels` are pairs of an item and the class that it was given.
    pub fn record(
        &mut self,
        multiple: usize,
        score: Score,
        labels: &[(usize, usize)],
        tiles: usize,
        truth: &[usize],
    ) {
        let discovered: BTreeSet<usize> = labels.iter().map(|label| label.1).collect();
        let right = labels.iter().filter(|&&(item, class)| truth[item] == class).count();
        for (curve, value) in [
            (&mut self.accuracy_at, score.accuracy),
            (&mut self.recall_at, score.recall),
            (&mut self.tiles_at, tiles as f64),
            (&mut self.classes_discovered_at, discovered.len() as f64),
            (&mut self.share_labelled_at, share(labels.len(), truth.len())),
            (&mut self.label_accuracy_at, share(right, labels.len())),
        ] {
            curve.entry(multiple).or_default().push(value);
        }
    }
}

impl Reliability {
    pub fn add(&mut self, confidence: f32, is_right: bool) {
        let bin = ((confidence * self.excess.len() as f32) as usize).min(self.excess.len() - 1);
        self.excess[bin] += f64::from(confidence) - f64::from(is_right);
        self.count += 1;
    }

    /// The expected calibration error, if anything was predicted.
    fn error(&self) -> Option<f64> {
        (self.count > 0)
            .then(|| self.excess.iter().map(|excess| excess.abs()).sum::<f64>() / self.count as f64)
    }
}

impl Serialize for Reliability {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.error().serialize(serializer)
    }
}

impl fmt::Display for Reliability {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.error() {
            Some(error) => write!(out, "{error:.3} over {} predictions", self.count),
            None => write!(out, "none, as nothing was left to predict"),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let means = |curve: &Curve, scale: f64| {
            let mean =
                |figure: &Figure| format!("{:.0}", scale * figure.mean().unwrap_or_default());
            Vec::from_iter(curve.values().map(mean)).join(" / ")
        };
        writeln!(
            out,
            "| Strategy | 1K | 2K | 4K | 8K | Mean recall | Tiles | Classes | Labelled | Labels right |"
        )?;
        writeln!(out, "{}|", "| --- ".repeat(10))?;
        for (name, measures) in &self.strategies {
            let mut cells = Vec::from_iter(
                measures.accuracy_at.values().map(|figure| figure.percent().to_string()),
            );
            cells.extend([
                means(&measures.recall_at, 100.0),
                means(&measures.tiles_at, 1.0),
                means(&measures.classes_discovered_at, 1.0),
                means(&measures.share_labelled_at, 100.0),
                means(&measures.label_accuracy_at, 100.0),
            ]);
            writeln!(out, "| {name} | {} |", cells.join(" | "))?;
        }
        let (accuracy, recall) =
            (self.supervised_accuracy.percent(), self.supervised_recall.percent());
        writeln!(out, "\nEvery label known: accuracy {accuracy}, mean recall {recall}")?;
        writeln!(
            out,
            "The same without tuning: accuracy {}",
            self.untuned_supervised_accuracy.percent()
        )?;
        for (name, measures) in &self.strategies {
            let Measures { interactions_to_99: cost, tiles_to_99: tiles, .. } = measures;
            if cost.mean().is_some() {
                writeln!(out, "To 99% right, {name}: {cost:.0} interactions, {tiles:.0} tiles")?;
            }
        }
        for (name, outcome) in [("careful", &self.careful), ("sloppy", &self.sloppy)] {
            let (right, accuracy) = (outcome.share_right.percent(), outcome.accuracy.percent());
            writeln!(out, "At that cost, {name}: {right} right, accuracy {accuracy}")?;
        }
        writeln!(out, "Slips in the most doubtful tenth: {}", self.slips_in_top_tenth.percent())?;
        writeln!(out, "Calibration error at 8K, quick: {}", self.calibration_error.quick)?;
        write!(
            out,
            "Calibration error at 8K, careful: {}{}",
            self.calibration_error.careful, self.names
        )
    }
}
