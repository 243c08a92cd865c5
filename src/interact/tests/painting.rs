//! The Paint view's tools.

use super::desk::{Desk, VISIBLE};
use crate::interact::*;
use crate::learn::Prediction;
use crate::project::ItemId;

/// A picture of upright stripes, one for each region, with the first label picked.
fn easel() -> Desk {
    let mut desk = Desk::with_labels(&["sky", "road"]);
    (desk.screen.view, desk.screen.painter.label) = (View::Paint, Some(desk.id("sky")));
    desk.wait(0.0).wait(500.0);
    desk
}

pub fn drag(desk: &mut Desk, tool: Tool, path: &[[f32; 2]]) {
    let picture = desk.screen.picture();
    let reaction = desk.screen.with(|_, _, painter, _, situation| {
        painter.tool = tool;
        path.iter().for_each(|&point| {
            painter.drag_to(point, |[x, _]| Some((x * VISIBLE as f32) as usize))
        });
        painter.release(&picture, 0.01, situation).unwrap()
    });
    desk.screen.react(reaction);
}

#[test]
fn a_quick_drag_fills_every_region_on_its_way() {
    let mut desk = easel();
    drag(&mut desk, Tool::Fill, &[[0.01, 0.5], [0.7, 0.5]]);
    assert_eq!(desk.labels(8), "ssssss..");
}

#[test]
fn a_cleared_region_stays_blank_whatever_is_predicted_until_it_is_painted() {
    let mut desk = easel();
    drag(&mut desk, Tool::Clear, &[[0.01, 0.5]]);
    desk.screen.predictions.likeliest =
        vec![Some(Prediction { label: desk.id("road"), confidence: 0.9 }); 16];
    assert_eq!(desk.keys("Enter Enter").labels(10), ".rrrrrrr..");
    desk.screen.first = 0;
    drag(&mut desk, Tool::Fill, &[[0.01, 0.5]]);
    assert_eq!(desk.labels(2), "sr");
}

#[test]
fn the_eraser_takes_off_the_strokes_that_it_crosses() {
    let mut desk = easel();
    for x in [0.2, 0.5, 0.8] {
        drag(&mut desk, Tool::Brush, &[[x, 0.1], [x, 0.6]]);
    }
    let left = |desk: &Desk| {
        Vec::from_iter(desk.screen.ledger.strokes()[&ItemId(0)].iter().map(|it| it.number))
    };
    drag(&mut desk, Tool::Eraser, &[[0.1, 0.3], [0.3, 0.3]]);
    drag(&mut desk, Tool::Eraser, &[[0.8, 0.3]]);
    assert_eq!(left(&desk), [1]);
    assert_eq!(left(desk.keys("^z")), [1, 2]);
}
