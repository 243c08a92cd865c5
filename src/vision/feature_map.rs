//! What a network sees in each part of a picture.

use std::ops::Range;

use ndarray::{Array2, ArrayView2};

use super::Segmentation;
use crate::math::{normalise, product};

/// What the whole picture weighs in a region's features, beside the region itself.
const CONTEXT: f32 = 0.3;

/// A square grid of cells, stretched over the whole picture, with a vector of features in each.
#[derive(Clone, Debug, PartialEq)]
pub struct FeatureMap {
    side: usize,
    cells: Array2<f32>,
}

impl FeatureMap {
    /// Takes the channels of each cell in turn, row by row.
    pub fn new(side: usize, values: Vec<f32>) -> Self {
        let shape = (side * side, values.len() / (side * side));
        Self { side, cells: Array2::from_shape_vec(shape, values).expect("whole cells") }
    }

    /// The channels of all `maps` on the finest of their grids. Each map weighs the same in a cell.
    pub fn stacked(maps: &[Self]) -> Self {
        let side = maps.iter().map(Self::side).max().expect("at least one map");
        let mut values = Vec::new();
        for cell in 0..side * side {
            for map in maps {
                let start = values.len();
                let [x, y] = [cell % side, cell / side].map(|fine| fine * map.side / side);
                values.extend_from_slice(map.cell(x, y));
                normalise(&mut values[start..]);
            }
        }
        Self::new(side, values)
    }

    /// The cells along each side.
    pub fn side(&self) -> usize {
        self.side
    }

    /// How many values each cell has.
    pub fn channels(&self) -> usize {
        self.cells.ncols()
    }

    /// A row for each cell, from left to right and then from top to bottom.
    pub fn cells(&self) -> ArrayView2<'_, f32> {
        self.cells.view()
    }

    /// The values of one cell.
    pub fn cell(&self, x: usize, y: usize) -> &[f32] {
        assert!(x < self.side, "the cell lies in the grid");
        self.cells.row(y * self.side + x).to_slice().expect("standard layout")
    }

    /// The features of each region: the mean of the cells, by how much of the region lies in each,
    /// with a little of the whole picture.
    pub fn pool(&self, segmentation: &Segmentation) -> Vec<Vec<f32>> {
        let mut areas = Array2::zeros((segmentation.region_count() as usize, self.cells.nrows()));
        for y in 0..segmentation.height() {
            for (columns, region) in segmentation.row(y) {
                for (row, height) in self.overlaps(y..y + 1, segmentation.height()) {
                    for (column, width) in self.overlaps(columns.clone(), segmentation.width()) {
                        areas[[region as usize, row * self.side + column]] += width * height;
                    }
                }
            }
        }
        for mut areas in areas.rows_mut() {
            let (total, context) = (areas.sum(), CONTEXT / areas.len() as f32);
            areas.mapv_inplace(|area: f32| area / total + context);
        }
        product(areas.view(), self.cells()).rows().into_iter().map(|row| row.to_vec()).collect()
    }

    /// The cells that some of a side's `length` pixels lie in, with the share of each that they cover.
    fn overlaps(&self, pixels: Range<u32>, length: u32) -> impl Iterator<Item = (usize, f32)> {
        let length = length as usize;
        let [start, end] = [pixels.start, pixels.end].map(|pixel| pixel as usize * self.side);
        (start / length..end.div_ceil(length)).map(move |cell| {
            let covered = end.min((cell + 1) * length) - start.max(cell * length);
            (cell, covered as f32 / length as f32)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_region_takes_from_each_cell_by_its_area_there() {
        let map = FeatureMap::new(2, vec![0.0, 10.0, 100.0, 1000.0]);
        // The middle column lies half in each cell.
        let (halves, whole) =
            (Segmentation::from_pixels(3, 2, b"aabbbb"), Segmentation::from_pixels(1, 1, b"a"));
        let found = [map.pool(&halves), map.pool(&whole)].concat().concat();
        let expected = [2.5, 415.0, 277.5].map(|mean| mean + CONTEXT * 277.5);
        assert!(crate::math::squared_distance(&found, &expected) < 1e-6, "{found:?}");
    }

    #[test]
    fn stacking_repeats_the_coarser_map() {
        let fine = FeatureMap::new(2, vec![1.0, -2.0, 0.0, 4.0]);
        let both = FeatureMap::stacked(&[fine, FeatureMap::new(1, vec![3.0, 4.0])]);
        assert_eq!((both.side(), both.channels()), (2, 3));
        assert_eq!([both.cell(1, 0), both.cell(0, 1)], [[-1.0, 0.6, 0.8], [0.0, 0.6, 0.8]]);
    }
}
