//! A measure over several trials.

use std::fmt;

use serde::{Serialize, Serializer};

/// One value for each trial. It is written to JSON as their mean.
#[derive(Debug, Clone, Default)]
pub struct Figure(Vec<f64>);

impl Figure {
    pub fn push(&mut self, value: f64) {
        self.0.push(value);
    }

    pub fn mean(&self) -> Option<f64> {
        (!self.0.is_empty()).then(|| self.0.iter().sum::<f64>() / self.0.len() as f64)
    }

    /// The sample standard deviation.
    pub fn spread(&self) -> f64 {
        let mean = self.mean().unwrap_or_default();
        let squares: f64 = self.0.iter().map(|value| (value - mean).powi(2)).sum();
        (squares / self.0.len().saturating_sub(1).max(1) as f64).sqrt()
    }

    pub fn percent(&self) -> Self {
        Self(self.0.iter().map(|share| 100.0 * share).collect())
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = formatter.precision().unwrap_or(1);
        match self.mean() {
            Some(mean) => write!(formatter, "{mean:.digits$} ± {:.digits$}", self.spread()),
            None => formatter.write_str("–"),
        }
    }
}

impl Serialize for Figure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.mean().serialize(serializer)
    }
}

/// `part` as a share of `whole`, or 0 of nothing.
pub fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}
