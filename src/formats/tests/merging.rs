use proptest::prelude::*;

use super::*;
use crate::formats::{Disagreement, ExportOptions, ImportPreview, csv, json};
use crate::present::import::changes_anything;
use crate::project::testing::{any_ledger, named};
use crate::project::{ItemId, LabelError};

fn numbered(count: u32) -> Project {
    Project::new(&(0..count).map(|number| format!("{number}.jpg")).collect::<Vec<_>>())
}

#[test]
fn an_import_shows_what_it_will_do_and_is_one_undo() {
    let mut project = numbered(7);
    project.assign("cat", Source::Seen, [1, 2, 3]);
    project.assign("cat", Source::Inherited, [4]);
    project.assign("dog > pug", Source::Seen, [5]);
    with_label(&mut project.ledger, "cat", |cat| named(cat, &[6], &[], &[6]));
    let before = project.ledger.labeling().clone();
    let rows =
        "0.jpg,fox\n1.jpg,Cat \n2.jpg,dog\n3.jpg,dog\n4.jpg,dog\n5.jpg,dog\n6.jpg,cat\n9.jpg,cat";
    let import = project.read("a.csv", rows);

    let disagreement =
        |item| Disagreement { item: ItemId(item), mine: LabelId(0), theirs: "dog".into() };
    let expected = ImportPreview {
        new_labels: 1,
        newly_labelled: 1,
        agreeing: 2,
        replaced: 1,
        ruled_out: 1,
        disagreements: vec![disagreement(2), disagreement(3)],
        unmatched: 1,
        unmatched_examples: vec!["9.jpg".into()],
        ..ImportPreview::default()
    };
    let preview = import.preview(&project.ledger);
    assert_eq!(ImportPreview { labels: Vec::new(), passed_over: [].into(), ..preview }, expected);
    project.apply(&import, &items([3, 5]));
    assert_eq!(project.labels(), ["fox", "cat", "cat", "dog", "dog", "dog/pug", ""]);
    project.ledger.record(0, Action::Undo);
    assert_eq!(project.ledger.labeling(), &before);
}

