//! Regions with their ground truth, and the pixel measures of a guess at their classes.

use ndarray::{Array2, aview1};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg32;

use crate::figure::share;
use crate::trial::Images;

pub struct Region {
    features: Vec<f32>,
    /// How many of its pixels have each class. Unlabelled ones are not counted.
    pixels: Vec<usize>,
    /// The most common class, or the number after the last class if it is mostly unlabelled.
    pub truth: usize,
}

impl Region {
    /// The last of `pixels` counts the unlabelled ones.
    pub fn new((features, mut pixels): (Vec<f32>, Vec<usize>)) -> Self {
        let unlabelled = pixels.pop().expect("a count of unlabelled pixels");
        let mut region = Self { features, truth: pixels.len(), pixels };
        if unlabelled < region.pixels.iter().sum() {
            region.truth = region.commonest_class();
        }
        region
    }

    pub fn commonest_class(&self) -> usize {
        (0..self.pixels.len()).max_by_key(|&class| self.pixels[class]).unwrap_or_default()
    }
}

/// The regions of a seeded `share` of the images, and those of the rest, each in random order.
pub fn split_by_image(images: &[Vec<Region>], share: f64, seed: u64) -> [Vec<&Region>; 2] {
    let mut random = Pcg32::seed_from_u64(seed);
    let mut order = Vec::from_iter(images);
    order.shuffle(&mut random);
    let (first, rest) = order.split_at((share * images.len() as f64) as usize);
    [first, rest].map(|images| {
        let mut regions = Vec::from_iter(images.iter().copied().flatten());
        regions.shuffle(&mut random);
        regions
    })
}

pub fn unreduced(regions: &[&Region]) -> Images {
    let mut rows = Array2::zeros((0, regions[0].features.len()));
    for region in regions {
        rows.push_row(aview1(&region.features)).expect("one network gave them all");
    }
    Images::new(rows, regions.iter().map(|region| region.truth).collect())
}

/// Both sides of a split as items, reduced by what the first side shows.
pub fn as_items(sides: [&[&Region]; 2]) -> [Images; 2] {
    let [first, second] = sides.map(unreduced);
    first.reduced_with(second).into()
}

/// Over the labelled pixels.
#[derive(Debug, PartialEq)]
pub struct PixelScore {
    pub accuracy: f64,
    /// The mean over the classes that some pixel has.
    pub mean_iou: f64,
}

impl PixelScore {
    /// A guess past the last class is wrong everywhere.
    pub fn new(regions: &[&Region], guesses: &[usize]) -> Self {
        let class_count = regions[0].pixels.len();
        let [mut actual, mut guessed, mut right] = [(); 3].map(|()| vec![0; class_count + 1]);
        for (region, &guess) in regions.iter().zip(guesses) {
            for (class, &count) in region.pixels.iter().enumerate() {
                actual[class] += count;
                guessed[guess] += count;
                right[class] += if class == guess { count } else { 0 };
            }
        }
        let present = Vec::from_iter((0..class_count).filter(|&class| actual[class] > 0));
        let iou =
            |&class: &usize| share(right[class], actual[class] + guessed[class] - right[class]);
        Self {
            accuracy: share(right.iter().sum(), actual.iter().sum()),
            mean_iou: present.iter().map(iou).sum::<f64>() / present.len().max(1) as f64,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_labelled_pixels_are_scored() {
        let regions =
            [[6, 2, 0, 1], [0, 2, 0, 9]].map(|pixels| Region::new((vec![], pixels.into())));
        assert_eq!([regions[0].truth, regions[1].truth], [0, 3]);
        let score = PixelScore::new(&regions.each_ref(), &[0, 1]);
        assert_eq!(score, PixelScore { accuracy: 0.8, mean_iou: (0.75 + 0.5) / 2.0 });
    }

    #[test]
    fn no_image_is_on_both_sides_of_a_split() {
        let region = |image: u8| Region::new((vec![image.into()], vec![1, 0]));
        let images = Vec::from_iter((0..10).map(|image| vec![region(image), region(image)]));
        let [train, test] = split_by_image(&images, 0.8, 3);
        assert_eq!((train.len(), test.len()), (16, 4));
        assert!(test.iter().all(|a| train.iter().all(|b| a.features != b.features)));
    }
}
