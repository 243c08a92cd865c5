//! The guide as simulated people meet it.

use super::*;
use crate::guide::testing::{clouds, guide_over};
use crate::guide::{Guide, Reason, Strategy};
use crate::math::{noise, normalise};

use crate::project::testing::items;
use crate::project::{Action, ItemId, ItemSet, Ledger, Source};

pub(super) fn guided<'a>(guide: &'a Guide, truth: &[usize], manner: Manner) -> Simulation<'a> {
    let annotator = Annotator::new(manner, truth.to_vec(), 0);
    Simulation::new(annotator, |ledger, on_screen| guide.plan(Strategy::Guided, ledger, on_screen))
}

/// A log that gives each item its class in `claims`.
pub(super) fn imported(claims: &[usize]) -> Ledger {
    Annotator::imported((0..).map(ItemId).zip(claims.iter().copied()))
}

#[test]
fn hundreds_of_identical_pictures_take_one_answer() {
    let mut embedding = noise(700, 32, 1);
    embedding.rows_mut().into_iter().for_each(|row| _ = normalise(row.into_slice().unwrap()));
    let rows = Vec::from_iter((0..700).map(|item| if item < 600 { 0 } else { item }));
    for count in [600, 700] {
        let guide = guide_over(embedding.select(ndarray::Axis(0), &rows[..count]));
        let truth = Vec::from_iter((0..count).map(|item| usize::from(item >= 600)));
        let mut session = guided(&guide, &truth, Manner::Careful);
        while session.step() {}
        let about_them =
            session.ledger().answers().filter(|it| it.shown.iter().any(|item| item.0 < 600));
        assert_eq!(Vec::from_iter(about_them.map(|answer| answer.size())), [600]);
    }
}

#[test]
fn each_manner_pays_for_its_actions() {
    let (guide, _) = clouds(&[6], 1.0);
    let question = guide.question_about(&items(0..6), &Ledger::default());
    for (manner, interactions, labelled) in [
        (Manner::Quick, 1, 6),
        (Manner::Tidy, 3, 4),
        (Manner::PureOnly, 1, 0),
        (Manner::LargestSubset, 3, 4),
        (Manner::Careful, 3, 6),
    ] {
        let mut ledger = Ledger::default();
        let cost = Annotator::new(manner, vec![0, 0, 0, 0, 1, 2], 0).answer(&question, &mut ledger);
        assert_eq!((cost, ledger.labeling().labelled().count()), (interactions, labelled));
    }
    let mut ledger = Ledger::default();
    Annotator::new(Manner::Quick, vec![0, 0, 0, 1, 1, 2], 0).answer(&question, &mut ledger);
    assert_eq!(ledger.labeling().labelled().count(), 0, "half is no majority");
}

#[test]
fn a_few_quick_answers_find_every_class() {
    let (guide, truth) = clouds(&[200, 150, 100, 60, 30], 1.0);
    let mut session = guided(&guide, &truth, Manner::Quick);
    (0..10).for_each(|_| assert!(session.step()));
    assert!(session.share_right() > 0.98);
}

#[test]
fn a_careful_person_sees_everything_in_far_fewer_interactions_than_items() {
    let (guide, truth) = clouds(&[150; 4], 2.5);
    let mut session = guided(&guide, &truth, Manner::Careful);
    while session.step() {}
    let labeling = session.ledger().labeling();
    assert_eq!(labeling.labelled().filter(|(_, held)| held.source == Source::Seen).count(), 600);
    assert_eq!(session.share_right(), 1.0);
    assert!(session.interactions() < 150, "{}", session.interactions());
}

#[test]
fn undo_brings_back_the_very_same_plan() {
    let (guide, truth) = clouds(&[100; 3], 2.5);
    let mut session = guided(&guide, &truth, Manner::Careful);
    (0..5).for_each(|_| assert!(session.step()));
    let before = guide.plan(Strategy::Guided, session.ledger(), None);
    session.step();
    let mut ledger = session.ledger().clone();
    ledger.record(0, Action::Undo);
    let after = guide.plan(Strategy::Guided, &ledger, None);
    assert_eq!(after.predictions, before.predictions);
    assert!(
        after.questions.iter().map(|it| &it.tiles).eq(before.questions.iter().map(|it| &it.tiles))
    );
}

