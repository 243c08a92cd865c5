//! What an import does to a project: one plan, behind both the preview and the step.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Claim, Contradiction, Import, PassedOver};
use crate::formats::Ambiguity;
use crate::project::{
    Change, Edit, ItemId, ItemSet, LabelError, LabelId, LabelTree, Labeling, Ledger, Source, Step,
};

/// How many unmatched and ambiguous rows a preview quotes.
const EXAMPLES: usize = 5;

/// What an import would change, for the person to see first.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImportPreview {
    /// The labels in the order of their tree, and then the names that make none.
    pub labels: Vec<PreviewedLabel>,
    pub new_labels: usize,
    /// Labels that stood at the top and move inside the parent that the source gives them.
    pub moved_labels: usize,
    pub newly_labelled: usize,
    /// Images whose label already fits theirs.
    pub agreeing: usize,
    /// Images that keep their label, and get a stronger source for it.
    pub confirmed: usize,
    /// Images whose inherited or accepted label gives way to a stronger one.
    pub replaced: usize,
    /// Images that stay as they are, because the person said that they are not this label.
    pub ruled_out: usize,
    /// Images that keep their label unless the person takes theirs.
    pub disagreements: Vec<Disagreement>,
    /// Labelled rows that name no image of the project.
    pub unmatched: usize,
    pub unmatched_examples: Vec<String>,
    /// Labelled rows that name several.
    pub ambiguous: usize,
    pub ambiguous_examples: Vec<Ambiguity>,
    pub contradictions: Vec<Contradiction>,
    pub passed_over: BTreeMap<PassedOver, usize>,
    /// Images whose new label comes in as inherited or accepted, as the source has it.
    pub unchecked: usize,
    /// Why [`Import::step`] will fail: the labels do not all fit in the project.
    pub refusal: Option<LabelError>,
}

/// One name in the source.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PreviewedLabel {
    pub name: String,
    /// What [`super::ImportChoices::set_name`] knows it by, if it can be left out.
    pub original_name: Option<String>,
    pub depth: usize,
    /// Those inside it count too.
    pub images: usize,
    pub is_taken: bool,
    pub is_new: bool,
    /// The label that it will move into.
    pub moves_into: Option<String>,
    /// Where it stands in the project, if the source puts it elsewhere.
    pub stays_in: Option<String>,
}

/// An item that has one label here and another in the import.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Disagreement {
    pub item: ItemId,
    pub mine: LabelId,
    pub theirs: String,
}

/// What one claim means for its image.
enum ClaimEffect {
    Labels,
    Agrees,
    /// The same label, from a stronger source.
    Confirms,
    Replaces,
    RuledOut,
    Disagrees {
        mine: LabelId,
    },
}

impl Import {
    /// Compares the import with the labels in force, and changes nothing.
    pub fn preview(&self, ledger: &Ledger) -> ImportPreview {
        let mut preview = ImportPreview {
            unmatched: self.unmatched.len(),
            unmatched_examples: self.unmatched.iter().take(EXAMPLES).cloned().collect(),
            ambiguous: self.ambiguous.len(),
            ambiguous_examples: self.ambiguous.iter().take(EXAMPLES).cloned().collect(),
            contradictions: self.contradictions.clone(),
            passed_over: self.passed_over.clone(),
            ..ImportPreview::default()
        };
        let edit = match self.merge_labels(ledger) {
            Ok(edit) => edit,
            Err(error) => return ImportPreview { refusal: Some(error), ..preview },
        };
        let (before, after) = (ledger.labels(), edit.labels());
        let removed =
            self.claims.keys().filter(|&&item| ledger.labeling().removed().contains(item));
        preview.passed_over.insert(PassedOver::Removed, removed.count());
        preview.labels = self.previewed_labels(before, after);
        preview.new_labels = after.len() - before.len();
        preview.moved_labels =
            before.iter().filter(|&(id, old)| after.parent(id) != old.parent).count();
        for (item, claim, effect) in self.effects(ledger.labeling(), after) {
            let is_given = matches!(effect, ClaimEffect::Labels | ClaimEffect::Replaces);
            preview.unchecked += usize::from(is_given && !claim.source.is_vouched_for());
            match effect {
                ClaimEffect::Labels => preview.newly_labelled += 1,
                ClaimEffect::Agrees => preview.agreeing += 1,
                ClaimEffect::Confirms => preview.confirmed += 1,
                ClaimEffect::Replaces => preview.replaced += 1,
                ClaimEffect::RuledOut => preview.ruled_out += 1,
                ClaimEffect::Disagrees { mine } => {
                    let theirs = after.name(claim.label).to_owned();
                    preview.disagreements.push(Disagreement { item, mine, theirs });
                }
            }
        }
        preview
    }

    /// The whole import as one step, which is empty if nothing would change. Of the
    /// disagreements, those in `take_theirs` go their way.
    pub fn step(&self, ledger: &Ledger, take_theirs: &ItemSet) -> Result<Step, LabelError> {
        let mut edit = self.merge_labels(ledger)?;
        let mut overruled = ItemSet::new();
        let mut assigned: BTreeMap<(LabelId, Source), ItemSet> = BTreeMap::new();
        for (item, claim, effect) in self.effects(ledger.labeling(), edit.labels()) {
            match effect {
                ClaimEffect::Labels | ClaimEffect::Confirms | ClaimEffect::Replaces => {}
                ClaimEffect::Disagrees { .. } if take_theirs.contains(item) => {
                    overruled.insert(item);
                }
                ClaimEffect::Agrees | ClaimEffect::RuledOut | ClaimEffect::Disagrees { .. } => {
                    continue;
                }
            }
            assigned.entry((claim.label, claim.source)).or_default().insert(item);
        }
        if !overruled.is_empty() {
            edit.push(Change::Unlabel { items: overruled })?;
        }
        for ((label, source), items) in assigned {
            edit.push(Change::Assign { items, label, source })?;
        }
        Ok(edit.finish())
    }

