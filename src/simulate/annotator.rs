//! How a simulated person answers one page.

use std::collections::BTreeMap;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use crate::guide::{Question, most_common};
use crate::project::{
    Action, Answer, Change, ItemId, ItemSet, LabelId, LabelTree, Ledger, Source, Step, Verdict,
};

/// The share of a sloppy annotator's answers that are wrong.
const SLIP_RATE: f64 = 0.05;

/// How a simulated annotator answers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    /// Names the label of more than half the tiles, or else says "mixed".
    Quick,
    /// As quick, but in place of "mixed" names the deepest label that covers more than half.
    Coarse,
    /// As quick, and leaves every other tile out.
    Tidy,
    /// As quick, but by the whole group, shown or not, as in the HCGL paper.
    WholeGroup,
    /// Names a group only if all its tiles have one label.
    PureOnly,
    /// Names the most common label and leaves every other tile out.
    LargestSubset,
    /// Names the most common label, or agrees to the tiles' own, and corrects every other tile.
    Careful,
    /// As careful, but each label that it gives is, one time in twenty, another at random.
    Sloppy,
}

/// Knows the class of every item, and calls each class by its number.
#[derive(Debug, Clone)]
pub struct Annotator {
    manner: Manner,
    truth: Vec<usize>,
    class_count: usize,
    random: Pcg32,
}

impl Annotator {
    /// `truth` is each item's class. The seed decides its slips.
    pub fn new(manner: Manner, truth: Vec<usize>, seed: u64) -> Self {
        let class_count = truth.iter().max().map_or(0, |last| last + 1);
        Self { manner, truth, class_count, random: Pcg32::seed_from_u64(seed) }
    }

    /// Each item's class.
    pub fn truth(&self) -> &[usize] {
        &self.truth
    }

    /// The class that one of the annotator's labels stands for.
    pub fn class_of(label: LabelId, labels: &LabelTree) -> usize {
        labels.name(label).parse().expect("the annotator names labels by number")
    }

    /// A log in which each of these items has been imported with a class.
    pub fn imported(classes: impl IntoIterator<Item = (ItemId, usize)>) -> Ledger {
        let mut by_class: BTreeMap<usize, ItemSet> = BTreeMap::new();
        for (item, class) in classes {
            by_class.entry(class).or_default().insert(item);
        }
        let mut ledger = Ledger::default();
        let mut edit = ledger.edit();
        for (class, items) in by_class {
            let label = edit.label(&class.to_string(), None).expect("a valid name");
            edit.push(Change::Assign { items, label, source: Source::Imported })
                .expect("the label exists");
        }
        ledger.record(0, Action::Do(edit.finish()));
        ledger
    }

    /// Records an answer to the question, and returns how many interactions it took.
    pub fn answer(&mut self, question: &Question, ledger: &mut Ledger) -> usize {
        let (step, interactions) = self.step_for(question, ledger);
        ledger.record(0, Action::Do(step));
        interactions
    }

    /// The step that answers the question, and how many interactions it takes.
    pub fn step_for(&mut self, question: &Question, ledger: &Ledger) -> (Step, usize) {
        let mut edit = ledger.edit();
        let mut label = |class: usize| edit.label(&class.to_string(), None).expect("a valid name");
        let mut answer = Answer {
            shown: question.shown().collect(),
            unseen: question.unseen.clone(),
            own_labels: Vec::new(),
            verdict: Verdict::Mixed,
        };
        let mut interactions = 1;
        if let Some(class) = self.class_to_name(question, ledger.labels()) {
            let mut left_out = ItemSet::new();
            for tile in &question.tiles {
                let truth = self.truth[tile.item.index()];
                let proposed = tile.proposal.map(|own| Self::class_of(own, ledger.labels()));
                let is_right = truth == proposed.unwrap_or(class);
                match self.manner {
                    Manner::Careful | Manner::Sloppy if !is_right => {
                        answer.own_labels.push((tile.item, label(self.say(truth))));
                        interactions += 1;
                    }
                    Manner::Careful | Manner::Sloppy => {
                        answer.own_labels.extend(tile.proposal.map(|own| (tile.item, own)));
                    }
                    Manner::Tidy | Manner::LargestSubset if truth != class => {
                        left_out.insert(tile.item);
                        interactions += 1;
                    }
                    _ => {}
                }
            }
            answer.verdict = Verdict::Named { label: label(self.say(class)), left_out };
        }
        edit.push(Change::Answer(answer)).expect("an answer fits any labels");
        (edit.finish(), interactions)
    }

    fn class_to_name(&self, question: &Question, labels: &LabelTree) -> Option<usize> {
        let judged: Vec<ItemId> = match self.manner {
            Manner::WholeGroup => question.members().iter().collect(),
            _ => question.shown().collect(),
        };
        let (class, count) = most_common(judged.iter().map(|item| self.truth[item.index()]))?;

        match self.manner {
            Manner::Quick | Manner::Tidy | Manner::WholeGroup => {
                (2 * count > judged.len()).then_some(class)
            }
            Manner::Coarse if 2 * count > judged.len() => Some(class),
            Manner::Coarse => self.deepest_majority(&judged, labels),
            Manner::PureOnly => (count == judged.len()).then_some(class),
            Manner::Careful | Manner::Sloppy if question.is_tagged() => {
                Some(question.proposal.map_or(class, |label| Self::class_of(label, labels)))
            }
            Manner::Careful | Manner::Sloppy | Manner::LargestSubset => Some(class),
        }
    }

    fn deepest_majority(&self, items: &[ItemId], labels: &LabelTree) -> Option<usize> {
        let leaves: Vec<LabelId> = (items.iter())
            .filter_map(|item| labels.find(&self.truth[item.index()].to_string()))
            .collect();
        let covered = |label| leaves.iter().filter(|&&leaf| labels.is_within(leaf, label)).count();
        (leaves.iter().flat_map(|&leaf| labels.lineage(leaf)))
            .filter(|&label| 2 * covered(label) > items.len())
            .max_by_key(|&label| labels.lineage(label).count())
            .map(|label| Self::class_of(label, labels))
    }

    fn say(&mut self, class: usize) -> usize {
        if self.manner == Manner::Sloppy
            && self.class_count > 1
            && self.random.random_bool(SLIP_RATE)
        {
            (class + self.random.random_range(1..self.class_count)) % self.class_count
        } else {
            class
        }
    }
}
