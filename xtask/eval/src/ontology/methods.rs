//! The rows of the table. All are the product's own classifier, with parts of it switched off.

use coppice::learn::ontology::{MEMBERS, Recipe};

const WHOLE_IMAGE: [f32; 3] = [1.0, 0.0, 0.0];

/// The grid that a plain SVM is tuned on.
const SOFTNESSES: [f32; 4] = [0.01, 0.05, 0.3, 1.5];
const STANDARDISATIONS: [f32; 2] = [0.0, 0.67];
const SHARPNESSES: [f32; 4] = [1.0, 2.5, 6.0, 15.0];

pub const METHODS: [Method; 7] = [
    Method {
        key: "flat",
        title: "Flat SVM",
        shape: Shape::Flat,
        learner: Learner::Svm(WHOLE_IMAGE),
    },
    Method {
        key: "tree",
        title: "Tree of SVMs",
        shape: Shape::Tree,
        learner: Learner::Svm(WHOLE_IMAGE),
    },
    Method {
        key: "flat-attributes",
        title: "Flat weak attributes",
        shape: Shape::Flat,
        learner: Learner::Single(Recipe::PAPER),
    },
    Method {
        key: "flat-attributes-bagging",
        title: "Flat weak attributes, bagged",
        shape: Shape::Flat,
        learner: Learner::Bag(Recipe::PAPER),
    },
    Method {
        key: "ontological-bagging-paper",
        title: "Ontological bagging, as published",
        shape: Shape::Tree,
        learner: Learner::Bag(Recipe::PAPER),
    },
    Method {
        key: "flat-enlarged",
        title: "Flat SVM on Coppice's features",
        shape: Shape::Flat,
        learner: Learner::Svm(Recipe::COPPICE.parts),
    },
    Method {
        key: "ontological-bagging",
        title: "Ontological bagging, Coppice's",
        shape: Shape::Tree,
        learner: Learner::Bag(Recipe::COPPICE),
    },
];

pub struct Method {
    /// Its name in JSON.
    pub key: &'static str,
    pub title: &'static str,
    pub shape: Shape,
    learner: Learner,
}

pub enum Shape {
    Flat,
    Tree,
}

enum Learner {
    /// One classifier on these weights of the parts, with no attributes.
    Svm([f32; 3]),
    /// One classifier that learns from every example.
    Single(Recipe),
    Bag(Recipe),
}

impl Method {
    /// The recipes to choose from.
    pub fn recipes(&self) -> Vec<Recipe> {
        match self.learner {
            Learner::Svm(parts) => grid(parts),
            Learner::Single(recipe) => vec![Recipe { folds_left_out: 0, ..recipe }],
            Learner::Bag(recipe) => vec![recipe],
        }
    }

    pub fn members(&self) -> usize {
        if matches!(self.learner, Learner::Bag(_)) { MEMBERS } else { 1 }
    }

    /// The sizes on the curve that lead up to the whole bag.
    pub fn smaller_bags(&self) -> &'static [usize] {
        if self.members() > 1 { &[1, 2, 5] } else { &[] }
    }
}

fn grid(parts: [f32; 3]) -> Vec<Recipe> {
    let mut recipes = Vec::new();
    for softness in SOFTNESSES {
        for standardisation in STANDARDISATIONS {
            recipes.extend(SHARPNESSES.map(|sharpness| Recipe {
                parts,
                attributes: 0.0,
                standardisation,
                softness,
                folds_left_out: 0,
                sharpness,
            }));
        }
    }
    recipes
}
