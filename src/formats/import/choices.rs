//! What an import understood of its source, and what the person wants otherwise.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::decode::Charset;
use crate::formats::Role;
use crate::project::name_key;

/// How many rows a preview shows.
pub(super) const ROWS_SHOWN: usize = 5;

/// What the person has changed in the preview.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImportChoices {
    charset: Option<Charset>,
    roles: Option<Vec<Role>>,
    /// Whether a name makes a label, by its [`name_key`].
    names: BTreeMap<String, bool>,
}

impl ImportChoices {
    /// The columns may come out otherwise in another charset, so the other choices start over.
    pub fn set_charset(&mut self, charset: Charset) {
        *self = Self { charset: Some(charset), ..Self::default() };
    }

    /// Gives a column of the grid on screen a role, and takes it from any that must lose it.
    pub fn set_role(&mut self, shown: &Grid, column: usize, role: Role) {
        let roles = self.roles.get_or_insert_with(|| shown.roles.clone());
        let gives_way = |other: Role| match (role, other) {
            (Role::Label, Role::Class) | (Role::Class, Role::Label) => true,
            _ => other == role && !role.can_repeat(),
        };
        roles.iter_mut().filter(|other| gives_way(**other)).for_each(|it| *it = Role::Unused);
        roles.get_mut(column).into_iter().for_each(|it| *it = role);
    }

    /// Says whether a name makes a label.
    pub fn set_name(&mut self, name: &str, is_taken: bool) {
        self.names.insert(name_key(name), is_taken);
    }

    pub(super) fn charset(&self) -> Option<Charset> {
        self.charset
    }

    pub(super) fn roles(&self) -> Option<Vec<Role>> {
        self.roles.clone()
    }

    pub(super) fn takes_name(&self, name: &str) -> Option<bool> {
        self.names.get(&name_key(name)).copied()
    }
}

/// The first rows of a table, or some folders level by level, with what each column is taken for.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grid {
    pub headings: Vec<String>,
    pub roles: Vec<Role>,
    pub possible_roles: Vec<Role>,
    pub rows: Vec<Vec<String>>,
}

/// How a source was read. It is known even if the import is refused, since another choice may help.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Understood {
    /// Nothing where the text is plainly UTF-8.
    pub charset: Option<Charset>,
    /// It has no columns for a JSON file or a list of names.
    pub grid: Grid,
}
