//! The Review view: any slice of the collection in a grid, to select and put right.

mod grid;
mod listing;
mod picking;
mod search;
mod toolbar;

use leptos::prelude::*;

use self::grid::Grid;
use self::listing::Listing;
use self::picking::Picking;
use super::controls::Controls;
use super::labels::{Chip, Chosen, LabelInput, LabelPanel, MainButton};
use super::navigation::{Dialog, Navigation};
use super::session::SessionHandle;
use super::widgets::Icon;
use crate::host::closer_look::rough_prospect;
use crate::interact::{Command, Selection, Showing, View};
use crate::present::listing::ReviewOrder;
use crate::present::review::{Standing, shown_labels};
use crate::present::text::{number, plural};
use crate::project::{CollectionId, LabelId};

#[component]
pub fn Review() -> impl IntoView {
    let (session, navigation, controls) =
        (SessionHandle::current(), Navigation::current(), Controls::current());
    let query = navigation.query;
    let listing = Listing::new(session, query);
    let picking = Picking::new(session, listing.items);
    Effect::new(move || {
        query.track();
        picking.selection.update(Selection::clear);
    });
    controls.attach(View::Review, Signal::stored(Some(Showing::default())), move |command| {
        match command {
            Command::Closer => {
                picking.enlarge(navigation, picking.cursor.get().unwrap_or(0));
                true
            }
            Command::Main | Command::Name(_) | Command::Delete | Command::Mark
                if picking.selection.read().items().is_empty() =>
            {
                session.toasts.tell(format!("Select some {} first.", plural(session.kind.noun)));
                false
            }
            command => picking.react(|selection, listed, now| selection.obey(command, listed, now)),
        }
    });

    let is_searchable = !session.kind.is_pooled && rough_prospect(session.host()).is_some();
    let shown_label =
        Signal::derive(move || session.labels.read().current(query.filter.read().label?));
    let show_label = move |label| {
        let is_shown = shown_label.get_untracked() == Some(label);
        query.filter.write().label = (!is_shown).then_some(label);
    };
    view! {
        <div class="workspace">
            <LabelPanel on_pick=Callback::new(show_label) current=shown_label>
                <p class="small">
                    "Click a label to see only its images. Its key gives it to the selection."
                </p>
            </LabelPanel>
            <main class="stage">
                {is_searchable.then(|| view! { <search::WordSearch query /> })}
                <toolbar::Toolbar query listing picking />
                <Grid listing picking />
                <ActionBar listing picking />
            </main>
        </div>
    }
}

#[component]
fn ActionBar(listing: Listing, picking: Picking) -> impl IntoView {
    let (session, navigation, controls) =
        (SessionHandle::current(), Navigation::current(), Controls::current());
    let (query, selection) = (navigation.query, picking.selection);
    let count = Memo::new(move |_| selection.read().items().len());
    let is_empty = Signal::derive(move || count.get() == 0);
    let shows_mistakes = move || *query.order.read() == ReviewOrder::Mistakes;
    let shows_removed = move || query.filter.read().standing == Some(Standing::Removed);
    let held = Memo::new(move |_| {
        let (ledger, predictions) = (session.ledger.read(), session.predictions.read());
        let shown = shows_mistakes().then(|| {
            shown_labels(selection.read().items().iter(), ledger.labeling(), &predictions)
        });
        Vec::from_iter(shown.unwrap_or_default().into_keys())
    });
    let suggested = Memo::new(move |_| {
        session.predictions.track();
        session.ledger.track();
        Vec::from_iter(session.with_situation(|now| selection.read().suggestions(now)).into_keys())
    });
    let one_or = |labels: &[LabelId], several: &'static str| match *labels {
        [label] => view! { <Chip label /> }.into_any(),
        _ => view! { <span>{several}</span> }.into_any(),
    };
    let says = move || match controls.typed.get() {
        Some(choice) => {
            view! { {format!("Name {}", number(count.get()))} <Chosen choice /> }.into_any()
        }
        None if shows_mistakes() => {
            view! { "Keep " {one_or(&held.read(), "their labels")} }.into_any()
        }
        None => "Confirm".into_any(),
    };
    let placeholder = Signal::derive(move || match count.get() {
        0 => format!("Select {}, then name them", plural(session.kind.noun)),
        count => format!("Name the {} selected", number(count)),
    });
    let more_like_this = move |_| {
        if let Some(item) = selection.read_untracked().items().last() {
            navigation.review(ReviewOrder::Similar(item), Default::default());
        }
    };
    let remove = move |_| {
        let duplicates = listing.duplicates.read_untracked();
        picking.react(|selection, _, now| match untrack(shows_removed) {
            true => selection.bring_back(now).map(Some),
            false => selection.remove(&duplicates, now).map(Some),
        });
    };
    let delete = move |_| {
        navigation.open(Dialog::Delete(selection.read_untracked().items().clone()));
        selection.update(Selection::clear);
    };
    view! {
        <div class="action-bar compact">
            <MainButton is_idle=is_empty>{says}</MainButton>
            <button
                class="keep"
                hidden=move || suggested.read().is_empty() && !shows_mistakes()
                disabled=move || suggested.read().is_empty()
                on:click=move |_| controls.press(Command::Mark)
            >
                "Change to "
                {move || one_or(&suggested.read(), "what they look like")}
                <kbd aria-hidden="true">"/"</kbd>
            </button>
            <LabelInput placeholder />
            <button disabled=is_empty on:click=move |_| controls.press(Command::Delete)>
                "Take label off"
            </button>
            <button disabled=move || count.get() != 1 on:click=more_like_this>
                {Icon::Similar.view()}
                "More like this"
            </button>
            <button disabled=is_empty title="Removed images are in no question or export" on:click=remove>
                {move || if shows_removed() { "Bring back" } else { session.kind.refusal_name.unwrap_or("Remove") }}
            </button>
            <button hidden=move || !shows_removed() || session.id != CollectionId::Images disabled=is_empty on:click=delete>
                "Delete for good…"
            </button>
        </div>
    }
}
