//! Corrections on a page, and how pages come and go.

use super::desk::{Desk, question};
use crate::guide::testing::clouds;
use crate::guide::{Question, Reason, SpotCheck, Strategy};
use crate::interact::*;
use crate::project::testing::{items, named, with_label};
use crate::project::{Action, Change, ItemId, Ledger, Source};

#[test]
fn a_page_of_three_kinds_takes_three_answers() {
    let mut desk = Desk::with_labels(&["fox"]);
    let steps = desk.screen.ledger.steps().len();
    desk.mark(&[0, 2]).click(4).keys("o w l Enter").mark(&[1]).keys("b a t Enter Enter");
    assert_eq!((desk.labels(7), desk.screen.ledger.steps().len()), ("obofof.".into(), steps + 3));
}

#[test]
fn enter_does_nothing_while_a_tile_is_marked_or_nothing_is_proposed() {
    let mut desk = Desk::with_labels(&["fox"]);
    assert_eq!(desk.mark(&[1]).keys("Enter").labels(6), "......");
    desk.ask(question(20..24, None, Reason::Group));
    assert_eq!(desk.keys("Enter").screen.ledger.answers().count(), 0);
}

#[test]
fn naming_the_last_tiles_answers_the_page_and_passes_nothing_on() {
    let mut desk = Desk::with_labels(&["fox"]);
    desk.ask(Question { unseen: items([2]), ..question(0..2, None, Reason::Group) });
    desk.mark(&[0]).keys("a Enter").mark(&[1]).keys("b Enter");
    assert_eq!((desk.labels(3), desk.screen.ledger.answers().count()), ("ab.".into(), 1));
}

#[test]
fn corrections_stand_through_a_merge_and_through_undo_and_redo() {
    let mut desk = Desk::with_labels(&["fox", "owl", "vixen"]);
    desk.keys("Enter").wait(500.0).click(0).mark(&[1]).keys("2").wait(500.0);
    let (from, into) = (desk.id("fox"), desk.id("vixen"));
    desk.change("vixen", |_| Change::MergeLabels { from, into });
    desk.keys("^z ^z ^z ^y ^y ^y").wait(500.0).keys("Enter");
    assert_eq!(desk.labels(12), "vvvvvv.ovvvv");
}

#[test]
fn a_click_takes_a_tiles_name_off_in_the_log_as_on_screen() {
    let mut desk = Desk::with_labels(&["fox"]);
    desk.mark(&[0]).keys("o Enter").click(0).click(0).keys("Enter");
    assert_eq!(desk.labels(6), ".fffff");
}

#[test]
fn which_kind_is_no_longer_asked_once_the_kinds_are_back() {
    let mut desk = Desk::with_labels(&["room > lounge", "room > kitchen"]);
    desk.give("kitchen", 20..24, Source::Seen);
    desk.change("kitchen", |id| Change::DeleteLabel { id });
    desk.ask(question(20..24, Some(desk.id("lounge")), Reason::Refine));
    desk.keys("^z").wait(500.0).keys("Enter");
    assert!(desk.labels(24).ends_with("kkkk"));
}

#[test]
fn a_broader_label_says_what_was_kept_and_offers_to_take_it_off() {
    let mut desk = Desk::with_labels(&["car", "car > sedan"]);
    desk.give("sedan", 20..22, Source::Seen);
    desk.ask(question(20..22, Some(desk.id("car")), Reason::Chosen));
    desk.keys("Enter");
    assert_eq!(
        desk.screen.said.as_deref(),
        Some("Nothing changed. 2 images kept “sedan”, within “car”.")
    );
    let offer = desk.screen.offer.take().unwrap();
    desk.screen.record(Action::Do(offer.step));
    assert_eq!((offer.name.as_str(), &desk.labels(22)[20..]), ("Take “sedan” off", "cc"));
}

#[test]
fn only_members_that_would_take_the_name_are_counted_as_heirs() {
    let mut desk = Desk::with_labels(&["fox", "owl"]);
    desk.give("owl", 22..25, Source::Accepted);
    desk.ask(Question { unseen: items(22..27), ..question(20..22, None, Reason::Chosen) });
    assert_eq!(desk.screen.queue.page().unwrap().heirs(None, desk.screen.ledger.labeling()), 2);
}

