//! Takes what was said of one layer's regions over to the regions of a new cut, by overlap.

use std::collections::BTreeMap;

use super::{
    Answer, Change, CollectionId, ImageId, ItemId, ItemSet, Items, LabelId, Labeling, Layer,
    Ledger, Source, Step, Verdict,
};
use crate::vision::Segmentation;

/// Gathers the step that puts a new layer in force, an image at a time.
pub struct CarryOver<'a> {
    old: &'a Ledger,
    new_regions: Items<'a>,
    /// The old regions that anything was said of.
    mentioned: ItemSet,
    /// For each old region, the new ones that lie mostly in it.
    successors: BTreeMap<ItemId, Vec<ItemId>>,
    /// By the answer that the label came from, if any.
    labelled: BTreeMap<Option<u32>, BTreeMap<(LabelId, Source), ItemSet>>,
    rejected: BTreeMap<LabelId, ItemSet>,
    blank: ItemSet,
    removed: ItemSet,
}

/// How many of an image's labelled regions would leave no label in a new cut, by covering too
/// little of any new region.
pub fn lost_labels([old, new]: [&Segmentation; 2], labels: &[Option<LabelId>]) -> usize {
    let label = |region: u32| labels.get(region as usize).copied().flatten();
    let carried = old.carry_over(new, label);
    let carried_back = new.carry_over(old, |region| carried[region as usize]);
    let is_lost = |&(had, has): &(&Option<LabelId>, Option<LabelId>)| had.is_some() && *had != has;
    labels.iter().zip(carried_back).filter(is_lost).count()
}

impl<'a> CarryOver<'a> {
    /// `old` is the log as the old layer sees it. The regions of an image that is removed in
    /// `images` start as removed.
    pub fn new(old: &'a Ledger, new_regions: Items<'a>, images: &Labeling) -> Self {
        let labeling = old.labeling();
        let mut mentioned: ItemSet = labeling.labelled().map(|(item, _)| item).collect();
        mentioned.extend(labeling.items_with_rejections());
        mentioned.add_all(labeling.removed());
        old.answers().for_each(|answer| mentioned.add_all(&answer.members()));
        Self {
            old,
            mentioned,
            successors: BTreeMap::new(),
            labelled: BTreeMap::new(),
            rejected: BTreeMap::new(),
            blank: ItemSet::new(),
            removed: new_regions.in_images(images.removed()),
            new_regions,
        }
    }

    /// Whether anything was said of these old regions.
    pub fn concerns(&self, regions: &[ItemId]) -> bool {
        regions.iter().any(|&region| self.mentioned.contains(region))
    }

    /// Takes one image's old `regions`. A removed one keeps its label, since it may come back.
    pub fn add(&mut self, image: ImageId, regions: &[ItemId], [old, new]: [&Segmentation; 2]) {
        let labeling = self.old.labeling();
        let item = |region: u32| regions.get(region as usize).copied();
        let held = |region| labeling.get(item(region)?).map(|it| (it.label, it.source, it.answer));
        let mostly_in =
            |set: &ItemSet| old.carry_over(new, |region| set.contains(item(region)?).then_some(()));
        // The label is settled first, so that its sources do not split its vote.
        let labels = old.carry_over(new, |region| Some(held(region)?.0));
        let (origins, predecessors) = (old.carry_over(new, held), old.carry_over(new, item));
        let (removals, blanks) = (mostly_in(labeling.removed()), mostly_in(labeling.blank()));
        for (region, &item) in self.new_regions.in_image(image).iter().enumerate() {
            self.removed.extend(removals[region].map(|()| item));
            if let Some(predecessor) = predecessors[region] {
                self.successors.entry(predecessor).or_default().push(item);
            }
            if let Some(label) = labels[region] {
                let origin = origins[region].filter(|origin| origin.0 == label);
                let (_, source, answer) = origin.unwrap_or((label, Source::Inherited, None));
                let labels = self.labelled.entry(answer).or_default();
                labels.entry((label, source)).or_default().insert(item);
            } else {
                self.blank.extend(blanks[region].map(|()| item));
                for label in predecessors[region].into_iter().flat_map(|it| labeling.rejected(it)) {
                    self.rejected.entry(label).or_default().insert(item);
                }
            }
        }
    }