#[test]
fn a_mistyped_parent_in_json_is_named_and_makes_no_label() {
    let (mut theirs, mine) = (numbered(1), numbered(1));
    theirs.assign("car > sedan", Source::Seen, [0]);
    let text = String::from_utf8(json::export(&theirs.snapshot(), None)).unwrap();
    let with_parent = |name| text.replace(r#""parent": "car""#, &format!(r#""parent": "{name}""#));

    assert_eq!(mine.fresh_with(&mine.read("a.json", with_parent("Car "))).labels(), ["car/sedan"]);
    assert_eq!(
        mine.try_read("a.json", with_parent("cra")),
        Err(ImportError::UnlistedParent { label: "sedan".into(), parent: "cra".into() })
    );
}

#[test]
fn json_goes_by_content_and_keeps_the_numbers_that_were_never_used() {
    let mut theirs = numbered(2);
    theirs.assign("car > sedan", Source::Seen, [0]);
    theirs.assign("bus", Source::Inherited, [1]);
    let mut mine = Project::new(&["renamed/x.jpg", "0.jpg"]);
    with_label(&mut mine.ledger, "gone", |id| Change::DeleteLabel { id });
    mine.apply(&mine.read("a.json", json::export(&theirs.snapshot(), None)), &ItemSet::new());

    assert_eq!(mine.labels(), ["car/sedan", "bus"]);
    assert_eq!(mine.sources(), [Some(Source::Imported), Some(Source::Inherited)]);
    let numbers = ["sedan", "bus", "car"].map(|name| mine.ledger.labels().find(name).unwrap().0);
    assert_eq!(numbers, [1, 2, 3]);
}

#[test]
fn a_tree_adopts_loose_labels_and_leaves_placed_ones() {
    let mut project = numbered(2);
    project.assign("sedan", Source::Seen, [0]);
    project.assign("big > van", Source::Seen, [1]);
    let import = Import::from_names("car\n  sedan\n  van\n    big").unwrap();
    assert_eq!(import.preview(&project.ledger).moved_labels, 1);
    project.apply(&import, &ItemSet::new());
    assert_eq!(project.labels(), ["car/sedan", "big/van"]);
}

#[test]
fn more_labels_than_fit_are_refused_in_the_preview() {
    let mut project = numbered(1);
    project.assign("cat", Source::Seen, [0]);
    let names: String = (0..2_000).map(|number| format!("kind {number}\n")).collect();
    let preview = Import::from_names(&names).unwrap().preview(&project.ledger);
    assert_eq!(preview.refusal, Some(LabelError::TooMany));
}

/// Hatchbacks under `car` and a bus, and their CSV in which one image has been made a bus by hand.
fn edited(item: usize) -> (Project, String) {
    let mut project = numbered(4);
    project.assign("car > hatchback", Source::Seen, [0, 1]);
    project.assign("hatchback", Source::Inherited, [2]);
    project.assign("bus", Source::Seen, [3]);
    let text =
        String::from_utf8(csv::export(&project.snapshot(), ExportOptions::EVERYTHING)).unwrap();
    let row = text.lines().nth(item + 1).unwrap();
    let edited = text.replace(row, &row.replace("hatchback", "bus"));
    (project, edited)
}

#[test]
fn a_label_that_was_changed_by_hand_is_one_disagreement_and_moves_no_class() {
    let (mut project, text) = edited(0);
    let only_that_row = Vec::from_iter(text.lines().take(2)).join("\n");
    for text in [&text, &only_that_row] {
        let preview = project.read("a.csv", text).preview(&project.ledger);
        assert!(preview.disagreements.len() == 1 && !changes_anything(&preview), "{preview:?}");
    }
    let elsewhere = numbered(4);
    assert_eq!(
        elsewhere.fresh_with(&elsewhere.read("a.csv", &text)).labels()[..2],
        ["bus", "car/hatchback"]
    );
    project.apply(&project.read("a.csv", &text), &items([0]));
    assert_eq!(project.labels(), ["bus", "car/hatchback", "car/hatchback", "bus"]);
}

#[test]
fn an_inherited_label_that_was_changed_by_hand_is_a_correction_but_an_old_one_is_not() {
    let (mut project, text) = edited(2);
    project.apply(&project.read("a.csv", &text), &ItemSet::new());
    assert_eq!((&*project.labels()[2], project.sources()[2]), ("bus", Some(Source::Imported)));

    let (mut project, _) = edited(2);
    let old = csv::export(&project.snapshot(), ExportOptions::EVERYTHING);
    project.assign("bus", Source::Inherited, [2]);
    project.apply(&project.read("a.csv", old), &ItemSet::new());
    assert_eq!((&*project.labels()[2], project.sources()[2]), ("bus", Some(Source::Inherited)));
}

proptest! {
    #[test]
    fn merging_does_what_the_preview_says(mine in any_ledger(10), theirs in any_ledger(10), take: bool) {
        let theirs = Project { ledger: theirs, ..numbered(10) };
        let mut mine = Project { ledger: mine, ..numbered(10) };
        let before = mine.ledger.labeling().clone();
        let import = mine.read("a.json", json::export(&theirs.snapshot(), None));
        let preview = import.preview(&mine.ledger);
        prop_assert_eq!(changes_anything(&preview), !import.step(&mine.ledger, &ItemSet::new()).unwrap().changes.is_empty());
        mine.apply(&import, &if take { items(0..10) } else { ItemSet::new() });

        let after = mine.ledger.labeling();
        prop_assert_eq!(after.labelled().count(), before.labelled().count() + preview.newly_labelled);
        let mut replaced = 0;
        for (item, old) in before.labelled() {
            let new = after.label(item).unwrap();
            if let Some(disagreement) = preview.disagreements.iter().find(|found| found.item == item) {
                let theirs = after.labels().find(&disagreement.theirs).unwrap();
                prop_assert_eq!(new, if take { theirs } else { old.label });
            } else if new != old.label {
                prop_assert!(old.source < Source::Imported);
                replaced += 1;
            }
        }
        prop_assert_eq!(replaced, preview.replaced);
    }
}
