//! The one matrix product behind the network, Ward, neighbours and the classifier.

use ndarray::{Array2, ArrayView2, Axis};

use super::kernel::{self, Finish, PANEL};

/// `a` times `b`. Either may have any strides, so a transposed view needs no copy by the caller.
pub fn product(a: ArrayView2<f32>, b: ArrayView2<f32>) -> Array2<f32> {
    Packed::new(b).product(a)
}

/// A right operand, laid out once in the order in which the kernel reads it.
#[derive(Clone, Debug)]
pub struct Packed {
    depth: usize,
    columns: usize,
    panels: Vec<[f32; PANEL]>,
}

impl Packed {
    pub fn new(b: ArrayView2<f32>) -> Self {
        let (depth, columns) = b.dim();
        let mut panels = vec![[0.0; PANEL]; columns.div_ceil(PANEL) * depth];
        for (index, column) in b.axis_iter(Axis(1)).enumerate() {
            let panel = &mut panels[index / PANEL * depth..][..depth];
            for (step, row) in panel.iter_mut().enumerate() {
                row[index % PANEL] = column[step];
            }
        }
        Self { depth, columns, panels }
    }

    /// `a` times this matrix.
    pub fn product(&self, a: ArrayView2<f32>) -> Array2<f32> {
        assert_eq!(a.ncols(), self.depth, "inner dimensions must agree");
        let mut out = Array2::zeros((a.nrows(), self.columns));
        self.product_into(
            a.as_standard_layout().as_slice().expect("standard layout"),
            Finish::default(),
            out.as_slice_mut().expect("standard layout"),
        );
        out
    }

    /// The product of row-major `a` and this matrix, written to row-major `out`.
    pub(crate) fn product_into(&self, a: &[f32], finish: Finish, out: &mut [f32]) {
        kernel::multiply(a, &self.panels, (self.depth, self.columns), finish, out);
    }
}

#[cfg(test)]
mod tests {
    use ndarray::s;
    use proptest::prelude::*;

    use super::*;
    use crate::math::{noise, seeded_cases};

    fn close(a: &Array2<f32>, b: &Array2<f32>) -> bool {
        a.dim() == b.dim() && a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-4)
    }

    proptest! {
        #![proptest_config(seeded_cases(128))]

        #[test]
        fn agrees_with_ndarray(rows in 0..140usize, depth in 0..40usize, columns in 0..50usize) {
            let (a, b) = (noise(rows, depth, 1), noise(depth, columns, 2));
            let expected = a.dot(&b);
            prop_assert!(close(&product(a.view(), b.view()), &expected));
            prop_assert!(close(&product(b.t(), a.t()), &expected.t().to_owned()));
            let (a, b) = (a.slice(s![..;2, ..;-1]), b.slice(s![..;-1, ..;3]));
            prop_assert!(close(&product(a, b), &a.dot(&b)));
        }

        #[test]
        fn adds_bias_and_residual_before_relu(rows in 1..20usize, columns in 1..50usize) {
            let (a, b, bias) = (noise(rows, 9, 1), noise(9, columns, 2), noise(1, columns, 3));
            let mut out = noise(rows, columns, 4);
            let expected = (a.dot(&b) + &bias + &out).mapv(|value| value.max(0.0));
            let finish = Finish { bias: bias.as_slice(), accumulate: true, relu: true };
            Packed::new(b.view())
                .product_into(a.as_slice().unwrap(), finish, out.as_slice_mut().unwrap());
            prop_assert!(close(&out, &expected));
        }
    }
}
