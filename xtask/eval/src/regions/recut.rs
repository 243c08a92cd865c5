//! The regions of a folder at one size, and the way from one size to another.

use anyhow::Result;
use coppice::project::{
    Action, CarryOver, Catalog, CollectionId, Entry, ItemBlock, Labeling, Layer, Ledger,
};
use coppice::simulate::stand_in_images;
use coppice::vision::Segmentation;

use super::MaskedFolder;
use super::region::unreduced;
use crate::features::Features;
use crate::trial::Collection;

pub struct Cut {
    pub collection: Collection,
    layer: Layer,
    masks: Vec<Segmentation>,
    catalog: Catalog,
}

impl Cut {
    /// The regions are numbered through their images, as in the page.
    pub fn new(folder: &MaskedFolder, features: Features, regions_per_image: u32) -> Result<Self> {
        let (masks, regions): (Vec<_>, Vec<_>) =
            folder.cut(features, regions_per_image)?.into_iter().unzip();
        let items = unreduced(&Vec::from_iter(regions.iter().flatten()));
        let counts = Vec::from_iter(masks.iter().map(Segmentation::region_count));
        let (layer, mut catalog) =
            (Layer { number: 1, regions_per_image }, stand_in_images(masks.len()));
        catalog.add_items(CollectionId::Regions(layer), ItemBlock::of_regions(0, &counts));
        let collection = Collection::of_regions(items.reduced(), 0);
        Ok(Self { collection, layer, masks, catalog })
    }

    /// The log as the regions of `new` see it, once the answers about these are carried over.
    pub fn carry_over(&self, ledger: &Ledger, new: &Self) -> Ledger {
        let [ours, theirs] = [self, new].map(|cut| CollectionId::Regions(cut.layer));
        let mut carried = CarryOver::new(ledger, new.catalog.items(theirs), &Labeling::default());
        for (image, (old, new)) in self.catalog.ids().zip(self.masks.iter().zip(&new.masks)) {
            carried.add(image, self.catalog.items(ours).in_image(image), [old, new]);
        }
        let cut = Entry { time_ms: 0, action: Action::Do(carried.finish(new.layer)) };
        ledger.entries().iter().chain([&cut]).map(|entry| theirs.view(entry)).collect()
    }
}
