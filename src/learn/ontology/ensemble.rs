//! The bag of classifiers, as it is stored with a project.

use std::collections::BTreeMap;
use std::iter;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::member::{TreeClassifier, Trial};
use super::training_set::SharedSetup;
use super::windows::WINDOWS;
use super::{Member, Scores, Window, Windows};
use crate::math::add_scaled;
use crate::project::{ItemId, LabelId, LabelTree};

/// Sharpnesses are tried from the expected one. They reach far enough down for labels that the
/// images do not bear out, whose margins can be as wide as any, to get even chances.
const MOST_HALVINGS: i8 = 7;
const MOST_DOUBLINGS: i8 = 3;
const STEPS_A_DOUBLING: i8 = 4;
/// The log-likelihood that each doubling or halving must gain. A few examples then move the
/// sharpness little, and many move it as far as they like.
const DOUBLING_COST: f32 = 1.0;
/// No example counts as less likely than this, since its label may be a slip.
const LEAST_CHANCE: f32 = 1e-3;

/// It keeps the tree that it was trained on, and is read against today's through
/// [`LabelTree::current`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ensemble {
    shared: Arc<SharedSetup>,
    classifiers: Vec<TreeClassifier>,
    sharpness: f32,
    held_out: Vec<(ItemId, LabelId)>,
}

impl Ensemble {
    /// Joins one or more members of one training set, in any order, and calibrates them on the
    /// examples that each left out.
    pub fn new(mut members: Vec<Member>) -> Self {
        members.sort_by_key(|member| member.index);
        let shared = Arc::clone(&members.first().expect("at least one member").shared);
        assert!(members.iter().all(|member| member.shared == shared), "members of one set");
        let (classifiers, trials): (_, Vec<_>) =
            members.into_iter().map(|member| (member.classifier, member.trials)).unzip();
        let mut by_item: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for Trial { item, truth, margins } in trials.into_iter().flatten() {
            by_item.entry((item, truth)).or_default().push(margins);
        }
        let sharpness = calibrate(&shared, &by_item);
        let predict = |(&(item, _), opinions): (&(ItemId, LabelId), &Vec<Vec<f32>>)| {
            let scores = shared.hierarchy.scores(opinions, sharpness);
            Some((item, scores.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?.0))
        };
        let held_out = by_item.iter().filter_map(predict).collect();
        Self { shared, classifiers, sharpness, held_out }
    }

    /// The chances of all labels that had examples, averaged over the bag.
    pub fn predict(&self, image: &Windows) -> Scores {
        let SharedSetup { encoder, hierarchy, .. } = &*self.shared;
        let image = encoder.encode(image);
        let opinions: Vec<_> =
            self.classifiers.iter().map(|member| member.margins(hierarchy, &image)).collect();
        hierarchy.scores(&opinions, self.sharpness)
    }

    /// For each level from the top down to `label`, the window in which its attributes fired most.
    /// A level that had no examples or no siblings has no attributes, and is left out.
    pub fn explain(
        &self,
        image: &Windows,
        label: LabelId,
        tree: &LabelTree,
    ) -> Vec<(LabelId, Window)> {
        let SharedSetup { encoder, hierarchy, .. } = &*self.shared;
        let image = encoder.encode(image);
        let window = |level: LabelId| {
            let place = hierarchy.labels.iter().position(|&label| label == level)?;
            let fork = hierarchy.forks.partition_point(|fork| fork.children.end <= place);
            let child = place - hierarchy.forks[fork].children.start;
            let nodes = self.classifiers.iter().filter_map(|member| member.0[fork].as_ref());
            let total =
                nodes.filter_map(|node| node.firing(&image, child)).reduce(|mut a, b| {
                    add_scaled(&mut a, 1.0, &b);
                    a
                })?;
            let strongest = (0..WINDOWS).max_by(|&a, &b| total[a].total_cmp(&total[b]))?;
            Some((level, Window::numbered(strongest)))
        };
        let path = tree.current(label).into_iter().flat_map(|label| tree.lineage(label));
        let mut levels: Vec<_> = path.filter_map(window).collect();
        levels.reverse();
        levels
    }

    /// For each seen or imported example, the likeliest label by the members that left it out.
    pub fn held_out(&self) -> &[(ItemId, LabelId)] {
        &self.held_out
    }
}

/// The sharpness under which the held-out examples' labels are likeliest.
fn calibrate(shared: &SharedSetup, held_out: &BTreeMap<(ItemId, LabelId), Vec<Vec<f32>>>) -> f32 {
    let hierarchy = &shared.hierarchy;
    let places: BTreeMap<LabelId, usize> = iter::zip(hierarchy.labels.clone(), 0..).collect();
    let rate = |doublings: f32| {
        let sharpness = shared.expected_sharpness * doublings.exp2();
        let mut loss = DOUBLING_COST * doublings.abs();
        for ((_, truth), opinions) in held_out {
            let chance =
                |margins: &Vec<f32>| hierarchy.path_chances(margins, sharpness)[places[truth]];
            let mean = opinions.iter().map(chance).sum::<f32>() / opinions.len() as f32;
            loss -= (mean + LEAST_CHANCE).ln();
        }
        (loss, sharpness)
    };
    let steps = -MOST_HALVINGS * STEPS_A_DOUBLING..=MOST_DOUBLINGS * STEPS_A_DOUBLING;
    let rated = steps.map(|step| rate(f32::from(step) / f32::from(STEPS_A_DOUBLING)));
    rated.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are candidates").1
}
