//! What is kept of one image: features pooled over windows of the network's maps.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::compact::Compact;
use crate::math::{add_scaled, normalise};
use crate::vision::FeatureMap;

/// Windows are laid out on a grid of this many cells a side, whatever the size of a map.
const GRID: usize = 7;
const WINDOW_CELLS: usize = 3;
const TEXTURE_BAND_CELLS: usize = 2;
/// The places that a window can take along one side.
pub(super) const PLACES: usize = GRID - WINDOW_CELLS + 1;
pub(super) const WINDOWS: usize = PLACES * PLACES;

/// A box in shares of the image's width and height.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Window {
    pub left: f32,
    pub top: f32,
    pub width: f32,
    pub height: f32,
}

impl Window {
    /// Windows are numbered from left to right, then from top to bottom.
    pub(super) fn numbered(index: usize) -> Self {
        let share = |cells: usize| cells as f32 / GRID as f32;
        let side = share(WINDOW_CELLS);
        Self { left: share(index % PLACES), top: share(index / PLACES), width: side, height: side }
    }
}

/// All that training and prediction need of an image: 30 kB with MobileNet.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Windows {
    /// The whole image, bands of the coarse map and bands of the fine one. Bands span the width,
    /// so they keep what lies above what but not which way the subject faces.
    pub(super) parts: [Compact; 3],
    /// The square windows of the coarse map, which weak attributes are learned from.
    pub(super) squares: Vec<Compact>,
}

impl Windows {
    /// Takes the whole-image features and the last two maps of one pass through the network.
    pub fn new(whole: &[f32], fine: &FeatureMap, coarse: &FeatureMap) -> Self {
        let window = |start: usize| start..start + WINDOW_CELLS;
        let bands =
            (0..PLACES).step_by(2).flat_map(|top| pooled(coarse, 0..GRID, window(top))).collect();
        let fine = split_by_sign(fine);
        let texture = (0..=GRID - TEXTURE_BAND_CELLS)
            .flat_map(|top| pooled(&fine, 0..GRID, top..top + TEXTURE_BAND_CELLS))
            .collect();
        let square = |index| pooled(coarse, window(index % PLACES), window(index / PLACES));
        Self {
            parts: [whole.to_vec(), bands, texture].map(unit),
            squares: (0..WINDOWS).map(square).map(unit).collect(),
        }
    }
}

/// The sum over a box of the grid. Its square root keeps a few loud channels from ruling.
fn pooled(map: &FeatureMap, columns: Range<usize>, rows: Range<usize>) -> Vec<f32> {
    let cells = |span: &Range<usize>| {
        span.start * map.side() / GRID..(span.end * map.side()).div_ceil(GRID)
    };
    let mut sum = vec![0.0; map.channels()];
    for y in cells(&rows) {
        cells(&columns).for_each(|x| add_scaled(&mut sum, 1.0, map.cell(x, y)));
    }
    sum.into_iter().map(|value| value.abs().sqrt().copysign(value)).collect()
}

/// Gives each sign a channel of its own: the fine map has no ReLU, and would cancel in a sum.
fn split_by_sign(map: &FeatureMap) -> FeatureMap {
    let mut values = Vec::with_capacity(2 * map.cells().len());
    for cell in crate::math::row_slices(map.cells()) {
        values.extend(cell.iter().map(|value| value.max(0.0)));
        values.extend(cell.iter().map(|value| (-value).max(0.0)));
    }
    FeatureMap::new(map.side(), values)
}

fn unit(mut values: Vec<f32>) -> Compact {
    normalise(&mut values);
    Compact::new(&values)
}
