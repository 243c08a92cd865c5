//! The matrix product's register tile and the loops around it.

use super::Finish;
use super::arithmetic::Arithmetic;
use super::lanes::{self, Kernel, LANES, Lanes};

/// Columns in a panel of the right operand, and in a tile: two registers.
pub const PANEL: usize = 2 * LANES;
/// Rows in a tile: as many as leave the sums and their operands in x86's sixteen registers.
const TILE_ROWS: usize = if cfg!(target_arch = "wasm32") { 4 } else { 6 };
/// Rows of the left operand that stay in cache while every panel passes over them.
const BLOCK_ROWS: usize = 60;

/// Writes `left` (rows × `depth`) times `panels` (`depth` × `columns`) to `out` (rows × `columns`).
///
/// Each panel is `depth` rows of [`PANEL`] columns; the last is padded with zeros.
pub fn multiply<A: Arithmetic>(
    arithmetic: A,
    left: &[A::Factor],
    panels: &[[A::Factor; PANEL]],
    (depth, columns): (usize, usize),
    finish: Finish,
    out: &mut [f32],
) {
    if out.is_empty() {
        return;
    }
    let rows = out.len() / columns;
    assert_eq!((left.len(), out.len()), (rows * depth, rows * columns), "shapes must agree");
    // Registers are loaded as `f32`, whatever their bits mean.
    let (left, panels) = (bytemuck::cast_slice(left), bytemuck::cast_slice(panels));
    lanes::run(Multiply { arithmetic, left, panels, rows, depth, columns, finish, out });
}

struct Multiply<'a, A> {
    arithmetic: A,
    left: &'a [f32],
    panels: &'a [[f32; PANEL]],
    rows: usize,
    depth: usize,
    columns: usize,
    finish: Finish<'a>,
    out: &'a mut [f32],
}

impl<A: Arithmetic> Kernel for Multiply<'_, A> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { arithmetic, left, panels, rows, depth, columns, finish, out } = self;
        for block in (0..rows).step_by(BLOCK_ROWS) {
            for column in (0..columns).step_by(PANEL) {
                let panel = &panels[column / PANEL * depth..][..depth];
                let width = PANEL.min(columns - column);
                let bias =
                    finish.bias.map_or([0.0; PANEL], |bias| padded(&bias[column..][..width]));
                let bias = [L::load(&bias), L::load(&bias[LANES..])];

                for top in (block..rows.min(block + BLOCK_ROWS)).step_by(TILE_ROWS) {
                    let height = TILE_ROWS.min(rows - top);
                    let mut sums = tile::<A, L>(&left[top * depth..], height, panel);
                    for (index, [low, high]) in sums.iter_mut().enumerate() {
                        let row = top + index.min(height - 1);
                        *low = arithmetic.values(*low, row, column).add(bias[0]);
                        *high = arithmetic.values(*high, row, column + LANES).add(bias[1]);
                    }
                    let out = &mut out[top * columns + column..];
                    if (height, width) == (TILE_ROWS, PANEL) {
                        for row in 0..TILE_ROWS {
                            write(sums[row], finish, &mut out[row * columns..][..PANEL]);
                        }
                    } else {
                        write_edge(sums, (height, width), columns, finish, out);
                    }
                }
            }
        }
    }
}

/// The first `height` rows of `left` times `panel`. Further rows repeat the last.
#[inline(always)]
fn tile<A: Arithmetic, L: Lanes>(
    left: &[f32],
    height: usize,
    panel: &[[f32; PANEL]],
) -> [[L; 2]; TILE_ROWS] {
    let depth = panel.len();
    let mut rows = [left; TILE_ROWS];
    for (index, row) in rows.iter_mut().enumerate() {
        *row = &left[index.min(height - 1) * depth..][..depth];
    }
    let mut sums = [[L::splat(0.0); 2]; TILE_ROWS];
    for (step, right) in panel.iter().enumerate() {
        let (low, high) = (L::load(right), L::load(&right[LANES..]));
        for row in 0..TILE_ROWS {
            // SAFETY: every row was cut to the panel's length.
            let factor = L::splat(unsafe { *rows[row].get_unchecked(step) });
            sums[row][0] = A::add_product(sums[row][0], factor, low);
            sums[row][1] = A::add_product(sums[row][1], factor, high);
        }
    }
    sums
}

#[inline(always)]
fn write<L: Lanes>([mut low, mut high]: [L; 2], finish: Finish, out: &mut [f32]) {
    if finish.accumulate {
        (low, high) = (low.add(L::load(out)), high.add(L::load(&out[LANES..])));
    }
    if finish.relu {
        (low, high) = (low.max(L::splat(0.0)), high.max(L::splat(0.0)));
    }
    low.store(out);
    high.store(&mut out[LANES..]);
}

/// Writes the part of a tile that lies inside the output.
#[inline(always)]
fn write_edge<L: Lanes>(
    sums: [[L; 2]; TILE_ROWS],
    (height, width): (usize, usize),
    columns: usize,
    finish: Finish,
    out: &mut [f32],
) {
    for (row, sums) in sums.into_iter().take(height).enumerate() {
        let out = &mut out[row * columns..][..width];
        let mut whole = padded(out);
        write(sums, finish, &mut whole);
        out.copy_from_slice(&whole[..width]);
    }
}

#[inline(always)]
fn padded(values: &[f32]) -> [f32; PANEL] {
    values.try_into().unwrap_or_else(|_| {
        let mut whole = [0.0; PANEL];
        whole[..values.len()].copy_from_slice(values);
        whole
    })
}
