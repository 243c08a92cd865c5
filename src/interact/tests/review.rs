//! The Review view's selection.

use super::fake_page::FakePage;
use crate::interact::*;
use crate::learn::{Prediction, Predictions};
use crate::project::{ItemId, Source};

/// Ten foxes that all look like owls.
fn suspects() -> FakePage {
    let mut app = FakePage::with_labels(&["fox", "owl"]);
    app.give("fox", 0..10, Source::Imported);
    let likeliest = vec![Some(Prediction { label: app.id("owl"), confidence: 0.9 }); 20];
    app.screen.predictions = Predictions { likeliest, doubt: vec![0.9; 20], outlook: None };
    app.screen.view = View::Review;
    app
}

#[test]
fn one_key_keeps_a_suspects_label_and_one_takes_the_suggestion_and_both_leave_the_list() {
    let mut app = suspects();
    app.keys("Space Enter ArrowRight Space /");
    assert_eq!(app.labels(3), "fof");
    let listed = app.screen.predictions.likely_mistakes(app.screen.ledger.labeling());
    assert_eq!(listed, Vec::from_iter((2..10).map(ItemId)));
}

#[test]
fn a_tile_that_was_never_on_screen_is_accepted_and_not_seen() {
    let mut app = suspects();
    app.screen.with(|_, selection, _, listed, _| {
        selection.click(7, false, listed);
        selection.click(11, true, listed);
    });
    app.keys("b Enter");
    let sources = [7, 8, 11].map(|item| app.screen.ledger.labeling().source(ItemId(item)).unwrap());
    assert_eq!(sources, [Source::Seen, Source::Imported, Source::Accepted]);
    assert!(
        app.screen
            .said
            .unwrap()
            .starts_with("Labelled 3 images “b”. 2 images never came on screen")
    );
}

#[test]
fn an_answer_that_changes_nothing_says_so_and_is_no_step() {
    let mut app = suspects();
    let steps = app.keys("Space Enter").screen.ledger.steps().len();
    app.keys("Space Enter");
    assert_eq!(
        (app.screen.ledger.steps().len(), app.screen.said.as_deref()),
        (steps, Some("Nothing changed."))
    );
}
