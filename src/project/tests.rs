use proptest::prelude::*;

use super::Source::{Accepted, Imported, Inherited, Seen};
use super::testing::*;
use super::*;
use crate::storage::Encoded;

fn answer(ledger: &mut Ledger, path: &str, shown: &[u32], unseen: &[u32], left_out: &[u32]) {
    with_label(ledger, path, |label| named(label, shown, unseen, left_out));
}

fn assign(ledger: &mut Ledger, path: &str, item: u32, source: Source) {
    with_label(ledger, path, |label| Change::Assign { items: items([item]), label, source });
}

fn held(ledger: &Ledger, item: u32) -> Option<(&str, Source)> {
    let assignment = ledger.labeling().get(ItemId(item))?;
    Some((ledger.labels().name(assignment.label), assignment.source))
}

#[test]
fn a_weaker_source_never_replaces_a_stronger() {
    for old in Source::STRONGEST_FIRST {
        for new in Source::STRONGEST_FIRST {
            let mut ledger = Ledger::default();
            assign(&mut ledger, "old", 0, old);
            assign(&mut ledger, "new", 0, new);
            let expected = if new >= old { ("new", new) } else { ("old", old) };
            assert_eq!(held(&ledger, 0), Some(expected));
        }
    }
    assert!(Seen > Imported && Imported > Accepted && Accepted > Inherited);
}

#[test]
fn a_smaller_groups_inheritance_outlasts_a_larger_ones() {
    let mut ledger = Ledger::default();
    answer(&mut ledger, "fox", &[0], &[1], &[]);
    answer(&mut ledger, "empty", &[2], &[0, 1, 3], &[]);
    assert_eq!(held(&ledger, 0), Some(("fox", Seen)));
    assert_eq!(held(&ledger, 1), Some(("fox", Inherited)));
    assert_eq!(held(&ledger, 3), Some(("empty", Inherited)));
    answer(&mut ledger, "deer", &[4], &[3], &[]);
    assert_eq!(held(&ledger, 3), Some(("deer", Inherited)));
}

#[test]
fn a_corrected_group_passes_nothing_on() {
    let mut ledger = Ledger::default();
    answer(&mut ledger, "empty", &[0, 1], &[2], &[1]);
    assert_eq!([0, 1, 2].map(|item| held(&ledger, item)), [Some(("empty", Seen)), None, None]);

    assign(&mut ledger, "fox", 9, Seen);
    let fox = ledger.labels().find("fox").unwrap();
    with_label(&mut ledger, "empty", |label| {
        let Change::Answer(answer) = named(label, &[3, 4], &[5], &[]) else { unreachable!() };
        Change::Answer(Answer { own_labels: vec![(ItemId(4), fox)], ..answer })
    });
    let expected = [Some(("empty", Seen)), Some(("fox", Seen)), None];
    assert_eq!([3, 4, 5].map(|item| held(&ledger, item)), expected);
}

#[test]
fn a_tile_left_out_loses_that_label_and_does_not_inherit_it_again() {
    let mut ledger = Ledger::default();
    answer(&mut ledger, "empty", &[0], &[1], &[]);
    answer(&mut ledger, "empty", &[1, 2], &[], &[1]);
    answer(&mut ledger, "empty", &[3], &[1], &[]);
    assert_eq!(held(&ledger, 1), None);
    answer(&mut ledger, "empty", &[1], &[], &[]);
    assert_eq!(held(&ledger, 1), Some(("empty", Seen)));
}

#[test]
fn car_replaces_sedan_only_once_the_label_is_taken_off() {
    let mut ledger = Ledger::default();
    answer(&mut ledger, "car > sedan", &[0], &[], &[]);
    answer(&mut ledger, "car", &[0], &[], &[]);
    assert_eq!(held(&ledger, 0), Some(("sedan", Seen)));
    ledger.record(0, Action::Do(Change::Unlabel { items: items([0]) }.into()));
    answer(&mut ledger, "car", &[0], &[], &[]);
    assert_eq!(held(&ledger, 0), Some(("car", Seen)));
}

#[test]
fn merging_and_deleting_hand_items_on() {
    let mut ledger = Ledger::default();
    answer(&mut ledger, "car > sedan", &[0], &[], &[]);
    answer(&mut ledger, "saloon", &[1], &[], &[]);
    let into = ledger.labels().find("sedan").unwrap();
    with_label(&mut ledger, "saloon", |from| Change::MergeLabels { from, into });
    assert_eq!(held(&ledger, 1), Some(("sedan", Seen)));
    with_label(&mut ledger, "sedan", |id| Change::DeleteLabel { id });
    assert_eq!(held(&ledger, 1), Some(("car", Seen)));
    with_label(&mut ledger, "car", |id| Change::DeleteLabel { id });
    assert_eq!(held(&ledger, 1), None);
}

#[test]
fn a_labels_number_is_never_reused() {
    let mut ledger = Ledger::default();
    answer(&mut ledger, "cat", &[0], &[], &[]);
    ledger.record(0, Action::Undo);
    answer(&mut ledger, "dog", &[0], &[], &[]);
    assert_eq!(ledger.labels().find("dog"), Some(LabelId(1)));
}

