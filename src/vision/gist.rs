//! Oliva and Torralba's GIST: energy at 4 scales and 8 orientations, on a 4 × 4 grid.

use std::f32::consts::{LN_2, PI, TAU};
use std::sync::Arc;

use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftDirection, FftPlanner};

use super::Picture;

const ORIENTATIONS: usize = 8;
const GRID: usize = 4;
/// For each scale, finest first, the pixels between samples of its response. A narrow band varies
/// slowly, so a small inverse transform is enough for it.
const STEPS: [usize; 4] = [2, 4, 4, 8];
pub const FEATURES: usize = STEPS.len() * ORIENTATIONS * GRID * GRID;

const SIDE: usize = 128;
/// A mirrored border, which keeps opposite edges from meeting in the transform.
const MARGIN: usize = 16;
const PADDED: usize = SIDE + 2 * MARGIN;
/// Lighting and contrast are evened out below this many cycles across the picture.
const PREFILTER_CYCLES: f32 = 4.0;
/// Frequencies that a filter passes less than this are left out of it.
const LEAST_GAIN: f32 = 0.01;

/// The filter bank with its working memory.
pub struct Gist {
    forward: Transform,
    inverse: Transform,
    low_pass: Vec<f32>,
    scales: Vec<Scale>,
}

struct Scale {
    step: usize,
    inverse: Transform,
    filters: Vec<Vec<Tap>>,
}

/// One frequency's way from the picture's spectrum to the smaller spectrum of a response.
struct Tap {
    from: u16,
    to: u16,
    gain: Complex32,
}

impl Gist {
    pub fn new() -> Self {
        let mut planner = FftPlanner::new();
        let mut plan = |side, direction| Transform::new(planner.plan_fft(side, direction));
        let scales = STEPS.iter().zip(0..).map(|(&step, scale)| Scale {
            step,
            inverse: plan(PADDED / step, FftDirection::Inverse),
            filters: (0..ORIENTATIONS).map(|turn| gabor(scale, turn, step)).collect(),
        });
        let scales = scales.collect();
        let low_pass = frequencies().map(|(x, y)| {
            let cycles = x.hypot(y) * SIDE as f32 / PREFILTER_CYCLES;
            (-LN_2 * cycles * cycles).exp() / (PADDED * PADDED) as f32
        });
        // Without the vanishing tail, whose subnormal numbers are slow.
        let low_pass = low_pass.map(|gain| if gain < 1e-12 { 0.0 } else { gain }).collect();
        Self {
            forward: plan(PADDED, FftDirection::Forward),
            inverse: plan(PADDED, FftDirection::Inverse),
            low_pass,
            scales,
        }
    }

    /// Values by scale, then orientation, then row and column of the grid.
    pub fn describe(&mut self, picture: &Picture) -> Vec<f32> {
        let mut spectrum = self.prefilter(&log_brightness(picture));
        self.forward.apply(&mut spectrum);
        let mut features = Vec::with_capacity(FEATURES);
        for Scale { step, inverse, filters } in &mut self.scales {
            let mut response = vec![Complex32::ZERO; (PADDED / *step).pow(2)];
            for taps in filters {
                response.fill(Complex32::ZERO);
                for tap in taps {
                    response[usize::from(tap.to)] += spectrum[usize::from(tap.from)] * tap.gain;
                }
                inverse.apply(&mut response);
                features.extend(cell_means(&response, *step));
            }
        }
        features
    }

    /// Takes out slow changes of brightness, then divides by the local contrast.
    fn prefilter(&mut self, pixels: &[f32]) -> Vec<Complex32> {
        let lighting = self.blurred(pixels.iter().copied());
        let detail: Vec<f32> =
            pixels.iter().zip(lighting).map(|(all, slow)| all - slow.re).collect();
        let variance = self.blurred(detail.iter().map(|value| value * value));
        let contrast = variance.iter().map(|variance| 0.2 + variance.re.abs().sqrt());
        detail.iter().zip(contrast).map(|(value, contrast)| (value / contrast).into()).collect()
    }

    fn blurred(&mut self, pixels: impl Iterator<Item = f32>) -> Vec<Complex32> {
        let mut values: Vec<_> = pixels.map(Complex32::from).collect();
        self.forward.apply(&mut values);
        values.iter_mut().zip(&self.low_pass).for_each(|(value, gain)| *value *= gain);
        self.inverse.apply(&mut values);
        values
    }
}

/// The logarithm of the grey picture, stretched to the full range, with its mirrored margin.
fn log_brightness(picture: &Picture) -> Vec<f32> {
    let square = picture.resized(SIDE as u32, SIDE as u32);
    let pixels = square.rgb().as_chunks::<3>().0.iter();
    let grey: Vec<u16> = pixels.map(|pixel| pixel.iter().copied().map(u16::from).sum()).collect();
    let (low, high) = grey.iter().fold((u16::MAX, 0), |(low, high), &v| (low.min(v), high.max(v)));
    let stretch = 255.0 / f32::from((high - low).max(1));
    let levels: Vec<f32> = (0..=high - low).map(|v| (f32::from(v) * stretch).ln_1p()).collect();
    let mirror = |padded: usize| {
        let folded = (padded + 2 * SIDE - MARGIN) % (2 * SIDE);
        folded.min(2 * SIDE - 1 - folded)
    };
    let sources = (0..PADDED * PADDED).map(|i| mirror(i / PADDED) * SIDE + mirror(i % PADDED));
    sources.map(|source| levels[usize::from(grey[source] - low)]).collect()
}

