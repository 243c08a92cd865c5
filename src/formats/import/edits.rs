//! Tells what a person changed by hand in a CSV that Coppice wrote. They change a label, and leave
//! the ancestors and the source beside it as they were.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::project::{
    Action, Change, ItemId, ItemSet, LabelId, Ledger, PATH_SEPARATOR, Source, Verdict, name_key,
};

pub struct HandEdits<'a> {
    ledger: &'a Ledger,
    /// For each label, how many rows give it which ancestors.
    votes: BTreeMap<String, BTreeMap<Vec<String>, usize>>,
    /// Whether the file calls an image seen that was not seen here.
    is_from_elsewhere: bool,
    former_holders: OnceCell<BTreeMap<String, ItemSet>>,
}

impl<'a> HandEdits<'a> {
    pub fn new(ledger: &'a Ledger) -> Self {
        let (votes, former_holders) = Default::default();
        Self { ledger, votes, is_from_elsewhere: false, former_holders }
    }

    /// Takes in a row. All rows come before any question.
    pub fn note(&mut self, item: ItemId, name: &str, ancestors: &str, source: Option<Source>) {
        let (labels, mine) = (self.ledger.labels(), self.ledger.labeling().get(item));
        self.is_from_elsewhere |=
            source == Some(Source::Seen) && mine.is_none_or(|mine| mine.source != Source::Seen);
        let key = name_key(name);
        let steps = ancestors.split(PATH_SEPARATOR).filter(|step| !step.is_empty());
        let ancestors =
            Vec::from_iter(steps.take_while(|step| name_key(step) != key).map(str::to_owned));
        let parent = ancestors.last().and_then(|parent| labels.find(parent));
        let are_left_over = mine.zip(labels.find(name)).is_some_and(|(mine, theirs)| {
            mine.label != theirs && labels.parent(mine.label) == parent
        });
        if !are_left_over {
            *self.votes.entry(key).or_default().entry(ancestors).or_default() += 1;
        }
    }

    /// Those that most of the label's rows give it.
    pub fn ancestors(&self, name: &str) -> Vec<String> {
        let votes = self.votes.get(&name_key(name)).into_iter().flatten();
        let most = votes.max_by_key(|(ancestors, rows)| (**rows, Reverse(ancestors.len())));
        most.map(|(ancestors, _)| ancestors.clone()).unwrap_or_default()
    }

    /// A label that this project never gave the image can only have been typed in, so it counts as
    /// a person's, whatever source is `stated` beside it.
    pub fn source(&self, item: ItemId, name: &str, stated: Option<Source>) -> Source {
        let Some(stated) = stated.filter(|&it| it < Source::Imported) else {
            return Source::Imported;
        };
        let (labels, mine) = (self.ledger.labels(), self.ledger.labeling().get(item));
        let has_changed = mine.is_some_and(|mine| {
            let fits = labels.find(name).is_some_and(|theirs| labels.is_within(mine.label, theirs));
            mine.source == stated && !fits
        });
        let is_old = || {
            let holders = self.former_holders.get_or_init(|| former_holders(self.ledger));
            holders.get(&name_key(name)).is_some_and(|holders| holders.contains(item))
        };
        if has_changed && !self.is_from_elsewhere && !is_old() { Source::Imported } else { stated }
    }
}

/// For each name that a label has ever had, the items that have ever had that label or one inside it.
fn former_holders(ledger: &Ledger) -> BTreeMap<String, ItemSet> {
    let (mut names, mut holders) = (Vec::new(), BTreeMap::<LabelId, ItemSet>::new());
    let steps = ledger.entries().iter().filter_map(|entry| match &entry.action {
        Action::Do(step) => Some(step),
        Action::Undo | Action::Redo => None,
    });
    let labels = ledger.labels();
    for change in steps.flat_map(|step| &step.changes) {
        let (label, items) = match change {
            Change::CreateLabel { id, name, .. } | Change::RenameLabel { id, name } => {
                names.push((name_key(name.as_str()), *id));
                continue;
            }
            Change::Assign { items, label, .. } => (*label, items),
            Change::Answer(answer) if let Verdict::Named { label, .. } = answer.verdict => {
                (label, &answer.unseen)
            }
            _ => continue,
        };
        let lineage = labels.current(label).into_iter().flat_map(|it| labels.lineage(it));
        lineage.chain([label]).for_each(|it| holders.entry(it).or_default().add_all(items));
    }
    let mut by_name = BTreeMap::<String, ItemSet>::new();
    for (name, id) in names {
        holders.get(&id).inspect(|items| by_name.entry(name).or_default().add_all(items));
    }
    by_name
}
