//! The numbered classes of an export.

use std::collections::{BTreeSet, HashMap};

use super::listing::Class;
use super::{BoxFormat, BoxSnapshot};
use crate::formats::ExportOptions;
use crate::project::LabelId;

/// The class of a box that has none. Leaving the box out would teach that nothing is there.
const UNLABELLED: &str = "unlabelled";

/// The classes of the files that came in this format keep their numbers, and other labels follow.
pub struct Classes<'a> {
    pub all: Vec<Class>,
    by_label: HashMap<Option<LabelId>, usize>,
    numbers: BTreeSet<u64>,
    first_number: u64,
    snapshot: BoxSnapshot<'a>,
}

impl<'a> Classes<'a> {
    pub fn new(format: BoxFormat, snapshot: BoxSnapshot<'a>, options: ExportOptions) -> Self {
        let (all, by_label, numbers) = Default::default();
        let mut classes = Self {
            all,
            by_label,
            numbers,
            first_number: u64::from(format != BoxFormat::Yolo),
            snapshot,
        };
        let labels = snapshot.boxes.labeling.labels();
        let imported =
            snapshot.imports.iter().filter(|it| it.format == format).flat_map(|it| &it.classes);
        for (class, label) in imported {
            // A label that was renamed keeps its number, and one that was merged away keeps its name.
            let label = label.filter(|&it| labels.get(it).is_some()).or(labels.find(&class.name));
            let name = label.map_or(&*class.name, |it| labels.name(it)).to_owned();
            let place = classes.add(Class { name, ..class.clone() });
            classes.by_label.extend(label.map(|label| (Some(label), place)));
        }
        // In the order of the labels, so that a class's number does not hang on which box comes first.
        let used = BTreeSet::from_iter(
            snapshot
                .boxes
                .labeling
                .labelled()
                .filter_map(|it| snapshot.boxes.selected(it.0, options).0)
                .map(|it| it.0),
        );
        used.into_iter().for_each(|label| _ = classes.place(Some(label)));
        classes
    }

    pub fn place(&mut self, label: Option<LabelId>) -> usize {
        if let Some(&place) = self.by_label.get(&label) {
            return place;
        }
        let name = label.map_or(UNLABELLED, |it| self.snapshot.boxes.labeling.labels().name(it));
        let place = self.add(Class { name: name.to_owned(), number: None, text: String::new() });
        self.by_label.insert(label, place);
        place
    }

    fn add(&mut self, class: Class) -> usize {
        self.all.iter().position(|other| other.name == class.name).unwrap_or_else(|| {
            let next = self.numbers.last().map_or(self.first_number, |last| last.saturating_add(1));
            let number = class.number.filter(|it| !self.numbers.contains(it)).unwrap_or(next);
            self.numbers.insert(number);
            self.all.push(Class { number: Some(number), ..class });
            self.all.len() - 1
        })
    }
}
