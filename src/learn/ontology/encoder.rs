//! From an image's windows to what every node of every member works on.

use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use super::scaling::Scaling;
use super::windows::WINDOWS;
use super::{Recipe, Windows};
use crate::math::{Reduction, normalise, product, row_slices};

/// The windows that principal axes are found from.
const SAMPLE_WINDOWS: usize = 1500;

pub(super) struct EncodedExample {
    /// The scaled parts, end to end.
    pub descriptor: Vec<f32>,
    /// A short unit vector for each window.
    pub windows: Array2<f32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Encoder {
    /// Nothing for a part that has no weight.
    parts: [Option<Scaling>; 3],
    windows: Option<Projection>,
}

impl Encoder {
    pub fn fit(images: &[&Windows], recipe: &Recipe) -> Self {
        let parts = std::array::from_fn(|part| {
            let rows = images.iter().map(|image| image.parts[part].to_vec());
            let weight = recipe.parts[part];
            (weight > 0.0).then(|| Scaling::fit(rows, recipe.standardisation, weight))
        });
        Self { parts, windows: (recipe.attributes > 0.0).then(|| Projection::fit(images)) }
    }

    pub fn encode(&self, image: &Windows) -> EncodedExample {
        let mut descriptor = Vec::new();
        for (scaling, part) in self.parts.iter().zip(&image.parts) {
            let Some(scaling) = scaling else { continue };
            let start = descriptor.len();
            descriptor.extend(part.values());
            scaling.apply(&mut descriptor[start..]);
        }
        let windows = self.windows.as_ref().map(|projection| projection.apply(image));
        EncodedExample { descriptor, windows: windows.unwrap_or_default() }
    }
}

/// Shortens windows to their principal components, which makes attributes several times cheaper.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Projection {
    centring: Scaling,
    /// One in each row.
    axes: Array2<f32>,
}

impl Projection {
    fn fit(images: &[&Windows]) -> Self {
        let count = SAMPLE_WINDOWS.min(images.len() * WINDOWS);
        let window = |index: usize| &images[index * images.len() / count].squares[index % WINDOWS];
        let mut sample = matrix((0..count).map(|index| window(index).to_vec()));
        let centring = Scaling::fit(row_slices(sample.view()).into_iter(), 0.0, 1.0);
        for_each_row(&mut sample, |row| centring.apply(row));
        // A principal axis is the sum of the points, each weighted by its coordinate on that axis.
        let coordinates = Reduction::fit(sample.view()).apply(sample.view());
        let mut axes = product(coordinates.t(), sample.view());
        for_each_row(&mut axes, normalise);
        Self { centring, axes }
    }

    fn apply(&self, image: &Windows) -> Array2<f32> {
        let mut windows = matrix(image.squares.iter().map(|square| square.to_vec()));
        for_each_row(&mut windows, |row| self.centring.apply(row));
        let mut short = by_rows(windows.view(), self.axes.view());
        for_each_row(&mut short, normalise);
        short
    }
}

/// The dot product of each of a few rows with each of many. The few are the ones to be packed.
fn by_rows(few: ArrayView2<f32>, many: ArrayView2<f32>) -> Array2<f32> {
    product(many, few.t()).t().as_standard_layout().into_owned()
}

/// Stacks rows of one length.
pub(super) fn matrix(rows: impl ExactSizeIterator<Item = impl AsRef<[f32]>>) -> Array2<f32> {
    let count = rows.len();
    let mut values = Vec::new();
    rows.for_each(|row| values.extend_from_slice(row.as_ref()));
    let width = values.len().checked_div(count).unwrap_or(0);
    Array2::from_shape_vec((count, width), values).expect("rows of one length")
}

fn for_each_row<T>(matrix: &mut Array2<f32>, change: impl Fn(&mut [f32]) -> T) {
    for row in matrix.rows_mut() {
        change(row.into_slice().expect("standard layout"));
    }
}
