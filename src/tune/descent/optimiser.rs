//! The two rules by which weights follow their gradients.

use ndarray::{Array2, Zip};

use crate::math::{product, transposed_product};

/// How much of a running mean of gradients stays from one step to the next.
const MOMENTUM: f32 = 0.9;
/// The same for their squares.
const SQUARE_MOMENTUM: f32 = 0.99;
/// Jordan's coefficients for the Newton–Schulz iteration, which drive singular values towards one.
const NEWTON_SCHULZ: [f32; 3] = [3.4445, -4.775, 2.0315];
const ITERATIONS: usize = 3;

/// Weights that learn, with the last gradient of the loss by them.
pub struct Parameter {
    pub values: Array2<f32>,
    pub gradient: Array2<f32>,
    mean: Array2<f32>,
    mean_square: Option<Array2<f32>>,
    steps: i32,
}

impl Parameter {
    pub fn new(values: Array2<f32>) -> Self {
        let zeros = Array2::zeros(values.dim());
        Self { values, gradient: zeros.clone(), mean: zeros, mean_square: None, steps: 0 }
    }

    /// Adam, which moves each weight by about `rate`.
    pub fn adam_step(&mut self, rate: f32) {
        self.steps += 1;
        let [of_mean, of_square] = [MOMENTUM, SQUARE_MOMENTUM].map(|it| 1.0 - it.powi(self.steps));
        let rate = rate * of_square.sqrt() / of_mean;
        let squares = self.mean_square.get_or_insert_with(|| Array2::zeros(self.values.dim()));
        Zip::from(&mut self.values).and(&mut self.mean).and(squares).and(&self.gradient).for_each(
            |value, mean, square, &gradient| {
                *mean += (1.0 - MOMENTUM) * (gradient - *mean);
                *square += (1.0 - SQUARE_MOMENTUM) * (gradient * gradient - *square);
                *value -= rate * *mean / (square.sqrt() + 1e-9);
            },
        );
    }

    /// Muon, which moves a matrix equally far in every direction that its gradient has. Over a few
    /// hundred steps that learns more than Adam does.
    pub fn muon_step(&mut self, rate: f32) {
        Zip::from(&mut self.mean).and(&mut self.gradient).for_each(|mean, gradient| {
            *mean += (1.0 - MOMENTUM) * (*gradient - *mean);
            // Nesterov's look ahead.
            *gradient += MOMENTUM * (*mean - *gradient);
        });
        let longer_side = self.values.nrows().max(self.values.ncols()) as f32;
        self.values.scaled_add(-rate * longer_side.sqrt(), &orthogonalised(&self.gradient));
    }
}

/// The matrix with its singular values brought near one. The iteration runs on the Gram matrix of
/// the shorter side, which is several times smaller.
fn orthogonalised(matrix: &Array2<f32>) -> Array2<f32> {
    let is_tall = matrix.nrows() > matrix.ncols();
    let mut gram = match is_tall {
        true => transposed_product(matrix.view(), matrix.view()),
        false => product(matrix.view(), matrix.t()),
    };
    let squared_norm = gram.diag().sum().max(f32::MIN_POSITIVE);
    gram /= squared_norm;
    let [constant, linear, quadratic] = NEWTON_SCHULZ;
    let mut factor: Option<Array2<f32>> = None;
    for remaining in (0..ITERATIONS).rev() {
        let mut step = product(gram.view(), gram.view()) * quadratic;
        step.scaled_add(linear, &gram);
        step.diag_mut().mapv_inplace(|value| value + constant);
        if remaining > 0 {
            gram = product(product(step.view(), gram.view()).view(), step.view());
        }
        factor = Some(factor.map(|it| product(step.view(), it.view())).unwrap_or(step));
    }
    let factor = factor.expect("there is an iteration") / squared_norm.sqrt();
    match is_tall {
        true => product(matrix.view(), factor.view()),
        false => product(factor.view(), matrix.view()),
    }
}
