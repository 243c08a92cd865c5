//! One hierarchical classifier of the bag (section 3.3).

use std::sync::Arc;

use rand::SeedableRng;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::TrainingSet;
use super::encoder::EncodedExample;
use super::hierarchy::Hierarchy;
use super::node::Node;
use super::training_set::SharedSetup;
use crate::project::{ItemId, LabelId};

/// A trained piece of an ensemble, on its way from a worker to [`super::Ensemble::new`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub(super) index: usize,
    pub(super) shared: Arc<SharedSetup>,
    pub(super) classifier: TreeClassifier,
    pub(super) trials: Vec<Trial>,
}

/// A node for each fork of the hierarchy, or nothing where there was no choice to learn.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct TreeClassifier(pub Vec<Option<Node>>);

/// A member's margins for an example that it did not learn from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Trial {
    pub item: ItemId,
    pub truth: LabelId,
    pub margins: Vec<f32>,
}

impl Member {
    /// Trains the member with this `index`, which is below [`super::MEMBERS`] and seeds it.
    /// `progress` hears the share that is done.
    pub fn train(set: &TrainingSet, index: usize, mut progress: impl FnMut(f32)) -> Self {
        let hierarchy = &set.shared.hierarchy;
        let mut random = Pcg32::seed_from_u64(index as u64);
        let mut groups = set.groups.clone();
        for group in &mut groups {
            group.retain(|&example| !set.is_left_out(example, index));
        }
        let mut nodes = Vec::new();
        for fork in &hierarchy.forks {
            let groups = &groups[fork.children.clone()];
            let has_choice = groups.len() > 1 && groups.iter().any(|group| !group.is_empty());
            nodes.push(has_choice.then(|| Node::train(set, groups, &mut random)));
            progress(fork.children.end as f32 / hierarchy.labels.len() as f32);
        }
        let classifier = TreeClassifier(nodes);
        let trial = |example: usize| {
            let (item, truth) = set.vouched[example].filter(|_| set.is_left_out(example, index))?;
            Some(Trial {
                item,
                truth,
                margins: classifier.margins(hierarchy, &set.images[example]),
            })
        };
        let trials = (0..set.images.len()).filter_map(trial).collect();
        Self { index, shared: Arc::clone(&set.shared), classifier, trials }
    }
}

impl TreeClassifier {
    /// Each label's margin over its siblings.
    pub fn margins(&self, hierarchy: &Hierarchy, image: &EncodedExample) -> Vec<f32> {
        let mut margins = Vec::with_capacity(hierarchy.labels.len());
        for (fork, node) in hierarchy.forks.iter().zip(&self.0) {
            margins.extend(node.iter().flat_map(|node| node.margins(image)));
            margins.resize(fork.children.end, 0.0);
        }
        margins
    }
}
