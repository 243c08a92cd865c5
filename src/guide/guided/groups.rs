//! Chooses the branches that tell most about the parts of the collection least understood.

use super::branches::Branch;
use super::scouting::{SCOUTING_TILES, corrections, has_met_most_classes};
use super::{Branches, Planner};
use crate::guide::history::AskingStatus;
use crate::guide::{Question, Reason};
use crate::project::{Answer, ItemId, Verdict};

/// How many of a branch's members are looked at to judge it.
const SAMPLE_SIZE: usize = 15;
/// The cosine to an answered group from which an item has learnt something from it.
const LEAST_COVERAGE: f32 = 0.2;
/// How much less a mixed group tells about its surroundings than a named one.
const MIXED_DISCOUNT: f32 = 0.1;
/// Added to each doubt, since the classifier cannot doubt in favour of a label that it lacks.
const LEAST_NEED: f32 = 0.3;
/// A group whose members have labels is asked about only if their mean doubt is this high.
const LEAST_DOUBT: f32 = 0.1;
/// The worth of giving one item a label, beside that of covering it.
const LABEL_WORTH: f32 = 0.25;
/// The failure rate at which labelling many at once is no longer worth anything.
const HOPELESS_RATE: f32 = 0.33;
/// How strongly failures turn the choice towards tight groups.
const CAUTION: f32 = 4.0;

impl Planner<'_> {
    /// Greedy facility location: each group is the one that brings doubtful items closest to an
    /// answer, and labels most, for the chance that it has a common label at all.
    pub(super) fn ask_groups(&mut self, branches: &Branches, on_screen: Option<&Question>) {
        if self.is_full() {
            return;
        }
        let answers: Vec<&Answer> = self.ledger.answers().collect();
        let (labels, parents) = (self.ledger.labels(), self.ledger.labels().parents());
        // A coarse label leaves the kinds in a group as open as "mixed" does.
        let is_coarse = |answer: &Answer| {
            matches!(answer.verdict, Verdict::Named { label, .. }
                if labels.current(label).is_some_and(|label| parents.contains(&label)))
        };
        let failure_rate = failure_rate(&answers);
        let is_scouting = self.is_scouting(&answers);
        if is_scouting && self.unexplained.is_none() && has_met_most_classes(&answers) {
            return;
        }
        let mut coverage = vec![LEAST_COVERAGE; branches.probes.len()];
        for answer in &answers {
            let around = answer
                .shown
                .first()
                .and_then(|&typical| branches.around(self.atlas, typical, answer.size()));
            let is_named = matches!(answer.verdict, Verdict::Named { .. }) && !is_coarse(answer);
            let discount = if is_named { 0.0 } else { MIXED_DISCOUNT };
            around.into_iter().for_each(|branch| cover(&mut coverage, branch, discount));
        }
        let open = on_screen
            .and_then(|open| branches.around(self.atlas, open.shown().next()?, open.size()));
        open.into_iter().for_each(|branch| cover(&mut coverage, branch, 0.0));

        let scale = self.atlas.len() as f32 / branches.probes.len() as f32;

        let need = |&probe: &ItemId| {
            let is_present = !self.labeling().removed().contains(probe);
            f32::from(is_present) * scale * (LEAST_NEED + self.predictions.doubt(probe))
        };
        let need: Vec<f32> = branches.probes.iter().map(need).collect();
        let mut offers: Vec<CandidateGroup> = branches
            .all
            .iter()
            .filter_map(|branch| self.offer(branch, failure_rate, is_scouting))
            .collect();
        offers.iter_mut().for_each(|offer| offer.revalue(&need, &coverage));
        // Values only fall as coverage grows, so only the best offer ever needs a new one.
        while !self.is_full() {
            let Some(best) = (0..offers.len())
                .rev()
                .max_by(|&a, &b| offers[a].value.total_cmp(&offers[b].value))
            else {
                break;
            };
            let promised = offers[best].value;
            offers[best].revalue(&need, &coverage);
            if offers[best].value < promised {
                continue;
            }
            let branch = offers.remove(best).branch;
            let all = self.atlas.tree().members(branch.node);
            let members: Vec<ItemId> = all
                .iter()
                .map(|&point| ItemId(point))
                .filter(|&item| self.may_group(item, all.len()))
                .collect();
            if is_most(members.len(), all.len()) {
                cover(&mut coverage, branch, 0.0);
                let reason = self.reason_to_group(&members);
                let mut members = self.atlas.by_typicality(members);
                members.truncate(if is_scouting { SCOUTING_TILES } else { usize::MAX });
                self.ask(Question::sampling(&members, reason));
            }
        }
    }

    fn reason_to_group(&self, members: &[ItemId]) -> Reason {
        let label = |item| self.labeling().label(item);
        if members.iter().all(|&item| self.vague.contains(item) && label(item) == label(members[0]))
        {
            Reason::Refine
        } else if members.iter().all(|item| self.histories[item.index()].mixed_size.is_some()) {
            Reason::Opened
        } else {
            Reason::Group
        }
    }

    fn may_group(&self, item: ItemId, size: usize) -> bool {
        let history = &self.histories[item.index()];
        let is_unsure = match history.standing {
            AskingStatus::Open => true,
            AskingStatus::Seen => !self.corrects_tiles || self.vague.contains(item),
            AskingStatus::Passed | AskingStatus::Settled => false,
        };
        is_unsure && size <= history.group_limit && !self.taken[item.index()]
    }

    fn offer<'a>(
        &self,
        branch: &'a Branch,
        failure_rate: f32,
        is_scouting: bool,
    ) -> Option<CandidateGroup<'a>> {
        let members = self.atlas.tree().members(branch.node);
        let size = members.len();
        let taken = size.min(SAMPLE_SIZE);
        let sample: Vec<ItemId> = (0..taken)
            .map(|slot| ItemId(members[slot * size / taken]))
            .filter(|&item| self.may_group(item, size))
            .collect();
        if !is_most(sample.len(), taken) {
            return None;
        }
        let mean = |value: &dyn Fn(ItemId) -> f32| {
            sample.iter().map(|&item| value(item)).sum::<f32>() / sample.len() as f32
        };
        let unlabelled = mean(&|item| {
            f32::from(self.labeling().get(item).is_none() || self.vague.contains(item))
        });
        if unlabelled < 0.5 && mean(&|item| self.predictions.doubt(item)) < LEAST_DOUBT {
            return None;
        }
        if is_scouting && !self.may_hold_a_new_class(members) {
            return None;
        }
        let was_mixed = mean(&|item| {
            f32::from(
                (self.histories[item.index()].mixed_size.is_some()
                    && self.labeling().get(item).is_none())
                    || self.vague.contains(item),
            )
        });
        // An even number of tiles can tie.
        let ties = if size.is_multiple_of(2) { 1.0 / size as f32 } else { 0.0 };
        // Scouting shows only a branch's core, and labels no more than that.
        let (caution, worth) = match is_scouting {
            true => (0.0, 0.0),
            false => (
                CAUTION * failure_rate,
                LABEL_WORTH * (1.0 - failure_rate / HOPELESS_RATE).max(0.0),
            ),
        };
        let chance =
            branch.tightness.max(0.01).powf(caution) * (1.0 - was_mixed / 2.0) * (1.0 - ties);
        Some(CandidateGroup {
            branch,
            chance,
            labelled: worth * unlabelled * size as f32,
            value: 0.0,
        })
    }
}

