//! Tuning in words.

use super::text::{count, number, percent};
use crate::fault::Fault;
use crate::learn::Appraisal;

/// What tuning is doing, or has come to. `next` is how many checked labels the next one waits for.
#[derive(Debug, Clone, PartialEq)]
pub enum TuningStatus {
    Waiting {
        next: usize,
    },
    /// It is due, and other work goes first.
    Queued,
    Running,
    Needless,
    Judged {
        appraisal: Appraisal,
        next: usize,
    },
    Off {
        is_in_use: bool,
    },
    Failed(Fault),
}

impl TuningStatus {
    /// For a project of so many images.
    pub fn text(&self, images: usize) -> String {
        match *self {
            Self::Waiting { next } if next > images => {
                format!("It needs {} of at least two labels.", count(next, "image"))
            }
            Self::Waiting { next } => {
                format!("It starts once you have seen or imported {}.", count(next, "label"))
            }
            Self::Queued => "It starts when other work has ended.".to_owned(),
            Self::Running => "It is learning now. You can go on labeling.".to_owned(),
            Self::Needless => "Your labels were too easy to predict for it to help.".to_owned(),
            Self::Judged { appraisal, next } if next > images => verdict(appraisal),
            Self::Judged { appraisal, next } => {
                format!("{} It learns again at {} labels.", verdict(appraisal), number(next))
            }
            Self::Off { is_in_use: true } => "Stopped. What it has learned is in use.".to_owned(),
            Self::Off { is_in_use: false } => "Stopped.".to_owned(),
            Self::Failed(ref fault) => fault.to_string(),
        }
    }
}

fn verdict(Appraisal { tested, right_without, right_with, share }: Appraisal) -> String {
    let [without, with] = [right_without, right_with].map(|it| percent(it as f64 / tested as f64));
    let tested = count(tested, "label");
    match share {
        Some(_) => format!(
            "In use. On {tested} that it had not seen, predictions went from {without} right to {with}."
        ),
        None => format!("Not in use. It did no better on {tested} that it had not seen."),
    }
}
