//! The header's range and its count of answers, at every step until it says to stop.

use std::fmt;

use coppice::simulate::Simulation;
use serde::Serialize;

use super::Rate;
use crate::figure::Figure;

pub const HEADINGS: &str =
    "Range holds the truth | Width | Answers left within a factor of 2 | Right when told to stop";
/// A person who never corrects a tile can need thousands of pages.
const MOST_PAGES: usize = 400;

#[derive(Debug, Default, Serialize)]
pub struct FinishLineTally {
    holds: Rate,
    width: Figure,
    answers_left_hold: Rate,
    right_at_stop: Figure,
}

impl FinishLineTally {
    pub fn add(&mut self, session: &mut Simulation) {
        let mut forecasts = Vec::new();
        for _ in 0..MOST_PAGES {
            if let Some(outlook) = session.predictions().outlook {
                // As the header rounds it.
                let [low, high] = outlook.right.map(|share| 100.0 * f64::from(share));
                let shown = low.floor()..=high.ceil();
                self.holds.count(shown.contains(&(100.0 * session.share_right())));
                self.width.push((shown.end() - shown.start()) / 100.0);
                if outlook.answers_left == 0 {
                    self.right_at_stop.push(session.share_right());
                    for (then, forecast) in forecasts {
                        let ratio = f64::from(forecast) / (session.interactions() - then) as f64;
                        self.answers_left_hold.count((0.5..=2.0).contains(&ratio));
                    }
                    return;
                }
                forecasts.push((session.interactions(), outlook.answers_left));
            }
            if !session.step() {
                return;
            }
        }
    }
}

impl fmt::Display for FinishLineTally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, right) = (self.width.percent(), self.right_at_stop.percent());
        write!(out, "{} | {width:.0} | {} | {right}", self.holds, self.answers_left_hold)
    }
}
