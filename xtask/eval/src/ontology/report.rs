//! The results of all trials, as JSON or as tables in Markdown.

use std::collections::BTreeMap;
use std::fmt;

use coppice::learn::ontology::Recipe;
use serde::Serialize;

use super::measures::Measures;
use super::methods::METHODS;
use crate::figure::Figure;

/// Times are processor time on one core.
#[derive(Debug, Serialize)]
pub struct Report {
    pub training_images: usize,
    /// The network's passes over that many images.
    pub forward_seconds: f64,
    pub methods: BTreeMap<&'static str, Row>,
}

#[derive(Debug, Default, Serialize)]
pub struct Row {
    #[serde(flatten)]
    pub measures: Measures,
    pub training_seconds: Figure,
    /// By the number of classifiers.
    pub smaller_bags: BTreeMap<usize, Measures>,
    softness: f32,
    standardisation: f32,
    sharpness: f32,
}

impl Row {
    pub fn new(Recipe { softness, standardisation, sharpness, .. }: Recipe) -> Self {
        Self { softness, standardisation, sharpness, ..Self::default() }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = || METHODS.iter().map(|method| (method, &self.methods[method.key]));
        writeln!(
            out,
            "| Method | mAP | Tree distance | Accuracy | Confidence | Training, s | Recipe |"
        )?;
        writeln!(out, "| --- | --- | --- | --- | --- | --- | --- |")?;
        for (method, row) in rows() {
            let Row { measures, training_seconds, softness, standardisation, sharpness, .. } = row;
            let [map, accuracy, confidence] =
                [&measures.map, &measures.accuracy, &measures.confidence].map(Figure::percent);
            let (title, distance) = (method.title, &measures.tree_distance);
            write!(out, "| {title} | {map} | {distance:.3} | {accuracy} | {confidence} ")?;
            writeln!(
                out,
                "| {training_seconds:.2} | {softness}, {standardisation}, {sharpness} |"
            )?;
        }

        writeln!(out, "\n| Method | Classifiers | mAP | Tree distance |")?;
        writeln!(out, "| --- | --- | --- | --- |")?;
        for (method, row) in rows().filter(|(method, _)| method.members() > 1) {
            for (size, measures) in
                row.smaller_bags.iter().chain([(&method.members(), &row.measures)])
            {
                let (map, distance) = (measures.map.percent(), &measures.tree_distance);
                writeln!(out, "| {} | {size} | {map} | {distance:.3} |", method.title)?;
            }
        }
        let Self { training_images, forward_seconds, .. } = self;
        write!(
            out,
            "\nThe network took {forward_seconds:.2} s for {training_images} training images."
        )
    }
}
