use ndarray::Array2;
use proptest::prelude::{prop_assert, prop_assert_eq, proptest};

use super::testing::{clouds, guide_over};
use super::*;
use crate::math::{noise, normalise, seeded_cases};
use crate::project::testing::{any_ledger, items, with_label};
use crate::project::{Action, Answer, Change, LabelId, Source, Verdict};

const HCGL: Strategy = Strategy::Hcgl { order: Order::PathLength, least_size: 0 };

fn reply(ledger: &mut Ledger, question: &Question, verdict: impl FnOnce(LabelId) -> Verdict) {
    let (shown, unseen) = (question.shown().collect(), question.unseen.clone());
    with_label(ledger, "cat", |label| {
        Change::Answer(Answer { shown, unseen, own_labels: Vec::new(), verdict: verdict(label) })
    });
}

fn all_named(label: LabelId) -> Verdict {
    Verdict::Named { label, left_out: ItemSet::new() }
}

/// Gives the same kind of answer to every question, and returns the log once none is left.
fn exhaust(
    guide: &Guide,
    strategy: Strategy,
    verdict: impl Fn(&Question, LabelId) -> Verdict,
) -> Ledger {
    let mut ledger = Ledger::default();
    while let Some(question) = guide.plan(strategy, &ledger, None).questions.first() {
        reply(&mut ledger, question, |label| verdict(question, label));
        assert!(ledger.entries().len() <= 12 * guide.atlas().len(), "the questions never end");
    }
    ledger
}

#[test]
fn tiles_run_evenly_from_typical_members_to_outliers() {
    let members: Vec<ItemId> = (0..360).map(ItemId).collect();
    let question = Question::sampling(&members, Reason::Group);
    assert!(question.shown().eq((5..360).step_by(10).map(ItemId)));
    assert_eq!((question.size(), question.members()), (360, items(0..360)));
}

#[test]
fn tiny_and_uniform_collections_get_wholly_labelled() {
    for embedding in [
        Array2::zeros((1, 1)),
        noise(2, 2, 0),
        Array2::zeros((50, 1)),
        Array2::from_elem((90, 4), 0.5),
    ] {
        let guide = guide_over(embedding);
        for strategy in [Strategy::Guided, HCGL] {
            let ledger = exhaust(&guide, strategy, |_, label| all_named(label));
            assert!(guide.atlas().items().all(|item| ledger.labeling().get(item).is_some()));
        }
    }
}

#[test]
fn questions_end_for_a_person_who_never_names_anything() {
    let (guide, _) = clouds(&[20, 20], 1.0);
    for strategy in [Strategy::Guided, HCGL] {
        exhaust(&guide, strategy, |_, _| Verdict::Mixed);
        exhaust(&guide, strategy, |_, _| Verdict::Skipped);
        exhaust(&guide, strategy, |question, label| Verdict::Named {
            label,
            left_out: question.shown().collect(),
        });
    }
}

#[test]
fn a_skipped_group_comes_back_last() {
    let (guide, _) = clouds(&[60, 60], 1.0);
    let first = guide.plan(Strategy::Guided, &Ledger::default(), None).questions.remove(0);
    let ledger = exhaust(&guide, Strategy::Guided, |question, label| {
        if question.planned_at == Some(0) { Verdict::Skipped } else { all_named(label) }
    });
    let returns: Vec<bool> = ledger
        .answers()
        .skip(1)
        .map(|answer| answer.members().overlap(&first.members()) > 0)
        .collect();
    assert!(returns.is_sorted() && returns.contains(&true));
}

#[test]
fn hcgl_asks_the_peaks_by_falling_change_except_those_that_inherit() {
    let (guide, _) = clouds(&[40, 40, 40], 2.0);
    let (tree, change) = (guide.atlas().tree(), guide.atlas().change());
    let mut peaks: Vec<_> = (tree.nodes())
        .filter(|&node| {
            let mut relatives = tree.children(node).into_iter().flatten().chain(tree.parent(node));
            relatives.all(|other| change[node.index()] > change[other.index()])
        })
        .collect();
    peaks.sort_by(|a, b| change[b.index()].total_cmp(&change[a.index()]));
    assert!(peaks.len() > 20);

    let (mut ledger, mut labelled) = (Ledger::default(), ItemSet::new());
    let next = |ledger: &Ledger| {
        hcgl_questions(guide.atlas(), Order::Delta, 0, ledger, None).into_iter().next()
    };
    for members in peaks.iter().map(|&node| items(tree.members(node).iter().copied())) {
        if members.overlap(&labelled) < members.len() {
            let question = next(&ledger).unwrap();
            assert_eq!(question.members(), members);
            reply(&mut ledger, &question, all_named);
            labelled.add_all(&members);
        }
    }
    assert_eq!(next(&ledger), None);
}

