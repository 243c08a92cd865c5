//! SLIC superpixels (Achanta et al., 2012): k-means on colour and place, each centre looking only
//! at the pixels near it.

mod connect;
mod lab;

use super::{Picture, Segmentation, spans};
use lab::Lab;

/// How many regions a picture is cut into, unless the person chooses otherwise.
pub const DEFAULT_REGIONS: u32 = 50;

/// The difference in Lab colour that counts as much as the distance between two centres.
const COMPACTNESS: f32 = 20.0;
const ROUNDS: usize = 10;
/// While centres are still moving, about this many rows of each region are enough to place them.
const SAMPLED_ROWS: f32 = 12.0;

/// Cuts the picture into connected regions of about equal size and even colour: at least one, and
/// at most `regions`.
pub fn slic(picture: &Picture, regions: u32) -> Segmentation {
    let lab = Lab::new(picture);
    let regions = (regions as usize).clamp(1, lab.width * lab.height);
    let mut clustering = Clustering::new(&lab, regions);
    let stride = (clustering.reach[1] / SAMPLED_ROWS).max(1.0) as usize;
    for _ in 1..ROUNDS {
        clustering.move_centres(stride);
    }
    let mut fragments = connect::Fragments::default();
    for y in 0..lab.height {
        fragments.push_row(&lab, y, clustering.assign_row(y));
    }
    fragments.merge(&lab, regions)
}

#[derive(Clone, Copy)]
struct Centre {
    colour: [f32; 3],
    x: f32,
    y: f32,
}

struct Clustering<'a> {
    lab: &'a Lab,
    centres: Vec<Centre>,
    /// How far a centre looks, across and down.
    reach: [f32; 2],
    /// What a squared distance in pixels costs, in squared Lab units.
    distance_weight: f32,
    /// For the row in hand: each pixel's column, its nearest centre, and how far off that is.
    columns: Vec<f32>,
    nearest: Vec<u32>,
    costs: Vec<f32>,
}

impl<'a> Clustering<'a> {
    /// Spreads the centres over rows that differ in length by at most one.
    fn new(lab: &'a Lab, regions: usize) -> Self {
        let (width, height) = (lab.width as f32, lab.height as f32);
        let spacing = (width * height / regions as f32).sqrt();
        let rows = ((height / spacing).round() as usize).clamp(1, regions.min(lab.height));
        let mut centres = Vec::with_capacity(regions);
        for row in 0..rows {
            let count = (regions - centres.len()) / (rows - row);
            centres.extend((0..count).map(|column| {
                let x = (column as f32 + 0.5) * width / count as f32;
                let y = (row as f32 + 0.5) * height / rows as f32;
                let colour = lab.row(y as usize).map(|channel| channel[x as usize]);
                Centre { colour, x: x - 0.5, y: y - 0.5 }
            }));
        }
        Self {
            lab,
            centres,
            reach: [width / (regions / rows) as f32, height / rows as f32].map(|gap| 1.25 * gap),
            distance_weight: (COMPACTNESS / spacing).powi(2),
            columns: (0..lab.width).map(|x| x as f32).collect(),
            nearest: vec![0; lab.width],
            costs: vec![0.0; lab.width],
        }
    }

    /// Moves each centre to the mean of its pixels in every `stride`th row.
    fn move_centres(&mut self, stride: usize) {
        let lab = self.lab;
        let mut sums = vec![(lab::Sum::default(), 0.0, 0.0); self.centres.len()];
        for y in (stride / 2..lab.height).step_by(stride) {
            for (span, centre) in spans(self.assign_row(y)) {
                let (colour, x_sum, y_sum) = &mut sums[centre as usize];
                *x_sum += (span.start + span.end - 1) as f32 / 2.0 * span.len() as f32;
                *y_sum += y as f32 * span.len() as f32;
                colour.add(lab.sum(y, span));
            }
        }
        for (centre, (colour, x_sum, y_sum)) in self.centres.iter_mut().zip(sums) {
            if colour.pixels > 0 {
                let pixels = colour.pixels as f32;
                *centre = Centre { colour: colour.mean(), x: x_sum / pixels, y: y_sum / pixels };
            }
        }
    }

    /// The nearest centre for each pixel of a row. A pixel out of every centre's reach keeps that
    /// of the row before.
    fn assign_row(&mut self, y: usize) -> &[u32] {
        self.costs.fill(f32::MAX);
        let ([across, down], weight) = (self.reach, self.distance_weight);
        let row = self.lab.row(y);
        for (index, centre) in (0..).zip(&self.centres) {
            let rise = centre.y - y as f32;
            if rise.abs() > down {
                continue;
            }
            let end = self.lab.width.min((centre.x + across) as usize + 1);
            let span = (centre.x - across) as usize..end;
            let [l, a, b] = row.map(|channel| &channel[span.clone()]);
            let (columns, costs) = (&self.columns[span.clone()], &mut self.costs[span.clone()]);
            let nearest = &mut self.nearest[span];
            let Centre { colour: [centre_l, centre_a, centre_b], x: centre_x, .. } = *centre;
            let square = |difference: f32| difference * difference;
            let pixels = l.iter().zip(a).zip(b).zip(columns);
            // Both stores are unconditional, so that the loop becomes SIMD.
            for ((((l, a), b), x), (best, nearest)) in pixels.zip(costs.iter_mut().zip(nearest)) {
                let colour = square(l - centre_l) + square(a - centre_a) + square(b - centre_b);
                let cost = colour + weight * (square(x - centre_x) + square(rise));
                let closer = u32::from(cost < *best).wrapping_neg();
                *nearest = index & closer | *nearest & !closer;
                *best = f32::from_bits(cost.to_bits().min(best.to_bits()));
            }
        }
        &self.nearest
    }
}

#[cfg(test)]
mod tests;
