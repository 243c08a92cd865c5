//! Platt scaling: from a score to the log-odds of being right at that score.

use nalgebra::{Matrix2, Vector2};

/// How firmly, in examples, the curve is held to leaving scores as they are.
const PRIOR_WEIGHT: f32 = 3.0;
const STEPS: usize = 8;

#[derive(Debug, Clone, Copy)]
pub(super) struct ScoredLabel {
    pub score: f32,
    pub was_right: bool,
    pub weight: f32,
}

/// The slope and offset of a line in log-odds.
pub(super) struct Calibration(Vector2<f32>);

impl Calibration {
    /// Newton's method on the penalised likelihood, with steps kept short so that it cannot diverge.
    pub fn fit(trials: &[ScoredLabel]) -> Self {
        let identity = Vector2::new(1.0, 0.0);
        let inputs: Vec<_> = trials.iter().map(|trial| Vector2::new(trial.score, 1.0)).collect();
        let mut line = identity;
        for _ in 0..STEPS {
            let mut gradient = PRIOR_WEIGHT * (identity - line);
            let mut curvature = PRIOR_WEIGHT * Matrix2::identity();
            for (trial, input) in trials.iter().zip(&inputs) {
                let chance = logistic(line.dot(input));
                gradient += trial.weight * (f32::from(trial.was_right) - chance) * input;
                curvature += trial.weight * chance * (1.0 - chance) * input * input.transpose();
            }
            let step = curvature.try_inverse().unwrap_or_default() * gradient;
            line += step.cap_magnitude(0.8);
            // A falling line would turn the order of doubt upside down.
            line.x = line.x.max(0.1);
        }
        Self(line)
    }

    pub fn apply(&self, score: f32) -> f32 {
        self.0.x * score + self.0.y
    }
}

/// No chance counts as closer than a thousandth to 0 or 1.
pub(super) fn log_odds(chance: f32) -> f32 {
    let chance = chance.clamp(1e-3, 1.0 - 1e-3);
    (chance / (1.0 - chance)).ln()
}

pub(super) fn logistic(log_odds: f32) -> f32 {
    (1.0 + (-log_odds).exp()).recip()
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn an_overconfident_classifier_is_brought_to_its_hit_rate() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(0);
        let log_odds = |score| 0.4 * score - 0.7;
        let trials: Vec<ScoredLabel> = (0..5000)
            .map(|_| {
                let score = random.random_range(-2.0..8.0);
                let was_right = random.random::<f32>() < logistic(log_odds(score));
                ScoredLabel { score, was_right, weight: 1.0 }
            })
            .collect();
        let calibration = Calibration::fit(&trials);
        for score in [-1.0, 2.0, 7.0] {
            assert!((logistic(calibration.apply(score)) - logistic(log_odds(score))).abs() < 0.03);
        }
    }
}
