//! Steps of the log in words: what an undo took back, and what deleting would lose.

use super::text::{count, list};
use crate::project::{Action, Change, ItemKind, ItemSet, LabelId, Ledger, Source, Step, Verdict};

/// A step of the project's log, as a phrase that can follow "Took back".
pub fn describe(step: &Step, ledger: &Ledger) -> String {
    if let Some(layer) = step.new_layer() {
        return format!("the cut into {} regions an image", layer.regions_per_image);
    }
    if let Some(placement) = step.placement() {
        let is_move = step.changes.iter().any(|it| matches!(it, Change::OnBoxes(_)));
        return match placement.import {
            None if placement.rows.len() == 1 => {
                format!("{} a box", if is_move { "moving" } else { "drawing" })
            }
            _ => format!("the import of {}", count(placement.items().len(), "box")),
        };
    }
    // An image's parts follow it, so the step is about those only if it is about no image.
    let phrase = |kind: ItemKind| {
        let changes = Vec::from_iter(step.changes.iter().filter_map(|change| match change {
            Change::OnRegions { change, .. } => (kind == ItemKind::Region).then_some(&**change),
            Change::OnBoxes(change) => (kind == ItemKind::Box).then_some(&**change),
            change => (kind == ItemKind::Image).then_some(change),
        }));
        about_items(&changes, kind.traits().noun, ledger)
    };
    (ItemKind::ALL.into_iter().find_map(phrase))
        .or_else(|| about_labels(&step.changes, ledger))
        .unwrap_or_else(|| "a change".to_owned())
}

fn about_items(changes: &[&Change], noun: &str, ledger: &Ledger) -> Option<String> {
    let (mut assigned, mut labels, mut strongest) = (ItemSet::new(), Vec::new(), None);
    for change in changes {
        if let Change::Assign { items, label, source } = change {
            assigned.add_all(items);
            labels.push(*label);
            strongest = strongest.max(Some(*source));
        }
    }
    labels.dedup();
    let counted = |items: &ItemSet| count(items.len(), noun);
    changes.iter().rev().find_map(|change| {
        Some(match change {
            Change::Answer(answer) => {
                let said = match answer.verdict {
                    Verdict::Named { label, .. } => quoted(label, ledger),
                    Verdict::Mixed => "“Mixed”".to_owned(),
                    Verdict::Skipped => "“Skip”".to_owned(),
                };
                format!("the answer {said} for {}", count(answer.size(), noun))
            }
            Change::Assign { .. } => match (labels.as_slice(), strongest) {
                (_, Some(Source::Imported)) => {
                    format!("the imported labels of {}", counted(&assigned))
                }
                ([label], _) => format!("{} for {}", quoted(*label, ledger), counted(&assigned)),
                _ => format!("the labels of {}", counted(&assigned)),
            },
            Change::Unlabel { items } => format!("taking the label off {}", counted(items)),
            Change::Clear { items } => format!("clearing {}", counted(items)),
            Change::Remove { items } => format!("removing {}", counted(items)),
            Change::Restore { items } => format!("bringing back {}", counted(items)),
            Change::Paint { label, .. } => format!("a brush stroke of {}", quoted(*label, ledger)),
            Change::Erase { strokes, .. } => {
                format!("erasing {}", count(strokes.len(), "brush stroke"))
            }
            _ => return None,
        })
    })
}

fn about_labels(changes: &[Change], ledger: &Ledger) -> Option<String> {
    let made = changes.iter().filter(|change| matches!(change, Change::CreateLabel { .. })).count();
    let edited = changes.iter().find(|change| !matches!(change, Change::CreateLabel { .. }));
    let name = |label: &LabelId| quoted(*label, ledger);
    Some(match edited.or(changes.first())? {
        Change::CreateLabel { id, .. } if made == 1 => format!("the new label {}", name(id)),
        Change::CreateLabel { .. } => count(made, "new label"),
        Change::RenameLabel { name, .. } => format!("renaming a label to “{name}”"),
        Change::DescribeLabel { id, .. } => format!("the description of {}", name(id)),
        Change::MoveLabel { id, .. } => format!("moving {} in the tree", name(id)),
        Change::MergeLabels { from, into } => format!("merging {} into {}", name(from), name(into)),
        Change::DeleteLabel { id } => format!("deleting the label {}", name(id)),
        _ => return None,
    })
}

/// The label's name, or the last that it had.
fn quoted(label: LabelId, ledger: &Ledger) -> String {
    let steps = ledger.entries().iter().filter_map(|entry| match &entry.action {
        Action::Do(step) => Some(step),
        Action::Undo | Action::Redo => None,
    });
    let mut names = steps.flat_map(|step| &step.changes).filter_map(|change| match change {
        Change::CreateLabel { id, name, .. } | Change::RenameLabel { id, name } => {
            (*id == label).then_some(name)
        }
        _ => None,
    });
    let name = ledger.labels().get(label).map(|it| &it.name).or_else(|| names.next_back());
    format!("“{}”", name.map_or("", |name| name.as_str()))
}

