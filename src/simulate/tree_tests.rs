//! Coarse labels as simulated people meet them.

use super::*;
use crate::guide::testing::clouds;
use crate::guide::{Guide, Question, Reason, SpotCheck, Strategy};
use crate::learn::Predictions;
use crate::project::testing::{items, with_label};
use crate::project::{Action, Answer, Change, ItemId, ItemSet, LabelId, Ledger, Source, Verdict};

/// Labels are called by number. Sedans and SUVs are cars.
const SEDAN: &str = "0";
const SUV: &str = "1";
const HORSE: &str = "2";
const CAR: &str = "3";

fn ledger_with(paths: &[&str]) -> Ledger {
    let mut ledger = Ledger::default();
    let mut edit = ledger.edit();
    for path in paths {
        edit.label_path(path).unwrap();
    }
    ledger.record(0, Action::Do(edit.finish()));
    ledger
}

fn tree() -> Ledger {
    ledger_with(&["3 > 0", "3 > 1", HORSE])
}

fn import(ledger: &mut Ledger, name: &str, numbers: impl IntoIterator<Item = u32>) {
    let items = items(numbers);
    with_label(ledger, name, |label| Change::Assign { items, label, source: Source::Imported });
}

/// Of 60 items a class, 10 have their leaf, and 40 more of each kind of car are just "car".
fn mostly_coarse() -> (Guide, Vec<usize>, Ledger) {
    let (guide, truth) = clouds(&[60; 3], 1.0);
    let mut ledger = tree();
    import(&mut ledger, SEDAN, 0..10);
    import(&mut ledger, SUV, 60..70);
    import(&mut ledger, HORSE, 120..130);
    import(&mut ledger, CAR, (10..50).chain(70..110));
    (guide, truth, ledger)
}

fn guided<'a>(guide: &'a Guide, truth: &[usize], start: Ledger, manner: Manner) -> Simulation<'a> {
    let annotator = Annotator::new(manner, truth.to_vec(), 0);
    Simulation::resume(start, annotator, |ledger, open| guide.plan(Strategy::Guided, ledger, open))
}

fn reply(ledger: &mut Ledger, question: &Question, verdict: Verdict) {
    let (shown, unseen) = (question.shown().collect(), question.unseen.clone());
    let answer = Answer { shown, unseen, own_labels: Vec::new(), verdict };
    ledger.record(0, Action::Do(Change::Answer(answer).into()));
}

fn all(label: LabelId) -> Verdict {
    Verdict::Named { label, left_out: ItemSet::new() }
}

#[test]
fn a_coarse_label_is_neither_a_rival_of_its_kinds_nor_a_mistake() {
    let (guide, truth, mut ledger) = mostly_coarse();
    import(&mut ledger, CAR, [170]);
    let predictions = guide.plan(Strategy::Guided, &ledger, None).predictions;
    for index in (50..60).chain(110..120) {
        let prediction = predictions.get(ItemId::from_index(index), ledger.labeling()).unwrap();
        assert_eq!(Annotator::class_of(prediction.label, ledger.labels()), truth[index]);
        assert!(prediction.confidence > 0.8, "{prediction:?}");
    }
    assert_eq!(predictions.likely_mistakes(ledger.labeling()), [ItemId(170)]);
}

#[test]
fn a_coarse_label_teaches_what_its_named_kinds_do_not() {
    let (guide, _) = clouds(&[60; 3], 1.0);
    let mut ledger = tree();
    import(&mut ledger, SEDAN, 0..10);
    import(&mut ledger, HORSE, 120..150);
    import(&mut ledger, CAR, (10..30).chain(60..100));
    let predictions = guide.plan(Strategy::Guided, &ledger, None).predictions;
    for suv in (100..120).map(ItemId) {
        let label = predictions.label_or_prediction(suv, ledger.labeling());
        assert_eq!(label, ledger.labels().find(CAR));
    }
}

#[test]
fn a_coarser_answer_in_a_spot_check_is_neither_right_nor_wrong() {
    let mut ledger = tree();
    import(&mut ledger, SEDAN, 0..10);
    import(&mut ledger, CAR, 10..20);
    import(&mut ledger, HORSE, 20..30);
    let check = SpotCheck::draw(30, &ledger, &Predictions::default());
    let car = ledger.labels().find(CAR).unwrap();
    reply(&mut ledger, &check.questions()[0], all(car));
    let report = check.report(30, &ledger, &Predictions::default(), &Default::default()).unwrap();
    let wrong = |name| {
        report.labels.iter().find(|it| ledger.labels().name(it.label) == name).unwrap().wrong
    };
    assert_eq!([CAR, SEDAN, HORSE].map(wrong), [0, 0, 10]);
    assert_eq!(report.interval, [20.0 / 30.0, 1.0], "the sedans are still unchecked");
}

