//! The Review view: any slice of the collection in a grid, to select and put right.

mod grid;
mod query;
mod selection;
mod toolbar;

use leptos::html::{Div, Input};
use leptos::prelude::*;

use self::grid::Grid;
pub use self::query::{Order, Query};
use self::selection::Selection;
use super::keyboard::{Command, on_command};
use super::labels::{Choice, LabelBox, LabelPanel};
use super::session::Session;
use super::shell::Navigation;
use super::widgets::{Icon, focus};
use crate::present::review::Standing;
use crate::present::text::number;

#[component]
pub fn Review() -> impl IntoView {
    let (session, navigation) = (Session::current(), Navigation::current());
    let query = navigation.query;
    let listing = query.run(session);
    let selection = Selection::new(session, listing.items);
    let (grid, input) = (NodeRef::<Div>::new(), NodeRef::<Input>::new());
    let focus_grid = move || focus(grid);
    grid.on_load(move |_| focus_grid());
    let give = move |choice| selection.label(&choice).then(focus_grid).is_some();
    Effect::new(move || {
        query.track();
        selection.reset();
    });
    on_command(session.labels, move |command| {
        match command {
            Command::Label(label) => {
                give(Choice::Picked(label));
            }
            Command::Enter => selection.confirm(),
            Command::Delete => selection.unlabel(),
            Command::Space => selection.click(selection.cursor.get_untracked().unwrap_or(0), false),
            Command::SelectAll => selection.select_visible(),
            Command::Escape => selection.clear(),
            Command::Closer => {
                selection.enlarge(navigation, selection.cursor.get_untracked().unwrap_or(0))
            }
            Command::Move { columns, rows, extend } => {
                focus_grid();
                selection.move_cursor(columns, rows, extend);
            }
            Command::Type => {
                focus(input);
                return false;
            }
            _ => return false,
        }
        true
    });

    let shown_label = Signal::derive(move || query.filter.read().label);
    let show_label = move |label| {
        query
            .filter
            .update(|filter| filter.label = Some(label).filter(|_| filter.label != Some(label)))
    };
    let count = Memo::new(move |_| selection.items.read().len());
    let is_empty = move || count.get() == 0;
    let shows_removed = move || query.filter.read().standing == Some(Standing::Removed);
    let placeholder = Signal::derive(move || match count.get() {
        0 => format!("Select {}s, then name them", session.noun()),
        count => format!("Name the {} selected", number(count)),
    });
    let more_like_this = move |_| {
        if let Some(item) = selection.items.read_untracked().last() {
            navigation.review(Order::Similar(item), Default::default());
        }
    };
    view! {
        <div class="workspace">
            <LabelPanel on_pick=Callback::new(show_label) current=shown_label>
                <p class="small">
                    "Click a label to see only its images. Its key gives it to the selection."
                </p>
            </LabelPanel>
            <main class="stage">
                <toolbar::Toolbar query listing selection />
                <Grid listing selection grid />
                <div class="action-bar">
                    <button
                        class="primary"
                        disabled=is_empty
                        title="Each has the label that it shows"
                        on:click=move |_| selection.confirm()
                    >
                        "Confirm"
                        <kbd aria-hidden="true">"↵"</kbd>
                    </button>
                    <LabelBox
                        input
                        placeholder
                        on_choose=Callback::new(give)
                        on_enter=Callback::new(move |()| selection.confirm())
                        on_leave=Callback::new(move |()| focus_grid())
                    />
                    <button disabled=is_empty on:click=move |_| selection.unlabel()>
                        "Take label off"
                    </button>
                    <button disabled=move || count.get() != 1 on:click=more_like_this>
                        {Icon::Similar.view()}
                        "More like this"
                    </button>
                    <button
                        disabled=is_empty
                        title="Removed images are in no question or export"
                        on:click=move |_| selection.set_removed(!untrack(shows_removed))
                    >
                        {move || if shows_removed() { "Bring back" } else { "Remove" }}
                    </button>
                </div>
            </main>
        </div>
    }
}
