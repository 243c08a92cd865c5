//! COCO's run lengths, which go down each column, from rows that come one at a time.

use std::collections::BTreeMap;

use serde::Serialize;

/// Most of a row is the same as the one above, and is passed over this many pixels at a time.
const STRIDE: usize = 64;

/// The pixels that have one value.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Shape {
    /// Left, top, width and height.
    bbox: [u64; 4],
    area: u64,
    segmentation: RunLengths,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
struct RunLengths {
    /// Height, then width.
    size: [u64; 2],
    /// Outside and inside by turns, starting outside.
    counts: Vec<u64>,
}

pub struct Tracer<T> {
    height: u64,
    last_row: Vec<T>,
    /// For each column, the rows where a run starts, with its value.
    starts: Vec<Vec<(u64, T)>>,
}

impl<T: Copy + Ord> Tracer<T> {
    pub fn new() -> Self {
        Self { height: 0, last_row: Vec::new(), starts: Vec::new() }
    }

    pub fn push_row(&mut self, row: &[T]) {
        if self.height == 0 {
            self.starts = row.iter().map(|&value| vec![(0, value)]).collect();
            self.last_row = row.to_vec();
        }
        let parts = row.chunks(STRIDE).zip(self.last_row.chunks_mut(STRIDE));
        for ((part, above), starts) in parts.zip(self.starts.chunks_mut(STRIDE)) {
            if part != above {
                for ((value, above), starts) in part.iter().zip(&*above).zip(starts) {
                    starts.extend((value != above).then_some((self.height, *value)));
                }
                above.copy_from_slice(part);
            }
        }
        self.height += 1;
    }

    /// The shape of every value that occurred.
    pub fn finish(self) -> BTreeMap<T, Shape> {
        let size = [self.height, self.starts.len() as u64];
        let mut runs = BTreeMap::<T, Vec<[u64; 3]>>::new();
        for (x, starts) in (0..).zip(&self.starts) {
            let ends = starts.iter().skip(1).map(|&(y, _)| y).chain([self.height]);
            for (&(top, value), bottom) in starts.iter().zip(ends) {
                runs.entry(value).or_default().push([x, top, bottom]);
            }
        }
        runs.into_iter().map(|(value, runs)| (value, Shape::new(size, &runs))).collect()
    }
}

impl Shape {
    /// From at least one run, each as its column, top and bottom, in column order.
    fn new(size @ [height, width]: [u64; 2], runs: &[[u64; 3]]) -> Self {
        let (mut counts, mut done, mut area) = (Vec::new(), 0, 0);
        let (mut highest, mut lowest) = (height, 0);
        for &[x, top, bottom] in runs {
            let (gap, length) = (x * height + top - done, bottom - top);
            match counts.last_mut() {
                Some(last) if gap == 0 => *last += length,
                _ => counts.extend([gap, length]),
            }
            (done, area) = (done + gap + length, area + length);
            (highest, lowest) = (highest.min(top), lowest.max(bottom));
        }
        counts.extend(Some(height * width - done).filter(|&rest| rest > 0));
        let (left, right) = (runs[0][0], runs[runs.len() - 1][0] + 1);
        let bbox = [left, highest, right - left, lowest - highest];
        Self { bbox, area, segmentation: RunLengths { size, counts } }
    }
}
