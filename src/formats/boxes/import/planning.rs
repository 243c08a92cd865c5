//! What an import of boxes does to a project: one plan, behind both the preview and the step.

use std::collections::BTreeMap;

use super::rows::{Row, Rows, SAME_BOX_PX};
use super::{BoxChoices, BoxImport, BoxPreview, PreviewedClass, Sample, Unusable, locating};
use crate::formats::ImportError;
use crate::formats::boxes::listing::{ListedBox, ListedImage, Listing};
use crate::formats::boxes::provenance::ImageRecord;
use crate::formats::boxes::{BoxFormat, BoxRecord, Provenance};
use crate::project::{
    Catalog, Change, CollectionId, Edit, ImageId, ItemId, ItemSet, LabelId, Labeling, Ledger,
    MAX_ITEMS, Placement, Rect, Source, Step, name_key,
};

/// Detectors' words for whatever they found.
const BROAD_NAMES: [&str; 5] = ["animal", "object", "item", "thing", "unlabelled"];
const SAMPLES: usize = 4;
const MOST_BOXES_DRAWN: usize = 200;

pub struct Plan<'a> {
    pub preview: BoxPreview,
    listing: &'a Listing,
    edit: Edit,
    /// Of each class that a box has.
    labels: BTreeMap<usize, LabelId>,
    placement: Placement,
    /// The boxes that get each class, and whether it is broad.
    assigned: BTreeMap<(usize, bool), ItemSet>,
    mentions: Vec<Mention<'a>>,
    /// Each new box, with the place of its mention.
    placed: Vec<(ItemId, usize, &'a ListedBox)>,
}

/// One listed image that the project has.
struct Mention<'a> {
    listed: &'a ListedImage,
    /// Without its texts, which a preview has no need to copy.
    record: ImageRecord,
    boxes: Vec<(Rect, &'a ListedBox)>,
    faint: Vec<&'a str>,
    is_in_doubt: bool,
}

impl<'a> Plan<'a> {
    pub fn new(
        import: &'a BoxImport,
        choices: &BoxChoices,
        catalog: &Catalog,
        log: &Ledger,
    ) -> Result<Self, ImportError> {
        let listing = &import.listing;
        let has_confidences =
            listing.images.iter().flat_map(|it| &it.boxes).any(|it| it.confidence.is_some());
        let preview = BoxPreview {
            format: listing.format,
            other_formats: listing.passed_over.clone(),
            threshold: has_confidences.then(|| choices.threshold.unwrap_or(listing.threshold)),
            is_zero_based_voc: listing.format == BoxFormat::Voc && !listing.is_one_based,
            ..BoxPreview::default()
        };
        let first = ItemId::from_index(catalog.items(CollectionId::Boxes).len());
        // No two steps that were ever taken have had the same number of entries before them.
        let import_number = Some(log.entries().len() as u32);
        let placement =
            Placement { first, rows: Vec::new(), revived: ItemSet::new(), import: import_number };
        let (labels, assigned, mentions, placed) = Default::default();
        let mut plan = Self {
            preview,
            listing,
            edit: log.edit(),
            labels,
            placement,
            assigned,
            mentions,
            placed,
        };

        for (listed, located) in listing.images.iter().zip(&import.located) {
            let is_present = |image: &ImageId| !log.labeling().removed().contains(image.whole());
            let image =
                located.and_then(|it| Some(it).filter(is_present).ok_or(Unusable::RemovedImage));
            if let Err(why) = image.and_then(|image| plan.mention(listed, image, choices, catalog))
                && !listed.boxes.is_empty()
            {
                plan.preview.pass_over(why, listed.boxes.len(), &listed.name);
            }
        }
        let classes = plan.name_classes(choices)?;
        plan.place(&classes, catalog, log);
        plan.preview.samples = plan.samples(&classes);
        match first.index() + plan.placement.rows.len() {
            ..=MAX_ITEMS => Ok(plan),
            boxes => Err(ImportError::TooManyBoxes(boxes)),
        }
    }

    pub fn finish(mut self) -> Result<(Step, Provenance), ImportError> {
        if !self.placed.is_empty() {
            self.edit.push(Change::Place(self.placement))?;
        }
        for ((class, is_broad), items) in self.assigned {
            let label = self.labels[&class];
            self.edit.push(match is_broad {
                true => Change::AssignBroad { items, label },
                false => Change::Assign { items, label, source: Source::Imported },
            })?;
        }
        let mention = |Mention { listed, record, faint, .. }: Mention| ImageRecord {
            name: listed.name.clone(),
            text: listed.text.clone(),
            faint: faint.into_iter().map(str::to_owned).collect(),
            ..record
        };
        let record = |(item, mention, listed): (_, _, &ListedBox)| {
            let ListedBox { class, confidence, ref text, .. } = *listed;
            BoxRecord { item, mention, class, confidence, text: text.clone() }
        };
        let classes = self.listing.classes.iter().enumerate();
        let provenance = Provenance {
            format: self.listing.format,
            documents: self.listing.documents.clone(),
            classes: classes
                .map(|(place, class)| (class.clone(), self.labels.get(&place).copied()))
                .collect(),
            images: self.mentions.into_iter().map(mention).collect(),
            records: self.placed.into_iter().map(record).collect(),
        };
        Ok((CollectionId::Boxes.wrap(self.edit.finish()), provenance))
    }

