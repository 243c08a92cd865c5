//! Drawing, moving, resizing and naming the boxes of one picture.

use super::{Choice, Command, Reaction, Situation};
use crate::project::{
    Change, ImageId, ItemId, ItemSet, Items, LabelError, Placement, Rect, Source,
};

/// How far an arrow key moves an edge, as a share of the picture's longer side.
const KEY_STEP: f32 = 0.005;

/// One picture, among all the boxes.
#[derive(Clone, Copy)]
pub struct BoxedImage<'a> {
    pub image: ImageId,
    pub boxes: Items<'a>,
}

/// The box in hand, and what is being done to it. Points are in the picture's pixels.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct BoxEditor {
    pub selected: Option<ItemId>,
    /// Where the selected box, or else a new one, will be once the person lets go or presses Enter.
    pub draft: Option<Rect>,
    /// Whether the arrow keys resize the box, and do not move it.
    pub resizes: bool,
    drag: Option<Drag>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Drag {
    from: [f32; 2],
    rect: Rect,
    /// Which of its left, top, right and bottom follow the pointer.
    edges: [bool; 4],
    /// A shorter way is a click.
    reach: f32,
}

impl BoxedImage<'_> {
    fn size(self) -> [u32; 2] {
        self.boxes.catalog().image(self.image).size()
    }

    /// Its boxes in order, with where they lie.
    pub fn present(self, situation: Situation) -> Vec<(ItemId, Rect)> {
        let items = self.boxes.present_in(self.image, situation.labeling()).into_iter();
        items.filter_map(|item| Some((item, self.boxes.rect(item)?))).collect()
    }
}

impl BoxEditor {
    /// The selected box is moved from its inside and resized from within `reach` of its edges. A drag
    /// from anywhere else draws a new one, since boxes often lie on top of each other.
    pub fn press(
        &mut self,
        point @ [x, y]: [f32; 2],
        reach: f32,
        picture: BoxedImage,
        situation: Situation,
    ) {
        let held = self.held(picture, situation).filter(|(_, rect)| contains(*rect, point, reach));
        let (rect, edges) = match held {
            Some((_, rect)) => {
                let [left, top, right, bottom] = rect.edges();
                // A small box keeps a middle to be moved by.
                let [across, down] = [rect.width, rect.height].map(|side| reach.min(side / 3.0));
                let near =
                    [x < left + across, y < top + down, x > right - across, y > bottom - down];
                (rect, if near.contains(&true) { near } else { [true; 4] })
            }
            None => (Rect::between(point, point), [false, false, true, true]),
        };
        (self.selected, self.draft) = (held.map(|it| it.0), None);
        self.drag = Some(Drag { from: point, rect, edges, reach });
    }

    /// Whether a button is down.
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Follows the pointer.
    pub fn drag_to(&mut self, point: [f32; 2], picture: BoxedImage) {
        let Some(Drag { from, rect, edges, reach }) = self.drag else { return };
        let by = [point[0] - from[0], point[1] - from[1]];
        if self.draft.is_some() || by[0].hypot(by[1]) > reach / 2.0 {
            self.draft = shifted(rect, edges, by, picture.size()).or(self.draft);
        }
    }

    /// Ends a drag. A click selects the smallest box under it.
    pub fn release(&mut self, picture: BoxedImage, situation: Situation) -> Option<Reaction> {
        let Drag { from, .. } = self.drag.take()?;
        if self.draft.is_none() {
            let under =
                picture.present(situation).into_iter().filter(|it| contains(it.1, from, 0.0));
            let area = |rect: Rect| rect.width * rect.height;
            self.selected = under
                .min_by(|a, b| area(a.1).total_cmp(&area(b.1)))
                .map(|it| it.0)
                .or(self.selected);
        }
        self.place(picture, situation)
    }

