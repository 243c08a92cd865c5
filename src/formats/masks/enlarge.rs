//! Draws regions at another size with smooth borders.
//!
//! A pixel takes the value that weighs most among the four around it in the segmentation, weighted
//! as in bilinear interpolation. Where all four agree, which is nearly everywhere, runs are filled.

use std::ops::Range;

use crate::vision::Segmentation;

pub struct Enlarger<'a, T> {
    segmentation: &'a Segmentation,
    value_of_region: &'a [T],
    height: u32,
    /// Where each column of the output lies in the segmentation.
    columns: Vec<Between>,
    /// The segmentation's rows that `pairs` and `stretches` were made from.
    loaded: Option<[usize; 2]>,
    /// The upper and the lower value in each column of those rows.
    pairs: Vec<[T; 2]>,
    /// Columns of the output, with their value if it is the same all round.
    stretches: Vec<(Range<usize>, Option<T>)>,
}

/// A place between the centres of two pixels.
#[derive(Clone, Copy)]
struct Between {
    pixels: [usize; 2],
    weights: [f32; 2],
}

impl Between {
    /// The centre of pixel `index` of `count`, on a side of `source_count` pixels.
    fn new(index: u32, count: u32, source_count: u32) -> Self {
        let scale = f64::from(source_count) / f64::from(count);
        let place =
            ((f64::from(index) + 0.5) * scale - 0.5).clamp(0.0, f64::from(source_count - 1));
        let past = place.fract() as f32;
        Self { pixels: [place as usize, place.ceil() as usize], weights: [1.0 - past, past] }
    }
}

impl<'a, T: Copy + PartialEq> Enlarger<'a, T> {
    pub fn new(
        segmentation: &'a Segmentation,
        value_of_region: &'a [T],
        [width, height]: [u32; 2],
    ) -> Self {
        Self {
            segmentation,
            value_of_region,
            height,
            columns: (0..width).map(|x| Between::new(x, width, segmentation.width())).collect(),
            loaded: None,
            pairs: vec![[value_of_region[0]; 2]; segmentation.width() as usize],
            stretches: Vec::new(),
        }
    }

    pub fn draw_row(&mut self, y: u32, row: &mut [T]) {
        let rows = Between::new(y, self.height, self.segmentation.height());
        if self.loaded.replace(rows.pixels) != Some(rows.pixels) {
            self.load(rows.pixels);
        }
        for (span, value) in &self.stretches {
            match value {
                Some(value) => row[span.clone()].fill(*value),
                None => span.clone().for_each(|x| row[x] = self.vote(self.columns[x], rows)),
            }
        }
    }

    fn load(&mut self, rows: [usize; 2]) {
        for (level, y) in rows.into_iter().enumerate() {
            for (columns, region) in self.segmentation.row(y as u32) {
                let pairs = &mut self.pairs[columns.start as usize..columns.end as usize];
                pairs
                    .iter_mut()
                    .for_each(|pair| pair[level] = self.value_of_region[region as usize]);
            }
        }
        self.stretches.clear();
        let mut done = 0;
        for (span, [upper, lower]) in crate::vision::spans(&self.pairs) {
            let start = self.columns.partition_point(|column| column.pixels[0] < span.start);
            let end = self.columns.partition_point(|column| column.pixels[1] < span.end);
            if upper == lower && start < end {
                self.stretches.extend([(done..start, None), (start..end, Some(upper))]);
                done = end;
            }
        }
        self.stretches.push((done..self.columns.len(), None));
    }

    fn vote(&self, columns: Between, rows: Between) -> T {
        let corners = [(0, 0), (1, 0), (0, 1), (1, 1)]
            .map(|(x, y)| (self.pairs[columns.pixels[x]][y], columns.weights[x] * rows.weights[y]));
        let totals = corners.map(|(value, _)| {
            let agreeing = corners.iter().filter(|corner| corner.0 == value);
            (value, agreeing.map(|corner| corner.1).sum::<f32>())
        });
        totals.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).expect("four corners").0
    }
}
