//! The ways to name a label: in the tree, by typing, and as a chip.

mod input;
mod tree;

pub use input::LabelBox;
use leptos::prelude::*;
pub use tree::LabelPanel;

use super::session::Session;
use crate::project::{Edit, LabelError, LabelId};

/// A label that the person picked or typed. A typed one is made if it is new.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Choice {
    Picked(LabelId),
    Typed(String),
}

impl Choice {
    pub fn resolve(&self, edit: &mut Edit) -> Result<LabelId, LabelError> {
        match self {
            Self::Picked(label) => edit.labels().current(*label).ok_or(LabelError::Missing),
            Self::Typed(path) => edit.label_path(path),
        }
    }
}

/// Steps of the golden angle keep any number of labels far apart in hue.
pub fn hue(label: LabelId) -> String {
    ((u64::from(label.0) * 1375 / 10 + 150) % 360).to_string()
}

/// A label's colour and name.
#[component]
pub fn Chip(label: LabelId) -> impl IntoView {
    let labels = Session::current().labels;
    // Where a name wraps, it does so between its words.
    let name = move || {
        let labels = labels.read();
        let words = labels.name(label).split_inclusive('_');
        words
            .map(|word| {
                view! {
                    {word.to_owned()}
                    <wbr />
                }
            })
            .collect_view()
    };
    view! {
        <span class="chip" style=("--hue", hue(label))>
            <span class="dot"></span>
            <span class="name">{name}</span>
        </span>
    }
}
