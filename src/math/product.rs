//! The one matrix product behind the network, Ward, neighbours and the classifier.

use ndarray::{Array2, ArrayView2, Axis};

use super::kernel::{self, Finish, Floats, Integers, PANEL};
use super::rounded::Rounded;

/// `a` times `b`. Either may have any strides, so a transposed view needs no copy by the caller.
pub fn product(a: ArrayView2<f32>, b: ArrayView2<f32>) -> Array2<f32> {
    Packed::new(b).product(a)
}

/// The transpose of `a` times `b`, for two tall matrices. It takes their rows a few at a time, so
/// that laying them out stays in the cache.
pub fn transposed_product(a: ArrayView2<f32>, b: ArrayView2<f32>) -> Array2<f32> {
    const ROWS_AT_ONCE: usize = 128;
    let mut out = Array2::zeros((a.ncols(), b.ncols()));
    let mut turned = vec![0.0; ROWS_AT_ONCE * a.ncols()];
    let chunks = a.axis_chunks_iter(Axis(0), ROWS_AT_ONCE);
    for (a, b) in chunks.zip(b.axis_chunks_iter(Axis(0), ROWS_AT_ONCE)) {
        let turned = &mut turned[..a.len()];
        for (row, column) in turned.chunks_exact_mut(a.nrows()).zip(a.columns()) {
            ndarray::aview_mut1(row).assign(&column);
        }
        let finish = Finish { accumulate: true, ..Finish::default() };
        Packed::new(b).product_into(turned, finish, out.as_slice_mut().expect("standard layout"));
    }
    out
}

/// A right operand, laid out once in the order in which the kernel reads it.
#[derive(Clone, Debug)]
pub struct Packed {
    depth: usize,
    columns: usize,
    panels: Panels,
}

#[derive(Clone, Debug)]
enum Panels {
    Floats(Vec<[f32; PANEL]>),
    Integers {
        pairs: Vec<[u32; PANEL]>,
        units: Vec<f32>,
    },
    /// Widened anew for each product, which costs little beside it and halves the memory.
    Bytes {
        pairs: Vec<[[i8; 2]; PANEL]>,
        units: Vec<f32>,
    },
}

impl Packed {
    /// Packs the right-hand side of many products.
    pub fn new(b: ArrayView2<f32>) -> Self {
        Self { depth: b.nrows(), columns: b.ncols(), panels: Panels::Floats(panels(b)) }
    }

    /// For values that need no more than half precision. Where the processor is faster with 16-bit
    /// integers, both operands are rounded to those.
    pub fn half_precision(b: ArrayView2<f32>) -> Self {
        if kernel::integers_are_faster() { Self::rounded(b) } else { Self::new(b) }
    }

    /// For whole numbers of steps, column by column, and each column's size of step. The depth is
    /// even and at most 200,000, which keeps every sum within an `i32`.
    pub fn bytes(steps: &[i8], mut units: Vec<f32>) -> Self {
        let (columns, depth) = (units.len(), steps.len() / units.len());
        let pairs = ArrayView2::from_shape((columns, depth / 2), steps.as_chunks().0);
        let pairs = panels(pairs.expect("whole columns of an even depth").t());
        units.resize(columns.next_multiple_of(PANEL), 0.0);
        Self { depth, columns, panels: Panels::Bytes { pairs, units } }
    }

    fn rounded(b: ArrayView2<f32>) -> Self {
        let (depth, columns) = b.dim();
        let transposed = Vec::from_iter(b.t().iter().copied());
        let Rounded { pairs, mut units } = Rounded::new(&transposed, columns, depth);
        units.resize(columns.next_multiple_of(PANEL), 0.0);
        let pairs =
            ArrayView2::from_shape((columns, depth.div_ceil(2)), &pairs).expect("whole rows");
        Self { depth, columns, panels: Panels::Integers { pairs: panels(pairs.t()), units } }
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
        let Self { depth, columns, .. } = *self;
        match &self.panels {
            Panels::Floats(panels) => {
                kernel::multiply(Floats, a, panels, (depth, columns), finish, out);
            }
            Panels::Integers { pairs, units } => {
                self.multiply_integers(a, pairs, units, finish, out)
            }
            Panels::Bytes { pairs, units } if kernel::integers_are_faster() => {
                let steps = pairs.as_flattened().as_flattened().iter();
                let mut wide = vec![[0; PANEL]; pairs.len()];
                let integers: &mut [i16] = bytemuck::cast_slice_mut(&mut wide);
                integers.iter_mut().zip(steps).for_each(|(wide, &steps)| *wide = steps.into());
                self.multiply_integers(a, &wide, units, finish, out);
            }
            Panels::Bytes { pairs, units } => {
                let panels = bytes_as_floats(pairs, units);
                kernel::multiply(Floats, a, &panels, (depth, columns), finish, out);
            }
        }
    }

