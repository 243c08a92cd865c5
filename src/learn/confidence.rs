//! The chance that each item's likeliest class is right.
//!
//! A few signs add up to a score, which is calibrated on the person's own labels and then lowered,
//! since labelled items are the easier ones. The weights are logistic regressions over simulated
//! sessions: see `docs/results.md`.

use super::calibration::{Calibration, ScoredLabel, logistic};
use super::evidence::{Evidence, LabelledItem};
use super::shortlist::Shortlist;
use crate::math::Neighbours;
use crate::project::{Ledger, Verdict};

const MOST_TRIALS: usize = 4000;
/// No chance counts as closer than this to 0 or 1.
const MARGIN: f32 = 1e-3;

/// What speaks for an item's likeliest class.
struct Signs {
    /// The class's share of the chances of all classes that have a name.
    lead: f32,
    /// The chance that the item is of any class that has a name.
    named: f32,
    /// The share of its neighbours that have the same likeliest class.
    agreement: f32,
    /// Its mean distance from them, over that of all items.
    remoteness: f32,
}

impl Signs {
    fn score(&self) -> f32 {
        let lead = ((self.lead + MARGIN) / ((1.0 - self.lead).max(0.0) + MARGIN)).ln();
        -0.6 + 0.24 * lead + 0.39 * self.named.max(MARGIN).ln() + 1.2 * self.agreement
            - 0.6 * self.remoteness
    }
}

/// From log-odds that hold for labelled items to a chance that holds for the others. A person who
/// says "mixed" names the other groups by a majority, which hides the classifier's mistakes there.
fn discounted(log_odds: f32, mixed_rate: f32, mixed_share: f32) -> f32 {
    logistic(0.72 * log_odds - 0.2 - 0.6 * mixed_rate - 1.2 * mixed_share)
}

pub(super) fn confidences(
    chances: &[Shortlist],
    neighbours: &Neighbours,
    evidence: &Evidence,
    ledger: &Ledger,
) -> Vec<f32> {
    let likeliest = Vec::from_iter(chances.iter().map(|it| evidence.kinds.likeliest(it)));
    let classes = Vec::from_iter(likeliest.iter().map(|it| it.0));
    let distance = |index| neighbours.distances(index).iter().sum::<f32>();
    let usual = (0..chances.len()).map(distance).sum::<f32>() / chances.len() as f32;
    let score = |(index, &(class, chance)): (usize, &(usize, f32))| {
        let named = chances[index].total(|_| true);
        let agreeing = neighbours.ids(index).iter().filter(|&&id| classes[id as usize] == class);
        let signs = Signs {
            lead: chance / named.max(f32::MIN_POSITIVE),
            named,
            agreement: agreeing.count() as f32 / neighbours.k().max(1) as f32,
            remoteness: distance(index) / usual.max(f32::MIN_POSITIVE),
        };
        signs.score()
    };
    let scores = Vec::from_iter(likeliest.iter().enumerate().map(score));
    let calibration = Calibration::fit(&trials(&classes, &scores, evidence));

    let mixed = ledger.answers().filter(|answer| answer.verdict == Verdict::Mixed).count();
    let mixed_rate = mixed as f32 / evidence.group_count.max(1) as f32;
    let confidence = |((&score, mixed_share), example): ((&f32, f32), &Option<LabelledItem>)| {
        let log_odds = calibration.apply(score);
        let is_like_the_trials = example.is_some_and(|example| example.weight == 1.0);
        if is_like_the_trials {
            logistic(log_odds)
        } else {
            discounted(log_odds, mixed_rate, mixed_share)
        }
    };
    let mixed_shares = mixed_shares(&classes, evidence, ledger);
    scores.iter().zip(mixed_shares).zip(&evidence.examples).map(confidence).collect()
}

/// For each item of a mixed group, the share of the last such group that has the same likeliest
/// class. At most half can truly have it.
fn mixed_shares(classes: &[usize], evidence: &Evidence, ledger: &Ledger) -> Vec<f32> {
    let (mut shares, mut counts) = (vec![0.0; classes.len()], vec![0; evidence.labels.len()]);
    for answer in ledger.answers().filter(|answer| answer.verdict == Verdict::Mixed) {
        let members = answer.shown.iter().copied().chain(answer.unseen.iter());
        let members = Vec::from_iter(members.map(|it| it.index()).filter(|&it| it < classes.len()));
        counts.fill(0);
        members.iter().for_each(|&index| counts[classes[index]] += 1);
        for &index in &members {
            shares[index] = counts[classes[index]] as f32 / members.len() as f32;
        }
    }
    shares
}

/// The labels that a person vouches for, each against what the other answers make of its item.
/// A coarse label cannot tell whether the predicted kind is right.
fn trials(classes: &[usize], scores: &[f32], evidence: &Evidence) -> Vec<ScoredLabel> {
    let mut first_group = vec![None; evidence.labels.len()];
    let mut has_several = vec![false; evidence.labels.len()];
    for (index, example) in evidence.examples.iter().enumerate() {
        let Some(example) = example else { continue };
        let origin = example.group.ok_or(index);
        has_several[example.class] |= *first_group[example.class].get_or_insert(origin) != origin;
    }
    let trial = |((&class, &score), example): ((&usize, &f32), &Option<LabelledItem>)| {
        let example = example
            .filter(|example| example.source.is_vouched_for() && has_several[example.class])
            .filter(|example| !evidence.kinds.is_coarse(example.class))?;
        Some(ScoredLabel { score, was_right: class == example.class, weight: example.weight })
    };
    let trials: Vec<ScoredLabel> =
        classes.iter().zip(scores).zip(&evidence.examples).filter_map(trial).collect();
    let stride = trials.len().div_ceil(MOST_TRIALS).max(1);
    trials.into_iter().step_by(stride).collect()
}
