//! How large the pictures are and how long training takes, so that time and memory have a limit.

use serde::{Deserialize, Serialize};

use super::Flip;
use crate::vision::MobileNet;

/// The sides that pictures are squashed to. Enlarging small ones further would only take time.
const SIDES: [usize; 3] = [128, 160, MobileNet::SIDE];
/// The maps that one trainer holds at the largest side: 180 MB.
const MOST_MAPS: usize = 9_600;
const MOST_EPOCHS: usize = 6;

/// What all the networks that are trained together have in common.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub side: usize,
    /// Those that keep labels true, the picture as it is coming first.
    pub flips: Vec<Flip>,
}

impl Recipe {
    /// The most examples that one network learns from.
    pub const MOST_EXAMPLES: usize = MOST_MAPS;

    /// The side for pictures of these widths and heights.
    pub fn side_for(sizes: impl Iterator<Item = (u32, u32)>) -> usize {
        let mut areas =
            Vec::from_iter(sizes.map(|(width, height)| u64::from(width) * u64::from(height)));
        areas.sort_unstable();
        let usual = areas.get(areas.len() / 2).map_or(0, |area| area.isqrt() as usize);
        SIDES.into_iter().find(|&side| side >= usual).unwrap_or(MobileNet::SIDE)
    }

    /// The flips that a finished network averages over. Together they take no longer than one
    /// picture of the largest side.
    pub fn averaged_flips(&self) -> &[Flip] {
        &self.flips[..self.at_this_side(1).min(self.flips.len())]
    }

    /// How often each of so many examples is learned from, given the `effort`: how many pictures of
    /// the largest side may pass through the last stage in all.
    pub(super) fn epochs(&self, examples: usize, effort: usize) -> f32 {
        (self.at_this_side(effort) as f32 / examples as f32).min(MOST_EPOCHS as f32)
    }

    /// In how many flips each of so many examples is held. A map that is used only once would cost
    /// as much as learning from it.
    pub(super) fn flips_each(&self, examples: usize, effort: usize) -> usize {
        let used_twice = (self.epochs(examples, effort) / 2.0).round() as usize;
        used_twice.min(self.at_this_side(MOST_MAPS) / examples).clamp(1, self.flips.len())
    }

    /// How many pictures take as long as `count` of the largest side.
    fn at_this_side(&self, count: usize) -> usize {
        count * MobileNet::SIDE.pow(2) / self.side.pow(2)
    }
}
