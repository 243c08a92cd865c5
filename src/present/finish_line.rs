//! The header's words on how much is right and how far there is to go.

use super::text::{count, percent_range};
use crate::guide::{Question, Reason, SpotReport};
use crate::learn::Outlook;

/// What the header says of the progress.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FinishLine {
    /// Such as "91–97% right".
    pub right: String,
    pub advice: String,
    pub milestone: Milestone,
}

/// How far the work has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Milestone {
    Answering,
    TimeToCheck,
    Checked,
}

impl FinishLine {
    /// `report` is a spot check's that is true of the collection as it is now. `question` is the
    /// one on screen, and `is_finished` tells whether there is none left.
    pub fn new(
        outlook: Option<Outlook>,
        report: Option<&SpotReport>,
        question: Option<&Question>,
        is_finished: bool,
    ) -> Option<Self> {
        let line = |range, advice: &str, milestone| Self {
            right: format!("{} right", percent_range(range)),
            advice: advice.to_owned(),
            milestone,
        };
        if let Some(report) = report {
            return Some(line(report.interval, "checked", Milestone::Checked));
        }
        let Outlook { right, answers_left, .. } = outlook?;
        Some(match (answers_left, question.map(|question| question.reason)) {
            (_, Some(Reason::SpotCheck)) => line(right, "checking", Milestone::Answering),
            (0, Some(Reason::Mistake | Reason::Recheck)) => {
                line(right, "likely mistakes left", Milestone::Answering)
            }
            (0, Some(Reason::Refine)) => line(right, "broad labels left", Milestone::Answering),
            (0, Some(Reason::Unusual)) => {
                line(right, "looking for rare things", Milestone::Answering)
            }
            (left, _) if left == 0 || is_finished => {
                line(right, "time to check and stop", Milestone::TimeToCheck)
            }
            (left, _) => line(
                right,
                &format!("roughly {} left", count(roughly(left), "answer")),
                Milestone::Answering,
            ),
        })
    }
}

/// Rounded up to one significant figure.
fn roughly(number: u32) -> usize {
    number.next_multiple_of(10_u32.pow(number.max(1).ilog10())) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_rounds_against_itself_and_claims_nothing_without_evidence() {
        let outlook = |answers_left| Outlook {
            right: [0.919, 0.961],
            answers_left,
            inherited_right: 1.0,
            prediction_margin: 0.0,
        };
        let line = |left| FinishLine::new(Some(outlook(left)), None, None, false).unwrap();
        assert_eq!(
            (line(132).right.as_str(), line(132).advice.as_str()),
            ("91–97% right", "roughly 200 answers left")
        );
        assert_eq!(line(0).milestone, Milestone::TimeToCheck);
        assert_eq!(FinishLine::new(None, None, None, true), None);
    }
}
