//! What an import of boxes will do, in words.

use super::text::{count, list, number};
use crate::formats::boxes::{BoxPreview, Unusable};

/// One line for each thing that it does, and for each kind of box that it passes over.
pub fn describe(preview: &BoxPreview) -> Vec<String> {
    let mut lines = vec![match preview.new_boxes {
        0 => "There is no new box in it".to_owned(),
        boxes => format!("{} in {}", count(boxes, "new box"), count(preview.images.len(), "image")),
    }];
    let counted = [
        (preview.known, "box", " that the project has already"),
        (preview.relabelled, "box", " of those will get the file's class"),
        (preview.overruled, "box", " of those will stay as you labelled them"),
        (preview.below_threshold, "box", " below the threshold"),
        (preview.clipped, "box", " cut off at the picture's edge"),
        (preview.scaled, "image", " of another size than the file says, so their boxes are scaled"),
        (
            preview.turned,
            "rotated photo",
            " whose boxes are on the stored pixels, and are turned with them",
        ),
    ];
    lines.extend(
        counted
            .into_iter()
            .filter(|it| it.0 > 0)
            .map(|(size, noun, rest)| count(size, noun) + rest),
    );
    for (why, (boxes, names)) in &preview.unusable {
        let why = match why {
            Unusable::NoImage => "for no image here",
            Unusable::SeveralImages => "for a name that fits several images",
            Unusable::RemovedImage => "in images that you have removed",
            Unusable::OtherShape => "in images of another shape than the file says",
            Unusable::Empty => "empty",
            Unusable::Outside => "outside the image",
        };
        let names = Vec::from_iter(names.iter().map(|name| format!("“{name}”")));
        lines.push(format!("Passed over: {} {why}, as in {}", number(*boxes), list(&names)));
    }
    if preview.is_zero_based_voc {
        lines
            .push("Some coordinates are 0, so pixels are counted from 0 and not from 1".to_owned());
    }
    let others = preview.other_formats.iter();
    lines.extend(others.map(|it| {
        format!("The {} files are passed over. Drop them alone to import them", it.title())
    }));
    lines
}
