//! The nearest points to each query.

use serde::{Deserialize, Serialize};

/// Fills the places in a list for which no point has been found yet.
const VACANT: u32 = u32::MAX;

/// For each query, its `k` nearest other points: nearest first, and ties by id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Neighbours {
    queries: usize,
    k: usize,
    ids: Vec<u32>,
    distances: Vec<f32>,
}

impl Neighbours {
    pub(super) fn vacant(queries: usize, k: usize) -> Self {
        let places = queries * k;
        Self { queries, k, ids: vec![VACANT; places], distances: vec![f32::INFINITY; places] }
    }

    /// Joins all the shares of one search, in any order.
    pub fn merge(shares: impl IntoIterator<Item = Self>) -> Self {
        let joined = shares.into_iter().reduce(|mut joined, share| {
            assert_eq!((joined.queries, joined.k), (share.queries, share.k));
            for query in 0..share.queries {
                for (id, distance) in share.of(query) {
                    joined.offer(query, id, distance);
                }
            }
            joined
        });
        joined.expect("a search has at least one share")
    }

    /// Keeps the nearest `k` of each list.
    pub fn shortened(&self, k: usize) -> Self {
        let (queries, k) = (self.queries, k.min(self.k));
        let nearest = (0..queries).flat_map(|query| self.of(query).take(k));
        let (ids, distances) = nearest.unzip();
        Self { queries, k, ids, distances }
    }

    /// The number of queries.
    pub fn len(&self) -> usize {
        self.queries
    }

    /// Whether there was no query.
    pub fn is_empty(&self) -> bool {
        self.queries == 0
    }

    /// The length of every list: what was asked for, or all other points if those are fewer.
    pub fn k(&self) -> usize {
        self.k
    }

    /// The neighbours of one query, the nearest first.
    pub fn ids(&self, query: usize) -> &[u32] {
        &self.ids[query * self.k..][..self.k]
    }

    /// Squared distances, or Ward costs if the search had sizes, in the order of [`Self::ids`].
    pub fn distances(&self, query: usize) -> &[f32] {
        &self.distances[query * self.k..][..self.k]
    }

    /// Each neighbour's id and distance.
    pub fn of(&self, query: usize) -> impl Iterator<Item = (u32, f32)> {
        self.ids(query).iter().copied().zip(self.distances(query).iter().copied())
    }

    /// Enters a point in a list if it belongs there, and returns the list's last distance.
    pub(super) fn offer(&mut self, query: usize, id: u32, distance: f32) -> f32 {
        let ids = &mut self.ids[query * self.k..][..self.k];
        let distances = &mut self.distances[query * self.k..][..self.k];
        let mut place = self.k;
        while place > 0 && (distance, id) < (distances[place - 1], ids[place - 1]) {
            if place < self.k {
                (distances[place], ids[place]) = (distances[place - 1], ids[place - 1]);
            }
            place -= 1;
        }
        if place < self.k {
            (distances[place], ids[place]) = (distance, id);
        }
        distances[self.k - 1]
    }
}
