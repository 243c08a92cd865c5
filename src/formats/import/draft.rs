//! Gathers what a source says, row by row, into an [`Import`].

use std::collections::BTreeMap;

use super::{Claim, Contradiction, Import};

use crate::project::{Change, Edit, ItemId, LabelError, LabelId, LabelName, Ledger, Source};

/// Far more than a project ever uses, and far from where numbers run out.
const MAX_KEPT_NUMBER: u32 = 1 << 20;

pub struct Draft {
    /// Their labels are built as an empty project's would be, under the same rules.
    tree: Edit,
    claims: BTreeMap<ItemId, Claim>,
    original_names: BTreeMap<LabelId, String>,
    contradictions: BTreeMap<ItemId, [LabelId; 2]>,
}

impl Draft {
    pub fn new() -> Self {
        Self {
            tree: Ledger::default().edit(),
            claims: BTreeMap::new(),
            original_names: BTreeMap::new(),
            contradictions: BTreeMap::new(),
        }
    }

    /// The label at the end of a path of names, making whatever is missing.
    pub fn label(&mut self, path: &[&str]) -> Result<LabelId, LabelError> {
        self.tree.nested(path.iter().copied())
    }

    pub fn has_label(&self, name: &str) -> bool {
        self.tree.labels().find(name).is_some()
    }

    pub fn numbered_label(&mut self, number: u32, name: &str) -> Result<(), LabelError> {
        let (id, labels) = (LabelId(number), self.tree.labels());
        if number > MAX_KEPT_NUMBER || labels.get(id).is_some() || labels.find(name).is_some() {
            return self.label(&[name]).map(drop);
        }
        self.tree.push(Change::CreateLabel { id, name: LabelName::new(name)?, parent: None })
    }

    /// Notes what the source itself calls the label of this name.
    pub fn note_original(&mut self, name: &str, original: &str) {
        let label = self.tree.labels().find(name).filter(|_| name != original);
        self.original_names.extend(label.map(|label| (label, original.to_owned())));
    }

    pub fn claim(&mut self, item: ItemId, label: LabelId, source: Source) {
        let new = Claim { label, source: source.min(Source::Imported) };
        let held = self.claims.entry(item).or_insert(new);
        let labels = self.tree.labels();
        if held.label == label {
            held.source = held.source.max(new.source);
        } else if labels.is_within(label, held.label) {
            *held = new;
        } else if !labels.is_within(held.label, label) {
            self.contradictions.entry(item).or_insert([held.label, label]);
        }
    }

    /// Adds the labels to what else is known of the import.
    pub fn finish_into(self, rest: Import) -> Import {
        let Self { claims, original_names, .. } = self;
        let mut import =
            Import { labels: self.tree.labels().clone(), claims, original_names, ..rest };
        for (item, labels) in self.contradictions {
            import.claims.remove(&item);
            let labels = labels.map(|label| import.labels.name(label).to_owned());
            import.contradictions.push(Contradiction { item, labels });
        }
        import
    }
}