#[test]
fn in_a_spot_check_a_key_goes_to_the_clicked_tile_and_undo_resumes_the_check() {
    let mut desk = Desk::with_labels(&["fox", "owl"]);
    desk.give("fox", 0..6, Source::Imported);
    let check = SpotCheck::draw(6, &desk.screen.ledger, &desk.screen.predictions);
    let wrong = check.questions()[0].shown().position(|item| item == ItemId(3)).unwrap();
    desk.screen.queue.start_spot_check(check.clone(), &desk.screen.ledger);
    assert_eq!(desk.wait(0.0).wait(500.0).keys("2").wait(500.0).labels(6), "ffffff");
    assert_eq!(desk.click(wrong).keys("2").wait(500.0).keys("Enter").labels(6), "fffoff");
    assert_eq!(desk.screen.queue.take_finished_spot_check(), Some(check));
    assert_eq!(desk.screen.queue.take_finished_spot_check(), None);
    assert!(desk.keys("^z").screen.queue.page().unwrap().is_spot_check());
    assert!(desk.keys(",").screen.queue.take_finished_spot_check().is_some());
}

#[test]
fn a_tagged_tile_that_is_left_out_loses_its_tag_and_nothing_else() {
    let mut desk = Desk::with_labels(&["cat", "dog"]);
    desk.change("dog", |label| named(label, &[22], &[21], &[]));
    let mut tagged = question(20..22, Some(desk.id("cat")), Reason::Doubtful);
    tagged.tiles[1].proposal = Some(desk.id("dog"));
    desk.ask(tagged);
    let tiles =
        |desk: &Desk| desk.screen.queue.page().unwrap().tiles(None, desk.screen.ledger.labeling());
    let before = tiles(desk.click(1));
    assert_eq!(&desk.keys("Enter").labels(22)[20..], "c.");
    assert!(desk.screen.ledger.labeling().rejected(ItemId(21)).eq([desk.id("dog")]));
    assert_eq!(tiles(desk.keys("^z")), before);
}

#[test]
fn a_click_and_a_key_on_a_page_of_many_tags_does_not_overrule_the_other_tiles() {
    for (reason, expected) in [(Reason::Doubtful, "...."), (Reason::Mistake, "b...")] {
        let mut desk = Desk::with_labels(&["cat", "dog", "bat"]);
        let mut tagged = question(20..24, Some(desk.id("cat")), reason);
        tagged.tiles[1].proposal = Some(desk.id("dog"));
        desk.ask(tagged);
        assert_eq!(&desk.click(0).keys("3").wait(500.0).labels(24)[20..], expected);
    }
}

#[test]
fn a_tiles_name_that_was_undone_does_not_come_back_with_the_page() {
    let mut desk = Desk::with_labels(&["fox", "owl"]);
    desk.mark(&[0]).keys("2 Enter Enter ^z ^z Enter");
    assert_eq!(desk.labels(6), "ffffff");
}

#[test]
fn the_queue_drops_what_was_answered_since_the_plan_but_keeps_the_screen() {
    let (guide, _) = clouds(&[60, 60], 1.0);
    let (mut ledger, mut queue) = (Ledger::default(), Queue::default());
    let plan = guide.plan(Strategy::Guided, &ledger, None).questions;
    queue.refill(plan.clone(), &ledger);
    with_label(&mut ledger, "cat", |label| {
        named(label, &Vec::from_iter(plan[0].shown().map(|it| it.0)), &[], &[])
    });
    queue.follow(&ledger);
    queue.refill(plan.iter().rev().cloned().collect(), &ledger);
    assert_eq!(queue.current(), Some(&plan[1]));
    assert!(queue.upcoming().eq([&plan[3], &plan[2]]));

    ledger.record(0, Action::Undo);
    queue.follow(&ledger);
    queue.refill(plan.clone(), &ledger);
    assert!(queue.current().unwrap().shown().eq(plan[0].shown()));
    assert_eq!(queue.upcoming().count(), 0, "a plan from before an undo is void");
}
