//! The Review view's selection.

use super::desk::Desk;
use crate::interact::*;
use crate::learn::{Prediction, Predictions};
use crate::project::{ItemId, Source};

/// Ten foxes that all look like owls.
fn suspects() -> Desk {
    let mut desk = Desk::with_labels(&["fox", "owl"]);
    desk.give("fox", 0..10, Source::Imported);
    let likeliest = vec![Some(Prediction { label: desk.id("owl"), confidence: 0.9 }); 20];
    desk.screen.predictions = Predictions { likeliest, doubt: vec![0.9; 20], outlook: None };
    desk.screen.view = View::Review;
    desk
}

#[test]
fn one_key_keeps_a_suspects_label_and_one_takes_the_suggestion_and_both_leave_the_list() {
    let mut desk = suspects();
    desk.keys("Space Enter ArrowRight Space /");
    assert_eq!(desk.labels(3), "fof");
    let listed = desk.screen.predictions.likely_mistakes(desk.screen.ledger.labeling());
    assert_eq!(listed, Vec::from_iter((2..10).map(ItemId)));
}

#[test]
fn a_tile_that_was_never_on_screen_is_accepted_and_not_seen() {
    let mut desk = suspects();
    desk.screen.with(|_, selection, _, listed, _| {
        selection.click(7, false, listed);
        selection.click(11, true, listed);
    });
    desk.keys("b Enter");
    let sources =
        [7, 8, 11].map(|item| desk.screen.ledger.labeling().source(ItemId(item)).unwrap());
    assert_eq!(sources, [Source::Seen, Source::Imported, Source::Accepted]);
    assert!(
        desk.screen
            .said
            .unwrap()
            .starts_with("Labelled 3 images “b”. 2 images never came on screen")
    );
}

#[test]
fn an_answer_that_changes_nothing_says_so_and_is_no_step() {
    let mut desk = suspects();
    let steps = desk.keys("Space Enter").screen.ledger.steps().len();
    desk.keys("Space Enter");
    assert_eq!(
        (desk.screen.ledger.steps().len(), desk.screen.said.as_deref()),
        (steps, Some("Nothing changed."))
    );
}
