//! Exact Ward in linear memory.
//!
//! Two clusters that are each other's nearest may merge in any order, and their union is no nearer
//! to a third than the nearer of them was. So a search stays useful long after it was made: each
//! cluster keeps a few candidates, and a bound below which nothing else can ever come. Merging
//! goes on from these lists alone, and only clusters whose lists ran dry are searched for again.

use ndarray::ArrayView2;

use super::forest::{Cluster, Forest};
use crate::cluster::Merge;
use crate::math::{Neighbours, Searcher};

/// The part of the remaining work that searching for every present cluster is taken to be.
const SEARCH_SHARE: f32 = 0.6;

/// `neighbours` are those of the points. Later searches find as many.
pub async fn merges(
    points: ArrayView2<'_, f32>,
    neighbours: &Neighbours,
    searcher: &impl Searcher,
    mut progress: impl FnMut(f32),
) -> Vec<Merge> {
    let (forest, list_length) = (Forest::new(points), neighbours.k());
    let mut present: Vec<_> = (0..forest.len()).filter(|&c| forest.is_present(c)).collect();
    let mut state = State { lists: vec![List::default(); forest.len()], forest, list_length };
    for &point in present.iter().filter(|&&cluster| cluster < points.nrows()) {
        state.lists[point] = List::found(neighbours, point);
    }
    let mut done = 0.0;
    loop {
        // Once no list is dry, at least the cheapest pair of all merges, whatever ties there are.
        while state.merge_certain_pairs(&mut present) {}
        if present.len() == 1 {
            return state.forest.into_sorted_merges();
        }
        let is_dry = |cluster: Cluster| state.lists[cluster].candidates.is_empty();
        present.sort_by_key(|&cluster| !is_dry(cluster));
        let dry = present.partition_point(|&cluster| is_dry(cluster));

        let step = (1.0 - done) * SEARCH_SHARE * dry as f32 / present.len() as f32;
        let request = state.forest.request(&present, dry, list_length);
        let found = searcher.search(request, &mut |part| progress(done + step * part)).await;
        done += step;
        for (query, &cluster) in present[..dry].iter().enumerate() {
            state.lists[cluster] = List::found(&found, query);
        }
    }
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Candidate {
    cost: f32,
    id: u32,
}

#[derive(Clone, Default)]
struct List {
    /// Cheapest first, and none above the bound. One that has merged stands for what it is now in.
    candidates: Vec<Candidate>,
    /// No cluster without a candidate in it costs less than this.
    bound: f32,
}

impl List {
    fn found(neighbours: &Neighbours, query: usize) -> Self {
        Self {
            candidates: neighbours.of(query).map(|(id, cost)| Candidate { cost, id }).collect(),
            bound: neighbours.distances(query).last().copied().unwrap_or_default(),
        }
    }
}

struct State {
    forest: Forest,
    lists: Vec<List>,
    list_length: usize,
}

impl State {
    /// One sweep over `present`. Says whether anything merged.
    fn merge_certain_pairs(&mut self, present: &mut Vec<Cluster>) -> bool {
        let before = self.forest.len();
        for &a in present.iter() {
            if !self.forest.is_present(a) {
                continue;
            }
            let Some(Candidate { cost, id }) = self.nearest(a) else { continue };
            let b = id as Cluster;
            // Costs are compared, not ids, so that any one of several tied pairs will do.
            if cost <= self.nearest(b).map_or(self.lists[b].bound, |nearest| nearest.cost) {
                self.merge(a, b, cost);
            }
        }
        present.extend(before..self.forest.len());
        present.retain(|&cluster| self.forest.is_present(cluster));
        self.forest.len() > before
    }

    /// The nearest cluster of all, or `None` if only a new search can tell.
    fn nearest(&mut self, cluster: Cluster) -> Option<Candidate> {
        let first = *self.lists[cluster].candidates.first()?;
        // Other merges bring nothing nearer, so the first stays first for as long as it lasts.
        if !self.forest.is_present(first.id as Cluster) {
            let mut list = std::mem::take(&mut self.lists[cluster]);
            let mut outdated = Vec::new();
            list.candidates.retain(|candidate| {
                let present = self.forest.is_present(candidate.id as Cluster);
                outdated.extend((!present).then_some(candidate.id));
                present
            });
            self.complete(cluster, list, outdated);
        }
        self.lists[cluster].candidates.first().copied()
    }

    fn merge(&mut self, a: Cluster, b: Cluster, cost: f32) {
        let [list_a, list_b] = [a, b].map(|cluster| std::mem::take(&mut self.lists[cluster]));
        // Lance and Williams' formula, for the worst outsider: a single point at both bounds.
        let [size_a, size_b] = [a, b].map(|cluster| self.forest.size(cluster) as f32);
        let above = (size_a + 1.0) * (list_a.bound - cost) + (size_b + 1.0) * (list_b.bound - cost);
        let bound = cost + above / (size_a + size_b + 1.0);

        let merged = self.forest.merge(a, b, cost);
        self.lists.push(List::default());
        let inherited = list_a.candidates.iter().chain(&list_b.candidates);
        let ids = inherited.map(|candidate| candidate.id).collect();
        self.complete(merged, List { candidates: Vec::new(), bound }, ids);
    }

    /// Gives `cluster` the entries of `list` and those clusters that now contain `ids`.
    fn complete(&mut self, cluster: Cluster, mut list: List, mut ids: Vec<u32>) {
        ids.iter_mut().for_each(|id| *id = self.forest.find(*id as Cluster) as u32);
        ids.sort_unstable();
        ids.dedup();
        for id in ids {
            if id as Cluster != cluster && list.candidates.iter().all(|known| known.id != id) {
                let cost = self.forest.cost(cluster, id as Cluster);
                if cost <= list.bound {
                    list.candidates.push(Candidate { cost, id });
                }
            }
        }
        list.candidates.sort_unstable_by(|a, b| a.partial_cmp(b).expect("costs are finite"));
        let most = 4 * self.list_length;
        if let Some(first_dropped) = list.candidates.get(most) {
            list.bound = first_dropped.cost;
            list.candidates.truncate(most);
        }
        self.lists[cluster] = list;
    }
}
