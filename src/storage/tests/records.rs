//! The bytes that released versions wrote.

use serde::de::DeserializeOwned;

use crate::project::testing::{arrival, items, named};
use crate::project::*;
use crate::storage::{Record, StoredError};

/// What released versions wrote. These never change: a new version adds its own.
const VERSION_1_LOG: &str = "\
        018080808080200011000303666f780104010303666f78020300030304040305020201123a30000001000000\
        01000000100000007011000003123a3000000100000000000000100000000100050101083a30000000000000\
        01010301050101083a300000000000000101030207123a300000010000000000000010000000050008123a30\
        000001000000000000001000000006000a01320b0109123a30000001000000000000001000000007000c0801\
        80800480800280400306083a30000000000000030306083a30000000000000030206083a3000000000000003\
        0106083a3000000000000003008080808080200180808080802002";
const VERSION_1_LATER_CHANGES: &str = "\
        01040d02320e083a300000000000000f08020002100102083a30000000000000000003083a30000000000000\
        010303123a3000000100000000000000100000000200";
const VERSION_1_ARRIVAL: &str = "\
        01020307612f622e6a7067000000000900000000000000000000000000000000000000000000000000000000\
        040300016301070707070707070707070707070707070707070707070707070707070707070701630206456d\
        7074792e";

#[test]
fn every_kind_of_entry_that_version_1_wrote_still_opens() {
    let (id, other, name) = (LabelId(3), LabelId(4), LabelName::new("fox").unwrap());
    let unnamed = |verdict| {
        Change::Answer(Answer {
            shown: vec![ItemId(1)],
            unseen: items([]),
            own_labels: vec![(ItemId(1), id)],
            verdict,
        })
    };
    let mut changes = vec![
        Change::CreateLabel { id, name: name.clone(), parent: Some(other) },
        Change::RenameLabel { id, name },
        Change::MoveLabel { id, parent: None },
        Change::MergeLabels { from: id, into: other },
        Change::DeleteLabel { id },
        named(id, &[2, 1], &[70_000], &[1]),
        unnamed(Verdict::Mixed),
        unnamed(Verdict::Skipped),
        Change::Unlabel { items: items([5]) },
        Change::Remove { items: items([6]) },
        Change::FinalCut(Layer { number: 1, regions_per_image: 50 }),
        Change::OnRegions { layer: 1, change: Box::new(Change::Restore { items: items([7]) }) },
        Change::Paint { image: ImageId(8), stroke: Stroke::new(&[[0.5, 0.25]], 0.125), label: id },
    ];
    changes.extend(Source::STRONGEST_FIRST.map(|source| Change::Assign {
        items: items([]),
        label: id,
        source,
    }));
    let log = [Action::Do(Step { changes }), Action::Undo, Action::Redo]
        .map(|action| Entry { time_ms: 1 << 40, action });
    assert_eq!(version_1::<[Entry; 3]>(VERSION_1_LOG), log);
}

#[test]
fn the_changes_that_version_1_gained_still_open() {
    let Change::Answer(answer) = named(LabelId(3), &[2], &[], &[]) else { unreachable!() };
    let changes = vec![
        Change::Cut(Layer { number: 2, regions_per_image: 50 }),
        Change::Clear { items: items([]) },
        Change::Erase { image: ImageId(8), strokes: vec![0, 2] },
        Change::Carried { answer, labels: vec![(LabelId(3), Source::Seen, items([2]))] },
    ];
    assert_eq!(version_1::<Vec<Change>>(VERSION_1_LATER_CHANGES), changes);
}

#[test]
fn every_kind_of_arrival_that_version_1_wrote_still_opens() {
    let mut arrival = arrival(2, [("a/b.jpg", 9)]);
    let outcomes =
        [Outcome::Known(ContentHash([7; 32])), Outcome::Skipped { reason: "Empty.".into() }];
    arrival.files.extend(outcomes.map(|outcome| ArrivedFile { path: "c".into(), outcome }));
    assert_eq!(Arrival::decode(hex::decode(VERSION_1_ARRIVAL).unwrap()), Ok(arrival));
}

#[test]
fn a_record_of_a_later_version_is_told_from_a_damaged_one() {
    let mut bytes = arrival(0, [("a.jpg", 1)]).encode();
    assert_eq!(Arrival::decode(bytes[..5].to_vec()), Err(StoredError::Damaged));
    bytes[0] += 1;
    assert_eq!(Arrival::decode(bytes), Err(StoredError::Newer));
}

/// Several entries or changes, packed like one record.
fn version_1<T: DeserializeOwned>(text: &str) -> T {
    postcard::from_bytes::<(u16, T)>(&hex::decode(text).unwrap()).unwrap().1
}
