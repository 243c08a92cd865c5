//! What the images of an export of boxes are called.

use std::collections::HashSet;

use super::BoxFormat;
use super::listing::{folder_and_name, without_ending};
use crate::decode::Format;
use crate::formats::file_names::FileNames;
use crate::formats::matcher::without_image_ending;
use crate::formats::{GivenSplits, Split};
use crate::project::{Catalog, Image};

pub struct ImageNames<'a> {
    format: BoxFormat,
    /// Names that several folders have, such as two cameras'. Those images keep their folders.
    shared: HashSet<&'a str>,
    taken: FileNames,
}

impl<'a> ImageNames<'a> {
    pub fn new(format: BoxFormat, catalog: &'a Catalog, splits: &GivenSplits) -> Self {
        let (mut met, mut shared) = (HashSet::new(), HashSet::new());
        for place in catalog.ids().flat_map(|image| catalog.paths(image)) {
            let name = folder_and_name(&place.path).1;
            if !met
                .insert((top_folder(format, splits.of(&place.path).unwrap_or(Split::Train)), name))
            {
                shared.insert(name);
            }
        }
        Self { format, shared, taken: FileNames::default() }
    }

    /// As close to the name that the image was `listed` under, or else to its own, as is safe and distinct.
    pub fn claim(
        &mut self,
        split: Split,
        listed: Option<&str>,
        path: &str,
        image: &Image,
        conversion: Option<Format>,
    ) -> String {
        let own = folder_and_name(path).1;
        let wanted = match (self.format, listed) {
            (BoxFormat::MegaDetector, _) => return listed.unwrap_or(path).to_owned(),
            (BoxFormat::Coco, Some(listed)) if without_image_ending(listed).is_some() => listed,
            _ if self.shared.contains(own) => path,
            _ => own,
        };
        let format = image.file.map(|file| file.format);
        let (stem, ending) = match without_image_ending(wanted) {
            Some(stem) if conversion.is_none_or(|it| Some(it) == format) => {
                (stem, &wanted[stem.len() + 1..])
            }
            stem => (
                stem.unwrap_or(without_ending(wanted)),
                conversion.or(format).map_or("jpg", Format::ending),
            ),
        };
        let top = top_folder(self.format, split);
        let claimed = self.taken.claim_nested(top, stem);
        format!("{}.{ending}", claimed[top.len()..].trim_start_matches('/'))
    }
}

/// VOC has all its images in one folder.
fn top_folder(format: BoxFormat, split: Split) -> &'static str {
    if format == BoxFormat::Voc { "" } else { split.folder() }
}
