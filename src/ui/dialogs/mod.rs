//! The dialogs of an open project. One shows at a time.

mod accept;
mod add;
mod cut;
mod delete;
mod edit_label;
mod enlarge;
mod features;
mod frame;
mod import;
mod import_boxes;
mod keys;
mod originals;
mod settings;
mod skipped;
mod sort;
mod spot_report;
mod too_many;
mod why;

use leptos::prelude::*;

use super::navigation::{Dialog, Navigation};
use super::widgets::afresh;

#[component]
pub fn Dialogs() -> impl IntoView {
    let navigation = Navigation::current();
    let show = |dialog| match dialog {
        Dialog::Accept => view! { <accept::Accept /> }.into_any(),
        Dialog::Add => view! { <add::Add /> }.into_any(),
        Dialog::Cut => view! { <cut::Cut /> }.into_any(),
        Dialog::Delete(items) => view! { <delete::Delete items /> }.into_any(),
        Dialog::EditLabel(label) => view! { <edit_label::EditLabel label /> }.into_any(),
        Dialog::Enlarge { items, index } => view! { <enlarge::Enlarge items index /> }.into_any(),
        Dialog::Import(source) => view! { <import::ImportLabels source /> }.into_any(),
        Dialog::ImportBoxes(files) => view! { <import_boxes::ImportBoxes files /> }.into_any(),
        Dialog::Keys => view! { <keys::Keys /> }.into_any(),
        Dialog::Originals => view! { <originals::Originals /> }.into_any(),
        Dialog::Settings => view! { <settings::Settings /> }.into_any(),
        Dialog::Skipped => view! { <skipped::Skipped /> }.into_any(),
        Dialog::Sort { .. } => view! { <sort::Sort /> }.into_any(),
        Dialog::TooManyFiles => view! { <too_many::TooManyFiles /> }.into_any(),
        Dialog::SpotReport => view! { <spot_report::Report /> }.into_any(),
    };
    afresh(move || navigation.dialog.get(), move |dialog| dialog.map(show).into_any())
}
