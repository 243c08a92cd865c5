//! Builds one step, refusing the changes that would not fit the label tree.

use super::{Change, LabelError, LabelId, LabelName, LabelTree, Step};

/// Stands between the names of a path. The spaces let `<b>` and `>5 mm` be plain names.
pub const PATH_SEPARATOR: &str = " > ";

/// A step in the making. Each change is checked against the label tree as those before leave it.
#[derive(Debug, Clone)]
pub struct Edit {
    labels: LabelTree,
    next_label: LabelId,
    step: Step,
}

impl Edit {
    pub(super) fn new(labels: LabelTree, next_label: LabelId) -> Self {
        Self { labels, next_label, step: Step::default() }
    }

    /// The labels as they will be after the changes so far.
    pub fn labels(&self) -> &LabelTree {
        &self.labels
    }

    /// Adds a change, unless the label tree refuses it.
    pub fn push(&mut self, change: Change) -> Result<(), LabelError> {
        change.reshape(&mut self.labels)?;
        if let Change::CreateLabel { id, .. } = change {
            self.next_label = self.next_label.max(LabelId(id.0.saturating_add(1)));
        }
        self.step.changes.push(change);
        Ok(())
    }

    /// Adds changes up to the first that is refused.
    pub fn push_all(
        &mut self,
        changes: impl IntoIterator<Item = Change>,
    ) -> Result<(), LabelError> {
        changes.into_iter().try_for_each(|change| self.push(change))
    }

    /// The label of that name wherever it is, or else a new one inside `parent`.
    pub fn label(&mut self, name: &str, parent: Option<LabelId>) -> Result<LabelId, LabelError> {
        if let Some(id) = self.labels.find(name) {
            return Ok(id);
        }
        let id = self.next_label;
        self.push(Change::CreateLabel { id, name: LabelName::new(name)?, parent })?;
        Ok(id)
    }

    /// The label of that very name, or else the last of a path such as `car > sedan`.
    pub fn label_path(&mut self, typed: &str) -> Result<LabelId, LabelError> {
        self.labels.find(typed).map_or_else(|| self.nested(typed.split(PATH_SEPARATOR)), Ok)
    }

    /// The last of these labels, each inside the one before, making whatever is missing. A label
    /// that stood further up moves into the path.
    pub fn nested<'a>(
        &mut self,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Result<LabelId, LabelError> {
        let mut last = None;
        for name in names {
            let id = self.label(name, last)?;
            if let Some(parent) = last {
                self.place_inside(id, parent)?;
            }
            last = Some(id);
        }
        last.ok_or(LabelError::EmptyName)
    }

    /// Gives a label a new name. A path such as `vehicle > van` also moves it there.
    pub fn rename(&mut self, id: LabelId, typed: &str) -> Result<(), LabelError> {
        if LabelName::new(typed).is_ok_and(|name| name.as_str() == self.labels.name(id)) {
            return Ok(());
        }
        let (path, name) = typed.rsplit_once(PATH_SEPARATOR).unzip();
        let name = LabelName::new(name.unwrap_or(typed))?;
        if name.as_str() != self.labels.name(id) {
            self.push(Change::RenameLabel { id, name })?;
        }
        let parent = path.map(|path| self.label_path(path)).transpose()?;
        if parent.is_some() && parent != self.labels.parent(id) {
            self.push(Change::MoveLabel { id, parent })?;
        }
        Ok(())
    }

    /// Says what a label looks like. An empty text takes its description away.
    pub fn describe(&mut self, id: LabelId, typed: &str) -> Result<(), LabelError> {
        let description = match LabelName::new(typed) {
            Err(LabelError::EmptyName) => None,
            description => Some(description?),
        };
        if self.labels.get(id).is_some_and(|label| label.description == description) {
            return Ok(());
        }
        self.push(Change::DescribeLabel { id, description })
    }

    /// The step, to record.
    pub fn finish(self) -> Step {
        self.step
    }

    fn place_inside(&mut self, id: LabelId, parent: LabelId) -> Result<(), LabelError> {
        match self.labels.parent(id) {
            Some(old) if self.labels.is_within(old, parent) => Ok(()),
            Some(old) if !self.labels.is_within(parent, old) => Err(LabelError::PlacedElsewhere {
                name: LabelName::new(self.labels.name(id))?,
                parent: LabelName::new(self.labels.name(old))?,
            }),
            _ => self.push(Change::MoveLabel { id, parent: Some(parent) }),
        }
    }
}
