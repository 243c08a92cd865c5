//! The figures that the page shows, beside the truth.

use ndarray::{Axis, concatenate};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::tests::{guided, imported};
use super::*;
use crate::guide::testing::{clouds, guide_over};
use crate::guide::{Guide, NextStep, SpotCheck, Strategy};
use crate::learn::Predictions;
use crate::learn::held_out::Accuracy;
use crate::math::{Reduction, noise};
use crate::present::tally::Tally;
use crate::project::testing::items;
use crate::project::{Action, Answer, Assignment, Change, ItemId, Verdict};

fn shown_accuracy(guide: &Guide, claims: &[usize]) -> f32 {
    let ledger = imported(claims);
    let held_out = guide.cross_validate(&items(0..claims.len() as u32), &ledger);
    let predictions = guide.plan(Strategy::Guided, &ledger, None).predictions;
    Accuracy::new(&held_out, &predictions, ledger.labeling()).unwrap().share
}

#[test]
fn accuracy_on_random_labels_is_chance_even_where_every_picture_has_a_copy() {
    let pictures = noise(240, 128, 1);
    // A copy that was saved again is very near, and a resized one less so.
    for copy_noise in [None, Some(0.1), Some(0.6)] {
        let copies = copy_noise.map(|amount| &pictures + amount * &noise(240, 128, 2));
        let features =
            copies.map_or(pictures.clone(), |copies| concatenate![Axis(0), pictures, copies]);
        let guide = guide_over(Reduction::fit(features.view()).apply(features.view()));
        for classes in [2, 8, 200] {
            let mut random = Pcg32::seed_from_u64(0);
            let claims = Vec::from_iter((0..240).map(|_| random.random_range(0..classes)));
            let (shown, chance) = (
                shown_accuracy(&guide, &claims.repeat(features.nrows() / 240)),
                1.0 / classes as f32,
            );
            let three_deviations = 3.0 * (chance * (1.0 - chance) / 240.0).sqrt();
            assert!(
                (shown - chance).abs() <= three_deviations,
                "{shown} for {classes} and {copy_noise:?}"
            );
        }
    }
}

#[test]
fn accuracy_on_true_labels_is_that_on_images_added_later() {
    let (_, truth) = clouds(&[600; 5], 3.0);
    let order = Vec::from_iter((0..3000).map(|place| place * 601 % 3000));
    let embedding = clouds(&[600; 5], 3.0).0.atlas().embedding().select(Axis(0), &order);
    let truth = Vec::from_iter(order.iter().map(|&index| truth[index]));
    let shown = shown_accuracy(
        &guide_over(embedding.slice(ndarray::s![..1500, ..]).to_owned()),
        &truth[..1500],
    );
    let ledger = imported(&truth[..1500]);
    let predictions = guide_over(embedding).plan(Strategy::Guided, &ledger, None).predictions;
    let later = judge_predictions(&predictions, ledger.labeling(), &truth);
    let right = later.iter().filter(|it| it.1).count() as f32 / later.len() as f32;
    assert!(right < 0.98 && (shown - right).abs() < 0.03, "{shown} and {right}");
}

#[test]
fn one_answer_claims_no_finish_line_no_full_bar_and_no_proposal_for_another_class() {
    let (guide, truth) = clouds(&[60; 8], 1.5);
    let mut session = guided(&guide, &truth, Manner::Careful);
    session.step();
    let plan = guide.plan(Strategy::Guided, session.ledger(), None);
    assert_eq!(plan.predictions.outlook, None);
    assert!(Tally::new(480, session.ledger().labeling(), &plan.predictions).predicted < 120);
    for question in &plan.questions {
        let class = truth[question.tiles[0].item.index()];
        assert!(
            question
                .proposal
                .is_none_or(|it| Annotator::class_of(it, session.ledger().labels()) == class)
        );
    }
}

#[test]
fn the_finish_line_holds_the_truth_and_says_when_to_stop() {
    let (guide, truth) = clouds(&[300, 200, 150, 100, 50, 20], 3.0);
    for manner in [Manner::Careful, Manner::Sloppy, Manner::Quick, Manner::Tidy] {
        let (mut session, mut held) = (guided(&guide, &truth, manner), Vec::new());
        while session.step() && held.len() < 60 {
            let Some(outlook) = session.predictions().outlook else { continue };
            held.push(
                (outlook.right[0]..=outlook.right[1]).contains(&(session.share_right() as f32)),
            );
            if outlook.answers_left == 0 {
                assert!(manner != Manner::Careful || session.share_right() > 0.98);
                break;
            }
        }
        let holding = held.iter().filter(|&&held| held).count();
        assert!(held.len() > 5 && 10 * holding >= 9 * held.len(), "{manner:?}: {held:?}");
    }
}

