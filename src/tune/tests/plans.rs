//! What is learned, what is held out, and when.

use ndarray::{Array1, Array2};
use proptest::prelude::*;

use crate::guide::TunedRows;
use crate::guide::testing::clouds;
use crate::learn::{Prediction, Predictions};
use crate::math::{noise, seeded_cases};
use crate::project::testing::{any_ledger, items, with_label};
use crate::project::{Change, ItemId, ItemSet, Ledger, Source};
use crate::simulate::Annotator;
use crate::tune::*;

fn imported(labels: &[(&str, std::ops::Range<u32>)]) -> Ledger {
    let mut ledger = Ledger::default();
    for (path, numbers) in labels {
        let items = items(numbers.clone());
        with_label(&mut ledger, path, |label| Change::Assign {
            items,
            label,
            source: Source::Imported,
        });
    }
    ledger
}

fn class_names(ledger: &Ledger) -> Vec<&str> {
    let lesson = Lesson::new(ledger.labeling(), &Predictions::default());
    lesson.labels.iter().map(|&label| ledger.labels().name(label)).collect()
}

/// Items 0 to 2 are copies of one picture, then 3 to 5, and so on.
fn in_threes(count: u32) -> Vec<ItemId> {
    (0..count).map(|item| ItemId(item / 3 * 3)).collect()
}

fn pictures(examples: &[Example]) -> ItemSet {
    examples.iter().map(|example| ItemId(example.item.0 / 3)).collect()
}

#[test]
fn a_broad_label_gives_way_only_to_several_kinds() {
    let mut labels =
        vec![("car", 0..20), ("car > sedan", 20..30), ("car > suv", 30..32), ("horse", 40..50)];
    assert_eq!(class_names(&imported(&labels)), ["car", "horse"]);
    let nested = [("car", 0..9), ("car > suv", 9..18), ("suv > small", 18..27), ("horse", 27..36)];
    assert_eq!(class_names(&imported(&nested)), ["car", "horse"]);
    labels.push(("car > suv", 32..40));
    let ledger = imported(&labels);
    assert_eq!(class_names(&ledger), ["sedan", "suv", "horse"]);
    let examples = Lesson::new(ledger.labeling(), &Predictions::default()).examples;
    assert_eq!(examples.iter().find(|it| it.item == ItemId(0)).unwrap().classes, [0, 1]);
}

#[test]
fn only_sure_predictions_teach_and_after_all_labels() {
    let ledger = imported(&[("ash", 0..2), ("elm", 2..3)]);
    let label = ledger.labels().find("elm").unwrap();
    let doubt = vec![0.9, 0.0, 0.0, 0.05, 0.5];
    let likeliest =
        doubt.iter().map(|it| Some(Prediction { label, confidence: 1.0 - it })).collect();
    let lesson = Lesson::new(ledger.labeling(), &Predictions { likeliest, doubt, outlook: None });
    let checked = Vec::from_iter(lesson.examples.iter().map(|it| it.is_checked));
    assert_eq!((checked, lesson.examples[3].item), (vec![true, true, true, false], ItemId(3)));
}

proptest! {
    #![proptest_config(seeded_cases(200))]

    #[test]
    fn no_network_is_tested_on_a_picture_that_it_learned(ledger in any_ledger(60)) {
        if let Some(plan) = PairPlan::new(ledger.labeling(), &in_threes(60)) {
            prop_assert_eq!(pictures(&plan.halves[0]).overlap(&pictures(&plan.halves[1])), 0);
            let is_valid = |it: &Example| it.classes.iter().max().is_some_and(|&last| last < plan.class_count);
            prop_assert!(plan.examples().iter().all(is_valid));
        }
        let plan = ModelPlan::new(&ledger, &in_threes(60), |_| Predictions::default());
        for Course { examples, tested } in plan.iter().flat_map(|plan| &plan.courses) {
            prop_assert!(!examples.is_empty());
            prop_assert!(tested.iter().all(|item| !pictures(examples).contains(ItemId(item.0 / 3))));
        }
    }
}

