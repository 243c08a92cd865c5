//! Masks as 8-bit palette PNG, and the `labelmap.txt` that names their values.

use std::collections::BTreeSet;
use std::io::Write;

use super::Painting;
use crate::project::{LabelId, LabelTree};

const UNLABELLED: u8 = u8::MAX;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error(
    "A PNG mask can hold label numbers up to 254, and a label here has the number {}. \
     Export COCO instead, which has no such limit.",
    .0.0
)]
/// A label's number is too high for a palette PNG.
pub struct LabelNumberError(pub LabelId);

impl Painting<'_> {
    /// Each pixel's value is its label's number, or 255 where it has none.
    pub fn to_png(&self, width: u32, height: u32) -> Result<Vec<u8>, LabelNumberError> {
        self.labels().try_for_each(|label| pixel_value(label).map(drop))?;
        let mut bytes = Vec::new();
        self.encode([width, height], &mut bytes).expect("writing to memory cannot fail");
        Ok(bytes)
    }

    fn encode(&self, size: [u32; 2], bytes: &mut Vec<u8>) -> Result<(), png::EncodingError> {
        let mut encoder = png::Encoder::new(bytes, size[0], size[1]);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette((0..=u8::MAX).flat_map(colour).collect::<Vec<_>>());
        encoder.set_compression(png::Compression::Fast);
        // A row is nearly the same as the one above.
        encoder.set_filter(png::Filter::Up);
        let mut writer = encoder.write_header()?;
        let mut rows = writer.stream_writer()?;
        self.draw(
            size,
            |paint| paint.label.map_or(UNLABELLED, |label| label.0 as u8),
            |row| rows.write_all(row).expect("writing to memory cannot fail"),
        );
        rows.finish()?;
        writer.finish()
    }
}

/// A line for each pixel value from zero up, as CVAT reads it. Numbers of labels that are gone get
/// a stand-in, since only its place among the lines gives a label its value. The last line names the
/// colour of no label, which Datumaro must be told.
pub fn labelmap(labels: &LabelTree) -> Result<String, LabelNumberError> {
    let mut text = String::from("# label:color_rgb:parts:actions\n");
    let end = labels
        .iter()
        .last()
        .map(|(last, _)| pixel_value(last))
        .transpose()?
        .map_or(0, |last| last + 1);
    let mut taken: BTreeSet<_> = labels.iter().map(|(id, _)| labels.name(id).to_owned()).collect();
    for value in (0..end).chain([UNLABELLED]) {
        let given = labels.name(LabelId(value.into()));
        // A colon ends the name, and a leading hash makes the line a comment.
        let mut name = match given.replace(':', "_") {
            _ if value == UNLABELLED => "background".to_owned(),
            name if name.is_empty() => format!("unused_{value}"),
            name if name.starts_with('#') => format!("_{name}"),
            name => name,
        };
        while name != given && !taken.insert(name.clone()) {
            name.push('_');
        }
        let [red, green, blue] = colour(value);
        text += &format!("{name}:{red},{green},{blue}::\n");
    }
    Ok(text)
}

fn pixel_value(label: LabelId) -> Result<u8, LabelNumberError> {
    u8::try_from(label.0).ok().filter(|&value| value != UNLABELLED).ok_or(LabelNumberError(label))
}

/// Pascal VOC's colours, which all differ, moved by one so that black is left for no label: CVAT
/// takes black for the background.
fn colour(value: u8) -> [u8; 3] {
    let index = u32::from(value.wrapping_add(1));
    let bit =
        |channel: u32, place: u32| ((index >> (3 * place + channel) & 1) << (7 - place)) as u8;
    [0, 1, 2].map(|channel| (0..3).map(|place| bit(channel, place)).sum())
}
