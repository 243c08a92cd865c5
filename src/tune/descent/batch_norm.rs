//! Batch normalisation of a table with a row for each pixel and a column for each channel.

use ndarray::{Array2, aview1};

use super::optimiser::Parameter;

const EPSILON: f32 = 1e-5;
/// The share that each batch has in the statistics that the finished network keeps.
const NEWEST_SHARE: f32 = 0.1;

/// Gives `unit × (gain × normalised + shift)`. The unit lets one rate suit channels of any size.
pub struct BatchNorm {
    pub gain: Parameter,
    pub shift: Parameter,
    units: Vec<f32>,
    /// Of the last batch.
    inverse_spreads: Vec<f32>,
    usual_means: Vec<f32>,
    usual_variances: Vec<f32>,
}

impl BatchNorm {
    /// One that gives `scales × sums + bias` on this batch, as the layer did that it was folded into.
    pub fn unfolding(sums: &[f32], scales: &[f32], bias: &[f32]) -> Self {
        let (means, variances) = statistics(sums, bias.len());
        let unit = |(scale, variance): (&f32, &f32)| scale * (variance + EPSILON).sqrt();
        let units = Vec::from_iter(scales.iter().zip(&variances).map(unit));
        let shift = |(_, at)| (scales[at] * means[at] + bias[at]) / units[at];
        Self {
            gain: Parameter::new(Array2::ones((1, bias.len()))),
            shift: Parameter::new(Array2::from_shape_fn((1, bias.len()), shift)),
            inverse_spreads: Vec::new(),
            usual_means: means,
            usual_variances: variances,
            units,
        }
    }

    /// Normalises `sums` in place, and writes the result, no lower than `floor`, to `out`.
    pub fn forward(&mut self, sums: &mut [f32], floor: f32, out: &mut [f32]) {
        let channels = self.units.len();
        let (means, variances) = statistics(sums, channels);
        for (usual, newest) in
            [(&mut self.usual_means, &means), (&mut self.usual_variances, &variances)]
        {
            usual.iter_mut().zip(newest).for_each(|(it, new)| *it += NEWEST_SHARE * (new - *it));
        }
        self.inverse_spreads = variances.iter().map(|it| (it + EPSILON).sqrt().recip()).collect();
        let (gains, shifts) = (self.in_units(&self.gain), self.in_units(&self.shift));
        let [means, inverse_spreads, gains, shifts] =
            [&means, &self.inverse_spreads, &gains, &shifts].map(|it| &it[..channels]);
        for (sums, out) in sums.chunks_exact_mut(channels).zip(out.chunks_exact_mut(channels)) {
            for at in 0..channels {
                sums[at] = (sums[at] - means[at]) * inverse_spreads[at];
                let value = sums[at] * gains[at] + shifts[at];
                out[at] = if value > floor { value } else { floor };
            }
        }
    }

    /// Turns the `gradient` by the result into that by the sums, given them as normalised.
    pub fn backward(&mut self, normalised: &[f32], gradient: &mut [f32]) {
        let channels = self.units.len();
        let (mut by_gain, mut by_shift) = (vec![0.0; channels], vec![0.0; channels]);
        let rows = normalised.chunks_exact(channels);
        for (normalised, gradient) in rows.clone().zip(gradient.chunks_exact(channels)) {
            for at in 0..channels {
                by_gain[at] += gradient[at] * normalised[at];
                by_shift[at] += gradient[at];
            }
        }
        for (parameter, sums) in [(&mut self.gain, &by_gain), (&mut self.shift, &by_shift)] {
            parameter.gradient.assign(&(&aview1(sums) * &aview1(&self.units)));
        }
        let share = (rows.len() as f32).recip();
        let mut slopes = self.in_units(&self.gain);
        slopes.iter_mut().zip(&self.inverse_spreads).for_each(|(slope, it)| *slope *= it);
        let slopes = &slopes[..channels];
        for (normalised, gradient) in rows.zip(gradient.chunks_exact_mut(channels)) {
            for at in 0..channels {
                let through_statistics = share * (by_shift[at] + by_gain[at] * normalised[at]);
                gradient[at] = slopes[at] * (gradient[at] - through_statistics);
            }
        }
    }

    /// The scale and the bias of each channel's sums that stand for this from now on.
    pub fn folded(&self) -> (Vec<f32>, Vec<f32>) {
        let (mut scales, mut bias) = (self.in_units(&self.gain), self.in_units(&self.shift));
        for at in 0..scales.len() {
            scales[at] /= (self.usual_variances[at] + EPSILON).sqrt();
            bias[at] -= scales[at] * self.usual_means[at];
        }
        (scales, bias)
    }

    fn in_units(&self, parameter: &Parameter) -> Vec<f32> {
        parameter.values.iter().zip(&self.units).map(|(value, unit)| value * unit).collect()
    }
}

/// Each channel's mean and variance. Counting from the first row keeps the sums small enough for
/// one pass.
fn statistics(values: &[f32], channels: usize) -> (Vec<f32>, Vec<f32>) {
    let (first, rows) = (&values[..channels], values.chunks_exact(channels));
    let share = (rows.len() as f32).recip();
    let (mut means, mut variances) = (vec![0.0; channels], vec![0.0; channels]);
    for row in rows {
        for at in 0..channels {
            let difference = row[at] - first[at];
            means[at] += difference;
            variances[at] += difference * difference;
        }
    }
    for at in 0..channels {
        variances[at] = (share * variances[at] - (share * means[at]).powi(2)).max(0.0);
        means[at] = share * means[at] + first[at];
    }
    (means, variances)
}