    /// The step that puts `layer` in force.
    pub fn finish(mut self, layer: Layer) -> Step {
        let mut changes = vec![Change::Cut(layer)];
        // Only a label can be taken off, so a rejected one is given first.
        for (&label, items) in &self.rejected {
            changes.push(Change::Assign { items: items.clone(), label, source: Source::Accepted });
            changes.push(Change::Unlabel { items: items.clone() });
        }
        for (number, answer) in (0..).zip(self.old.answers()) {
            let labels = self.labelled.remove(&Some(number)).unwrap_or_default().into_iter();
            let labels =
                Vec::from_iter(labels.map(|((label, source), items)| (label, source, items)));
            let answer = self.translated(answer);
            if answer.size() > 0 {
                changes.push(Change::Carried { answer, labels });
            } else {
                let assign = |(label, source, items)| Change::Assign { items, label, source };
                changes.extend(labels.into_iter().map(assign));
            }
        }
        let assign = |((label, source), items)| Change::Assign { items, label, source };
        changes.extend(self.labelled.into_values().flatten().map(assign));
        changes
            .extend([Change::Clear { items: self.blank }, Change::Remove { items: self.removed }]);
        CollectionId::Regions(layer).wrap(Step { changes })
    }

    fn translated(&self, answer: &Answer) -> Answer {
        let successors = |item: ItemId| self.successors.get(&item).into_iter().flatten().copied();
        let own_labels = (answer.own_labels.iter())
            .flat_map(|&(item, label)| successors(item).map(move |item| (item, label)));
        Answer {
            shown: answer.shown.iter().copied().flat_map(successors).collect(),
            unseen: answer.unseen.iter().flat_map(successors).collect(),
            own_labels: own_labels.collect(),
            verdict: match &answer.verdict {
                Verdict::Named { label, left_out } => Verdict::Named {
                    label: *label,
                    left_out: left_out.iter().flat_map(successors).collect(),
                },
                unnamed => unnamed.clone(),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::testing::{arrival, items, named, with_label};
    use crate::project::{Action, Catalog, Entry, ItemBlock};

    fn masks(rows: [&[u8; 8]; 2]) -> [Segmentation; 2] {
        rows.map(|row| Segmentation::from_pixels(8, 1, row))
    }

    /// The log as a new layer of four regions sees it, after an old one of three.
    fn recut(old: &Ledger) -> Ledger {
        let layer = Layer { number: 1, regions_per_image: 4 };
        let regions = CollectionId::Regions(layer);
        let mut catalog: Catalog = [arrival(0, [("a.jpg", 0)])].into_iter().collect();
        catalog.add_items(regions, ItemBlock::of_regions(0, &[4]));
        let mut carried = CarryOver::new(old, catalog.items(regions), &Labeling::default());
        carried.add(
            ImageId(0),
            &[0, 1, 2].map(ItemId),
            masks([b"aaaabbcc", b"aabbccdd"]).each_ref(),
        );
        let cut = Entry { time_ms: 0, action: Action::Do(carried.finish(layer)) };
        old.entries().iter().chain([&cut]).map(|it| regions.view(it)).collect()
    }

    #[test]
    fn labels_go_to_the_regions_that_they_cover_and_keep_their_source_and_answer() {
        let mut old = Ledger::default();
        with_label(&mut old, "sky", |label| named(label, &[0], &[1], &[]));
        with_label(&mut old, "sky", |_| Change::Remove { items: items([1]) });
        let new = recut(&old);
        let origins = [0, 1, 2, 3]
            .map(|item| new.labeling().get(ItemId(item)).map(|it| (it.source, it.answer)));
        let (seen, inherited) = (Some((Source::Seen, Some(0))), Some((Source::Inherited, Some(0))));
        assert_eq!(origins, [seen, seen, inherited, None]);
        assert!(new.answers().map(Answer::members).eq([items(0..3)]));
        assert_eq!(new.labeling().removed(), &items([2]));
    }

    #[test]
    fn cleared_regions_stay_blank_and_rejected_labels_stay_rejected() {
        let mut old = Ledger::default();
        with_label(&mut old, "sky", |label| named(label, &[1, 2], &[], &[2]));
        with_label(&mut old, "sky", |_| Change::Clear { items: items([0]) });
        let new = recut(&old);
        assert_eq!(new.labeling().blank(), &items([0, 1]));
        assert!(new.labeling().rejected(ItemId(3)).eq(old.labels().find("sky")));
    }

    #[test]
    fn a_label_is_lost_where_it_covers_too_little_of_a_new_region() {
        let labels = [Some(LabelId(0)), None, Some(LabelId(1))];
        assert_eq!(lost_labels(masks([b"abbbcccc", b"aaaabbbb"]).each_ref(), &labels), 1);
        assert_eq!(lost_labels(masks([b"abbbcccc", b"abbbccdd"]).each_ref(), &labels), 0);
    }
}
