//! The tools of the Paint view, and the steps that they make.

use std::collections::BTreeSet;

use super::reaction::StepEffect;
use super::{Command, Reaction, Situation};
use crate::present::review::shown_labels;
use crate::project::{
    Change, ImageId, ItemId, ItemSet, LabelError, LabelId, PaintedStroke, Source, Stroke,
};

/// A quick drag reports few points, so regions are looked for at steps of this share of the width.
const SAMPLING_STEP: f32 = 1.0 / 400.0;

/// What a drag across the picture does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Fill,
    Clear,
    Brush,
    Eraser,
}

/// The image on screen, and its regions in the order of its mask.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CutImage {
    pub image: ImageId,
    pub regions: Vec<ItemId>,
}

/// The predictions that a picture shows. New ones need a look before it can be confirmed.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ShownPredictions {
    pub image: Option<ImageId>,
    labels: Vec<Option<LabelId>>,
    /// How often the picture has come to show new ones.
    pub version: u64,
}

impl ShownPredictions {
    /// The predictions to show, now that `picture` is on screen.
    pub fn next(&self, picture: Option<&CutImage>, situation: Situation) -> Self {
        let regions = picture.iter().flat_map(|picture| &picture.regions);
        let predicted = |&item| Some(situation.predictions.get(item, situation.labeling())?.label);
        let (labels, image) = (Vec::from_iter(regions.map(predicted)), picture.map(|it| it.image));
        let is_new = image != self.image
            || labels.iter().zip(&self.labels).any(|(now, then)| now.is_some() && now != then);
        Self { image, labels, version: self.version + u64::from(is_new) }
    }
}

/// Points and lengths are in units of the image's width, from its top left corner.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Painter {
    pub tool: Tool,
    pub label: Option<LabelId>,
    /// The region that keys act on.
    pub cursor: Option<usize>,
    /// Where the pointer has been since it went down. Empty while it is up.
    path: Vec<[f32; 2]>,
    crossed: BTreeSet<usize>,
}

impl Tool {
    /// Whether it changes regions' labels, as opposed to strokes.
    pub fn works_on_regions(self) -> bool {
        matches!(self, Self::Fill | Self::Clear)
    }
}

impl Painter {
    /// The points of the drag that is under way.
    pub fn path(&self) -> &[[f32; 2]] {
        &self.path
    }

    /// Whether the drag under way has covered the region.
    pub fn has_crossed(&self, region: usize) -> bool {
        self.crossed.contains(&region)
    }

    /// Forgets all that belongs to one picture.
    pub fn leave_picture(&mut self) {
        *self = Self { tool: self.tool, label: self.label, ..Self::default() };
    }

    /// Begins a drag, or goes on with it in a straight line.
    pub fn drag_to(&mut self, point: [f32; 2], region_at: impl Fn([f32; 2]) -> Option<usize>) {
        let from = self.path.last().copied().unwrap_or(point);
        self.path.push(point);
        if self.tool.works_on_regions() {
            self.crossed.extend(line(from, point).filter_map(region_at));
        }
    }

    /// Ends the drag. `radius` is that of the brush and the eraser.
    pub fn release(
        &mut self,
        picture: &CutImage,
        radius: f32,
        situation: Situation,
    ) -> Result<Reaction, LabelError> {
        let (path, crossed) = (std::mem::take(&mut self.path), std::mem::take(&mut self.crossed));
        let step = |change: Change| Reaction { step: Some(change.into()), ..Reaction::default() };
        match (self.tool, self.current_label(situation)) {
            _ if path.is_empty() => Ok(Reaction::default()),
            (Tool::Fill | Tool::Clear, _) => self.apply(self.tool, crossed, picture, situation),
            (Tool::Brush, None) => Ok(pick_a_label()),
            (Tool::Brush, Some(label)) => Ok(step(Change::Paint {
                image: picture.image,
                stroke: Stroke::new(&path, radius),
                label,
            })),
            (Tool::Eraser, _) => {
                let legs = path.iter().zip(path.iter().skip(1).chain(path.last()));
                let points = Vec::from_iter(legs.flat_map(|(&from, &to)| line(from, to)));
                let is_hit = |it: &PaintedStroke| {
                    points.iter().any(|&point| it.stroke.is_near(point, radius))
                };
                let strokes = situation.ledger.strokes().remove(&picture.image).unwrap_or_default();
                let strokes =
                    Vec::from_iter(strokes.into_iter().filter(is_hit).map(|it| it.number));
                Ok(match strokes.is_empty() {
                    true => Reaction::saying("Nothing changed: there is no brush stroke there."),
                    false => step(Change::Erase { image: picture.image, strokes }),
                })
            }
        }
    }

