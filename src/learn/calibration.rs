//! Platt scaling: from how sure the classifier is to how often it is then right.

use nalgebra::{Matrix2, Vector2};

/// How firmly, in examples, the curve is held to leaving confidences as they are.
const PRIOR_WEIGHT: f32 = 3.0;
const STEPS: usize = 8;
/// No raw confidence counts as closer than this to 0 or 1.
const MARGIN: f32 = 1e-4;

#[derive(Debug, Clone, Copy)]
pub(super) struct Trial {
    pub confidence: f32,
    pub was_right: bool,
    pub weight: f32,
}

/// The slope and offset of a line in log-odds.
pub(super) struct Calibration(Vector2<f32>);

impl Calibration {
    /// Newton's method on the penalised likelihood, with steps kept short so that it cannot diverge.
    pub fn fit(trials: &[Trial]) -> Self {
        let identity = Vector2::new(1.0, 0.0);
        let inputs: Vec<_> = trials.iter().map(|trial| input(trial.confidence)).collect();
        let mut line = Vector2::new(0.5, 0.0);
        for _ in 0..STEPS {
            let mut gradient = PRIOR_WEIGHT * (identity - line);
            let mut curvature = PRIOR_WEIGHT * Matrix2::identity();
            for (trial, input) in trials.iter().zip(&inputs) {
                let chance = logistic(line.dot(input));
                gradient += trial.weight * (f32::from(trial.was_right) - chance) * input;
                curvature += trial.weight * chance * (1.0 - chance) * input * input.transpose();
            }
            let step = curvature.try_inverse().unwrap_or_default() * gradient;
            line += step.cap_magnitude(0.4);
            // A falling line would turn the order of doubt upside down.
            line.x = line.x.max(0.1);
        }
        Self(line)
    }

    pub fn apply(&self, confidence: f32) -> f32 {
        logistic(self.0.dot(&input(confidence)))
    }
}

fn input(confidence: f32) -> Vector2<f32> {
    Vector2::new(((confidence + MARGIN) / (1.0 - confidence + MARGIN)).ln(), 1.0)
}

fn logistic(log_odds: f32) -> f32 {
    (1.0 + (-log_odds).exp()).recip()
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn an_overconfident_classifier_is_brought_to_its_hit_rate() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(0);
        let hit_rate = |confidence| logistic(0.4 * input(confidence).x - 0.7);
        let trials: Vec<Trial> = (0..5000)
            .map(|_| {
                let confidence = logistic(random.random_range(-2.0..8.0));
                Trial {
                    confidence,
                    was_right: random.random::<f32>() < hit_rate(confidence),
                    weight: 1.0,
                }
            })
            .collect();
        let calibration = Calibration::fit(&trials);
        for confidence in [0.3, 0.9, 0.999] {
            assert!((calibration.apply(confidence) - hit_rate(confidence)).abs() < 0.03);
        }
    }
}
