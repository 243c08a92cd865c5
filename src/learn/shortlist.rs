//! The few classes that an item may have, so that memory does not grow with the number of labels.

use ndarray::ArrayViewMut1;

const LENGTH: usize = 8;

/// Classes with a value each: first log-odds, then chances.
#[derive(Debug, Clone, Copy)]
pub(super) struct Shortlist {
    entries: [(u16, f32); LENGTH],
    len: usize,
}

impl Shortlist {
    /// The classes with the highest scores, best first, and `kept` whatever its score.
    pub fn best_of(scores: &[f32], kept: Option<usize>) -> Self {
        let mut entries = [(0, f32::NEG_INFINITY); LENGTH];
        for (class, &score) in (0..).zip(scores) {
            let mut place = LENGTH;
            while place > 0 && score > entries[place - 1].1 {
                if place < LENGTH {
                    entries[place] = entries[place - 1];
                }
                place -= 1;
            }
            if place < LENGTH {
                entries[place] = (class, score);
            }
        }
        let mut list = Self { entries, len: scores.len().min(LENGTH) };
        if let Some(kept) = kept.filter(|&kept| list.iter().all(|(class, _)| class != kept)) {
            list.entries[LENGTH - 1] = (kept as u16, scores[kept]);
        }
        list
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, f32)> + '_ {
        self.entries[..self.len].iter().map(|&(class, value)| (usize::from(class), value))
    }

    pub fn map(mut self, new_value: impl Fn(usize, f32) -> f32) -> Self {
        for (class, value) in &mut self.entries[..self.len] {
            *value = new_value(usize::from(*class), *value);
        }
        self
    }

    /// The class with the highest value, the first of several.
    pub fn best(&self) -> (usize, f32) {
        self.iter()
            .reduce(|best, entry| if entry.1 > best.1 { entry } else { best })
            .expect("a class")
    }

    /// Log-odds to chances. What they leave of 1 belongs to the class that nobody has named.
    pub fn chances(self) -> Self {
        let top = self.best().1.max(0.0);
        self.map(|_, score| (score - top).exp()).normalised((-top).exp())
    }

    /// Divides by the sum of the values and `other`.
    pub fn normalised(self, other: f32) -> Self {
        let total = self.total(|_| true) + other;
        self.map(|_, odds| odds / total.max(f32::MIN_POSITIVE))
    }

    pub fn total(&self, counted: impl Fn(usize) -> bool) -> f32 {
        self.iter().filter(|&(class, _)| counted(class)).map(|(_, value)| value).sum()
    }
}

/// Turns log-odds into chances that add up to one.
pub fn softmax(mut scores: ArrayViewMut1<f32>) {
    let top = scores.fold(f32::MIN, |top, &score| top.max(score));
    scores.mapv_inplace(|score| (score - top).exp());
    scores /= scores.sum();
}