#[test]
fn the_card_counts_held_out_answers_and_confidences_are_set_by_them() {
    let ledger = imported(&[("ash", 0..300), ("elm", 300..600)]);
    let plan = ModelPlan::new(&ledger, &in_threes(600), |_| Predictions::default()).unwrap();
    // Twins that are sure of everything, and wrong about half of the elms.
    let score = |item: &ItemId| if item.0 < 450 { vec![9.0, 0.0] } else { vec![0.0, 9.0] };
    let scores = Vec::from_iter(plan.courses.iter().flat_map(|it| &it.tested).map(score));
    let readout = Readout { slopes: Array2::zeros((1, 2)), offsets: Array1::from(vec![9.0, 0.0]) };
    let (flips, blocks, centres) = Default::default();
    let (model, card) =
        plan.finish(TunedNetwork { side: 1, flips, blocks, readout, centres }, &scores);

    let (accuracy, [ash, elm]) = (card.accuracy.unwrap(), [0, 1].map(|it| card.classes[it].hits));
    assert!((accuracy.share - 0.75).abs() < accuracy.margin && accuracy.margin < 0.06);
    assert_eq!((ash.right, ash.total + elm.total), (ash.total, scores.len()));
    assert!((0.35..0.65).contains(&elm.accuracy().unwrap()));
    let odds = model.network.readout.offsets[0].exp();
    assert!((odds / (1.0 + odds) - accuracy.share).abs() < 0.01);
}

#[test]
fn tuned_features_win_only_if_they_tell_more_about_the_labels() {
    let (guide, truth) = clouds(&[150; 4], 4.0);
    let informed = |strength: f32| {
        [0, 1].map(|half| {
            let items = Vec::from_iter((half..truth.len()).step_by(2).map(ItemId::from_index));
            let mut rows = noise(items.len(), 24, 10 + half as u64);
            for (place, item) in items.iter().enumerate() {
                // Each network has its own axes.
                rows[[place, truth[item.index()] + 8 * half]] += strength;
            }
            TunedRows::reducing(items, rows.view())
        })
    };
    let ledger = Annotator::imported((0..).map(ItemId).zip(truth.iter().copied()));
    let better = guide.appraise(&informed(3.0), &ledger);
    assert!(
        better.share > Some(0.3) && better.right_with > better.right_without + 30,
        "{better:?}"
    );
    assert_eq!(guide.appraise(&informed(0.0), &ledger).share, None);
    let random =
        Annotator::imported((0..600).map(|item| (ItemId(item), (item * item / 7 % 4) as usize)));
    assert_eq!(guide.appraise(&informed(3.0), &random).share, None);

    assert!([&ledger, &random].iter().all(|it| PairPlan::if_promising(&guide, it).is_ok()));
    assert!(PairPlan::if_promising(&clouds(&[150; 4], 1.0).0, &ledger).is_err());
}

#[test]
fn a_tuning_holds_until_its_labels_have_grown_or_changed() {
    let mut labels = vec![("ash", 0..500), ("elm", 500..1_000)];
    let last = Milestone::of(imported(&labels).labeling());
    let next = [5_000, 100_000].map(|images| Milestone::next(Some(&last), images));
    assert_eq!((Milestone::next(None, 100_000), next.map(|it| it.div_ceil(10))), (200, [130, 300]));
    for (change, holds) in [(("oak", 0..100), true), (("ash > grey", 100..500), false)] {
        labels.push(change);
        assert_eq!(last.holds(imported(&labels).labeling()), holds);
    }
}

#[test]
fn picks_are_the_most_doubtful_and_the_most_unusual() {
    let mut picks = Picks::new(30);
    for number in (0..30).map(|it| it * 7 % 30) {
        let share = number as f32 / 30.0;
        let opinion = Ok(Opinion { class: 0, confidence: share, unusualness: share });
        picks.offer(&SortedFile { path: number.to_string(), opinion });
    }
    assert_eq!(picks.into_paths(), ["0", "1", "2", "27", "28", "29"].map(path_hash).into());
}
