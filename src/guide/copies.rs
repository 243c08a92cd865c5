//! Finds the images that are one picture, resized or saved again.

use std::cmp::Reverse;
use std::collections::HashMap;

use rand::{Rng, SeedableRng};

use crate::math::{DisjointSets, dot};
use crate::project::{Image, ItemId};
use crate::vision::Fingerprint;

/// A picture is compared with those that fall on the same sides of one of so many sets of planes.
const TABLES: usize = 16;
const PLANES: usize = 12;
/// This keeps the time linear where thousands of pictures are nearly alike.
const MOST_COMPARED: usize = 128;

type Pattern = [f32; Fingerprint::CELLS];

/// The sets of copies. Each image is matched with an original and never with another copy, so that
/// a slow drift, as through a video, does not chain into one set.
pub fn find_copies(images: &[(Image, Fingerprint)]) -> Vec<Vec<ItemId>> {
    let mut random = rand_pcg::Pcg32::seed_from_u64(0);
    let planes: [[Pattern; PLANES]; TABLES] = std::array::from_fn(|_| {
        std::array::from_fn(|_| std::array::from_fn(|_| random.random_range(-1.0..1.0)))
    });
    // The planes go through the usual picture, so that they divide a set of similar ones too.
    let mut usual = [0.0; Fingerprint::CELLS];
    for pattern in images.iter().map(|(_, print)| print.pattern()) {
        usual.iter_mut().zip(pattern).for_each(|(mean, it)| *mean += it / images.len() as f32);
    }
    let mut order = Vec::from_iter(0..images.len());
    order.sort_by_key(|&index| Reverse(images[index].0.width));

    let mut originals: HashMap<(usize, u32), Vec<u32>> = HashMap::new();
    let mut sets = DisjointSets::new(images.len());
    for index in order {
        let pattern = images[index].1.pattern();
        let centred: Pattern = std::array::from_fn(|cell| pattern[cell] - usual[cell]);
        let side = |sides: u32, plane: &Pattern| sides << 1 | u32::from(dot(plane, &centred) > 0.0);
        let buckets: [_; TABLES] = std::array::from_fn(|it| (it, planes[it].iter().fold(0, side)));
        let mut candidates = (buckets.iter().filter_map(|bucket| originals.get(bucket)))
            .flat_map(|bucket| bucket.iter().rev().take(MOST_COMPARED).map(|&it| it as usize));
        match candidates.find(|&original| is_copy(&images[original], &images[index])) {
            Some(original) => sets.join([original, index]),
            None => buckets
                .into_iter()
                .for_each(|it| originals.entry(it).or_default().push(index as u32)),
        }
    }
    of_several(sets)
}

/// The sets that result when those which share an item are made one.
pub fn join_copies(sets: &[Vec<ItemId>]) -> Vec<Vec<ItemId>> {
    let count = sets.iter().flatten().max().map_or(0, |last| last.index() + 1);
    let mut joined = DisjointSets::new(count);
    sets.iter().for_each(|set| joined.join(set.iter().map(|item| item.index())));
    of_several(joined)
}

fn of_several(sets: DisjointSets) -> Vec<Vec<ItemId>> {
    let several = sets.into_sets().filter(|set| set.len() > 1);
    several.map(|set| set.into_iter().map(ItemId::from_index).collect()).collect()
}

fn is_copy(
    (large, large_print): &(Image, Fingerprint),
    (small, small_print): &(Image, Fingerprint),
) -> bool {
    let [width, height, small_width, small_height] =
        [large.width, large.height, small.width, small.height].map(u64::from);
    // Either side of the smaller one may have been rounded.
    let has_its_shape = (width * small_height).abs_diff(height * small_width) <= width + height;
    let is_another_moment = large.captured_s.zip(small.captured_s).is_some_and(|(a, b)| a != b);
    // Resizing shifts the cells a little, and the fewer pixels they have, the more that changes.
    let slack = if width == small_width { [(2, 130), (4, 2_000)] } else { [(6, 300), (12, 6_000)] };
    let side = small.width.min(small.height).max(16);
    let tolerances = slack.map(|(least, by_side)| (least + by_side / side).min(255) as u8);
    has_its_shape && !is_another_moment && large_print.matches(small_print, tolerances)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::testing::image;
    use crate::vision::Picture;

    fn blots(seed: u64) -> Picture {
        let mut random = rand_pcg::Pcg32::seed_from_u64(seed);
        Picture::new(6, 5, (0..90).map(|_| random.random()).collect()).resized(121, 90)
    }

    fn described(picture: &Picture, captured_s: Option<i64>) -> (Image, Fingerprint) {
        let (width, height) = (picture.width(), picture.height());
        (Image { width, height, captured_s, ..image(0) }, Fingerprint::of(picture))
    }

    #[test]
    fn the_search_finds_what_comparing_every_pair_does() {
        let halves = (0..40).map(|seed| blots(seed).resized(60, 45));
        let images =
            Vec::from_iter((0..300).map(blots).chain(halves).map(|it| described(&it, None)));
        let pairs = (0..images.len()).flat_map(|a| (a + 1..images.len()).map(move |b| [a, b]));
        let copies = pairs.filter(|&[a, b]| is_copy(&images[a], &images[b]));
        let expected = Vec::from_iter(copies.map(|pair| pair.map(ItemId::from_index).to_vec()));
        assert_eq!(expected, Vec::from_iter((0..40).map(|it| vec![ItemId(it), ItemId(300 + it)])));
        assert_eq!(find_copies(&images), expected);
    }

    #[test]
    fn another_moment_shape_colour_or_detail_is_no_copy() {
        let flat = |colour: [u8; 3]| described(&Picture::new(20, 20, colour.repeat(400)), None);
        let frame = |has_flaw: bool| {
            let is_flaw = |at: usize| has_flaw && at % 1_280 / 14 == 40 && at / 1_280 / 14 == 20;
            let pixels = (0..1_280 * 720).flat_map(|at| [if is_flaw(at) { 90 } else { 160 }; 3]);
            described(&Picture::new(1_280, 720, pixels.collect()), None)
        };
        for (pair, are_copies) in [
            ([frame(false), frame(true)], false),
            ([described(&blots(0), Some(1)), described(&blots(0), None)], true),
            ([described(&blots(0), Some(1)), described(&blots(0), Some(2))], false),
            ([described(&blots(0), None), described(&blots(0).resized(90, 90), None)], false),
            ([flat([0; 3]), flat([0; 3])], true),
            ([flat([200, 0, 0]), flat([0, 102, 0])], false),
        ] {
            assert_eq!(find_copies(&pair).len(), usize::from(are_copies));
        }
    }
}