    fn multiply_integers(
        &self,
        a: &[f32],
        pairs: &[[u32; PANEL]],
        column_units: &[f32],
        finish: Finish,
        out: &mut [f32],
    ) {
        let Self { depth, columns, .. } = *self;
        let a = Rounded::new(a, out.len() / columns.max(1), depth);
        let integers = Integers { row_units: &a.units, column_units };
        kernel::multiply(integers, &a.pairs, pairs, (depth.div_ceil(2), columns), finish, out);
    }
}

fn bytes_as_floats(pairs: &[[[i8; 2]; PANEL]], units: &[f32]) -> Vec<[f32; PANEL]> {
    let units = units.as_chunks::<PANEL>().0;
    let mut floats = Vec::with_capacity(2 * pairs.len());
    for (panel, units) in pairs.chunks(pairs.len() / units.len()).zip(units) {
        for row in panel {
            let value = |half: usize, column: usize| f32::from(row[column][half]) * units[column];
            floats.extend([0, 1].map(|half| std::array::from_fn(|column| value(half, column))));
        }
    }
    floats
}

fn panels<T: Copy + Default>(b: ArrayView2<T>) -> Vec<[T; PANEL]> {
    let (depth, columns) = b.dim();
    let mut panels = vec![[T::default(); PANEL]; columns.div_ceil(PANEL) * depth];
    if let Some(values) = b.as_slice().filter(|_| columns > 0 && columns.is_multiple_of(PANEL)) {
        for (step, row) in values.chunks_exact(columns).enumerate() {
            for (panel, part) in row.as_chunks().0.iter().enumerate() {
                panels[panel * depth + step] = *part;
            }
        }
        return panels;
    }
    for (index, column) in b.axis_iter(Axis(1)).enumerate() {
        let panel = &mut panels[index / PANEL * depth..][..depth];
        for (step, row) in panel.iter_mut().enumerate() {
            row[index % PANEL] = column[step];
        }
    }
    panels
}

#[cfg(test)]
mod tests {
    use ndarray::{Array1, s};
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
        fn a_transposed_product_is_the_same(rows in 0..300usize, left in 0..20usize, right in 0..40usize) {
            let (a, b) = (noise(rows, left, 1), noise(rows, right, 2));
            prop_assert!(close(&transposed_product(a.view(), b.view()), &a.t().dot(&b)));
        }

        #[test]
        fn integers_keep_half_precision_at_any_scale(
            rows in 0..70usize, depth in 0..400usize, columns in 0..40usize,
        ) {
            let scales = |count| Array1::from_shape_fn(count, |at| [1e-6, 0.0, 1.0, 1e6][at % 4]);
            let a = noise(rows, depth, 1) * scales(rows).insert_axis(Axis(1));
            let b = noise(depth, columns, 2) * scales(columns);
            let errors = Packed::rounded(b.view()).product(a.view()) - a.dot(&b);
            for ((row, column), error) in errors.indexed_iter() {
                let lengths = a.row(row).pow2().sum().sqrt() * b.column(column).pow2().sum().sqrt();
                prop_assert!(error.abs() <= 1e-4 * lengths);
            }
        }

        #[test]
        fn bytes_count_in_their_columns_units(
            rows in 0..20usize, pairs in 1..60usize, columns in 1..40usize,
        ) {
            let (a, units) = (noise(rows, 2 * pairs, 1), noise(1, columns, 2) / 127.0);
            let steps = noise(columns, 2 * pairs, 3).mapv(|value| (value * 127.0) as i8);
            let b = steps.t().mapv(f32::from) * &units;
            let packed = Packed::bytes(steps.as_slice().unwrap(), units.into_iter().collect());
            let errors = packed.product(a.view()) - a.dot(&b);
            prop_assert!(errors.iter().all(|error| error.abs() < 5e-3));
            let Panels::Bytes { pairs, units } = &packed.panels else { unreachable!() };
            prop_assert_eq!(bytes_as_floats(pairs, units), panels(b.view()));
        }

        #[test]
        fn integers_take_empty_matrices(rows in 0..2usize, depth in 0..2usize, columns in 0..2usize) {
            let (a, b) = (noise(rows, depth, 1), noise(depth, columns, 2));
            prop_assert!(close(&Packed::rounded(b.view()).product(a.view()), &a.dot(&b)));
        }

        #[test]
        fn the_largest_sums_of_integers_do_not_overflow(depth in 1..3000usize) {
            let a = Array2::from_elem((1, depth), -3.0);
            let found = Packed::rounded(a.t()).product(a.view())[[0, 0]];
            prop_assert!((found / (9.0 * depth as f32) - 1.0).abs() < 2e-3);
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
