//! Fits a contact sheet into a box, with no scrolling.

use crate::project::LabelId;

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

/// The grid that shows `count` pictures largest. Tiles stretch a little to fill the box. Each
/// row leaves `heading_px` above its tiles.
pub fn fit(
    count: usize,
    aspect: f64,
    [width_px, height_px]: [f64; 2],
    gap_px: f64,
    heading_px: f64,
) -> Sheet {
    let share = |room: f64, parts: usize| ((room + gap_px) / parts as f64 - gap_px).max(1.0);
    let with_columns = |columns: usize| {
        let width = share(width_px, columns).min(MAX_TILE_PX);
        let row = share(height_px, count.div_ceil(columns).max(1));
        let height = (row - heading_px).clamp(1.0, MAX_TILE_PX);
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

/// What stands over the tiles of one row that share a proposal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RunHeading {
    pub label: LabelId,
    /// How many tiles it stands over.
    pub span: usize,
}

/// For each tile's proposal, the heading that begins at that tile, if one does.
pub fn run_headings(proposals: &[Option<LabelId>], columns: usize) -> Vec<Option<RunHeading>> {
    let runs = proposals.chunks(columns).flat_map(|row| row.chunk_by(|a, b| a == b));
    let headings = |run: &[Option<LabelId>]| {
        let heading = run[0].map(|label| RunHeading { label, span: run.len() });
        [heading].into_iter().chain(vec![None; run.len() - 1])
    };
    runs.flat_map(headings).collect()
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
            heading in 0.0..20.0,
        ) {
            let sheet = fit(count, aspect, [width, height], 6.0, heading);
            let rows = count.div_ceil(sheet.columns);
            prop_assert!(sheet.columns as f64 * (sheet.tile_width_px + 6.0) - 6.0 <= width + 1e-6);
            prop_assert!(rows as f64 * (sheet.tile_height_px + heading + 6.0) - 6.0 <= height + 1e-6);
        }
    }

    #[test]
    fn a_run_has_one_heading_in_each_of_its_rows() {
        let proposals = [1, 1, 1, 1, 2, 3, 3].map(|label| Some(LabelId(label)));
        let found =
            run_headings(&proposals, 3).into_iter().map(|it| it.map(|it| (it.label.0, it.span)));
        let expected =
            [Some((1, 3)), None, None, Some((1, 1)), Some((2, 1)), Some((3, 1)), Some((3, 1))];
        assert_eq!(Vec::from_iter(found), expected);
    }

    #[test]
    fn a_laptop_shows_nine_by_four() {
        assert_eq!(fit(36, 1.0, [1100.0, 490.0], 6.0, 0.0).columns, 9);
    }
}
