//! The real network, on drawn pictures.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use crate::project::ItemId;
use crate::tune::*;
use crate::vision::testing::published;
use crate::vision::{MobileNetWeights, Picture, pack_mobilenet};

fn untuned() -> MobileNetWeights {
    MobileNetWeights::read(&mut &pack_mobilenet(&published("COPPICE_MOBILENET")).unwrap()[..])
        .unwrap()
}

/// A triangle that points at this angle, in colours and at a place that its number decides.
fn arrow(number: usize, angle: f32) -> Picture {
    let mut random = Pcg32::seed_from_u64(number as u64);
    let [ink, paper] =
        [0..110, 150..255].map(|it| [(); 3].map(|()| random.random_range(it.clone())));
    let middle = [(); 2].map(|()| random.random_range(28.0..36.0));
    let (sin, cos) = angle.sin_cos();
    let pixel = |place: u32| {
        let (x, y) = ((place % 64) as f32 - middle[0], (place / 64) as f32 - middle[1]);
        let (along, across) = (x * cos + y * sin, y * cos - x * sin);
        if along > -20.0 && 3.0 * across.abs() < 24.0 - along { ink } else { paper }
    };
    Picture::new(64, 64, (0..64 * 64).flat_map(pixel).collect())
}

fn example(number: usize) -> Example {
    Example { item: ItemId::from_index(number), classes: vec![number % 2], is_checked: true }
}

fn left_or_right(number: usize) -> Picture {
    arrow(number, (number % 2) as f32 * std::f32::consts::PI)
}

fn flips_of(picture: impl Fn(usize) -> Picture) -> Vec<Flip> {
    let mut symmetry = Symmetry::new(&untuned());
    (0..24).for_each(|number| symmetry.add(&picture(number), &example(number)));
    symmetry.flips()
}

#[test]
#[ignore = "needs the published weights at the path in COPPICE_MOBILENET"]
fn only_flips_that_keep_labels_true_are_used() {
    assert!(flips_of(left_or_right).iter().all(|flip| !flip.reversed[1] && !flip.transposed));
    let upright = flips_of(|number| arrow(number, std::f32::consts::FRAC_PI_2));
    assert_eq!(
        Vec::from_iter(upright.iter().map(|flip| flip.reversed)),
        [[false, false], [false, true]]
    );
    assert_eq!(flips_of(|number| arrow(number, 2.4 * number as f32)).len(), 8);
}

#[test]
#[ignore = "needs the published weights at the path in COPPICE_MOBILENET"]
fn a_network_learns_left_from_right_and_finds_other_things_unusual() {
    let recipe = Recipe { side: 128, flips: vec![Flip::default()] };
    let mut trainer = Trainer::new(untuned(), recipe, [2, 40], 0);
    (0..40).for_each(|number| trainer.add(&left_or_right(number), &example(number)));
    let mut sorter = Sorter::new(trainer.train(|_| {}));
    let opinions = Vec::from_iter((40..60).map(|number| sorter.opinion(&left_or_right(number))));
    assert!(
        opinions.iter().enumerate().all(|(place, opinion)| opinion.class == place % 2),
        "{opinions:?}"
    );
    let static_noise =
        Picture::new(64, 64, (0..64 * 64 * 3_u32).map(|it| (it * it / 7) as u8).collect());
    let unusualness = sorter.opinion(&static_noise).unusualness;
    assert!(opinions.iter().all(|opinion| opinion.unusualness < unusualness));
}