#[test]
fn a_page_named_by_mistake_is_doubted_and_asked_again() {
    let (guide, truth) = clouds(&[100, 100], 1.0);
    let mut ledger = Ledger::default();
    let mut name = |members: ItemSet, class| {
        let question = guide.question_about(&members, &ledger);
        Annotator::new(Manner::Quick, vec![class; truth.len()], 0).answer(&question, &mut ledger);
    };
    for (start, class) in [(0, 0), (30, 0), (100, 1), (130, 1), (160, 0)] {
        name(items(start..start + 30), class);
    }
    let plan = guide.plan(Strategy::Guided, &ledger, None);
    assert_eq!(
        ItemSet::from_iter(plan.predictions.likely_mistakes(ledger.labeling())),
        items(160..190)
    );
    let question = &plan.questions[0];
    assert_eq!((question.reason, question.members()), (Reason::Recheck, items(160..190)));
    assert_eq!(question.proposal, ledger.labels().find("1"));
}

#[test]
fn wrong_imported_labels_are_asked_about_by_what_they_look_like_and_only_once() {
    let (guide, truth) = clouds(&[100; 3], 1.0);
    let mut claims = truth.clone();
    claims[..5].fill(1);
    (claims[150], claims[250]) = (2, 0);
    let start = imported(&claims);
    let plan = guide.plan(Strategy::Guided, &start, None);
    let pages = plan.questions.iter().map(|it| (it.reason, it.members(), it.is_tagged()));
    assert!(
        pages.eq([
            (Reason::Mistake, items(0..5), false),
            (Reason::Mistake, items([150, 250]), true)
        ])
    );
    assert_eq!(plan.questions[0].proposal, start.labels().find("0"));

    // One person takes every suggestion, and another stands by every label.
    for beliefs in [truth, claims] {
        let annotator = Annotator::new(Manner::Careful, beliefs, 0);
        let mut session = Simulation::resume(start.clone(), annotator, |ledger, open| {
            guide.plan(Strategy::Guided, ledger, open)
        });
        while session.step() {}
        assert_eq!((session.share_right(), session.ledger().answers().count()), (1.0, 2));
        assert_eq!(session.predictions().likely_mistakes(session.ledger().labeling()), []);
    }
}

#[test]
fn single_slips_come_back_on_one_page_with_the_labels_that_they_have() {
    let (guide, truth) = clouds(&[200, 200], 1.0);
    let slips = items((0..400).step_by(20));
    let slipped = |(index, &class): (usize, &usize)| class ^ usize::from(index % 20 == 0);
    let mut annotator =
        Annotator::new(Manner::Careful, truth.iter().enumerate().map(slipped).collect(), 0);
    let mut ledger = Ledger::default();
    for start in (0..400).step_by(20) {
        annotator.answer(&guide.question_about(&items(start..start + 20), &ledger), &mut ledger);
    }
    let mut session =
        Simulation::resume(ledger, Annotator::new(Manner::Careful, truth, 0), |ledger, open| {
            guide.plan(Strategy::Guided, ledger, open)
        });
    assert_eq!(
        session.current().map(|it| (it.reason, it.members())),
        Some((Reason::Recheck, slips))
    );
    while session.step() {}
    assert_eq!((session.share_right(), session.interactions()), (1.0, 21));
}

/// The mean of the unlabelled items' confidences, less the share of them that is right.
fn overconfidence(session: &Simulation, truth: &[usize]) -> f32 {
    let judged = judge_predictions(session.predictions(), session.ledger().labeling(), truth);
    assert!(judged.len() > 200);
    let excess = judged.iter().map(|&(confidence, is_right)| confidence - f32::from(is_right));
    excess.sum::<f32>() / judged.len() as f32
}

#[test]
fn confidence_is_near_the_hit_rate_for_quick_and_careful_people() {
    let (guide, truth) = clouds(&[300; 6], 4.0);
    for (manner, budget) in [(Manner::Quick, 24), (Manner::Careful, 96)] {
        let mut session = guided(&guide, &truth, manner);
        while session.interactions() < budget && session.step() {}
        let excess = overconfidence(&session, &truth);
        assert!(excess.abs() < 0.12, "{manner:?}: {excess}");
    }
}

#[test]
fn predictions_claim_little_while_many_classes_have_no_name() {
    let (guide, truth) = clouds(&[40; 40], 2.5);
    let mut session = guided(&guide, &truth, Manner::Tidy);
    (0..12).for_each(|_| assert!(session.step()));
    let excess = overconfidence(&session, &truth);
    assert!(excess.abs() < 0.12, "{excess}");
}