#[test]
fn names_match_as_people_type_them() {
    let mut edit = Ledger::default().edit();
    let cafe = edit.label_path("Café noir").unwrap();
    assert_eq!(edit.label_path(" cafe\u{301}  NOIR\n"), Ok(cafe));
    let markup = edit.label_path("<b>bold</b>").unwrap();
    assert_eq!(edit.labels().name(markup), "<b>bold</b>");
    assert_eq!(edit.label_path(" "), Err(LabelError::EmptyName));
    assert_eq!(edit.label_path(&"x".repeat(201)), Err(LabelError::LongName));
}

#[test]
fn paths_nest_labels_and_refuse_contradictions() {
    let mut edit = Ledger::default().edit();
    let sedan = edit.label_path("sedan").unwrap();
    assert_eq!(edit.label_path("vehicle > sedan"), Ok(sedan));
    assert_eq!(edit.label_path("vehicle > car > sedan"), Ok(sedan));
    let lineage: Vec<&str> =
        edit.labels().lineage(sedan).map(|id| edit.labels().name(id)).collect();
    assert_eq!(lineage, ["sedan", "car", "vehicle"]);
    assert!(matches!(edit.label_path("sedan > vehicle"), Err(LabelError::Cycle(_))));
    assert!(matches!(edit.label_path("boat > sedan"), Err(LabelError::PlacedElsewhere { .. })));
}

#[test]
fn an_image_is_its_bytes_not_its_path() {
    let first = arrival(0, [("a.jpg", 1), ("copy.jpg", 1)]);
    let second = arrival(1, [("a.jpg", 2), ("copy.jpg", 1)]);
    let catalog: Catalog = [first, second].into_iter().collect();
    let paths = |item| -> Vec<(&str, u32)> {
        catalog.paths(ImageId(item)).iter().map(|at| (at.path.as_str(), at.drop.0)).collect()
    };
    assert_eq!(catalog.len(), 2);
    assert_eq!(paths(0), [("a.jpg", 0), ("copy.jpg", 0)]);
    assert_eq!(paths(1), [("a.jpg", 1)]);
}

#[test]
fn items_keep_their_numbers_when_an_earlier_image_gains_one() {
    let mut catalog: Catalog =
        [arrival(0, [("a.jpg", 1), ("b.jpg", 2), ("c.jpg", 3)])].into_iter().collect();
    let id = CollectionId::Regions(Layer { number: 0, regions_per_image: 2 });
    catalog.add_items(id, ItemBlock::of_regions(0, &[1, 2]));
    let late = Item { image: ImageId(0), part: Part::Region(1) };
    catalog.add_items(id, ItemBlock { items: vec![late], images_covered: 2 });
    let regions = catalog.items(id);
    let places = Vec::from_iter(regions.ids().map(|it| (regions.path(it), regions.get(it).part)));
    let expected = [("a.jpg", 0), ("b.jpg", 0), ("b.jpg", 1), ("a.jpg", 1)];
    assert_eq!(places, expected.map(|(path, number)| (path, Part::Region(number))));
    assert_eq!(regions.in_image(ImageId(0)), [ItemId(0), ItemId(3)]);
    assert_eq!((regions.in_image(ImageId(2)).len(), regions.images_covered()), (0, 2));
}

proptest! {
    #[test]
    fn a_reload_gives_the_same_labels(ledger in any_ledger(20)) {
        let reloaded: Ledger =
            ledger.entries().iter().map(|entry| Encoded::new(entry).open().unwrap()).collect();
        prop_assert_eq!(reloaded.labeling(), ledger.labeling());
        prop_assert_eq!(reloaded.next_to_redo(), ledger.next_to_redo());
    }

    #[test]
    fn undo_leaves_no_trace_and_redo_restores_everything(mut ledger in any_ledger(20)) {
        let before = ledger.labeling().clone();
        let kept = ledger.steps().len() / 2;
        let undone = ledger.steps().len() - kept;
        let never_done: Ledger = (ledger.steps().take(kept))
            .map(|step| Entry { time_ms: 0, action: Action::Do(step.clone()) })
            .collect();
        (0..undone).for_each(|_| ledger.record(0, Action::Undo));
        prop_assert_eq!(ledger.labeling(), never_done.labeling());
        (0..undone).for_each(|_| ledger.record(0, Action::Redo));
        prop_assert_eq!(ledger.labeling(), &before);
    }

    #[test]
    fn labels_stay_a_tree_and_items_point_into_it(ledger in any_ledger(20)) {
        let labels = ledger.labels();
        prop_assert_eq!(labels.outline().len(), labels.len());
        for (id, label) in labels.iter() {
            prop_assert_eq!(labels.find(label.name.as_str()), Some(id));
        }
        for (_, assignment) in ledger.labeling().labelled() {
            prop_assert!(labels.get(assignment.label).is_some());
        }
    }
}
