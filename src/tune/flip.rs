//! Mirror images and quarter turns, and which of them leave a collection's labels true.

use std::collections::BTreeMap;

use ndarray::{Array1, ArrayView3, Axis};
use serde::{Deserialize, Serialize};

use super::Example;
use crate::math::normalise;
use crate::vision::{Body, MobileNetWeights, Picture};

/// Small pictures are enough to tell which way is up.
const SIDE: usize = 128;
const MOST_PICTURES: usize = 360;
/// With fewer pictures, what a class has in common is mostly chance.
const LEAST_OF_CLASS: usize = 4;
/// Above this, a flip changes the pictures of a class in one way, so they have a right way up.
const MOST_CONSISTENCY: f32 = 0.05;
/// Beyond this, a flip changes two classes in opposite ways, as it does left and right hands.
const MOST_OPPOSITION: f32 = 0.25;

/// One of the eight ways to lay a square picture down.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flip {
    /// Whether the rows, and whether the columns, run backwards.
    pub reversed: [bool; 2],
    /// Whether rows and columns then change places.
    pub transposed: bool,
}

impl Flip {
    const MIRROR: Self = Self { reversed: [false, true], transposed: false };
    const UPSIDE_DOWN: Self = Self { reversed: [true, false], transposed: false };
    const TRANSPOSE: Self = Self { reversed: [false, false], transposed: true };

    /// The picture laid down in this way.
    pub fn of(self, picture: &Picture) -> Picture {
        let shape = (picture.height() as usize, picture.width() as usize, 1);
        let pixels = picture.rgb().as_chunks::<3>().0;
        let mut pixels = ArrayView3::from_shape(shape, pixels).expect("a whole picture");
        for axis in (0..2).filter(|&axis| self.reversed[axis]) {
            pixels.invert_axis(Axis(axis));
        }
        if self.transposed {
            pixels.swap_axes(0, 1);
        }
        let (height, width, _) = pixels.dim();
        let mut rgb = Vec::with_capacity(pixels.len());
        pixels.index_axis(Axis(2), 0).iter().for_each(|&pixel| rgb.push(pixel));
        Picture::new(width as u32, height as u32, rgb.into_flattened())
    }

    fn and(self, other: Self) -> Self {
        let reversed = [0, 1].map(|axis| self.reversed[axis] || other.reversed[axis]);
        Self { reversed, transposed: self.transposed || other.transposed }
    }
}

/// Finds the flips to learn from, by how they move the features of a few pictures of each class.
/// A street has an up, and a cell under a microscope has none.
pub struct Symmetry {
    network: Body,
    /// For each of [`Self::TRIED`], by class.
    shifts: [BTreeMap<usize, Shifts>; 3],
}

/// How one flip has moved the features of one class.
struct Shifts {
    sum: Array1<f32>,
    squares: f32,
    count: usize,
}

impl Symmetry {
    const TRIED: [Flip; 3] = [Flip::MIRROR, Flip::UPSIDE_DOWN, Flip::TRANSPOSE];

    /// Before any picture.
    pub fn new(weights: &MobileNetWeights) -> Self {
        Self { network: Body::new(&weights.body), shifts: Default::default() }
    }

    /// The examples whose pictures it needs.
    pub fn sample(examples: &[Example]) -> Vec<Example> {
        let mut classes: BTreeMap<&[usize], Vec<&Example>> = BTreeMap::new();
        examples.iter().for_each(|it| classes.entry(&it.classes).or_default().push(it));
        classes.retain(|classes, members| classes.len() == 1 && members.len() >= LEAST_OF_CLASS);
        let each = (MOST_PICTURES / 3 / classes.len().max(1)).max(LEAST_OF_CLASS);
        let taken = classes.into_values().flat_map(|members| members.into_iter().take(each));
        taken.take(MOST_PICTURES).cloned().collect()
    }

    /// Looks at one of them.
    pub fn add(&mut self, picture: &Picture, example: &Example) {
        let square = picture.resized(SIDE as u32, SIDE as u32);
        let mut describe = |flip: Flip| {
            let mut features = self.network.pooled(&flip.of(&square), SIDE);
            normalise(&mut features);
            Array1::from(features)
        };
        let upright = describe(Flip::default());
        for (flip, classes) in Self::TRIED.into_iter().zip(&mut self.shifts) {
            let shift = describe(flip) - &upright;
            let none = || Shifts { sum: Array1::zeros(shift.len()), squares: 0.0, count: 0 };
            let shifts = classes.entry(example.classes[0]).or_insert_with(none);
            shifts.sum += &shift;
            shifts.squares += shift.dot(&shift);
            shifts.count += 1;
        }
    }

    /// The flips that keep labels true, the picture as it is coming first. Things that all face one
    /// way are still worth seeing in a mirror.
    pub fn flips(&self) -> Vec<Flip> {
        let mut flips = vec![Flip::default()];
        for (flip, classes) in Self::TRIED.into_iter().zip(&self.shifts) {
            let classes = Vec::from_iter(classes.values());

            let is_natural = flip == Flip::MIRROR || consistency(&classes) < MOST_CONSISTENCY;
            // Turns bring both kinds of mirror image with them.
            let is_allowed = flip != Flip::TRANSPOSE || flips.len() == 4;
            if is_natural && is_allowed && opposition(&classes) < MOST_OPPOSITION {
                flips.extend(flips.clone().into_iter().map(|other| other.and(flip)));
            }
        }
        flips
    }
}

/// The mean product of two shifts within a class, as a share of a shift's square.
fn consistency(classes: &[&Shifts]) -> f32 {
    let of_pairs = |it: &&Shifts| (it.sum.dot(&it.sum) - it.squares) / (it.count - 1).max(1) as f32;
    classes.iter().map(of_pairs).sum::<f32>() / classes.iter().map(|it| it.squares).sum::<f32>()
}

/// The same between the two classes whose shifts are most opposed, with its sign turned.
fn opposition(classes: &[&Shifts]) -> f32 {
    let scaled = |it: &&Shifts| &it.sum / (it.squares * it.count as f32 + f32::EPSILON).sqrt();
    let means = Vec::from_iter(classes.iter().map(scaled));
    means.iter().flat_map(|a| means.iter().map(|b| -a.dot(b))).fold(0.0, f32::max)
}