    fn previewed_labels(&self, before: &LabelTree, after: &LabelTree) -> Vec<PreviewedLabel> {
        let mut images: BTreeMap<LabelId, usize> = BTreeMap::new();
        for label in self.claims.values().flat_map(|claim| self.labels.lineage(claim.label)) {
            *images.entry(label).or_default() += 1;
        }
        let taken = self.labels.outline().into_iter().map(|(theirs, depth)| {
            let name = self.labels.name(theirs);
            let parent_in =
                |tree: &LabelTree| Some(tree.name(tree.parent(tree.find(name)?)?).to_owned());
            let (is_new, old_parent) = (before.find(name).is_none(), parent_in(before));
            let their_parent = parent_in(&self.labels).and_then(|parent| after.find(&parent));
            let is_elsewhere = their_parent
                .zip(after.find(name))
                .is_some_and(|(parent, it)| !after.is_within(it, parent));
            let original_name = self.original_names.get(&theirs).map_or(name, String::as_str);
            PreviewedLabel {
                name: name.to_owned(),
                original_name: self.takes_choices.then(|| original_name.to_owned()),
                depth,
                images: images.get(&theirs).copied().unwrap_or(0),
                is_taken: true,
                is_new,
                moves_into: parent_in(after).filter(|_| !is_new && old_parent.is_none()),
                stays_in: old_parent.filter(|_| is_elsewhere),
            }
        });
        let left_out = self.left_out.iter().map(|(name, &images)| PreviewedLabel {
            name: name.clone(),
            original_name: Some(name.clone()),
            images,
            ..PreviewedLabel::default()
        });
        taken.chain(left_out).collect()
    }

    /// Adds their labels to the project's, matching by name. A label that has a parent keeps it.
    fn merge_labels(&self, ledger: &Ledger) -> Result<Edit, LabelError> {
        let mut edit = ledger.edit();
        let used = numbers_ever_used(ledger);
        let is_new = |id: &LabelId| ledger.labels().find(self.labels.name(*id)).is_none();
        let new = self.labels.iter().map(|(id, _)| id).filter(is_new);
        let (kept, renumbered): (Vec<_>, Vec<_>) =
            new.partition(|id| self.has_numbers && !used.contains(id));
        for id in kept {
            let name = self.labels.get(id).ok_or(LabelError::Missing)?.name.clone();
            edit.push(Change::CreateLabel { id, name, parent: None })?;
        }
        for id in renumbered {
            edit.label(self.labels.name(id), None)?;
        }
        for (theirs, _) in self.labels.outline() {
            let labels = edit.labels();
            let ours = |theirs| labels.find(self.labels.name(theirs));
            if let (Some(id), Some(parent)) =
                (ours(theirs), self.labels.parent(theirs).and_then(ours))
                && labels.parent(id).is_none()
                && !labels.is_within(parent, id)
            {
                edit.push(Change::MoveLabel { id, parent: Some(parent) })?;
            }
        }
        Ok(edit)
    }

    /// Every claim on an image that is still in the project, under the merged tree's numbers.
    fn effects(
        &self,
        labeling: &Labeling,
        merged: &LabelTree,
    ) -> Vec<(ItemId, Claim, ClaimEffect)> {
        let ours: BTreeMap<LabelId, LabelId> = (self.labels.iter())
            .filter_map(|(theirs, label)| Some((theirs, merged.find(label.name.as_str())?)))
            .collect();
        (self.claims.iter())
            .filter(|&(&item, _)| !labeling.removed().contains(item))
            .map(|(&item, claim)| (item, Claim { label: ours[&claim.label], ..*claim }))
            .map(|(item, claim)| (item, claim, effect(item, claim, labeling, merged)))
            .collect()
    }
}

fn effect(item: ItemId, theirs: Claim, labeling: &Labeling, labels: &LabelTree) -> ClaimEffect {
    let is_ruled_out = labeling.blank().contains(item)
        || labeling.rejected(item).any(|label| labels.is_within(theirs.label, label));
    let Some(mine) = labeling.get(item) else {
        return if is_ruled_out { ClaimEffect::RuledOut } else { ClaimEffect::Labels };
    };
    let is_stronger = theirs.source > mine.source;
    let is_weak = !theirs.source.is_vouched_for();
    if mine.label == theirs.label && is_stronger {
        ClaimEffect::Confirms
    } else if labels.is_within(mine.label, theirs.label) {
        ClaimEffect::Agrees
    } else if is_ruled_out && is_weak {
        ClaimEffect::RuledOut
    } else if is_stronger && !is_ruled_out {
        ClaimEffect::Replaces
    } else if is_weak && labels.is_within(theirs.label, mine.label) {
        // An unchecked "sedan" is no reason to question "car".
        ClaimEffect::Agrees
    } else {
        ClaimEffect::Disagrees { mine: mine.label }
    }
}

/// Those of deleted and undone labels too: a number never passes to another label.
fn numbers_ever_used(ledger: &Ledger) -> BTreeSet<LabelId> {
    let created = |change: &Change| match change {
        Change::CreateLabel { id, .. } => Some(*id),
        _ => None,
    };
    ledger.changes_ever_made().filter_map(created).collect()
}
