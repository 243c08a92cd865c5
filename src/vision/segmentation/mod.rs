//! A picture cut into regions.

mod outline;
mod stored;

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A region number for each pixel, kept as runs. Regions are numbered from zero, in the order in
/// which reading the rows meets them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "stored::Stored", try_from = "stored::Stored")]
pub struct Segmentation {
    width: u32,
    height: u32,
    region_count: u32,
    /// In reading order. A run stays within its row.
    runs: Vec<Run>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Run {
    /// How many pixels of the picture lie in this run or before it.
    end: u32,
    region: u32,
}

/// A rectangle of whole pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Segmentation {
    /// Makes a region of the pixels that share a value. They come row by row.
    pub fn from_pixels<T: Ord>(width: u32, height: u32, pixels: &[T]) -> Self {
        let runs = pixels.chunk_by(T::eq).map(|run| (run.len(), &run[0]));
        Self::from_runs(width, height, runs)
    }

    /// The same from lengths and values.
    pub(super) fn from_runs<T: Ord>(
        width: u32,
        height: u32,
        lengths: impl IntoIterator<Item = (usize, T)>,
    ) -> Self {
        let (mut numbers, mut runs, mut end) = (BTreeMap::new(), Vec::<Run>::new(), 0);
        for (length, value) in lengths {
            let next = numbers.len() as u32;
            let region = *numbers.entry(value).or_insert(next);
            let last = end + length as u32;
            while end < last {
                runs.pop_if(|run| run.region == region && !end.is_multiple_of(width));
                end = last.min((end + 1).next_multiple_of(width));
                runs.push(Run { end, region });
            }
        }
        assert!(end > 0 && end == width * height, "every pixel has a region");
        runs.shrink_to_fit();
        Self { width, height, region_count: numbers.len() as u32, runs }
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The number of regions.
    pub fn region_count(&self) -> u32 {
        self.region_count
    }

    /// The region of a pixel, or nothing outside the picture.
    pub fn region_at(&self, x: u32, y: u32) -> Option<u32> {
        (x < self.width && y < self.height).then(|| self.runs[self.run_index(x, y)].region)
    }

    /// The runs of one row from left to right, each as its columns and its region.
    pub fn row(&self, y: u32) -> impl Iterator<Item = (Range<u32>, u32)> {
        let runs = &self.runs[self.run_index(0, y)..self.run_index(0, y + 1)];
        runs.iter().scan(0, move |start, run| {
            let end = run.end - y * self.width;
            Some((std::mem::replace(start, end)..end, run.region))
        })
    }

    /// How many pixels a region has.
    pub fn area(&self, region: u32) -> u32 {
        self.runs_of(region).map(|(_, columns)| columns.len() as u32).sum()
    }

    /// The smallest box around a region.
    pub fn bounds(&self, region: u32) -> Bounds {
        let corners = self.runs_of(region).map(|(y, columns)| [columns.start, y, columns.end, y]);
        let [x, y, right, last_row] = corners
            .reduce(|all, next| [all[0].min(next[0]), all[1], all[2].max(next[2]), next[3]])
            .expect("the region exists");
        Bounds { x, y, width: right - x, height: last_row + 1 - y }
    }

    /// A square around the region, with room on all sides where the picture has it.
    pub fn surroundings(&self, region: u32) -> Bounds {
        let own = self.bounds(region);
        let extent = own.width.max(own.height);
        let side = (extent * 17 / 10).min(self.width).min(self.height).max(extent);
        let place = |start: u32, length: u32, room: u32| {
            let side = side.min(room);
            (start.saturating_sub((side - length) / 2).min(room - side), side)
        };
        let (x, width) = place(own.x, own.width, self.width);
        let (y, height) = place(own.y, own.height, self.height);
        Bounds { x, y, width, height }
    }

    /// For each region of `new`, which may have another size, the value that covers most of it
    /// here. A region gets nothing if more than half of it has no value. The least value wins a tie.
    pub fn carry_over<T: Copy + Ord>(
        &self,
        new: &Self,
        value_of_region: impl Fn(u32) -> Option<T>,
    ) -> Vec<Option<T>> {
        let values: Vec<_> = (0..self.region_count).map(value_of_region).collect();
        let mut tallies = vec![BTreeMap::<Option<T>, u64>::new(); new.region_count as usize];
        // Columns are counted in a unit that divides a pixel of either.
        let (old_unit, new_unit) = (u64::from(new.width), u64::from(self.width));
        let scaled =
            |columns: Range<u32>, unit| [columns.start, columns.end].map(|x| x as u64 * unit);
        for y in 0..new.height {
            let old_y = (u64::from(2 * y + 1) * u64::from(self.height)) / u64::from(2 * new.height);
            let old_row = self.row(old_y as u32);
            let old_row: Vec<_> = old_row.map(|(x, old)| (scaled(x, old_unit), old)).collect();
            for (columns, region) in new.row(y) {
                let [start, end] = scaled(columns, new_unit);
                for &([old_start, old_end], old) in &old_row {
                    if old_start < end && start < old_end {
                        let tally = tallies[region as usize].entry(values[old as usize]);
                        *tally.or_default() += end.min(old_end) - start.max(old_start);
                    }
                }
            }
        }
        let winner = |mut tally: BTreeMap<Option<T>, u64>| {
            let bare = tally.remove(&None).unwrap_or(0);
            let covered = bare <= tally.values().sum();
            tally.into_iter().rev().max_by_key(|&(_, area)| area).filter(|_| covered)?.0
        };
        tallies.into_iter().map(winner).collect()
    }

    fn run_index(&self, x: u32, y: u32) -> usize {
        self.runs.partition_point(|run| run.end <= y * self.width + x)
    }

    /// Every run with its length.
    fn lengths(&self) -> impl Iterator<Item = (u32, &Run)> {
        self.runs.iter().scan(0, |end, run| Some((run.end - std::mem::replace(end, run.end), run)))
    }

    /// A region's runs from the top down, each as its row and columns.
    fn runs_of(&self, region: u32) -> impl Iterator<Item = (u32, Range<u32>)> {
        self.lengths().filter(move |(_, run)| run.region == region).map(|(length, run)| {
            let (x, y) = ((run.end - length) % self.width, (run.end - length) / self.width);
            (y, x..x + length)
        })
    }
}

/// The stretches of a row that hold one value.
pub(crate) fn spans<T: Copy + PartialEq>(row: &[T]) -> impl Iterator<Item = (Range<usize>, T)> {
    row.chunk_by(T::eq).scan(0, |end, chunk| {
        *end += chunk.len();
        Some((*end - chunk.len()..*end, chunk[0]))
    })
}

#[cfg(test)]
mod tests;
