//! Takes what was said of one layer's regions over to the regions of a new cut, by overlap.

use std::collections::BTreeMap;

use super::{Catalog, Change, ItemId, ItemSet, LabelId, Labeling, Layer, Source, Step};
use crate::vision::Segmentation;

pub struct CarryOver {
    new_regions: Catalog,
    labelled: BTreeMap<(LabelId, Source), ItemSet>,
    removed: ItemSet,
}

impl CarryOver {
    /// The regions of an image that is removed in `images` start as removed.
    pub fn new(new_regions: Catalog, images: &Labeling) -> Self {
        let removed = images.removed().iter().flat_map(|it| new_regions.regions_in(it)).collect();
        Self { new_regions, labelled: BTreeMap::new(), removed }
    }

    /// Whether anything was said of these old regions.
    pub fn concerns(regions: &[ItemId], labeling: &Labeling) -> bool {
        regions.iter().any(|&it| labeling.get(it).is_some() || labeling.removed().contains(it))
    }

    /// Takes one image's old `regions`. A removed one keeps its label, since it may come back.
    pub fn add(
        &mut self,
        image: ItemId,
        regions: &[ItemId],
        labeling: &Labeling,
        [old, new]: &[Segmentation; 2],
    ) {
        let item = |region: u32| regions.get(region as usize).copied();
        let held = |region| labeling.get(item(region)?).map(|held| (held.label, held.source));
        let is_removed = |region| labeling.removed().contains(item(region)?).then_some(());
        // The label is settled first, so that its sources do not split its vote.
        let labels = old.carry_over(new, |region| Some(held(region)?.0));
        let (sources, removals) = (old.carry_over(new, held), old.carry_over(new, is_removed));
        for (region, item) in self.new_regions.regions_in(image).enumerate() {
            self.removed.extend(removals[region].map(|()| item));
            if let Some(label) = labels[region] {
                let held = sources[region].filter(|held| held.0 == label);
                let source = held.map_or(Source::Inherited, |held| held.1);
                self.labelled.entry((label, source)).or_default().insert(item);
            }
        }
    }

    /// The step that puts `layer` in force.
    pub fn finish(self, layer: Layer) -> Step {
        let assign = |((label, source), items)| Change::Assign { items, label, source };
        let changes = [Change::Cut(layer), Change::Remove { items: self.removed }];
        let changes = changes.into_iter().chain(self.labelled.into_iter().map(assign));
        layer.wrap(Step { changes: changes.collect() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::testing::{arrival, items, named, with_label};
    use crate::project::{Action, Entry, Ledger};

    #[test]
    fn labels_sources_and_removals_go_to_the_regions_that_they_cover() {
        let mut old = Ledger::default();
        with_label(&mut old, "sky", |label| named(label, &[0], &[1], &[]));
        with_label(&mut old, "sky", |_| Change::Remove { items: items([1]) });
        let masks = [b"aaaabbcc", b"aabbccdd"].map(|row| Segmentation::from_pixels(8, 1, row));
        let images: Catalog = [arrival(0, [("a.jpg", 0)])].into_iter().collect();
        let mut carried = CarryOver::new(images.cut(&[4]), &Labeling::default());
        carried.add(ItemId(0), &[0, 1, 2].map(ItemId), old.labeling(), &masks);

        let layer = Layer { number: 1, regions_per_image: 4 };
        let cut = Entry { time_ms: 0, action: Action::Do(carried.finish(layer)) };
        let new: Ledger = old.entries().iter().chain([&cut]).map(|it| layer.view(it)).collect();
        let sources = [0, 1, 2, 3].map(|item| new.labeling().source(ItemId(item)));
        assert_eq!(
            sources,
            [Some(Source::Seen), Some(Source::Seen), Some(Source::Inherited), None]
        );
        assert_eq!(new.labeling().removed(), &items([2]));
    }
}