    /// Brings an image's boxes into the picture as displayed, and sorts out those that are no use.
    fn mention(
        &mut self,
        listed: &'a ListedImage,
        image: ImageId,
        choices: &BoxChoices,
        catalog: &Catalog,
    ) -> Result<(), Unusable> {
        let (facts, preview) = (catalog.image(image), &mut self.preview);
        let framed = locating::frame(self.listing, listed, facts, choices.is_on_stored_pixels);
        let (frame, framing) = framed.ok_or(Unusable::OtherShape)?;
        let (mut boxes, mut faint) = (Vec::new(), Vec::new());
        for it in &listed.boxes {
            let rect = frame.to_rect(it.edges, facts);
            if it.confidence.zip(preview.threshold).is_some_and(|(own, least)| own < least) {
                preview.below_threshold += 1;
                faint.extend((preview.format == BoxFormat::MegaDetector).then_some(&*it.text));
            } else if it.edges[2] <= it.edges[0] || it.edges[3] <= it.edges[1] {
                preview.pass_over(Unusable::Empty, 1, &listed.name);
            } else if let Some(inside) = rect.clipped(facts.size()) {
                preview.clipped += usize::from(inside.distance(rect) > SAME_BOX_PX);
                boxes.push((inside, it));
            } else {
                preview.pass_over(Unusable::Outside, 1, &listed.name);
            }
        }
        if !boxes.is_empty() {
            preview.scaled += usize::from(framing.is_scaled);
            preview.turned += usize::from(framing.is_turned);
            preview.in_doubt += usize::from(framing.is_in_doubt);
        }
        let (name, text, no_faint) = Default::default();
        let record = ImageRecord {
            image,
            name,
            document: listed.document,
            split: listed.split,
            frame,
            text,
            faint: no_faint,
        };
        self.mentions.push(Mention {
            listed,
            record,
            boxes,
            faint,
            is_in_doubt: framing.is_in_doubt,
        });
        Ok(())
    }

    /// Makes a label of each class that a box has, and gives their places in the preview.
    fn name_classes(
        &mut self,
        choices: &BoxChoices,
    ) -> Result<BTreeMap<usize, usize>, ImportError> {
        let mut sizes: BTreeMap<usize, usize> = BTreeMap::new();
        for (_, listed) in self.mentions.iter().flat_map(|it| &it.boxes) {
            *sizes.entry(listed.class).or_default() += 1;
        }
        for (&class, &boxes) in &sizes {
            let name = self.listing.classes[class].name.clone();
            let label = self.edit.label(&name, None);
            self.labels.insert(
                class,
                label.map_err(|error| ImportError::BadClass { name: name.clone(), error })?,
            );
            let seems_broad = sizes.len() == 1 || BROAD_NAMES.contains(&name_key(&name).as_str());
            let is_broad = choices.broad.get(&name).copied().unwrap_or(seems_broad);
            self.preview.classes.push(PreviewedClass { name, boxes, is_broad });
        }
        Ok(sizes.into_keys().zip(0..).collect())
    }

    /// Gives each box a row: its own if the project has or had it, and else a new one.
    fn place(&mut self, classes: &BTreeMap<usize, usize>, catalog: &Catalog, log: &Ledger) {
        let (mut rows, said) =
            (Rows::new(catalog.items(CollectionId::Boxes), log), CollectionId::Boxes.view_all(log));
        // In the order of their hashes, the first few hundred boxes are a fair sample of all.
        let mut order = Vec::from_iter(0..self.mentions.len());
        order.sort_by_key(|&place| catalog.image(self.mentions[place].record.image).hash);
        for place in order {
            let Mention { record: ImageRecord { image, .. }, ref boxes, .. } = self.mentions[place];
            let found = rows.assign(image, boxes.iter().map(|it| it.0));
            for (row, (_, listed)) in found.into_iter().zip(boxes.clone()) {
                let is_broad = self.preview.classes[classes[&listed.class]].is_broad;
                let item = match row {
                    Row::New(item) => {
                        self.placed.push((item, place, listed));
                        self.preview.images.push(image);
                        item
                    }
                    Row::Known(item)
                        if self.relabels(item, listed.class, is_broad, said.labeling()) =>
                    {
                        item
                    }
                    Row::Known(_) | Row::Repeated => continue,
                };
                self.assigned.entry((listed.class, is_broad)).or_default().insert(item);
            }
        }
        self.preview.images.dedup();
        self.preview.new_boxes = self.placed.len();
        (self.placement.rows, self.placement.revived) = (rows.added, rows.revived);
    }

    /// Whether a box that the project has gets the file's class. What a person has seen stands.
    fn relabels(&mut self, item: ItemId, class: usize, is_broad: bool, said: &Labeling) -> bool {
        let label = self.labels[&class];
        let agrees = said.label(item).is_some_and(|held| self.edit.labels().is_within(held, label));
        let differs = !(is_broad || agrees || said.removed().contains(item));
        let is_overruled = said.rejects(item, label) || said.source(item) == Some(Source::Seen);
        self.preview.known += 1;
        self.preview.overruled += usize::from(differs && is_overruled);
        self.preview.relabelled += usize::from(differs && !is_overruled);
        differs && !is_overruled
    }

    /// Spread over the files. Photos whose frame is in doubt come first, since they show what to choose.
    fn samples(&self, classes: &BTreeMap<usize, usize>) -> Vec<Sample> {
        let (doubtful, plain): (Vec<_>, Vec<_>) =
            self.mentions.iter().filter(|it| !it.boxes.is_empty()).partition(|it| it.is_in_doubt);
        let spread = plain.iter().step_by((plain.len() / SAMPLES).max(1));
        let sample = |it: &&Mention| {
            let boxes = it
                .boxes
                .iter()
                .take(MOST_BOXES_DRAWN)
                .map(|(rect, it)| (*rect, classes[&it.class]));
            Sample { image: it.record.image, boxes: boxes.collect() }
        };
        doubtful.iter().take(SAMPLES / 2).chain(spread).take(SAMPLES).map(sample).collect()
    }
}