/// All the work that a project's log holds, such as "3 labels and 40 labelled regions".
pub fn work_in(ledger: &Ledger) -> Option<String> {
    let labelled =
        counted_in_each(ledger, |_| true).map(|(size, noun)| (size, format!("labelled {noun}")));
    let strokes = ledger.strokes().values().map(Vec::len).sum();
    let parts = [(ledger.labels().len(), "label".to_owned())]
        .into_iter()
        .chain(labelled)
        .chain([(strokes, "brush stroke".to_owned())]);
    let parts =
        Vec::from_iter(parts.filter(|part| part.0 > 0).map(|(size, noun)| count(size, &noun)));
    (!parts.is_empty()).then(|| list(&parts))
}

/// How many items of each collection have a label that passes the test, and what they are called.
fn counted_in_each(
    ledger: &Ledger,
    test: impl Fn(LabelId) -> bool,
) -> impl Iterator<Item = (usize, &'static str)> {
    ledger.collections().map(move |id| {
        let view = id.view_all(ledger);
        let said = view.labeling();
        let broad = said.broadly_labelled().filter_map(|item| said.broad(item));
        let passing =
            said.labelled().map(|(_, held)| held.label).chain(broad).filter(|&it| test(it));
        (passing.count(), id.kind().traits().noun)
    })
}

/// What deleting a label would do, in whole sentences.
pub fn deleting(label: LabelId, ledger: &Ledger) -> String {
    let labels = ledger.labels();

    let strokes = ledger.strokes().values().flatten().filter(|it| it.label == label).count();
    let holders = counted_in_each(ledger, |held| held == label).chain([(strokes, "brush stroke")]);
    let holders =
        Vec::from_iter(holders.filter(|it| it.0 > 0).map(|(size, noun)| count(size, noun)));
    let parent = labels.parent(label).map(|parent| format!("“{}”", labels.name(parent)));
    let own = match (&parent, holders.is_empty()) {
        (_, true) => "Nothing has just this label.".to_owned(),
        (Some(parent), false) => format!("{} will become {parent}.", list(&holders)),
        (None, false) => format!("{} will lose it.", list(&holders)),
    };
    match labels.iter().filter(|(_, other)| other.parent == Some(label)).count() {
        0 => own,
        children => {
            let place = parent.map_or("to the top".to_owned(), |parent| format!("into {parent}"));
            format!(
                "{own} {} inside it will move {place}, with all that they hold.",
                count(children, "label")
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::testing::{items, named, with_label};
    use crate::project::{Layer, Stroke};

    #[test]
    fn an_undone_step_is_told_with_its_labels_and_its_kind_of_items() {
        let layer = Layer { number: 0, regions_per_image: 50 };
        let mut ledger = Ledger::default();
        let mut undone = |make: &dyn Fn(LabelId) -> Change| {
            with_label(&mut ledger, "fox", make);
            ledger.record(0, Action::Undo);
            describe(ledger.next_to_redo().unwrap(), &ledger)
        };
        assert_eq!(undone(&|label| named(label, &[0], &[1], &[])), "the answer “fox” for 2 images");
        let on_regions =
            |label| Change::OnRegions { layer: 0, change: Box::new(named(label, &[0], &[], &[])) };
        assert_eq!(undone(&on_regions), "the answer “fox” for 1 region");
        assert_eq!(undone(&|id| Change::DeleteLabel { id }), "deleting the label “fox”");
        assert_eq!(undone(&|_| Change::Cut(layer)), "the cut into 50 regions an image");
    }

    #[test]
    fn regions_and_strokes_count_as_work_and_only_a_labels_own_items_change_when_it_goes() {
        let mut ledger = Ledger::default();
        with_label(&mut ledger, "vehicle > car > van", |_| {
            Change::Cut(Layer { number: 0, regions_per_image: 9 })
        });
        let assign =
            |label| Box::new(Change::Assign { items: items(0..3), label, source: Source::Seen });
        with_label(&mut ledger, "van", |label| Change::OnRegions {
            layer: 0,
            change: assign(label),
        });
        let stroke = Stroke::new(&[[0.5, 0.5]], 0.1);
        with_label(&mut ledger, "van", |label| Change::Paint {
            image: crate::project::ImageId(0),
            stroke,
            label,
        });
        assert_eq!(work_in(&ledger).unwrap(), "3 labels, 3 labelled regions and 1 brush stroke");
        let deleting = |name| deleting(ledger.labels().find(name).unwrap(), &ledger);
        assert_eq!(deleting("van"), "3 regions and 1 brush stroke will become “car”.");
        assert_eq!(
            deleting("car"),
            "Nothing has just this label. 1 label inside it will move into “vehicle”, with all that they hold."
        );
    }
}
