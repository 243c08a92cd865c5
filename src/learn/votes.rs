//! What an item's nearest neighbours have to say about it.

use super::evidence::Evidence;
use super::shortlist::Shortlist;
use crate::math::Neighbours;
use crate::project::{ItemId, Labeling};

/// How fast a neighbour's vote fades with its squared distance.
const VOTE_DECAY: f32 = 4.0;
/// The share of the votes that a class has even if no neighbour is for it.
const LEAST_VOTE: f32 = 0.1;

/// Multiplies each item's chances by its neighbours' votes, and rules out what the person has.
/// A neighbour votes for its label, as far as that counts, and otherwise as it is predicted.
pub(super) fn with_votes(
    chances_of: &[Shortlist],
    neighbours: &Neighbours,
    evidence: &Evidence,
    labeling: &Labeling,
) -> Vec<Shortlist> {
    let likeliest: Vec<(usize, f32)> = chances_of.iter().map(Shortlist::best).collect();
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
                // A coarse label votes for the neighbour's kind, as far as that is known.
                let kind = evidence.kinds.given(example.class, &chances_of[neighbour as usize]);
                let (kind, share) = kind.unwrap_or((example.class, 0.0));
                votes[kind] += say * example.weight * share;
                votes[example.class] += say * example.weight * (1.0 - share);
                say *= 1.0 - example.weight;
            }
            let (class, chance) = likeliest[neighbour as usize];
            votes[class] += say * chance;
            turnout += closeness;
        }
        let item = ItemId::from_index(index);
        let has_rejections = evidence.ruled_out.contains(item);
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
    chances_of.iter().enumerate().map(with_votes).collect()
}
