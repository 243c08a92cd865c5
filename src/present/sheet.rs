//! Fits a contact sheet into a box, with no scrolling.

/// Larger tiles only magnify the preview.
const MAX_TILE_PX: f64 = 420.0;

/// The layout of a page's tiles.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sheet {
    pub columns: usize,
    pub tile_width_px: f64,
    pub tile_height_px: f64,
}

/// The shape, as width over height, that suits most of these pictures.
pub fn tile_aspect(sizes: impl Iterator<Item = (u32, u32)>) -> f64 {
    let mut aspects: Vec<f64> = sizes.map(|(w, h)| f64::from(w) / f64::from(h.max(1))).collect();
    aspects.sort_by(f64::total_cmp);
    aspects.get(aspects.len() / 2).map_or(1.0, |median| median.clamp(0.75, 1.6))
}

/// The grid that shows `count` pictures largest. Tiles stretch a little to fill the box.
pub fn fit(count: usize, aspect: f64, [width_px, height_px]: [f64; 2], gap_px: f64) -> Sheet {
    let share = |room: f64, parts: usize| ((room + gap_px) / parts as f64 - gap_px).max(1.0);
    let with_columns = |columns: usize| {
        let width = share(width_px, columns).min(MAX_TILE_PX);
        let height = share(height_px, count.div_ceil(columns).max(1)).min(MAX_TILE_PX);
        let picture_width = width.min(height * aspect);
        let sheet = Sheet {
            columns,
            tile_width_px: width.min(picture_width * 1.15).floor(),
            tile_height_px: height.min(picture_width / aspect * 1.15).floor(),
        };
        (picture_width, sheet)
    };
    // Between equals the fewest columns win, which keeps the last row full.
    let candidates = (1..=count.max(1)).rev().map(with_columns);
    candidates.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there is one column at least").1
}

/// The places of the rectangle that has two places of a grid at its corners.
pub fn rectangle(from: usize, to: usize, columns: usize) -> impl Iterator<Item = usize> {
    let span = |a: usize, b: usize| a.min(b)..=a.max(b);
    span(from / columns, to / columns).flat_map(move |row| {
        span(from % columns, to % columns).map(move |column| row * columns + column)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn every_tile_is_inside_the_box(
            count in 1..=36_usize, aspect in 0.75..1.6, width in 300.0..3000.0, height in 200.0..2000.0,
        ) {
            let sheet = fit(count, aspect, [width, height], 6.0);
            let rows = count.div_ceil(sheet.columns);
            prop_assert!(sheet.columns as f64 * (sheet.tile_width_px + 6.0) - 6.0 <= width + 1e-6);
            prop_assert!(rows as f64 * (sheet.tile_height_px + 6.0) - 6.0 <= height + 1e-6);
        }
    }

    #[test]
    fn a_laptop_shows_nine_by_four() {
        assert_eq!(fit(36, 1.0, [1100.0, 490.0], 6.0).columns, 9);
    }
}
