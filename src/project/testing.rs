//! Builders and random histories for tests.

use proptest::prelude::*;

use super::*;

pub fn items(numbers: impl IntoIterator<Item = u32>) -> ItemSet {
    numbers.into_iter().map(ItemId).collect()
}

/// A stand-in image whose hash is made from `content`.
pub fn image(content: u32) -> Image {
    let mut hash = [0; 32];
    hash[..4].copy_from_slice(&content.to_be_bytes());
    Image { hash: ContentHash(hash), width: 4, height: 3, captured_s: None, file: None }
}

/// One drop of files, each a path and its content.
pub fn arrival<'a>(drop: u32, files: impl IntoIterator<Item = (&'a str, u32)>) -> Arrival {
    let read = |(path, content): (&str, u32)| ArrivedFile {
        path: path.to_owned(),
        outcome: Outcome::Read(image(content)),
    };
    Arrival { drop: DropId(drop), files: files.into_iter().map(read).collect() }
}

/// Records the change that `make` builds for the label at `path`, which is made if it is new.
pub fn with_label(ledger: &mut Ledger, path: &str, make: impl FnOnce(LabelId) -> Change) {
    let mut edit = ledger.edit();
    let label = edit.label_path(path).unwrap();
    edit.push(make(label)).unwrap();
    ledger.record(0, Action::Do(edit.finish()));
}

pub fn named(label: LabelId, shown: &[u32], unseen: &[u32], left_out: &[u32]) -> Change {
    Change::Answer(Answer {
        shown: shown.iter().copied().map(ItemId).collect(),
        unseen: items(unseen.iter().copied()),
        own_labels: Vec::new(),
        verdict: Verdict::Named { label, left_out: items(left_out.iter().copied()) },
    })
}

/// Any history of answers, label edits, undo and redo over the first `item_count` items.
pub fn any_ledger(item_count: u32) -> impl Strategy<Value = Ledger> {
    let name = || prop::sample::select(&["cat", "Dog", "a > b", "a > c", "b > d", "=1+1", "é,\""]);
    let group = prop::collection::btree_set(0..item_count, 1..8).prop_map(Vec::from_iter);
    prop::collection::vec((0..14_u8, name(), name(), group), 0..40).prop_map(|moves| {
        let mut ledger = Ledger::default();
        for (kind, first, second, group) in moves {
            if let Ok(action) = action(&ledger, kind, [first, second], &group) {
                ledger.record(0, action);
            }
        }
        ledger
    })
}

fn action(
    ledger: &Ledger,
    kind: u8,
    names: [&str; 2],
    group: &[u32],
) -> Result<Action, LabelError> {
    let mut edit = ledger.edit();
    let id = edit.label_path(names[0])?;
    let (shown, unseen) = group.split_at(group.len().div_ceil(2));
    let items = items(group.iter().copied());
    let change = match kind {
        0 | 1 => return Ok(Action::Undo),
        2 => return Ok(Action::Redo),
        3 => Change::RenameLabel { id, name: LabelName::new(&names[1].replace('>', "or"))? },
        4 => Change::MergeLabels { from: id, into: edit.label_path(names[1])? },
        5 => Change::MoveLabel { id, parent: Some(edit.label_path(names[1])?) },
        6 => Change::DeleteLabel { id },
        7 => Change::Unlabel { items },
        8 => Change::Assign { items, label: id, source: Source::Imported },
        9 => Change::Assign { items, label: id, source: Source::Accepted },
        10 => named(id, shown, unseen, &shown[..1]),
        _ => named(id, shown, unseen, &[]),
    };
    edit.push(change)?;
    Ok(Action::Do(edit.finish()))
}
