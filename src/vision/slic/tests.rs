use proptest::prelude::*;

use super::*;
use crate::math::{noise, seeded_cases};

/// How many connected pieces a flood fill finds.
fn pieces(segmentation: &Segmentation) -> u32 {
    let (width, height) = (segmentation.width(), segmentation.height());
    let mut unseen: std::collections::BTreeSet<_> =
        (0..width).flat_map(|x| (0..height).map(move |y| (x, y))).collect();
    let mut count = 0;
    while let Some(seed) = unseen.pop_first() {
        count += 1;
        let region = segmentation.region_at(seed.0, seed.1);
        let mut frontier = vec![seed];
        while let Some((x, y)) = frontier.pop() {
            let around = [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
            frontier.extend(around.into_iter().filter(|&(x, y)| {
                segmentation.region_at(x, y) == region && unseen.remove(&(x, y))
            }));
        }
    }
    count
}

proptest! {
    #![proptest_config(seeded_cases(200))]

    #[test]
    fn regions_are_connected_and_no_more_than_asked(
        width in 1..40u32, height in 1..40u32, regions in 0..90u32, contrast in 0.0..255f32,
    ) {
        let values = noise(height as usize, 3 * width as usize, regions.into());
        let rgb = values.iter().map(|value| (value.abs() * contrast) as u8).collect();
        let segmentation = slic(&Picture::new(width, height, rgb), regions);
        prop_assert_eq!((segmentation.width(), segmentation.height()), (width, height));
        prop_assert!((1..=regions.max(1)).contains(&segmentation.region_count()));
        prop_assert_eq!(pieces(&segmentation), segmentation.region_count());
    }
}

#[test]
fn no_region_crosses_a_clear_edge() {
    let in_disc = |x: u32, y: u32| x.abs_diff(70).pow(2) + y.abs_diff(45).pow(2) < 33 * 33;
    let colour = |x, y| if in_disc(x, y) { [200, 40, 40] } else { [40, 140, 60] };
    let rgb = (0..100).flat_map(|y| (0..150).flat_map(move |x| colour(x, y))).collect();
    let segmentation = slic(&Picture::new(150, 100, rgb), 24);
    let mut sides = std::collections::BTreeMap::new();
    for (x, y) in (0..100).flat_map(|y| (0..150).map(move |x| (x, y))) {
        let side = sides.entry(segmentation.region_at(x, y)).or_insert(in_disc(x, y));
        assert_eq!(*side, in_disc(x, y), "at {x}, {y}");
    }
}

#[test]
fn a_blank_picture_of_any_shape_is_cut_evenly() {
    for (width, height) in [(120, 90), (640, 1), (2, 640)] {
        let blank = Picture::new(width, height, vec![90; (3 * width * height) as usize]);
        let (segmentation, fair) = (slic(&blank, 20), width * height / 20);
        assert_eq!(segmentation.region_count(), 20);
        assert!((0..20).all(|region| segmentation.area(region).abs_diff(fair) < fair / 2));
    }
}

#[test]
fn colours_have_their_published_lab_values() {
    let lab = Lab::new(&Picture::new(4, 1, vec![255, 255, 255, 255, 0, 0, 0, 0, 255, 0, 0, 0]));
    let expected = [[100.0, 0.0, 0.0], [53.24, 80.09, 67.2], [32.3, 79.19, -107.86], [0.0; 3]];
    for (x, expected) in expected.into_iter().enumerate() {
        let found = lab.row(0).map(|channel| channel[x]);
        assert!(crate::math::squared_distance(&found, &expected) < 0.01, "{found:?}");
    }
}