#[test]
fn random_imported_labels_are_not_said_to_be_right() {
    let (guide, _) = clouds(&[100; 4], 1.0);
    let ledger = imported(&Vec::from_iter((0..400).map(|index| index % 4)));
    let outlook = guide.plan(Strategy::Guided, &ledger, None).predictions.outlook.unwrap();
    assert!(outlook.right[0] < 0.4, "{outlook:?}");
}

#[test]
fn the_spot_checks_interval_holds_after_its_corrections_in_large_and_small_collections() {
    for sizes in [[3000, 600, 40, 2], [150, 50, 10, 2]] {
        let claims = Vec::from_iter((0..4).flat_map(|class| vec![class; sizes[class]]));
        // Every so many items of each label are in truth of another.
        for strides in [[200, 50, 4, 1], [10, 5, 3, 2], [2, 3, 50, 50]] {
            let stray = |(index, &claim): (usize, &usize)| {
                if index % strides[claim] == 0 { 4 } else { claim }
            };
            let truth = Vec::from_iter(claims.iter().enumerate().map(stray));
            let (mut start, draws, mut held) = (imported(&claims), 200, 0);
            for _ in 0..draws {
                // The sample is seeded by the length of the log.
                start.record(0, Action::Redo);
                let (mut ledger, none) = (start.clone(), Predictions::default());
                let check = SpotCheck::draw(claims.len(), &ledger, &none);
                let mut annotator = Annotator::new(Manner::Careful, truth.clone(), 0);
                check
                    .questions()
                    .iter()
                    .for_each(|question| _ = annotator.answer(question, &mut ledger));
                let report =
                    check.report(claims.len(), &ledger, &none, &Default::default()).unwrap();
                let is_right = |(item, held): &(ItemId, Assignment)| {
                    Annotator::class_of(held.label, ledger.labels()) == truth[item.index()]
                };
                let share = ledger.labeling().labelled().filter(is_right).count() as f32
                    / truth.len() as f32;
                assert!(report.interval[1] - report.interval[0] < 0.16);
                held += usize::from((report.interval[0]..=report.interval[1]).contains(&share));
            }
            assert!(held * 100 >= 95 * draws, "{held} of {draws} for {sizes:?} and {strides:?}");
        }
    }
}

#[test]
fn a_spot_check_allows_for_what_it_teaches_the_classifier() {
    let (guide, truth) = clouds(&[200; 6], 2.0);
    let mut session = guided(&guide, &truth, Manner::Careful);
    session.step();
    let before = session.share_right();
    let report = session.spot_check(&guide).unwrap();
    let after = session.share_right() as f32;
    assert!(before < 0.7 && after > 0.9, "{before} and {after}");
    assert!((report.interval[0]..=report.interval[1]).contains(&after), "{report:?}");
}

#[test]
fn a_whole_small_collection_is_right_once_checked_and_unknown_items_are_not() {
    for (item_count, share, next) in [(10, 1.0, NextStep::Export), (40, 0.25, NextStep::Label)] {
        let (mut ledger, none) = (imported(&[0; 10]), Predictions::default());
        let check = SpotCheck::draw(item_count, &ledger, &none);
        let truth = Vec::from_iter((0..40).map(|index| usize::from(index < 2)));
        Annotator::new(Manner::Careful, truth, 0).answer(&check.questions()[0], &mut ledger);
        let report = check.report(item_count, &ledger, &none, &Default::default()).unwrap();
        assert_eq!(
            (report.share_right, report.interval, report.labels[0].wrong),
            (share, [share; 2], 2)
        );
        assert_eq!(report.next_step(true), next);
    }
}

#[test]
fn a_page_that_was_called_mixed_is_no_verdict_on_its_tiles() {
    let (mut ledger, none) = (imported(&[0; 1000]), Predictions::default());
    let check = SpotCheck::draw(1000, &ledger, &none);
    let questions = check.questions();
    let shown = questions[0].shown().collect();
    let mixed =
        Answer { shown, unseen: items([]), own_labels: Vec::new(), verdict: Verdict::Mixed };
    ledger.record(0, Action::Do(Change::Answer(mixed).into()));
    let mut annotator = Annotator::new(Manner::Careful, vec![0; 1000], 0);
    questions[1..].iter().for_each(|question| _ = annotator.answer(question, &mut ledger));
    let report = check.report(1000, &ledger, &none, &Default::default()).unwrap();
    assert_eq!((report.share_right, report.checked), (1.0, 144));
}
