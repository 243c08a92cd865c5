//! The Paint view's tools.

use super::fake_page::{FakePage, VISIBLE};
use crate::interact::*;
use crate::learn::Prediction;
use crate::project::ImageId;

/// A picture of upright stripes, one for each region, with the first label picked.
fn easel() -> FakePage {
    let mut app = FakePage::with_labels(&["sky", "road"]);
    (app.screen.view, app.screen.painter.label) = (View::Paint, Some(app.id("sky")));
    app.wait(0.0).wait(500.0);
    app
}

pub fn drag(app: &mut FakePage, tool: Tool, path: &[[f32; 2]]) {
    let picture = app.screen.picture();
    let reaction = app.screen.with(|_, _, painter, _, situation| {
        painter.tool = tool;
        path.iter().for_each(|&point| {
            painter.drag_to(point, |[x, _]| Some((x * VISIBLE as f32) as usize))
        });
        painter.release(&picture, 0.01, situation).unwrap()
    });
    app.screen.react(reaction);
}

#[test]
fn a_quick_drag_fills_every_region_on_its_way() {
    let mut app = easel();
    drag(&mut app, Tool::Fill, &[[0.01, 0.5], [0.7, 0.5]]);
    assert_eq!(app.labels(8), "ssssss..");
}

#[test]
fn a_cleared_region_stays_blank_whatever_is_predicted_until_it_is_painted() {
    let mut app = easel();
    drag(&mut app, Tool::Clear, &[[0.01, 0.5]]);
    app.screen.predictions.likeliest =
        vec![Some(Prediction { label: app.id("road"), confidence: 0.9 }); 16];
    assert_eq!(app.keys("Enter Enter").labels(10), ".rrrrrrr..");
    app.screen.first = 0;
    drag(&mut app, Tool::Fill, &[[0.01, 0.5]]);
    assert_eq!(app.labels(2), "sr");
}

#[test]
fn the_eraser_takes_off_the_strokes_that_it_crosses() {
    let mut app = easel();
    for x in [0.2, 0.5, 0.8] {
        drag(&mut app, Tool::Brush, &[[x, 0.1], [x, 0.6]]);
    }
    let left = |app: &FakePage| {
        Vec::from_iter(app.screen.ledger.strokes()[&ImageId(0)].iter().map(|it| it.number))
    };
    drag(&mut app, Tool::Eraser, &[[0.1, 0.3], [0.3, 0.3]]);
    drag(&mut app, Tool::Eraser, &[[0.8, 0.3]]);
    assert_eq!(left(&app), [1]);
    assert_eq!(left(app.keys("^z")), [1, 2]);
}
