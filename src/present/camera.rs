//! Which part of the map a window shows, and in how much detail.

use super::map::Cell;

/// Cells are gathered into blocks until a block is this large on screen.
const LEAST_BLOCK_PX: f64 = 44.0;
const NAMED_BLOCK_PX: f64 = 72.0;
const MAX_CELL_PX: f64 = 280.0;

/// Which part of the map is on screen, and how large.
#[derive(Debug, Clone, PartialEq)]
pub struct Camera {
    map: Cell,
    window_px: [f64; 2],
    cell_px: f64,
    /// Where the map's top left corner lies in the window.
    origin_px: [f64; 2],
}

impl Camera {
    /// For a map of so many columns and rows.
    pub fn new(map: Cell) -> Self {
        Self { map, window_px: [0.0; 2], cell_px: 0.0, origin_px: [0.0; 2] }
    }

    /// Where the map's top left corner lies in the window.
    pub fn origin_px(&self) -> [f64; 2] {
        self.origin_px
    }

    /// How many cells wide the square is that one picture stands for.
    pub fn block_side(&self) -> usize {
        ((LEAST_BLOCK_PX / self.cell_px.max(0.01)).ceil() as usize).next_power_of_two()
    }

    /// Whether blocks are large enough to show their label's name.
    pub fn has_room_for_names(&self) -> bool {
        self.block_px() >= NAMED_BLOCK_PX
    }

    /// The top left cell of each block in the window. There is none until that has been measured.
    pub fn blocks(&self) -> impl Iterator<Item = Cell> + use<> {
        let side = self.block_side();
        let (first, last) = (self.cell_at([0.0; 2]), self.cell_at(self.window_px));
        let [columns, rows] = [0, 1].map(|axis| {
            let end = last[axis].saturating_add(usize::from(self.window_px[axis] > 0.0));
            (first[axis] - first[axis] % side..self.map[axis].min(end)).step_by(side)
        });
        rows.flat_map(move |row| columns.clone().map(move |column| [column, row]))
    }

    /// The cell under a point of the window.
    pub fn cell_at(&self, point_px: [f64; 2]) -> Cell {
        [0, 1].map(|axis| ((point_px[axis] - self.origin_px[axis]) / self.cell_px) as usize)
    }

    /// The middle of the block that starts at `cell`.
    pub fn centre_px(&self, cell: Cell) -> [f64; 2] {
        [0, 1].map(|axis| {
            self.origin_px[axis] + cell[axis] as f64 * self.cell_px + self.block_px() / 2.0
        })
    }

    /// Follows a change in the window's size.
    pub fn set_window(&mut self, window_px: [f64; 2]) {
        self.window_px = window_px;
        self.cell_px = self.cell_px.max(self.whole_map_cell_px());
        self.pan([0.0; 2]);
    }

    /// Keeps the point under `focus_px` where it is.
    pub fn zoom(&mut self, factor: f64, focus_px: [f64; 2]) {
        let cell_px = (self.cell_px * factor).clamp(self.whole_map_cell_px(), MAX_CELL_PX);
        let growth = cell_px / std::mem::replace(&mut self.cell_px, cell_px).max(f64::MIN_POSITIVE);
        self.pan([0, 1].map(|axis| (focus_px[axis] - self.origin_px[axis]) * (1.0 - growth)));
    }

    /// The map stays centred while it fits, and never leaves a gap otherwise.
    pub fn pan(&mut self, by_px: [f64; 2]) {
        self.origin_px = [0, 1].map(|axis| {
            let spare = self.window_px[axis]
                - self.map[axis].div_ceil(self.block_side()) as f64 * self.block_px();
            if spare >= 0.0 {
                spare / 2.0
            } else {
                (self.origin_px[axis] + by_px[axis]).clamp(spare, 0.0)
            }
        });
    }

    /// Pans just far enough to bring the cell's block on screen.
    pub fn reveal(&mut self, cell: Cell) {
        let (centre, half) = (self.centre_px(cell), self.block_px() / 2.0);
        self.pan(
            [0, 1]
                .map(|axis| centre[axis].min(self.window_px[axis] - half).max(half) - centre[axis]),
        );
    }

    /// The side of a block on screen.
    pub fn block_px(&self) -> f64 {
        self.cell_px * self.block_side() as f64
    }

    fn whole_map_cell_px(&self) -> f64 {
        let [across, down] = [0, 1].map(|axis| self.window_px[axis] / self.map[axis] as f64);
        across.min(down).min(MAX_CELL_PX)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zooming_keeps_the_focus_and_the_number_of_pictures() {
        let mut camera = Camera::new([436, 230]);
        camera.set_window([1100.0, 520.0]);
        camera.zoom(2.0, [550.0, 260.0]);
        let focus = camera.cell_at([700.0, 200.0]);
        for _ in 0..12 {
            camera.zoom(1.5, [700.0, 200.0]);
            assert_eq!(camera.cell_at([700.0, 200.0]), focus);
            assert!((1..400).contains(&camera.blocks().count()));
        }
        assert_eq!(camera.block_side(), 1);
    }
}
