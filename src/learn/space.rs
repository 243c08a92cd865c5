//! The items as the classifier sees them.

use std::collections::BTreeMap;
use std::ops::Range;

use ndarray::ArrayView2;

use crate::math::Neighbours;

/// The columns of the points that come from one network.
#[derive(Debug, Clone)]
pub struct View {
    pub columns: Range<usize>,
    /// Its part of a point's squared length, and how much it counts until labels tell.
    pub share: f32,
}

/// A prompt's cosine to an image, as a linear function of the image's closer view.
#[derive(Debug, Clone)]
pub struct PromptAxis {
    /// Those of that view.
    pub columns: Range<usize>,
    pub slopes: Vec<f32>,
    pub offset: f32,
}

/// All that is known of the items apart from the log.
pub struct Space<'a> {
    /// Row `i` is item `i`.
    pub points: ArrayView2<'a, f32>,
    pub neighbours: &'a Neighbours,
    pub views: Vec<View>,
    /// Parts of one image share their place and light, so how they cluster says little of their classes.
    pub is_of_parts: bool,
    /// By prompt.
    pub axes: &'a BTreeMap<String, PromptAxis>,
}