#[test]
fn coarse_items_come_back_with_their_kinds_proposed() {
    let (guide, truth, ledger) = mostly_coarse();
    let mut session = guided(&guide, &truth, ledger, Manner::Careful);
    let mut refined = ItemSet::new();
    while let Some(question) = session.current() {
        if question.reason == Reason::Refine {
            for tile in &question.tiles {
                let proposal = tile.proposal.or(question.proposal).unwrap();
                let class = Annotator::class_of(proposal, session.ledger().labels());
                assert_eq!(class, truth[tile.item.index()]);
            }
            refined.add_all(&question.members());
        }
        session.step();
    }
    assert_eq!(refined, items((10..50).chain(70..110)));
    assert_eq!(session.share_right(), 1.0);
}

#[test]
fn asking_for_the_kind_ends_whatever_the_answers() {
    let (guide, _) = clouds(&[20, 20], 1.0);
    let mut start = ledger_with(&["4 > 3 > 0", "3 > 1"]);
    let [vehicle, car] = ["4", CAR].map(|name| start.labels().find(name).unwrap());
    let everything = guide.question_about(&items(0..40), &start);
    reply(&mut start, &everything, all(car));
    for verdict in [all(car), all(vehicle), Verdict::Mixed, Verdict::Skipped] {
        let mut ledger = start.clone();
        let first = guide.plan(Strategy::Guided, &ledger, None).questions.remove(0);
        assert_eq!((first.reason, first.proposal), (Reason::Refine, None));
        while let Some(question) = guide.plan(Strategy::Guided, &ledger, None).questions.first() {
            reply(&mut ledger, question, verdict.clone());
            assert!(ledger.entries().len() < 400, "{verdict:?} never ends");
        }
    }
}

#[test]
fn a_tree_changes_no_question_for_a_person_who_names_only_leaves() {
    let (guide, truth) = clouds(&[60; 3], 2.5);
    for manner in [Manner::Quick, Manner::Careful] {
        let mut flat = guided(&guide, &truth, ledger_with(&[CAR, SEDAN, SUV, HORSE]), manner);
        let mut nested = guided(&guide, &truth, tree(), manner);
        while flat.step() {
            nested.step();
            assert_eq!(flat.current(), nested.current());
        }
    }
}

#[test]
fn doubt_between_siblings_predicts_their_parent_but_proposes_one_of_them() {
    // Sedans and SUVs share one cloud, so nothing tells them apart.
    let (guide, _) = clouds(&[200, 60], 1.0);
    let mut ledger = tree();
    import(&mut ledger, SEDAN, 0..70);
    import(&mut ledger, SUV, 70..140);
    import(&mut ledger, HORSE, 200..260);
    let (plan, car) = (guide.plan(Strategy::Guided, &ledger, None), ledger.labels().find(CAR));
    let cars: Vec<_> = (140..200)
        .filter_map(|item| plan.predictions.get(ItemId(item), ledger.labeling()))
        .filter(|prediction| Some(prediction.label) == car)
        .collect();
    assert!(cars.len() > 30 && cars.iter().all(|car| car.confidence > 0.8), "{cars:?}");
    assert!(plan.questions.iter().any(|question| question.proposal.is_some()));
    assert!(plan.questions.iter().all(|question| question.proposal != car));
}

#[test]
fn the_coarse_annotator_names_the_deepest_label_of_most_tiles() {
    let (guide, _) = clouds(&[4], 1.0);
    for (truth, name) in
        [([0, 0, 0, 1], Some(SEDAN)), ([0, 0, 1, 2], Some(CAR)), ([0, 1, 2, 2], None)]
    {
        let mut ledger = tree();
        let question = guide.question_about(&items(0..4), &ledger);
        Annotator::new(Manner::Coarse, truth.to_vec(), 0).answer(&question, &mut ledger);
        let label = ledger.labeling().label(ItemId(0));
        assert_eq!(label.map(|label| ledger.labels().name(label)), name);
    }
}
