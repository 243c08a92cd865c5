//! The parameters of training.

/// The classifiers in a bag. The examples are dealt into as many folds.
pub const MEMBERS: usize = 10;

/// What the SVM at each node sees, and how it is fitted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Recipe {
    /// The weights in the SVM's kernel of the whole image, its bands and its texture.
    pub parts: [f32; 3],
    /// The weight of the weak attributes. At zero none are learned.
    pub attributes: f32,
    /// How far features are brought to one spread, from 0 for not at all to less than 1.
    pub standardisation: f32,
    /// How much the SVM prefers a wide margin to fitting every example: 1 / 2C.
    pub softness: f32,
    /// The folds that each member leaves out.
    pub folds_left_out: usize,
    /// Turns margins into log-odds, until held-out examples say otherwise.
    pub sharpness: f32,
}

impl Recipe {
    /// Section 3 of the paper: nothing but weak attributes.
    pub const PAPER: Self = Self {
        parts: [0.0; 3],
        attributes: 1.0,
        standardisation: 0.67,
        softness: 0.3,
        folds_left_out: 2,
        sharpness: 2.5,
    };

    /// The product's. Attributes fit the very images that the SVM learns from and so look better
    /// than they are; with more weight they crowd out the rest.
    pub const COPPICE: Self = Self {
        parts: [0.2, 0.55, 0.25],
        attributes: 0.02,
        standardisation: 0.67,
        softness: 0.05,
        folds_left_out: 1,
        sharpness: 2.5,
    };
}
