//! Tells what a person changed by hand in a CSV that Coppice wrote. They change a label, and leave
//! the ancestors and the source beside it as they were.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::project::{
    Change, ItemId, ItemSet, LabelId, Ledger, PATH_SEPARATOR, Source, Verdict, name_key,
};

pub struct HandEdits<'a> {
    ledger: &'a Ledger,
    /// For each label, how many rows give it which ancestors.
    votes: BTreeMap<String, BTreeMap<Vec<String>, usize>>,
    /// The images that the file calls seen.
    seen: ItemSet,
    history: OnceCell<History>,
}

impl<'a> HandEdits<'a> {
    pub fn new(ledger: &'a Ledger) -> Self {
        let (votes, seen, history) = Default::default();
        Self { ledger, votes, seen, history }
    }

    /// Takes in a row. All rows come before any question.
    pub fn note(&mut self, item: ItemId, name: &str, ancestors: &str, source: Option<Source>) {
        let (labels, mine) = (self.ledger.labels(), self.ledger.labeling().get(item));
        self.seen.extend((source == Some(Source::Seen)).then_some(item));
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
        let is_new = || {
            let history = self.history.get_or_init(|| History::new(self.ledger, &self.seen));
            let holders = history.holders.get(&name_key(name));
            history.wrote_the_file && !holders.is_some_and(|holders| holders.contains(item))
        };
        if has_changed && is_new() { Source::Imported } else { stated }
    }
}

/// All that the project has ever said, undone or not.
struct History {
    /// For each name that a label has had, the items that have had that label or one inside it.
    holders: BTreeMap<String, ItemSet>,
    /// False if the file calls an image seen that nobody has seen here.
    wrote_the_file: bool,
}

impl History {
    fn new(ledger: &Ledger, seen_in_file: &ItemSet) -> Self {
        let (mut names, mut by_label) = (Vec::new(), BTreeMap::<LabelId, ItemSet>::new());
        let (labels, mut never_seen) = (ledger.labels(), seen_in_file.clone());
        let mut give = |label, items: &ItemSet| {
            let lineage = labels.current(label).into_iter().flat_map(|it| labels.lineage(it));
            lineage.chain([label]).for_each(|it| by_label.entry(it).or_default().add_all(items));
        };
        for change in ledger.changes_ever_made() {
            match change {
                Change::CreateLabel { id, name, .. } | Change::RenameLabel { id, name } => {
                    names.push((name_key(name.as_str()), *id))
                }
                Change::Assign { items, source: Source::Seen, .. } => never_seen.remove_all(items),
                Change::Assign { items, label, .. } => give(*label, items),
                Change::Answer(answer) => {
                    never_seen.remove_all(&answer.shown.iter().copied().collect());
                    if let Verdict::Named { label, .. } = answer.verdict {
                        give(label, &answer.unseen);
                    }
                }
                _ => {}
            }
        }
        let mut holders = BTreeMap::<String, ItemSet>::new();
        for (name, id) in names {
            by_label.get(&id).inspect(|items| holders.entry(name).or_default().add_all(items));
        }
        Self { holders, wrote_the_file: never_seen.is_empty() }
    }
}