    /// Nothing for a command that means nothing here. [`Command::Main`] confirms the picture.
    pub fn obey(
        &mut self,
        command: Command,
        picture: &CutImage,
        situation: Situation,
    ) -> Result<Option<Reaction>, LabelError> {
        match command {
            Command::Main => return confirm(picture, situation).map(Some),
            // The brush and the eraser show no region under the cursor.
            Command::Toggle | Command::Delete if !self.tool.works_on_regions() => return Ok(None),
            Command::Toggle => {
                return self.apply(self.tool, self.cursor, picture, situation).map(Some);
            }
            Command::Delete => {
                return self.apply(Tool::Clear, self.cursor, picture, situation).map(Some);
            }
            Command::Name(choice) => {
                let mut edit = situation.ledger.edit();
                self.label = Some(choice.resolve(&mut edit)?);
                let step = Some(edit.finish()).filter(|step| !step.changes.is_empty());
                return Ok(Some(Reaction { step, ..Reaction::default() }));
            }
            Command::Mark => {
                self.tool = if self.tool == Tool::Brush { Tool::Fill } else { Tool::Brush }
            }
            Command::Move { columns: 0, rows, .. } => {
                let count = picture.regions.len().max(1) as isize;
                self.cursor = Some(
                    self.cursor.map_or(0, |at| (at as isize + rows).rem_euclid(count) as usize),
                );
            }
            Command::Escape => self.leave_picture(),
            _ => return Ok(None),
        }
        Ok(Some(Reaction::default()))
    }

    fn current_label(&self, situation: Situation) -> Option<LabelId> {
        situation.ledger.labels().current(self.label?)
    }

    fn apply(
        &self,
        tool: Tool,
        regions: impl IntoIterator<Item = usize>,
        picture: &CutImage,
        situation: Situation,
    ) -> Result<Reaction, LabelError> {
        let items: ItemSet =
            regions.into_iter().filter_map(|it| picture.regions.get(it).copied()).collect();
        let mut edit = situation.ledger.edit();
        match (tool, self.current_label(situation)) {
            _ if items.is_empty() => Ok(Reaction::default()),
            (Tool::Clear, _) => {
                edit.push(Change::Clear { items: items.clone() })?;
                Ok(StepEffect::new(edit, &items, situation).reaction(None))
            }
            (_, None) => Ok(pick_a_label()),
            (_, Some(label)) => {
                edit.push(Change::Assign { items: items.clone(), label, source: Source::Seen })?;
                Ok(StepEffect::new(edit, &items, situation)
                    .having_given(label, &items)
                    .reaction(None))
            }
        }
    }
}

/// The person has seen the whole picture, so what it shows becomes seen labels.
fn confirm(picture: &CutImage, situation: Situation) -> Result<Reaction, LabelError> {
    let regions: ItemSet = picture.regions.iter().copied().collect();
    let shown = shown_labels(regions.iter(), situation.labeling(), situation.predictions);
    let mut edit = situation.ledger.edit();
    edit.push_all(shown.into_iter().map(|(label, items)| Change::Assign {
        items,
        label,
        source: Source::Seen,
    }))?;
    Ok(StepEffect::new(edit, &regions, situation).reaction(None))
}

fn pick_a_label() -> Reaction {
    Reaction::saying("Pick a label to paint with first.")
}

/// Points close together from one to the other, both included.
fn line([from_x, from_y]: [f32; 2], [to_x, to_y]: [f32; 2]) -> impl Iterator<Item = [f32; 2]> {
    let steps = ((to_x - from_x).hypot(to_y - from_y) / SAMPLING_STEP).ceil().max(1.0);
    let along =
        move |share: f32| [from_x + share * (to_x - from_x), from_y + share * (to_y - from_y)];
    (0..=steps as u32).map(move |step| along(step as f32 / steps))
}
