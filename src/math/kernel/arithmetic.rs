//! The two ways in which the matrix product multiplies.

use bytemuck::Pod;

use super::lanes::{LANES, Lanes};

pub trait Arithmetic: Copy {
    /// The 32 bits of an operand that fill a lane.
    type Factor: Pod;

    fn add_product<L: Lanes>(sums: L, a: L, b: L) -> L;

    /// The values that these sums stand for, from `column` on.
    fn values<L: Lanes>(self, sums: L, row: usize, column: usize) -> L;
}

#[derive(Clone, Copy)]
pub struct Floats;

impl Arithmetic for Floats {
    type Factor = f32;

    #[inline(always)]
    fn add_product<L: Lanes>(sums: L, a: L, b: L) -> L {
        sums.add_product(a, b)
    }

    #[inline(always)]
    fn values<L: Lanes>(self, sums: L, _: usize, _: usize) -> L {
        sums
    }
}

/// Whole numbers, two steps of the depth at a time. Each row and column counts in a unit of its own.
#[derive(Clone, Copy)]
pub struct Integers<'a> {
    pub row_units: &'a [f32],
    /// Padded to whole panels.
    pub column_units: &'a [f32],
}

impl Arithmetic for Integers<'_> {
    /// The bits of two `i16`.
    type Factor = u32;

    #[inline(always)]
    fn add_product<L: Lanes>(sums: L, a: L, b: L) -> L {
        sums.add_pair_products(a, b)
    }

    #[inline(always)]
    fn values<L: Lanes>(self, sums: L, row: usize, column: usize) -> L {
        let units = L::load(&self.column_units[column..][..LANES]);
        sums.integers_as_floats().mul(units).mul(L::splat(self.row_units[row]))
    }
}