#[test]
fn hcgl_by_size_starts_with_the_largest_peak_and_minds_the_least_size() {
    let (guide, _) = clouds(&[40, 40, 40], 2.0);
    let plan = |order, least_size| {
        hcgl_questions(guide.atlas(), order, least_size, &Ledger::default(), None)
    };
    let largest = plan(Order::Size, 0)[0].size() as u32;
    assert_eq!(plan(Order::Delta, largest)[0].size() as u32, largest);
    assert_eq!(plan(Order::Delta, largest + 1), []);
}

#[test]
fn copies_are_grouped_but_a_slow_drift_is_not_one_group() {
    let mut embedding = noise(100, 32, 3);
    for copy in [7, 50] {
        let row = &embedding.row(3) + 0.02 * &embedding.row(copy);
        embedding.row_mut(copy).assign(&row);
    }
    let (from, to) = (embedding.row(0).to_owned(), embedding.row(1).to_owned());
    for step in 0..40 {
        let along = (step + 10) as f32 / 60.0;
        embedding.row_mut(60 + step).assign(&((1.0 - along) * &from + along * &to));
    }
    embedding.rows_mut().into_iter().for_each(|row| _ = normalise(row.into_slice().unwrap()));
    let guide = guide_over(embedding);

    let groups = guide.near_duplicates();
    assert!(groups.contains(&[3, 7, 50].map(ItemId).to_vec()));
    assert!(groups.iter().all(|group| group.len() < 20));
    assert_eq!(ItemSet::from_iter(guide.similar_to(ItemId(3)).into_iter().take(2)), items([7, 50]));
}

#[test]
fn two_thousand_labels_each_get_their_predictions() {
    let (guide, truth) = clouds(&[2; 2000], 0.1);
    let mut ledger = Ledger::default();
    let mut edit = ledger.edit();
    for class in 0..2000 {
        let label = edit.label(&class.to_string(), None).unwrap();
        edit.push(Change::Assign { items: items([2 * class]), label, source: Source::Imported })
            .unwrap();
    }
    ledger.record(0, Action::Do(edit.finish()));
    let plan = guide.plan(Strategy::Guided, &ledger, None);
    for item in guide.atlas().items() {
        let label = plan.predictions.label_or_prediction(item, ledger.labeling()).unwrap();
        assert_eq!(ledger.labels().name(label), truth[item.index()].to_string());
    }
}

#[test]
fn any_log_gives_a_sound_plan() {
    // The log names more items than the atlas covers, as it does while images are being read.
    let (guide, _) = clouds(&[25, 25], 2.0);
    proptest!(seeded_cases(100), |(ledger in any_ledger(60), removed in 0..50_u32)| {
        let mut ledger = ledger;
        ledger.record(0, Action::Do(Change::Remove { items: items([removed]) }.into()));
        let labeling = ledger.labeling();
        for strategy in [Strategy::Guided, HCGL] {
            let plan = guide.plan(strategy, &ledger, None);
            let mut asked = items([removed]);
            for question in &plan.questions {
                prop_assert!((1..=MAX_TILES).contains(&question.tiles.len()));
                prop_assert_eq!(asked.overlap(&question.members()), 0);
                asked.add_all(&question.members());
            }


            let has_labels = labeling.labelled().any(|(item, _)| guide.atlas().covers(item));
            for item in guide.atlas().items().filter(|&item| labeling.rejected(item).count() == 0) {
                let prediction = plan.predictions.likeliest(item, labeling);
                prop_assert_eq!(prediction.is_some(), has_labels);
                prop_assert!(prediction.is_none_or(|it| (0.0..=1.0).contains(&it.confidence)));
                prop_assert!((0.0..=1.0).contains(&plan.predictions.doubt(item)));
            }
        }
    });
}
