//! What a person can ask of a view.

use crate::project::{Edit, LabelError, LabelId};

/// The tabs of an open project.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum View {
    /// Also shows the spot check.
    #[default]
    Label,
    Paint,
    Explore,
    Review,
    Model,
    Export,
}

/// Views read some of these in their own way: in Explore, `Mixed` and `Skip` are wider and narrower.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Command {
    /// Whatever the view's main button says.
    Main,
    Name(Choice),
    Mixed,
    Skip,
    /// Acts on the tile or region under the cursor.
    Toggle,
    Mark,
    SelectAll,
    Escape,
    Delete,
    Closer,
    Farther,
    Move {
        columns: isize,
        rows: isize,
        extend: bool,
    },
    Undo,
    Redo,
    Help,
}

/// A label that the person picked or typed. A typed one is made if it is new.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Choice {
    Picked(LabelId),
    Typed(String),
}

impl View {
    pub(super) fn has_label_box(self) -> bool {
        matches!(self, Self::Label | Self::Paint | Self::Review)
    }

    /// Whether the command answers for everything on screen. In Review it only acts on tiles that
    /// the person has picked, and so has seen.
    pub(super) fn is_answered_by(self, command: &Command) -> bool {
        match self {
            Self::Label => {
                matches!(
                    command,
                    Command::Main
                        | Command::Name(_)
                        | Command::Mixed
                        | Command::Skip
                        | Command::Delete
                )
            }
            Self::Paint => *command == Command::Main,
            Self::Explore | Self::Review | Self::Model | Self::Export => false,
        }
    }
}

impl Choice {
    /// The label that is meant. A typed name that is new is made as part of the `edit`.
    pub fn resolve(&self, edit: &mut Edit) -> Result<LabelId, LabelError> {
        match self {
            Self::Picked(label) => edit.labels().current(*label).ok_or(LabelError::Missing),
            Self::Typed(path) => edit.label_path(path),
        }
    }
}
