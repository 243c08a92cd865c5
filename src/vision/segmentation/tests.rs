use proptest::prelude::*;

use super::*;
use crate::math::seeded_cases;
use crate::vision::Picture;

fn drawn(rows: &[&str]) -> Segmentation {
    Segmentation::from_pixels(rows[0].len() as u32, rows.len() as u32, rows.concat().as_bytes())
}

fn any_segmentation() -> impl Strategy<Value = Segmentation> {
    (1..9u32, 1..9u32).prop_flat_map(|(width, height)| {
        prop::collection::vec(0..3u8, (width * height) as usize)
            .prop_map(move |pixels| Segmentation::from_pixels(width, height, &pixels))
    })
}

/// The signed area that a path of `M`, `h`, `v` and `z` encloses.
fn enclosed(path: &str) -> i32 {
    let mut area = 0;
    for ring in path.split_terminator('z') {
        let mut numbers = ring[1..].split([' ', 'h', 'v']).map(|n| n.parse::<i32>().unwrap());
        let (mut x, _, mut risen) = (numbers.next().unwrap(), numbers.next(), 0);
        for (command, length) in ring.matches(['h', 'v']).zip(numbers) {
            match command {
                "h" => x += length,
                _ => (area, risen) = (area + x * length, risen + length),
            }
        }
        area -= x * risen;
    }
    area
}

proptest! {
    #![proptest_config(seeded_cases(200))]

    #[test]
    fn areas_bounds_and_outlines_agree_with_the_pixels(cut in any_segmentation()) {
        for region in 0..cut.region_count() {
            let all = (0..10).flat_map(|x| (0..10).map(move |y| (x, y)));
            let (xs, ys): (Vec<_>, Vec<_>) =
                all.filter(|&(x, y)| cut.region_at(x, y) == Some(region)).unzip();
            let extent = |values: &[u32]| {
                let least = *values.iter().min().unwrap();
                (least, values.iter().max().unwrap() + 1 - least)
            };
            let ((x, width), (y, height)) = (extent(&xs), extent(&ys));
            prop_assert_eq!(cut.bounds(region), Bounds { x, y, width, height });
            prop_assert_eq!(cut.area(region) as usize, xs.len());
            prop_assert_eq!(enclosed(&cut.outline(region)) as usize, xs.len());
        }
    }

    #[test]
    fn a_picture_cropped_to_the_surroundings_shows_the_whole_region(cut in any_segmentation()) {
        let runs = (0..cut.height()).flat_map(|y| cut.row(y));
        let greys = runs.flat_map(|(columns, region)| vec![region as u8; 3 * columns.len()]);
        let picture = Picture::new(cut.width(), cut.height(), greys.collect());
        for region in 0..cut.region_count() {
            let tile = picture.cropped(cut.surroundings(region));
            let inside = tile.rgb().iter().filter(|&&grey| grey == region as u8);
            prop_assert_eq!(inside.count() as u32, 3 * cut.area(region));
        }
    }

    #[test]
    fn storing_changes_nothing(cut in any_segmentation()) {
        prop_assert_eq!(postcard::from_bytes(&postcard::to_stdvec(&cut).unwrap()), Ok(cut));
    }
}

#[test]
fn an_outline_has_one_command_for_each_straight_stretch() {
    assert_eq!(drawn(&["aaa", "aba", "aaa"]).outline(0), "M0 0h3v3h-3zM1 1v1h1v-1z");
}

#[test]
fn runs_that_do_not_cover_the_picture_are_refused() {
    for runs in ["[]", "[[2,0]]", "[[2,0],[2,1],[1,0]]", "[[2,0],[0,1],[2,2]]"] {
        let text = format!(r#"{{"width":2,"height":2,"runs":{runs}}}"#);
        assert!(serde_json::from_str::<Segmentation>(&text).is_err(), "{runs}");
    }
}

#[test]
fn values_carry_over_by_overlap_and_across_sizes() {
    let old = drawn(&["aabbbccddd", "aabbbccddd"]);
    let value = |region| [Some("cat"), Some("dog"), Some("cat"), None][region as usize];
    assert_eq!(old.carry_over(&drawn(&["xxxxxxxyyy"]), value), [Some("cat"), None]);
    assert_eq!(old.carry_over(&drawn(&["xy", "xy", "xy"]), value), [Some("dog"), None]);
    assert_eq!(old.carry_over(&old, value), [0, 1, 2, 3].map(value));
}
