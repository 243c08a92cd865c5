//! Features as a NumPy `.npy` matrix with one row an image, beside a list of the images' paths.

mod header;
mod reader;

pub use header::header;
pub use reader::FeatureFile;

use super::matcher::{Match, Matcher};
use super::{Ambiguity, ImportError};
use crate::project::{ItemId, Items};

/// The most values in one image's features.
pub const MAX_DIMENSIONS: usize = 8_192;

/// Why a NumPy file cannot be taken as features, in words for the person.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum NpyError {
    #[error("This is not a .npy file. Write the features with numpy.save.")]
    NotNpy,
    #[error("This is a .npz archive or a PyTorch file. Write the features alone with numpy.save.")]
    Archive,
    #[error("The .npy file is cut off or could not be read.")]
    CutOff,
    #[error("The features must be float16, float32 or float64, but their type is {0}.")]
    NotFloats(String),
    #[error("The features must be a matrix with one row an image, but their shape is ({0}).")]
    NotAMatrix(String),
    #[error("Each row has {0} values, more than the limit of {MAX_DIMENSIONS}.")]
    TooWide(u64),
    #[error("The features have {rows} rows, but the list has {paths} paths.")]
    WrongCount { rows: u64, paths: usize },
    #[error("{count} of the project's images are not in the list of paths, such as “{example}”.")]
    MissingImages { count: usize, example: String },
    #[error(
        "“{}” fits several images: “{}”. List fuller paths, or the images' SHA-256 hashes.",
        .0.name, .0.candidates.join("” and “")
    )]
    Ambiguous(Ambiguity),
    #[error("The features of “{path}” (row {row}, counting from 0) hold NaN or infinity.")]
    NotFinite { path: String, row: usize },
    #[error(transparent)]
    Paths(#[from] ImportError),
}

/// The bytes of one or more rows, to follow the [`header`].
pub fn rows(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// One line for each row. An image that its path does not single out is listed by its hash.
pub fn paths(images: Items, items: &[ItemId]) -> Vec<u8> {
    let matcher = Matcher::new(images);
    let mut text = String::new();
    for &item in items {
        let path = images.path(item);
        if matcher.find(path) == Match::One(item) && !path.contains(char::is_control) {
            text += path;
        } else {
            text += &images.image(item).hash.to_string();
        }
        text.push('\n');
    }
    text.into_bytes()
}
