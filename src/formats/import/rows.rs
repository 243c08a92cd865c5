//! Gathers rows that each give an image a path of names, and makes one label tree of them.

use std::collections::{BTreeMap, BTreeSet};

use super::{Draft, Import, ImportChoices, PassedOver};
use crate::formats::ImportError;
use crate::formats::matcher::Match;
use crate::project::{ItemId, LabelError, LabelId, Source, name_key};

/// A name in a source, and whether it makes a label unless the person says otherwise.
pub type Name = (String, bool);

pub struct LabelRows<'a> {
    choices: &'a ImportChoices,
    import: Import,
    /// Each different path with the line where it first stands, in that order.
    paths: Vec<(Vec<Name>, Option<usize>)>,
    places: BTreeMap<Vec<Name>, usize>,
    claims: Vec<(ItemId, usize, Source)>,
    /// The keys of the names that are known to stand for several things.
    pub repeated: BTreeSet<String>,
}

impl<'a> LabelRows<'a> {
    pub fn new(choices: &'a ImportChoices) -> Self {
        let import = Import { takes_choices: true, ..Import::default() };
        let (paths, places, claims, repeated) = Default::default();
        Self { choices, import, paths, places, claims, repeated }
    }

    pub fn pass_over(&mut self, reason: PassedOver) {
        *self.import.passed_over.entry(reason).or_default() += 1;
    }

    /// The image that a row means. A row with none makes no label, and is reported.
    pub fn image(&mut self, name: &str, found: Match) -> Option<ItemId> {
        self.import.settle(name, found)
    }

    pub fn push(&mut self, item: ItemId, path: Vec<Name>, source: Source, line: Option<usize>) {
        let place = *self.places.entry(path).or_insert_with_key(|path| {
            self.paths.push((path.clone(), line));
            self.paths.len() - 1
        });
        self.claims.push((item, place, source));
    }

    pub fn finish(mut self) -> Result<Import, ImportError> {
        let paths = self.taken_paths();
        // A label's name is unique, so one that stands in several places takes its parent's too.
        let mut repeated = self.repeated;
        let (mut draft, labels) = loop {
            let (mut draft, mut labels, before) = (Draft::new(), Vec::new(), repeated.clone());
            for (path, &(_, line)) in paths.iter().zip(&self.paths) {
                labels.push(match make(&mut draft, path, &before) {
                    Ok(label) => label,
                    Err(LabelError::PlacedElsewhere { name, .. } | LabelError::Cycle(name))
                        if !before.contains(&name_key(name.as_str())) =>
                    {
                        repeated.insert(name_key(name.as_str()));
                        None
                    }
                    Err(error) => return Err(ImportError::of_label(error, line)),
                });
            }
            if repeated == before {
                break (draft, labels);
            }
        };
        for (item, place, source) in self.claims {
            labels[place].inspect(|&label| draft.claim(item, label, source));
        }
        Ok(draft.finish_into(self.import))
    }

    /// Each path without the names that are left out, whose images are counted.
    fn taken_paths(&mut self) -> Vec<Vec<String>> {
        let mut images = vec![0; self.paths.len()];
        self.claims.iter().for_each(|&(_, place, _)| images[place] += 1);
        let taken = |((path, _), images): (&(Vec<Name>, _), usize)| {
            let mut names = Vec::new();
            for (name, by_default) in path {
                match self.choices.takes_name(name).unwrap_or(*by_default) {
                    true => names.push(name.clone()),
                    false => *self.import.left_out.entry(name.clone()).or_default() += images,
                }
            }
            names
        };
        self.paths.iter().zip(images).map(taken).collect()
    }
}

fn make(
    draft: &mut Draft,
    path: &[String],
    repeated: &BTreeSet<String>,
) -> Result<Option<LabelId>, LabelError> {
    let mut names: Vec<String> = Vec::new();
    for name in path {
        names.push(match names.last().filter(|_| repeated.contains(&name_key(name))) {
            Some(parent) => format!("{parent} {name}"),
            None => name.clone(),
        });
    }
    if names.is_empty() {
        return Ok(None);
    }
    let label = draft.label(&Vec::from_iter(names.iter().map(String::as_str)))?;
    names.iter().zip(path).for_each(|(name, original)| draft.note_original(name, original));
    Ok(Some(label))
}
