//! Corrections on a page, and how pages come and go.

use super::fake_page::{FakePage, question};
use crate::guide::testing::clouds;
use crate::guide::{Question, Reason, SpotCheck, Strategy};
use crate::interact::*;
use crate::project::testing::{items, named, with_label};
use crate::project::{Action, Change, ItemId, Ledger, Source};

#[test]
fn a_page_of_three_kinds_takes_three_answers() {
    let mut app = FakePage::with_labels(&["fox"]);
    let steps = app.screen.ledger.steps().len();
    app.mark(&[0, 2]).click(4).keys("o w l Enter").mark(&[1]).keys("b a t Enter Enter");
    assert_eq!((app.labels(7), app.screen.ledger.steps().len()), ("obofof.".into(), steps + 3));
}

#[test]
fn enter_does_nothing_while_a_tile_is_marked_or_nothing_is_proposed() {
    let mut app = FakePage::with_labels(&["fox"]);
    assert_eq!(app.mark(&[1]).keys("Enter").labels(6), "......");
    app.ask(question(20..24, None, Reason::Group));
    assert_eq!(app.keys("Enter").screen.ledger.answers().count(), 0);
}

#[test]
fn naming_the_last_tiles_answers_the_page_and_passes_nothing_on() {
    let mut app = FakePage::with_labels(&["fox"]);
    app.ask(Question { unseen: items([2]), ..question(0..2, None, Reason::Group) });
    app.mark(&[0]).keys("a Enter").mark(&[1]).keys("b Enter");
    assert_eq!((app.labels(3), app.screen.ledger.answers().count()), ("ab.".into(), 1));
}

#[test]
fn corrections_stand_through_a_merge_and_through_undo_and_redo() {
    let mut app = FakePage::with_labels(&["fox", "owl", "vixen"]);
    app.keys("Enter").wait(500.0).click(0).mark(&[1]).keys("2").wait(500.0);
    let (from, into) = (app.id("fox"), app.id("vixen"));
    app.change("vixen", |_| Change::MergeLabels { from, into });
    app.keys("^z ^z ^z ^y ^y ^y").wait(500.0).keys("Enter");
    assert_eq!(app.labels(12), "vvvvvv.ovvvv");
}

#[test]
fn a_click_takes_a_tiles_name_off_in_the_log_as_on_screen() {
    let mut app = FakePage::with_labels(&["fox"]);
    app.mark(&[0]).keys("o Enter").click(0).click(0).keys("Enter");
    assert_eq!(app.labels(6), ".fffff");
}

#[test]
fn which_kind_is_no_longer_asked_once_the_kinds_are_back() {
    let mut app = FakePage::with_labels(&["room > lounge", "room > kitchen"]);
    app.give("kitchen", 20..24, Source::Seen);
    app.change("kitchen", |id| Change::DeleteLabel { id });
    app.ask(question(20..24, Some(app.id("lounge")), Reason::Refine));
    app.keys("^z").wait(500.0).keys("Enter");
    assert!(app.labels(24).ends_with("kkkk"));
}

#[test]
fn a_broader_label_says_what_was_kept_and_offers_to_take_it_off() {
    let mut app = FakePage::with_labels(&["car", "car > sedan"]);
    app.give("sedan", 20..22, Source::Seen);
    app.ask(question(20..22, Some(app.id("car")), Reason::Chosen));
    app.keys("Enter");
    assert_eq!(
        app.screen.said.as_deref(),
        Some("Nothing changed. 2 images kept “sedan”, within “car”.")
    );
    let offer = app.screen.offer.take().unwrap();
    app.screen.record(Action::Do(offer.step));
    assert_eq!((offer.name.as_str(), &app.labels(22)[20..]), ("Take “sedan” off", "cc"));
}

#[test]
fn only_members_that_would_take_the_name_are_counted_as_heirs() {
    let mut app = FakePage::with_labels(&["fox", "owl"]);
    app.give("owl", 22..25, Source::Accepted);
    app.ask(Question { unseen: items(22..27), ..question(20..22, None, Reason::Chosen) });
    assert_eq!(app.screen.queue.page().unwrap().heirs(None, app.screen.ledger.labeling()), 2);
}

#[test]
fn in_a_spot_check_a_key_goes_to_the_clicked_tile_and_undo_resumes_the_check() {
    let mut app = FakePage::with_labels(&["fox", "owl"]);
    app.give("fox", 0..6, Source::Imported);
    let check = SpotCheck::draw(6, &app.screen.ledger, &app.screen.predictions);
    let wrong = check.questions()[0].shown().position(|item| item == ItemId(3)).unwrap();
    app.screen.queue.start_spot_check(check.clone(), &app.screen.ledger);
    assert_eq!(app.wait(0.0).wait(500.0).keys("2").wait(500.0).labels(6), "ffffff");
    assert_eq!(app.click(wrong).keys("2").wait(500.0).keys("Enter").labels(6), "fffoff");
    assert_eq!(app.screen.queue.take_finished_spot_check(), Some(check));
    assert_eq!(app.screen.queue.take_finished_spot_check(), None);
    assert!(app.keys("^z").screen.queue.page().unwrap().is_spot_check());
    assert!(app.keys(",").screen.queue.take_finished_spot_check().is_some());
}

#[test]
fn a_tagged_tile_that_is_left_out_loses_its_tag_and_nothing_else() {
    let mut app = FakePage::with_labels(&["cat", "dog"]);
    app.change("dog", |label| named(label, &[22], &[21], &[]));
    let mut tagged = question(20..22, Some(app.id("cat")), Reason::Doubtful);
    tagged.tiles[1].proposal = Some(app.id("dog"));
    app.ask(tagged);
    let tiles =
        |app: &FakePage| app.screen.queue.page().unwrap().tiles(None, app.screen.ledger.labeling());
    let before = tiles(app.click(1));
    assert_eq!(&app.keys("Enter").labels(22)[20..], "c.");
    assert!(app.screen.ledger.labeling().rejected(ItemId(21)).eq([app.id("dog")]));
    assert_eq!(tiles(app.keys("^z")), before);
}

#[test]
fn a_click_and_a_key_on_a_page_of_many_tags_does_not_overrule_the_other_tiles() {
    for (reason, expected) in [(Reason::Doubtful, "...."), (Reason::Mistake, "b...")] {
        let mut app = FakePage::with_labels(&["cat", "dog", "bat"]);
        let mut tagged = question(20..24, Some(app.id("cat")), reason);
        tagged.tiles[1].proposal = Some(app.id("dog"));
        app.ask(tagged);
        assert_eq!(&app.click(0).keys("3").wait(500.0).labels(24)[20..], expected);
    }
}

#[test]
fn keeping_the_suspects_label_keeps_it_on_a_tile_that_was_left_out_too() {
    let mut app = FakePage::with_labels(&["bike", "van"]);
    app.give("bike", 20..23, Source::Imported);
    app.ask(question(20..23, Some(app.id("van")), Reason::Mistake));
    assert_eq!(&app.click(0).keys("1 Enter").labels(23)[20..], "bbb");
}

#[test]
fn a_tiles_name_that_was_undone_does_not_come_back_with_the_page() {
    let mut app = FakePage::with_labels(&["fox", "owl"]);
    app.mark(&[0]).keys("2 Enter Enter ^z ^z Enter");
    assert_eq!(app.labels(6), "ffffff");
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