/// Cycles a pixel along x and y, in the (transposed) order of a spectrum.
fn frequencies() -> impl Iterator<Item = (f32, f32)> {
    let signed = |index: usize| ((index + PADDED / 2) % PADDED) as f32 / PADDED as f32 - 0.5;
    (0..PADDED * PADDED).map(move |index| (signed(index / PADDED), signed(index % PADDED)))
}

/// A Gabor filter that folds the spectrum, which samples its response at every `step`-th pixel.
fn gabor(scale: i32, orientation: usize, step: usize) -> Vec<Tap> {
    let peak = 0.3 / 1.85f32.powi(scale);
    let heading = PI * orientation as f32 / ORIENTATIONS as f32;
    let side = PADDED / step;
    // Moves each sample to the middle of the pixels that it stands for.
    let shift = (step - 1) as f32 / 2.0;
    let taps = frequencies().enumerate().filter_map(|(from, (x, y))| {
        let radial = 3.5 * ((x * x + y * y).sqrt() / peak - 1.0).powi(2);
        if radial > -LEAST_GAIN.ln() {
            return None;
        }
        let angle = (y.atan2(x) - heading + PI).rem_euclid(TAU) - PI;
        let gain = (-radial - TAU * angle * angle).exp();
        (gain >= LEAST_GAIN).then(|| Tap {
            from: from as u16,
            to: (from / PADDED % side * side + from % side) as u16,
            gain: Complex32::from_polar(gain / (PADDED * PADDED) as f32, TAU * shift * (x + y)),
        })
    });
    taps.collect()
}

/// The mean magnitude of a response in each cell of the grid.
fn cell_means(response: &[Complex32], step: usize) -> impl Iterator<Item = f32> {
    let (side, margin, cell) = (PADDED / step, MARGIN / step, SIDE / GRID / step);
    (0..GRID * GRID).map(move |index| {
        let (top, left) = (margin + index / GRID * cell, margin + index % GRID * cell);
        let samples = (top..top + cell).flat_map(|y| &response[y * side + left..][..cell]);
        samples.map(|sample| sample.norm_sqr().sqrt()).sum::<f32>() / (cell * cell) as f32
    })
}

/// An unscaled Fourier transform of a square. It transposes, so there and back is upright again.
struct Transform {
    rows: Arc<dyn Fft<f32>>,
    scratch: Vec<Complex32>,
}

impl Transform {
    fn new(rows: Arc<dyn Fft<f32>>) -> Self {
        Self { scratch: vec![Complex32::ZERO; rows.get_inplace_scratch_len()], rows }
    }

    fn apply(&mut self, square: &mut [Complex32]) {
        let side = self.rows.len();
        self.rows.process_with_scratch(square, &mut self.scratch);
        for y in 0..side {
            for x in 0..y {
                square.swap(y * side + x, x * side + y);
            }
        }
        self.rows.process_with_scratch(square, &mut self.scratch);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(brightness: impl Fn(f32, f32) -> f32) -> Picture {
        let pixels = (0..SIDE * SIDE).map(|i| brightness((i % SIDE) as f32, (i / SIDE) as f32));
        Picture::new(SIDE as u32, SIDE as u32, pixels.flat_map(|grey| [grey as u8; 3]).collect())
    }

    #[test]
    fn a_patch_of_stripes_peaks_at_its_scale_orientation_and_cell() {
        let mut gist = Gist::new();
        for (scale, orientation, row, column) in
            [(0, 0, 0, 3), (1, 2, 2, 1), (2, 4, 1, 2), (3, 7, 2, 1)]
        {
            let frequency = TAU * 0.3 / 1.85f32.powi(scale as i32);
            let (sin, cos) = (PI * orientation as f32 / 8.0).sin_cos();
            let features = gist.describe(&drawn(|x, y| {
                let inside = (y as usize / 32, x as usize / 32) == (row, column);
                let wave = (frequency * (x * cos + y * sin)).sin();
                if (x, y) == (0.0, 127.0) { 0.0 } else { 150.0 + f32::from(inside) * 60.0 * wave }
            }));
            let peak = (0..FEATURES).max_by(|&a, &b| features[a].total_cmp(&features[b]));
            assert_eq!(peak, Some(((scale * 8 + orientation) * 4 + row) * 4 + column));
        }
    }

    #[test]
    fn a_flat_picture_has_no_energy() {
        assert_eq!(Gist::new().describe(&Picture::new(1, 1, vec![90; 3])), [0.0; 512]);
    }
}
