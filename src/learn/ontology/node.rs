//! The classifier at one fork of the tree: weak attributes for each child, and a linear SVM.

use std::iter;

use ndarray::{Array2, s};
use rand::Rng;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::compact::Compact;
use super::encoder::{EncodedExample, matrix};
use super::scaling::Scaling;
use super::svm::{self, Solution};
use super::{TrainingSet, attributes};
use crate::math::{add_scaled, dot, product, row_slices};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Node {
    attributes: Attributes,
    scaling: Scaling,
    children: Vec<Separator>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Attributes {
    /// One in each row.
    detectors: Array2<f32>,
    /// The child that each is for.
    owners: Vec<usize>,
}

/// One child against its siblings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Separator {
    on_descriptor: Compact,
    on_attributes: Compact,
    bias: f32,
}

impl Node {
    /// `groups` holds the numbers of each child's examples.
    pub fn train(set: &TrainingSet, groups: &[Vec<usize>], random: &mut Pcg32) -> Self {
        let examples = groups.concat();
        let owners: Vec<usize> = (groups.iter().enumerate())
            .flat_map(|(child, group)| iter::repeat_n(child, group.len()))
            .collect();
        let images: Vec<&EncodedExample> =
            examples.iter().map(|&example| &set.images[example]).collect();

        let mut attributes = Attributes::default();
        if set.recipe.attributes > 0.0 {
            attributes = Attributes::learn(&images, &owners, groups.len(), random);
        }
        let mut pooled: Vec<_> = images.iter().map(|image| attributes.pooled(image)).collect();
        let scaling =
            Scaling::fit(pooled.iter(), set.recipe.standardisation, set.recipe.attributes);
        pooled.iter_mut().for_each(|row| scaling.apply(row));

        let stacked = matrix(pooled.iter());
        let mut dot_products = product(stacked.view(), stacked.t());
        for (mut row, &example) in dot_products.rows_mut().into_iter().zip(&examples) {
            let shared = set.dot_products.row(example);
            row.iter_mut().zip(&examples).for_each(|(sum, &other)| *sum += shared[other]);
        }
        let dot_products = row_slices(dot_products.view());
        let softness: Vec<f32> = examples.iter().map(|&example| set.softness(example)).collect();
        let separate = |child| {
            let inside: Vec<bool> = owners.iter().map(|&owner| owner == child).collect();
            let Solution { coefficients, bias } =
                svm::solve(&dot_products, &inside, &softness, random);
            let descriptors = images.iter().map(|image| &image.descriptor);
            Separator {
                on_descriptor: weighted_sum(&coefficients, descriptors),
                on_attributes: weighted_sum(&coefficients, pooled.iter()),
                bias,
            }
        };
        Self { children: (0..groups.len()).map(separate).collect(), attributes, scaling }
    }

    /// Each child's margin.
    pub fn margins(&self, image: &EncodedExample) -> impl Iterator<Item = f32> {
        let mut pooled = self.attributes.pooled(image);
        self.scaling.apply(&mut pooled);
        self.children.iter().map(move |child| {
            dot(&child.on_descriptor.to_vec(), &image.descriptor)
                + dot(&child.on_attributes.to_vec(), &pooled)
                + child.bias
        })
    }

    /// For each window, the highest response among one child's attributes, if it has any.
    pub fn firing(&self, image: &EncodedExample, child: usize) -> Option<Vec<f32>> {
        let owners = &self.attributes.owners;
        let own = owners.iter().position(|&owner| owner == child)?
            ..owners.partition_point(|&owner| owner <= child);
        let responses =
            product(image.windows.view(), self.attributes.detectors.slice(s![own, ..]).t());
        Some(responses.outer_iter().map(|row| row.fold(f32::MIN, |a, &b| a.max(b))).collect())
    }
}

impl Attributes {
    /// `owners` holds the child that each image belongs to.
    fn learn(
        images: &[&EncodedExample],
        owners: &[usize],
        children: usize,
        random: &mut Pcg32,
    ) -> Self {
        let mut learned = Vec::new();
        for child in 0..children {
            let bags = |is_positive: bool| -> Vec<_> {
                (iter::zip(images, owners))
                    .filter(|&(_, &owner)| (owner == child) == is_positive)
                    .map(|(image, _)| image.windows.view())
                    .collect()
            };
            let count = random.random_range(attributes::counts(children));
            let detectors = attributes::learn(&bags(true), &bags(false), count, random);
            learned.extend(detectors.into_iter().map(|detector| (child, detector)));
        }
        let (owners, detectors): (_, Vec<_>) = learned.into_iter().unzip();
        Self { detectors: matrix(detectors.into_iter()), owners }
    }

    fn pooled(&self, image: &EncodedExample) -> Vec<f32> {
        if self.owners.is_empty() {
            return Vec::new();
        }
        attributes::pyramid(product(image.windows.view(), self.detectors.t()).view())
    }
}

fn weighted_sum<'a>(weights: &[f32], rows: impl Iterator<Item = &'a Vec<f32>>) -> Compact {
    let mut sum = Vec::new();
    for (&weight, row) in iter::zip(weights, rows) {
        sum.resize(row.len(), 0.0);
        if weight != 0.0 {
            add_scaled(&mut sum, weight, row);
        }
    }
    Compact::new(&sum)
}