    /// Nothing for a command that means nothing here.
    pub fn obey(
        &mut self,
        command: Command,
        picture: BoxedImage,
        situation: Situation,
    ) -> Result<Option<Reaction>, LabelError> {
        let (held, size) = (self.held(picture, situation), picture.size());
        match command {
            Command::Main => return Ok(self.place(picture, situation)),
            Command::Name(choice) => return self.name(&choice, picture, situation).map(Some),
            Command::Escape => *self = Self::default(),
            Command::Mark => self.resizes = !self.resizes,
            Command::Toggle => {
                let corners =
                    [0.4, 0.6].map(|share| size.map(|side| (share * side as f32).round()));
                (self.selected, self.draft) =
                    (None, Rect::between(corners[0], corners[1]).clipped(size));
            }
            Command::Move { columns, rows, extend: true } => {
                let Some(rect) = self.draft.or(held.map(|it| it.1)) else { return Ok(None) };
                let step = (KEY_STEP * size[0].max(size[1]) as f32).max(1.0);
                let edges = [!self.resizes, !self.resizes, true, true];
                self.draft = shifted(rect, edges, [columns, rows].map(|it| it as f32 * step), size)
                    .or(self.draft);
            }
            Command::Move { rows, .. } if rows != 0 => {
                let all = Vec::from_iter(picture.present(situation).into_iter().map(|it| it.0));
                let place = all
                    .iter()
                    .position(|&it| Some(it) == self.selected)
                    .map_or(rows.min(0), |it| it as isize + rows);
                (self.selected, self.draft) =
                    (place.checked_rem_euclid(all.len() as isize).map(|it| all[it as usize]), None);
            }
            Command::Delete => {
                *self = Self::default();
                let removal = held
                    .map(|(item, _)| Change::Remove { items: ItemSet::from_iter([item]) }.into());
                return Ok(removal.map(|step| Reaction {
                    step: Some(step),
                    ..Reaction::saying("Removed 1 box.")
                }));
            }
            _ => return Ok(None),
        }
        Ok(Some(Reaction::default()))
    }

    /// The selected box, unless an undo has taken it away.
    fn held(&self, picture: BoxedImage, situation: Situation) -> Option<(ItemId, Rect)> {
        picture.present(situation).into_iter().find(|it| Some(it.0) == self.selected)
    }

    /// Makes the draft a box, which is then the selected one.
    fn place(&mut self, picture: BoxedImage, situation: Situation) -> Option<Reaction> {
        let (rect, held) = (self.draft.take()?, self.held(picture, situation));
        let step = held
            .is_none_or(|it| it.1 != rect)
            .then(|| Placement::one(picture.boxes, picture.image, rect, held.map(|it| it.0)));
        self.selected =
            step.as_ref().and_then(|it| it.placement()).map(|it| it.first).or(self.selected);
        Some(Reaction { step, ..Reaction::default() })
    }

    fn name(
        &mut self,
        choice: &Choice,
        picture: BoxedImage,
        situation: Situation,
    ) -> Result<Reaction, LabelError> {
        let mut edit = situation.ledger.edit();
        let label = choice.resolve(&mut edit)?;
        if self.draft.is_none() && self.held(picture, situation).is_none() {
            return Ok(Reaction::saying("Select a box first."));
        }
        edit.push_all(
            self.place(picture, situation).and_then(|it| it.step).unwrap_or_default().changes,
        )?;
        edit.push(Change::Assign {
            items: self.selected.into_iter().collect(),
            label,
            source: Source::Seen,
        })?;
        Ok(Reaction { step: Some(edit.finish()), ..Reaction::default() })
    }
}

fn contains(rect: Rect, [x, y]: [f32; 2], margin: f32) -> bool {
    let [left, top, right, bottom] = rect.edges();
    (left - margin..=right + margin).contains(&x) && (top - margin..=bottom + margin).contains(&y)
}

/// With some edges moved, in whole pixels and inside the picture. A box that moves whole keeps its size.
fn shifted(rect: Rect, moving: [bool; 4], by: [f32; 2], size: [u32; 2]) -> Option<Rect> {
    let (old, is_whole) = (rect.edges(), moving == [true; 4]);
    let [left, top, right, bottom] = [0, 1, 2, 3].map(|edge| {
        let axis = edge % 2;
        match is_whole {
            true => {
                old[edge] + by[axis].round().max(-old[axis]).min(size[axis] as f32 - old[axis + 2])
            }
            false if rect.width == 0.0 || moving[edge] => {
                (old[edge] + by[axis] * f32::from(moving[edge])).round()
            }
            false => old[edge],
        }
    });
    Rect::between([left, top], [right, bottom]).clipped(size)
}
