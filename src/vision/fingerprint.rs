//! A picture shrunk so far that resizing it or saving it again changes next to nothing. A network's
//! features do not serve for this, since they see sharpness.

use serde::{Deserialize, Serialize};

use super::Picture;

const GREY_SIDE: u32 = 8;
const COLOUR_SIDE: u32 = 4;
/// How many spots lie along the side of one cell.
const SPOTS: usize = 8;
/// Copies differ by at most this share of their contrast, as a root mean square.
const MOST_DIFFERENCE: f32 = 0.12;
/// Rounding alone makes this much difference, which matters in a picture with no contrast.
const ROUNDING: f32 = 0.4;

/// The grey levels of 8 × 8 cells, their darkest and brightest spots, and the colours of 4 × 4.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    #[serde(with = "serde_bytes")]
    greys: [u8; Self::CELLS],
    /// A small flaw or a distant animal hardly changes a cell's mean, but it changes these.
    #[serde(with = "serde_bytes")]
    extremes: [u8; 2 * Self::CELLS],
    #[serde(with = "serde_bytes")]
    colours: [u8; (3 * COLOUR_SIDE * COLOUR_SIDE) as usize],
}

impl Fingerprint {
    /// How many grey levels it has.
    pub const CELLS: usize = (GREY_SIDE * GREY_SIDE) as usize;

    /// That of a whole picture.
    pub fn of(picture: &Picture) -> Self {
        let (cells, side) = (GREY_SIDE as usize, GREY_SIDE * SPOTS as u32);
        let (small, fine) = (picture.resized(GREY_SIDE, GREY_SIDE), picture.resized(side, side));
        let grey = |picture: &Picture, pixel: usize| {
            let [red, green, blue] = picture.rgb().as_chunks().0[pixel].map(f32::from);
            (0.299 * red + 0.587 * green + 0.114 * blue).round() as u8
        };
        let extreme = |place: usize| {
            let (top, left) = (place / 2 / cells * SPOTS, place / 2 % cells * SPOTS);
            let pixels =
                (0..SPOTS * SPOTS).map(|it| (top + it / SPOTS) * side as usize + left + it % SPOTS);
            let spots = pixels.map(|pixel| grey(&fine, pixel));
            if place.is_multiple_of(2) { spots.min() } else { spots.max() }.unwrap_or_default()
        };
        let colours = small.resized(COLOUR_SIDE, COLOUR_SIDE);
        Self {
            greys: std::array::from_fn(|cell| grey(&small, cell)),
            extremes: std::array::from_fn(extreme),
            colours: std::array::from_fn(|at| colours.rgb()[at]),
        }
    }

    /// Its grey levels less their mean.
    pub fn pattern(&self) -> [f32; Self::CELLS] {
        let mean = self.greys.iter().map(|&grey| f32::from(grey)).sum::<f32>() / Self::CELLS as f32;
        self.greys.map(|grey| f32::from(grey) - mean)
    }

    /// Whether both can be of one picture, if the greys of cells and of spots may be off by so much.
    pub fn matches(&self, other: &Self, [tolerance, spot_tolerance]: [u8; 2]) -> bool {
        let is_within = |ours: &[u8], theirs: &[u8], limit: u8| {
            ours.iter().zip(theirs).all(|(a, b)| a.abs_diff(*b) <= limit)
        };
        // JPEG keeps colours less exactly.
        if !is_within(&self.greys, &other.greys, tolerance)
            || !is_within(&self.colours, &other.colours, tolerance.saturating_mul(2))
            || !is_within(&self.extremes, &other.extremes, spot_tolerance)
        {
            return false;
        }
        let size = |values: [f32; Self::CELLS]| {
            (values.iter().map(|value| value * value).sum::<f32>() / Self::CELLS as f32).sqrt()
        };
        let (ours, theirs) = (self.pattern(), other.pattern());
        size(std::array::from_fn(|cell| ours[cell] - theirs[cell]))
            <= ROUNDING + MOST_DIFFERENCE * size(ours)
    }
}
