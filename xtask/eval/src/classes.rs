//! A folder's classes as labels in a tree.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use coppice::formats::Import;
use coppice::learn::ontology::Scores;
use coppice::project::{LabelId, LabelTree, Ledger};

#[derive(Debug)]
pub struct Classes {
    pub tree: LabelTree,
    /// One for each class.
    pub labels: Vec<LabelId>,
}

impl Classes {
    pub fn read(classes: &[String], file: &Path) -> Result<Self> {
        let list =
            fs::read_to_string(file).with_context(|| format!("Cannot read {}.", file.display()))?;
        Self::nested(classes, &list)
    }

    /// Finds the classes in an indented list of names.
    pub fn nested(classes: &[String], list: &str) -> Result<Self> {
        let tree = Import::from_names(list)?.labels().clone();
        let find = |name: &String| {
            tree.find(name).with_context(|| format!("The tree does not name the class “{name}”."))
        };
        let labels = classes.iter().map(find).collect::<Result<Vec<_>>>()?;
        for (name, &label) in classes.iter().zip(&labels) {
            let within = labels.iter().filter(|&&other| tree.is_within(other, label)).count();
            ensure!(within == 1, "The class “{name}” holds another class in the tree.");
        }
        Ok(Self { tree, labels })
    }

    pub fn flat(classes: &[String]) -> Result<Self> {
        let mut edit = Ledger::default().edit();
        let labels = classes.iter().map(|name| edit.label(name, None)).collect::<Result<_, _>>()?;
        Ok(Self { tree: edit.labels().clone(), labels })
    }

    /// The chance of each class.
    pub fn chances(&self, scores: &Scores) -> Vec<f32> {
        let chance = |&label| scores.iter().find(|score| score.0 == label).map_or(0.0, |s| s.1);
        self.labels.iter().map(chance).collect()
    }

    /// The edges between two classes. The top labels hang from one root.
    pub fn distance(&self, first: usize, second: usize) -> usize {
        steps(Some(self.labels[first]), Some(self.labels[second]), &self.tree)
    }
}

/// The length of the path between two labels. No label stands for the root.
pub fn steps(a: Option<LabelId>, b: Option<LabelId>, tree: &LabelTree) -> usize {
    let [a, b] =
        [a, b].map(|end| Vec::from_iter(end.into_iter().flat_map(|end| tree.lineage(end))));
    a.len() + b.len() - 2 * a.iter().filter(|step| b.contains(step)).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIST: &str = "horse\nvehicle\n  bus\n  car\n    sedan\n    suv\n";

    #[test]
    fn distance_counts_edges() {
        let names = ["sedan", "suv", "bus", "horse"].map(String::from);
        let classes = Classes::nested(&names, LIST).unwrap();
        assert_eq!([0, 1, 2, 3].map(|other| classes.distance(0, other)), [0, 2, 3, 4]);
    }

    #[test]
    fn a_class_that_does_not_fit_the_tree_is_named() {
        for (names, culprit) in [(["bus", "boat"], "“boat”"), (["suv", "car"], "“car”")] {
            let error = Classes::nested(&names.map(String::from), LIST).unwrap_err();
            assert!(error.to_string().contains(culprit), "{error}");
        }
    }
}
