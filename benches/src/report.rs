//! Figures beside their targets.

use std::cell::RefCell;

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Milliseconds,
    Bytes,
    Share,
    Decibels,
}

impl Unit {
    fn show(self, value: f64) -> String {
        match self {
            Self::Milliseconds if value < 5.0 => format!("{value:.2} ms"),
            Self::Milliseconds if value < 100.0 => format!("{value:.1} ms"),
            Self::Milliseconds if value < 1e3 => format!("{value:.0} ms"),
            Self::Milliseconds => format!("{:.2} s", value / 1e3),
            Self::Bytes => format!("{:.1} MB", value / 1e6),
            Self::Share => format!("{:.1}%", value * 100.0),
            Self::Decibels => format!("{value:.1} dB"),
        }
    }
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// The least that the peer's figure divided by ours should be.
    Ratio(f64),
    AtMost(f64),
}

pub struct Figure {
    work: String,
    unit: Unit,
    ours: f64,
    peer: Option<(String, f64)>,
    target: Option<Target>,
}

impl Figure {
    pub fn new(work: impl Into<String>, unit: Unit, ours: f64) -> Self {
        Self { work: work.into(), unit, ours, peer: None, target: None }
    }

    pub fn time(work: impl Into<String>, milliseconds: f64) -> Self {
        Self::new(work, Unit::Milliseconds, milliseconds)
    }

    pub fn against(self, peer: impl Into<String>, theirs: f64) -> Self {
        Self { peer: Some((peer.into(), theirs)), ..self }
    }

    pub fn target(self, target: impl Into<Option<Target>>) -> Self {
        Self { target: target.into(), ..self }
    }

    fn ratio(&self) -> Option<f64> {
        let is_a_cost = matches!(self.unit, Unit::Milliseconds | Unit::Bytes);
        self.peer.as_ref().filter(|_| is_a_cost).map(|(_, theirs)| theirs / self.ours)
    }

    fn is_met(&self) -> Option<bool> {
        Some(match self.target? {
            Target::Ratio(least) => self.ratio()? >= least,
            Target::AtMost(most) => self.ours <= most,
        })
    }

    fn cells(&self) -> [String; 6] {
        let show = |value| self.unit.show(value);
        let target = self.target.map(|target| match target {
            Target::Ratio(least) => format!("{least}×"),
            Target::AtMost(most) => format!("≤ {}", show(most)),
        });
        [
            Some(self.work.clone()),
            Some(show(self.ours)),
            self.peer.as_ref().map(|(name, theirs)| format!("{} {name}", show(*theirs))),
            self.ratio().map(|ratio| format!("{ratio:.2}×")),
            target,
            self.is_met().map(|met| if met { "met" } else { "MISSED" }.to_owned()),
        ]
        .map(Option::unwrap_or_default)
    }
}

/// Everything measured so far. It also goes to standard error as it comes, since a run is long.
#[derive(Default)]
pub struct Report {
    benchmark: RefCell<String>,
    figures: RefCell<Vec<(String, Figure)>>,
    failures: RefCell<Vec<String>>,
}

impl Report {
    /// Names the benchmark that the next figures belong to.
    pub fn begin(&self, benchmark: &str) {
        self.benchmark.replace(benchmark.to_owned());
    }

    pub fn add(&self, figure: Figure) {
        let benchmark = self.benchmark.borrow().clone();
        eprintln!("{benchmark}: {}", figure.cells().join("  ").trim_end());
        self.figures.borrow_mut().push((benchmark, figure));
    }

    /// Notes a failure and goes on, so that it does not cost the other figures.
    pub fn attempt(&self, what: &str, measure: impl FnOnce() -> Result<()>) {
        if let Err(error) = measure() {
            let failure = format!("{what} failed: {error:#}");
            eprintln!("{failure}");
            self.failures.borrow_mut().push(failure);
        }
    }

    pub fn is_complete(&self) -> bool {
        self.failures.borrow().is_empty()
    }

    pub fn table(&self) -> String {
        let heading = ["Benchmark", "Work", "Coppice", "Peer", "Ratio", "Target", ""];
        let mut rows = vec![heading.map(String::from).to_vec()];
        for (benchmark, figure) in self.figures.borrow().iter() {
            rows.push(std::iter::once(benchmark.clone()).chain(figure.cells()).collect());
        }
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
        let line = |row: &Vec<String>| {
            let pad = |(column, cell)| format!("{cell:0$}  ", width(column).unwrap_or(0));
            row.iter().enumerate().map(pad).collect::<String>().trim_end().to_owned()
        };
        rows.iter().map(line).chain(self.failures.borrow().clone()).collect::<Vec<_>>().join("\n")
    }

    pub fn json(&self) -> String {
        let entry = |(benchmark, figure): &(String, Figure)| {
            json!({
                "benchmark": benchmark, "work": figure.work, "unit": figure.unit,
                "ours": figure.ours,
                "peer": figure.peer.as_ref().map(|(name, value)| json!({ "name": name, "value": value })),
                "ratio": figure.ratio(), "target": figure.target, "met": figure.is_met(),
            })
        };
        let figures: Vec<_> = self.figures.borrow().iter().map(entry).collect();
        format!("{:#}", json!({ "figures": figures, "failures": *self.failures.borrow() }))
    }
}

/// The least value that at least `share` of the values do not exceed.
pub fn percentile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(share * sorted.len() as f64).ceil() as usize - 1]
}

/// The median of each figure over several rounds. Every side takes its turn within a round, so
/// that a busy spell of the machine falls on all alike.
pub fn medians<const N: usize>(
    rounds: u32,
    mut round: impl FnMut() -> Result<[f64; N]>,
) -> Result<[f64; N]> {
    let rounds = (0..rounds).map(|_| round()).collect::<Result<Vec<_>>>()?;
    let column = |index: usize| rounds.iter().map(|round| round[index]).collect::<Vec<_>>();
    Ok(std::array::from_fn(|index| percentile(&column(index), 0.5)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_95th_percentile_of_forty_passes_over_two() {
        let values: Vec<f64> = (1..=40).rev().map(f64::from).collect();
        assert_eq!(percentile(&values, 0.95), 38.0);
        assert_eq!(percentile(&[7.0], 0.5), 7.0);
    }

    #[test]
    fn a_miss_and_a_failure_show_in_both_forms() {
        let report = Report::default();
        report.add(Figure::time("Pass", 20.0).against("peer", 30.0).target(Target::Ratio(2.0)));
        report.attempt("other", || anyhow::bail!("no peer"));
        assert!(report.table().ends_with("1.50×  2×      MISSED\nother failed: no peer"));
        let json: serde_json::Value = serde_json::from_str(&report.json()).unwrap();
        assert_eq!(json["figures"][0]["met"], false);
        assert!(!report.is_complete());
    }
}
