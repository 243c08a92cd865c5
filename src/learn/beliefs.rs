//! Joins the discriminant, the neighbours' votes and the calibration.

use ndarray::ArrayView2;

use super::calibration::{Calibration, Trial};
use super::discriminant::held_out_scores;
use super::evidence::{Evidence, Example};
use super::shortlist::Shortlist;
use super::{Prediction, Predictions};
use crate::math::Neighbours;
use crate::project::{ItemId, ItemSet, Labeling, Ledger, Source};

/// How fast a neighbour's vote fades with its squared distance.
const VOTE_DECAY: f32 = 4.0;
/// The share of the votes that a class has even if no neighbour is for it.
const LEAST_VOTE: f32 = 0.1;
/// The share of single answers taken to be slips before the pictures are looked at.
const SLIP_RATE: f32 = 0.04;
/// The same for the members of a group that was named by most of its tiles.
const GROUP_ERROR_RATE: f32 = 0.3;
/// A smaller group that looks misnamed is as likely just a few odd pictures.
const LEAST_SLIP_SIZE: usize = 4;
const MOST_TRIALS: usize = 4000;

#[derive(Debug, Clone, Default)]
pub struct Beliefs {
    pub predictions: Predictions,
    /// Groups whose label is at odds with all other answers, as if the wrong key had been hit.
    pub slips: Vec<ItemSet>,
}

impl Beliefs {
    /// Row `i` of `points` is item `i`. Before the first label nothing is believed.
    pub fn new(points: ArrayView2<f32>, neighbours: &Neighbours, ledger: &Ledger) -> Self {
        let evidence = Evidence::new(points.nrows(), ledger);
        if evidence.labels.is_empty() {
            return Self::default();
        }
        let labeling = ledger.labeling();
        let mut chances = held_out_scores(points, &evidence);
        chances.iter_mut().for_each(|scores| *scores = scores.chances());
        let chances = with_votes(&chances, neighbours, &evidence, labeling);
        let calibration = Calibration::fit(&trials(&chances, &evidence));

        let mut beliefs = Self::default();
        let mut support = vec![0.0; chances.len()];
        for (index, chances) in chances.iter().enumerate() {
            let (class, raw) = chances.best();
            let confidence = calibration.apply(raw);
            let prediction = Prediction { label: evidence.labels[class], confidence };
            beliefs.predictions.likeliest.push((raw > 0.0).then_some(prediction));
            support[index] = evidence.examples[index].map_or(confidence, |example| {
                // A kind of the held label, or a label that it is a kind of, does not dispute it.
                let held = evidence.labels[example.class];
                let agrees = |class: usize| {
                    labeling.labels().is_within(evidence.labels[class], held)
                        || labeling.labels().is_within(held, evidence.labels[class])
                };
                let others = chances.total(|other| other != class && agrees(other))
                    / (1.0 - raw).max(f32::EPSILON);
                f32::from(agrees(class)) * confidence + others.min(1.0) * (1.0 - confidence)
            });
        }
        beliefs.weigh_labels(&support, &evidence);
        beliefs
    }

    /// `support` is the chance of each item's label, or else its prediction, by all other answers.
    fn weigh_labels(&mut self, support: &[f32], evidence: &Evidence) {
        let mut groups = vec![Vec::new(); evidence.group_count];
        for (index, (example, &support)) in evidence.examples.iter().zip(support).enumerate() {
            let error_rate = match *example {
                None | Some(Example { source: Source::Accepted, .. }) => 0.5,
                Some(Example { source: Source::Inherited, .. }) => GROUP_ERROR_RATE,
                Some(Example { group: Some(_), .. }) if !evidence.is_exact => GROUP_ERROR_RATE,
                Some(_) => SLIP_RATE,
            };
            self.predictions.doubt.push(chance_of_error(error_rate, support));
            if let Some(group) = example.and_then(|example| example.group) {
                groups[group].push(index);
            }
        }
        for members in groups.iter().filter(|members| members.len() >= LEAST_SLIP_SIZE) {
            let mean =
                members.iter().map(|&index| support[index]).sum::<f32>() / members.len() as f32;
            let doubt = chance_of_error(SLIP_RATE, mean);
            if doubt > 0.5 {
                self.slips.push(members.iter().map(|&index| ItemId::from_index(index)).collect());
                members.iter().for_each(|&index| {
                    self.predictions.doubt[index] = self.predictions.doubt[index].max(doubt)
                });
            }
        }
    }
}

/// Bayes' rule for a label from a source that errs at `error_rate`.
fn chance_of_error(error_rate: f32, support: f32) -> f32 {
    let wrong = error_rate * (1.0 - support);
    wrong / (wrong + (1.0 - error_rate) * support)
}

/// Multiplies each item's chances by its neighbours' votes, and rules out what the person has.
/// A neighbour votes for its label, as far as that counts, and otherwise as it is predicted.
fn with_votes(
    chances: &[Shortlist],
    neighbours: &Neighbours,
    evidence: &Evidence,
    labeling: &Labeling,
) -> Vec<Shortlist> {
    let likeliest: Vec<(usize, f32)> = chances.iter().map(Shortlist::best).collect();
    let mut votes = vec![0.0; evidence.labels.len()];
    let with_votes = |(index, chances): (usize, &Shortlist)| {
        let group = evidence.examples[index].and_then(|example| example.group);
        chances.iter().for_each(|(class, _)| votes[class] = 0.0);
        let mut turnout = f32::MIN_POSITIVE;
        for (neighbour, distance) in neighbours.of(index) {
            let example = evidence.examples[neighbour as usize];
            let closeness = (-VOTE_DECAY * distance).exp();
            let mut say = closeness;
            if let Some(example) =
                example.filter(|example| group.is_none() || example.group != group)
            {
                votes[example.class] += say * example.weight;
                say *= 1.0 - example.weight;
            }
            let (class, chance) = likeliest[neighbour as usize];
            votes[class] += say * chance;
            turnout += closeness;
        }
        let item = ItemId::from_index(index);
        let has_rejections = labeling.rejected(item).next().is_some();
        let unnamed = (1.0 - chances.total(|_| true)).max(0.0);
        let voted = chances.map(|class, chance| {
            let is_rejected = has_rejections && labeling.rejects(item, evidence.labels[class]);
            if is_rejected {
                0.0
            } else {
                chance.max(1e-20) * (LEAST_VOTE + votes[class] / turnout)
            }
        });
        voted.normalised(unnamed * LEAST_VOTE)
    };
    chances.iter().enumerate().map(with_votes).collect()
}

/// The labels that a person vouches for, each against what the other answers make of its item.
fn trials(chances: &[Shortlist], evidence: &Evidence) -> Vec<Trial> {
    let mut first_group = vec![None; evidence.labels.len()];
    let mut has_several = vec![false; evidence.labels.len()];
    for (index, example) in evidence.examples.iter().enumerate() {
        let Some(example) = example else { continue };
        let origin = example.group.ok_or(index);
        has_several[example.class] |= *first_group[example.class].get_or_insert(origin) != origin;
    }
    let trial = |(chances, example): (&Shortlist, &Option<Example>)| {
        let example = example
            .filter(|example| example.source >= Source::Imported && has_several[example.class])?;
        let (class, confidence) = chances.best();
        Some(Trial { confidence, was_right: class == example.class, weight: example.weight })
    };
    let trials: Vec<Trial> = chances.iter().zip(&evidence.examples).filter_map(trial).collect();
    let stride = trials.len().div_ceil(MOST_TRIALS).max(1);
    trials.into_iter().step_by(stride).collect()
}
