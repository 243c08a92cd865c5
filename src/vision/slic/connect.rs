//! Makes regions connected: k-means leaves crumbs, which join the neighbour most like them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::lab::{Lab, Sum};
use crate::vision::{Segmentation, spans};

/// A piece that is this many times smaller than the regions asked for is too small to label.
const CRUMB_RATIO: usize = 8;

/// Runs of pixels with one centre, joined into pieces by union-find.
#[derive(Default)]
pub struct Fragments {
    runs: Vec<PixelRun>,
    last_row: Range<usize>,
    /// Pairs of runs that touch but have different centres.
    contacts: Vec<[usize; 2]>,
}

struct PixelRun {
    span: Range<usize>,
    centre: u32,
    parent: usize,
    /// Of the whole piece, for a run that is its own parent.
    sum: Sum,
}

impl Fragments {
    pub fn push_row(&mut self, lab: &Lab, y: usize, centres: &[u32]) {
        let (first, mut above) = (self.runs.len(), self.last_row.clone());
        for (span, centre) in spans(centres) {
            let (run, end) = (self.runs.len(), span.end);
            self.runs.push(PixelRun { sum: lab.sum(y, span.clone()), span, centre, parent: run });
            self.contacts.extend((run > first).then(|| [run - 1, run]));
            for other in above.clone() {
                if self.runs[other].centre == centre {
                    self.join(run, other);
                } else {
                    self.contacts.push([other, run]);
                }
                let other_end = self.runs[other].span.end;
                above.start += usize::from(other_end <= end);
                if other_end >= end {
                    break;
                }
            }
        }
        self.last_row = first..self.runs.len();
    }

    /// Merges pieces, smallest first, until there are at most `regions` and none is a crumb.
    pub fn merge(mut self, lab: &Lab, regions: usize) -> Segmentation {
        let mut neighbours = vec![Vec::new(); self.runs.len()];
        for pair in std::mem::take(&mut self.contacts) {
            let [a, b] = pair.map(|run| self.piece(run));
            if neighbours[a].last() != Some(&b) {
                neighbours[a].push(b);
                neighbours[b].push(a);
            }
        }
        let pieces = self.runs.iter().enumerate().filter(|&(index, run)| run.parent == index);
        let mut queue: BinaryHeap<_> =
            pieces.map(|(piece, run)| Reverse((run.sum.pixels, piece))).collect();
        let smallest_region = lab.width * lab.height / regions / CRUMB_RATIO;
        while let Some(Reverse((pixels, piece))) = queue.pop() {
            if self.runs[piece].sum.pixels > pixels {
                queue.push(Reverse((self.runs[piece].sum.pixels, piece)));
            } else if queue.len() >= regions || pixels < smallest_region {
                let mut around = std::mem::take(&mut neighbours[piece]);
                let into = self.most_alike(piece, &around);
                self.join(piece, into);
                around.retain(|&other| self.piece(other) != into);
                neighbours[into].append(&mut around);
            } else {
                break;
            }
        }
        let runs = (0..self.runs.len()).map(|run| (self.runs[run].span.len(), self.piece(run)));
        Segmentation::from_runs(lab.width as u32, lab.height as u32, runs)
    }

    fn most_alike(&mut self, piece: usize, neighbours: &[usize]) -> usize {
        let colour = self.runs[piece].sum.mean();
        let candidates = neighbours.iter().filter_map(|&run| {
            let other = self.piece(run);
            let differences = colour.into_iter().zip(self.runs[other].sum.mean());
            let distance: f32 = differences.map(|(a, b)| (a - b) * (a - b)).sum();
            (other != piece).then_some((distance, other))
        });
        candidates.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a picture is connected").1
    }

    /// The run that stands for all that is joined with `run`.
    fn piece(&mut self, mut run: usize) -> usize {
        while self.runs[run].parent != run {
            self.runs[run].parent = self.runs[self.runs[run].parent].parent;
            run = self.runs[run].parent;
        }
        run
    }

    fn join(&mut self, from: usize, into: usize) {
        let (from, into) = (self.piece(from), self.piece(into));
        if from != into {
            self.runs[from].parent = into;
            let sum = self.runs[from].sum;
            self.runs[into].sum.add(sum);
        }
    }
}
