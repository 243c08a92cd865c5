//! Sets of numbers that can only be joined.

use std::collections::BTreeMap;

/// The numbers from zero up, each in a set of its own at first.
#[derive(Debug, Clone)]
pub struct DisjointSets {
    parents: Vec<usize>,
}

impl DisjointSets {
    /// For the numbers below `count`.
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count).collect() }
    }

    /// Makes one set of all those that these numbers are in.
    pub fn join(&mut self, numbers: impl IntoIterator<Item = usize>) {
        let heads = Vec::from_iter(numbers.into_iter().map(|number| self.head(number)));
        let least = heads.iter().copied().min().unwrap_or_default();
        heads.into_iter().for_each(|head| self.parents[head] = least);
    }

    /// Every set in ascending order, and they in the order of their first numbers.
    pub fn into_sets(mut self) -> impl Iterator<Item = Vec<usize>> {
        let mut sets: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        (0..self.parents.len())
            .for_each(|number| sets.entry(self.head(number)).or_default().push(number));
        sets.into_values()
    }

    fn head(&mut self, mut number: usize) -> usize {
        while self.parents[number] != number {
            self.parents[number] = self.parents[self.parents[number]];
            number = self.parents[number];
        }
        number
    }
}
