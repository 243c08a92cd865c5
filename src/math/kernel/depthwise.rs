//! Convolution of each channel with a filter of its own, on square maps with channels last.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::lanes::{self, Kernel, LANES, Lanes};

/// Channels summed at once: enough registers to hide the latency of a multiply-add.
const GROUP: usize = 32;

/// A square filter's reach, centred on every `stride`-th pixel of a map padded with zeros.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct FilterWindow {
    pub size: usize,
    pub stride: usize,
}

impl FilterWindow {
    /// The side of the map that it gives.
    pub fn output_side(self, input_side: usize) -> usize {
        input_side.div_ceil(self.stride)
    }

    /// Along one axis: the taps that fall inside the input, and the pixel under the first of them.
    #[inline(always)]
    pub fn taps(self, output: usize, input_side: usize) -> (Range<usize>, usize) {
        let (centre, reach) = (output * self.stride, self.size / 2);
        let taps = reach.saturating_sub(centre)..self.size.min(input_side + reach - centre);
        (taps, centre.saturating_sub(reach))
    }
}

/// The filters of one depthwise layer.
pub struct Depthwise {
    window: FilterWindow,
    /// For each group of channels, its taps row by row.
    taps: Vec<[f32; GROUP]>,
}

impl Depthwise {
    /// `weights` has one row of channels for each tap. Channels come in multiples of 32.
    pub fn new(window: FilterWindow, weights: ndarray::ArrayView2<f32>) -> Self {
        let (taps, channels) = weights.dim();
        assert!(taps == window.size * window.size && channels.is_multiple_of(GROUP));
        let groups = (0..channels).step_by(GROUP);
        let taps = groups.flat_map(|first| {
            (0..taps).map(move |tap| std::array::from_fn(|lane| weights[[tap, first + lane]]))
        });
        Self { window, taps: taps.collect() }
    }

    /// Filters `input`, which is `side` pixels square, and adds `bias`.
    pub fn apply(&self, input: &[f32], side: usize, bias: &[f32], relu: bool, out: &mut [f32]) {
        assert_eq!(input.len(), side * side * bias.len());
        assert_eq!(out.len(), self.window.output_side(side).pow(2) * bias.len());
        assert_eq!(self.taps.len() * GROUP, self.window.size.pow(2) * bias.len());
        lanes::run(Pass {
            filters: self,
            input: input.as_chunks().0,
            side,
            bias: bias.as_chunks().0,
            floor: if relu { 0.0 } else { f32::NEG_INFINITY },
            out: out.as_chunks_mut().0,
        });
    }
}

struct Pass<'a> {
    filters: &'a Depthwise,
    input: &'a [[f32; GROUP]],
    side: usize,
    bias: &'a [[f32; GROUP]],
    floor: f32,
    out: &'a mut [[f32; GROUP]],
}

impl Kernel for Pass<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { filters: Depthwise { window, taps }, input, side, bias, floor, out } = self;
        let (groups, out_side) = (bias.len(), window.output_side(side));
        for y in 0..out_side {
            let (tap_rows, top) = window.taps(y, side);
            for (group, taps) in taps.chunks_exact(window.size * window.size).enumerate() {
                for x in 0..out_side {
                    let (tap_columns, left) = window.taps(x, side);
                    let mut sums = [L::splat(0.0); GROUP / LANES];
                    for (index, sum) in sums.iter_mut().enumerate() {
                        *sum = L::load(&bias[group][index * LANES..]);
                    }
                    for (row, tap_row) in (top..).zip(tap_rows.clone()) {
                        let mut pixel = (row * side + left) * groups + group;
                        for tap in &taps[tap_row * window.size..][tap_columns.clone()] {
                            add_products(&mut sums, &input[pixel], tap);
                            pixel += groups;
                        }
                    }
                    let out = &mut out[(y * out_side + x) * groups + group];
                    for (index, sum) in sums.iter().enumerate() {
                        sum.max(L::splat(floor)).store(&mut out[index * LANES..]);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn add_products<L: Lanes>(sums: &mut [L; GROUP / LANES], a: &[f32; GROUP], b: &[f32; GROUP]) {
    for (index, sum) in sums.iter_mut().enumerate() {
        *sum = sum.add_product(L::load(&a[index * LANES..]), L::load(&b[index * LANES..]));
    }
}
