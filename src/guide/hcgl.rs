//! Hierarchical cluster guided labeling, from section 3 of Wigness, Draper and Beveridge,
//! "Efficient Label Collection for Unlabeled Image Datasets" (CVPR 2015).

use super::{Atlas, Order, PLANNED_QUESTIONS, Question, Reason};
use crate::cluster::{Dendrogram, NodeId};
use crate::project::{ItemId, ItemSet, Ledger, Verdict};

/// The next groups that HCGL asks about, without proposals. Groups that overlap an open question
/// wait for its answer, since they may inherit it.
pub fn hcgl_questions(
    atlas: &Atlas,
    order: Order,
    least_size: u32,
    ledger: &Ledger,
    on_screen: Option<&Question>,
) -> Vec<Question> {
    let (tree, change, labeling) = (atlas.tree(), atlas.change(), ledger.labeling());
    let is_present = |item| atlas.covers(item) && !labeling.removed().contains(item);
    let present = counts(tree, is_present);
    let unlabelled = counts(tree, |item| is_present(item) && labeling.get(item).is_none());

    let mut asked = vec![false; present.len()];
    let mut labelled = Vec::new();
    for answer in ledger.answers() {
        let members: Vec<ItemId> =
            answer.members().iter().filter(|&item| is_present(item)).collect();
        let Some(node) = smallest_holding(tree, &members) else { continue };
        asked[node.index()] |= present[node.index()] == members.len();
        labelled.extend(matches!(answer.verdict, Verdict::Named { .. }).then_some(node));
    }

    let mut peaks: Vec<NodeId> = (tree.nodes())
        .filter(|&node| is_peak(tree, change, node) && present[node.index()] >= least_size as usize)
        .filter(|node| unlabelled[node.index()] > 0 && !asked[node.index()])
        .collect();
    let mut taken = ItemSet::new();
    let mut questions: Vec<Question> = Vec::new();
    while questions.len() < PLANNED_QUESTIONS {
        if let Some(open) = questions.last().or(on_screen) {
            let members: Vec<ItemId> =
                open.members().iter().filter(|&item| is_present(item)).collect();
            labelled.extend(smallest_holding(tree, &members));
            taken.extend(members);
            let overlap = counts(tree, |item| taken.contains(item));
            peaks.retain(|node| overlap[node.index()] == 0);
        }
        let priority = match order {
            Order::Delta => &vec![0; present.len()],
            Order::Size => &unlabelled,
            Order::PathLength => &path_lengths(tree, &labelled),
        };
        let best = peaks.iter().max_by(|a, b| {
            let (a, b) = (a.index(), b.index());
            priority[a].cmp(&priority[b]).then(change[a].total_cmp(&change[b])).then(b.cmp(&a))
        });
        let Some(&node) = best else { break };
        let members = tree.members(node).iter().map(|&point| ItemId(point));
        let question =
            atlas.question(members.filter(|&item| is_present(item)), Reason::StructuralChange);
        questions.push(Question { planned_at: Some(ledger.entries().len()), ..question });
    }
    questions
}

/// The paper's equation 3: more change than the parent and both children.
fn is_peak(tree: &Dendrogram, change: &[f32], node: NodeId) -> bool {
    let (Some(parent), Some([left, right])) = (tree.parent(node), tree.children(node)) else {
        return false;
    };
    [parent, left, right].iter().all(|other| change[node.index()] > change[other.index()])
}

/// How many members of each node count.
fn counts(tree: &Dendrogram, counted: impl Fn(ItemId) -> bool) -> Vec<usize> {
    let mut counts: Vec<usize> = Vec::with_capacity(tree.nodes().len());
    for node in tree.nodes() {
        counts.push(match tree.children(node) {
            Some([left, right]) => counts[left.index()] + counts[right.index()],
            None => usize::from(counted(ItemId::from_index(node.index()))),
        });
    }
    counts
}

fn smallest_holding(tree: &Dendrogram, items: &[ItemId]) -> Option<NodeId> {
    let mut node = tree.leaf(items.first()?.0);
    for item in items {
        while !tree.span(node).contains(&tree.span(tree.leaf(item.0)).start) {
            node = tree.parent(node)?;
        }
    }
    Some(node)
}

/// The number of edges from each node to the nearest of `targets`.
fn path_lengths(tree: &Dendrogram, targets: &[NodeId]) -> Vec<usize> {
    let mut lengths = vec![usize::MAX; tree.nodes().len()];
    targets.iter().for_each(|target| lengths[target.index()] = 0);
    let edges = || tree.nodes().filter_map(|node| Some((node.index(), tree.parent(node)?.index())));
    for (from, to) in edges().chain(edges().rev().map(|(child, parent)| (parent, child))) {
        lengths[to] = lengths[to].min(lengths[from].saturating_add(1));
    }
    lengths
}