struct CandidateGroup<'a> {
    branch: &'a Branch,
    /// Grows with the chance that the branch has a common label.
    chance: f32,
    /// The worth of labelling its members.
    labelled: f32,
    value: f32,
}

impl CandidateGroup<'_> {
    fn revalue(&mut self, need: &[f32], coverage: &[f32]) {
        let gain = |&(probe, cosine): &(u32, f32)| {
            need[probe as usize] * (cosine - coverage[probe as usize]).max(0.0)
        };
        self.value =
            self.chance * (self.labelled + self.branch.reach.iter().map(gain).sum::<f32>());
    }
}

/// Coverage is each probe's cosine to the nearest answered group.
fn cover(coverage: &mut [f32], branch: &Branch, discount: f32) {
    for &(probe, cosine) in &branch.reach {
        coverage[probe as usize] = coverage[probe as usize].max(cosine - discount);
    }
}

fn is_most(part: usize, whole: usize) -> bool {
    3 * part >= 2 * whole
}

/// The share of groups that were mixed, where one with half its tiles corrected counts as such.
/// It starts as if a few had been answered, nearly all well.
fn failure_rate(answers: &[&Answer]) -> f32 {
    let failure = |answer: &&Answer| match answer.verdict {
        Verdict::Mixed => 1.0,

        _ => (2.0 * corrections(answer) as f32 / answer.shown.len().max(1) as f32).min(1.0),
    };
    (answers.iter().map(failure).sum::<f32>() + 0.2) / (answers.len() as f32 + 4.0)
}
