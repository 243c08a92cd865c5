//! Questions about the pictures that need no labels.

use super::{Atlas, MAX_TILES};
use crate::math::squared_distance;
use crate::project::ItemId;

const MOST_SIMILAR: usize = 500;
/// The greatest squared distance in the first view between two copies of one picture.
const COPY_DISTANCE: f32 = 0.06;
/// Rounding alone can make this much.
const IDENTICAL_DISTANCE: f32 = 1e-5;
/// A resized copy can be this far off, but is then much nearer than the neighbours after it.
const LOOSE_COPY_DISTANCE: f32 = 0.7;
const COPY_GAP: f32 = 0.7;
const MOST_LOOSE_COPIES: usize = 4;

pub(super) fn similar_to(atlas: &Atlas, item: ItemId) -> Vec<ItemId> {
    if !atlas.covers(item) {
        return Vec::new();
    }
    let row = atlas.untuned_row(item);
    let distance = |other| (squared_distance(row, atlas.untuned_row(other)), other);
    let mut others: Vec<_> = atlas.items().filter(|&other| other != item).map(distance).collect();
    others.sort_by(|a, b| a.0.total_cmp(&b.0));
    others.into_iter().take(MOST_SIMILAR).map(|other| other.1).collect()
}

/// The squared Mahalanobis distance from the centre. The embedding's axes are principal ones, so
/// their variances are all that it takes.
pub(super) fn unusualness(atlas: &Atlas) -> Vec<f32> {
    let mut variances = vec![f32::EPSILON; atlas.first_view_of(ItemId(0)).len()];
    for row in atlas.items().map(|item| atlas.first_view_of(item)) {
        variances.iter_mut().zip(row).for_each(|(sum, value)| *sum += value * value);
    }
    let distance = |item| {
        atlas
            .first_view_of(item)
            .iter()
            .zip(&variances)
            .map(|(value, variance)| value * value / variance)
            .sum()
    };
    atlas.items().map(distance).collect()
}

/// For each item, the first of the copies of its picture. This is bolder than [`near_duplicates`],
/// since a copy that is missed flatters an accuracy, where a false one costs next to nothing.
pub(super) fn first_copies(atlas: &Atlas) -> Vec<ItemId> {
    let mut links = Vec::from_iter(atlas.items());
    let first_of = |links: &[ItemId], item: ItemId| {
        let earlier = |item: &ItemId| Some(links[item.index()]).filter(|next| next != item);
        std::iter::successors(Some(item), earlier).last().unwrap_or(item)
    };
    for copies in near_duplicates(atlas) {
        copies.iter().for_each(|copy| links[copy.index()] = copies[0]);
    }
    for item in atlas.items() {
        let distances = atlas.neighbours().distances(item.index());
        let is_gap = |pair: &[f32]| pair[0] < LOOSE_COPY_DISTANCE && pair[0] < COPY_GAP * pair[1];
        let copies = distances
            .windows(2)
            .take(MOST_LOOSE_COPIES)
            .rposition(is_gap)
            .map_or(0, |last| last + 1);
        for &copy in &atlas.neighbours().ids(item.index())[..copies] {
            let [ours, theirs] = [item, ItemId(copy)].map(|item| first_of(&links, item));
            links[ours.max(theirs).index()] = ours.min(theirs);
        }
    }
    atlas.items().map(|item| first_of(&links, item)).collect()
}

/// The sets of items whose features are nearly equal.
pub(super) fn near_duplicates(atlas: &Atlas) -> Vec<Vec<ItemId>> {
    tight_branches(atlas, COPY_DISTANCE)
}

/// The sets of items that the network cannot tell apart, where those fill more than a page.
pub(super) fn large_identical_sets(atlas: &Atlas) -> Vec<Vec<ItemId>> {
    let sets = tight_branches(atlas, IDENTICAL_DISTANCE).into_iter();
    sets.filter(|set| set.len() > MAX_TILES).collect()
}

/// The largest branches of the tree in which every member is close to the first, so that a slow
/// drift, as through a video, never chains into one group.
fn tight_branches(atlas: &Atlas, distance: f32) -> Vec<Vec<ItemId>> {
    let tree = atlas.tree();
    let mut groups = Vec::new();
    let mut nodes = vec![tree.root()];
    while let Some(node) = nodes.pop() {
        let Some(children) = tree.children(node) else { continue };
        let members = || tree.members(node).iter().map(|&point| ItemId(point));
        let first = ItemId(tree.members(node)[0]);
        if members().all(|item| atlas.first_view_distance(first, item) <= distance) {
            let mut group: Vec<ItemId> = members().collect();
            group.sort_unstable();
            groups.push(group);
        } else {
            nodes.extend(children);
        }
    }
    groups.sort_unstable();
    groups
}
