//! Lets the browser's Back and Forward go through the views.

use leptos::prelude::*;

use crate::browser::tab;
use crate::interact::View;

const VIEWS: [View; 6] =
    [View::Label, View::Paint, View::Explore, View::Review, View::Model, View::Export];

/// An entry of the history holds its view's place in [`VIEWS`]. The address names only the project.
pub fn follow(view: RwSignal<View>, has_paint: bool) {
    let Ok(history) = tab::window().history() else { return };
    let history = StoredValue::new_local(history);
    let remembered =
        move || VIEWS.get(history.read_value().state().ok()?.as_f64()? as usize).copied();
    Effect::new(move |earlier: Option<()>| {
        let (view, history) = (view.get(), history.get_value());
        let state = VIEWS.iter().position(|&other| other == view).map(|place| place as u32).into();
        // Browsers refuse a flood of entries, which costs only the way back.
        let _ = match earlier {
            None => history.replace_state(&state, ""),
            Some(()) if remembered() == Some(view) => Ok(()),
            Some(()) => history.push_state(&state, ""),
        };
    });
    let listener = window_event_listener_untyped("popstate", move |_| {
        if let Some(remembered) = remembered().filter(|&it| has_paint || it != View::Paint) {
            view.set(remembered);
        }
    });
    on_cleanup(move || listener.remove());
}
