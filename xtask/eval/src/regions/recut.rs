//! The regions of a folder at one size, and the way from one size to another.

use anyhow::Result;
use coppice::project::{
    Action, Arrival, ArrivedFile, CarryOver, Catalog, ContentHash, DropId, Entry, Image, ItemId,
    Labeling, Layer, Ledger, Outcome,
};
use coppice::vision::Segmentation;

use super::MaskedFolder;
use super::region::unreduced;
use crate::features::Features;
use crate::trial::Collection;

pub struct Cut {
    pub collection: Collection,
    regions_per_image: u32,
    masks: Vec<Segmentation>,
    catalog: Catalog,
}

impl Cut {
    /// The regions are numbered through their images, as in the page.
    pub fn new(folder: &MaskedFolder, features: Features, regions_per_image: u32) -> Result<Self> {
        let (masks, regions): (Vec<_>, Vec<_>) =
            folder.cut(features, regions_per_image)?.into_iter().unzip();
        let items = unreduced(&Vec::from_iter(regions.iter().flatten()));
        let reduction = items.reduction();
        let counts = Vec::from_iter(masks.iter().map(Segmentation::region_count));
        let catalog = stand_in_images(masks.len()).cut(&counts);
        let collection = Collection::new(items.reduced(&reduction), 0);
        Ok(Self { collection, regions_per_image, masks, catalog })
    }

    /// The log as the regions of `new` see it, once the answers about these are carried over.
    pub fn carry_over(&self, ledger: &Ledger, new: &Self) -> Ledger {
        let mut carried = CarryOver::new(ledger, new.catalog.clone(), &Labeling::default());
        for (index, (old, new)) in self.masks.iter().zip(&new.masks).enumerate() {
            let image = ItemId::from_index(index);
            carried.add(image, &Vec::from_iter(self.catalog.regions_in(image)), [old, new]);
        }
        let layer = Layer { number: 1, regions_per_image: new.regions_per_image };
        let cut = Entry { time_ms: 0, action: Action::Do(carried.finish(layer)) };
        ledger.entries().iter().chain([&cut]).map(|entry| layer.view(entry)).collect()
    }
}

fn stand_in_images(count: usize) -> Catalog {
    let file = |index: usize| {
        let mut hash = [0; 32];
        hash[..8].copy_from_slice(&(index as u64).to_le_bytes());
        let image = Image { hash: ContentHash(hash), width: 1, height: 1, captured_s: None };
        ArrivedFile { path: index.to_string(), outcome: Outcome::Read(image) }
    };
    Catalog::from_iter([Arrival { drop: DropId(0), files: (0..count).map(file).collect() }])
}
