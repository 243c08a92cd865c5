//! Each label's colour.

use crate::project::LabelId;

/// Where a label lies in OKLCH: how much lighter than usual it is, and its hue in degrees.
///
/// Steps of the golden angle keep labels far apart in hue, but come nearly full circle after 8, 13
/// and 21 of them. Those differ in lightness.
pub fn shade_and_hue(label: LabelId) -> (f32, u32) {
    let level = (label.0 % 5 + 2) % 5;
    (0.07 * (level as f32 - 2.0), ((u64::from(label.0) * 1375 / 10 + 150) % 360) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_of_twenty_labels_are_alike_in_both_hue_and_lightness() {
        for (one, other) in (0..20).flat_map(|one| (0..one).map(move |other| (one, other))) {
            let [one, other] = [one, other].map(|number| shade_and_hue(LabelId(number)));
            let degrees = one.1.abs_diff(other.1).min(360 - one.1.abs_diff(other.1));
            assert!(degrees >= 30 || (one.0 - other.0).abs() > 0.13, "{one:?} and {other:?}");
        }
    }
}
