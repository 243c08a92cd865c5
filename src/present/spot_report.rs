//! A spot check's report in words, with what to do next.

use super::text::{percent, percent_range};
use crate::guide::{NextStep, SpotReport};

/// The head of the report's dialog.
pub struct ReportHead {
    pub figure: String,
    pub advice: &'static str,
    pub button: &'static str,
    /// With none, the button starts a new check.
    pub next_step: Option<NextStep>,
}

impl ReportHead {
    /// `is_current` tells that nothing has changed since the check.
    pub fn new(report: &SpotReport, is_current: bool, has_questions: bool) -> Self {
        let next_step = is_current.then(|| report.next_step(has_questions));
        let (advice, button) = match next_step {
            None => (
                "Labels or predictions have changed since, so this is no longer the state.",
                "Check again",
            ),
            Some(NextStep::Export) => {
                ("More answers would gain little. It is time to export.", "Go to export")
            }
            Some(NextStep::Label) => ("More answers will still put some right.", "Go on labeling"),
            Some(NextStep::Review(_)) => {
                ("Nothing is left to ask, but the first label below may hide strays.", "Review it")
            }
        };
        let share = match report.is_precise() {
            true => format!("About {}", percent(report.share_right.into())),
            false => percent_range(report.interval),
        };
        let figure = format!("{share} {}", if is_current { "right" } else { "was right" });
        Self { figure, advice, button, next_step }
    }
}
