//! The bar that answers a page.

use leptos::prelude::*;

use super::drawn::Drawn;
use crate::interact::{Choice, Command, MainAction, Page};
use crate::present::keys::label_key;
use crate::present::text::count;
use crate::project::LabelId;
use crate::ui::controls::Controls;
use crate::ui::labels::{Chip, Chosen, LabelInput, MainButton};
use crate::ui::session::SessionHandle;

#[component]
pub fn ActionBar(drawn: Drawn) -> impl IntoView {
    let (session, controls) = (SessionHandle::current(), Controls::current());
    let names_clicked_tiles =
        Memo::new(move |_| session.page.read().as_ref().is_some_and(Page::names_clicked_tiles));
    let has_proposal = move || {
        session.page.read().as_ref().and_then(|it| it.proposal(&session.labels.read())).is_some()
    };
    let says = move || match drawn.action.get() {
        Some(MainAction::Agree(label)) => view! { "Yes," <Chip label /> }.into_any(),
        Some(MainAction::AgreeToTags) => "Yes, as tagged".into_any(),
        Some(MainAction::NameGroup(choice)) if has_proposal() => {
            view! { "Yes," <Chosen choice /> }.into_any()
        }
        Some(MainAction::NameGroup(choice)) => view! { "Name them" <Chosen choice /> }.into_any(),
        Some(MainAction::NameTiles(choice, tiles)) => {
            view! { {format!("Name {}", count(tiles, "tile"))} <Chosen choice /> }.into_any()
        }
        Some(MainAction::AwaitTileName(tiles)) => {
            format!("Name the {}", count(tiles, "marked tile")).into_any()
        }
        Some(MainAction::AwaitGroupName) => "This looks new".into_any(),
        Some(MainAction::AwaitClick) => "Click the tiles to name".into_any(),
        None => ().into_any(),
    };
    let is_idle = Signal::derive(move || {
        use MainAction::{AwaitClick, AwaitGroupName, AwaitTileName};
        matches!(drawn.action.get(), None | Some(AwaitClick | AwaitGroupName | AwaitTileName(_)))
    });
    let is_early = Signal::derive(move || !drawn.is_ready.get());
    let placeholder = Signal::derive(move || {
        let text = match drawn.action.get() {
            _ if drawn.tiles.read().iter().any(|tile| tile.is_marked) => {
                "Type a name for the marked tiles"
            }
            _ if names_clicked_tiles.get() => "Click a wrong tile, then name it",
            Some(MainAction::Agree(_) | MainAction::AgreeToTags) => "Or type another name",
            _ => "Type a name for this group",
        };
        text.to_owned()
    });
    let suspect = Memo::new(move |_| {
        let is_whole = matches!(drawn.action.get(), Some(MainAction::Agree(_)));
        session.page.read().as_ref().filter(|_| is_whole)?.suspect_label(&session.labels.read())
    });
    let keep = move |label: LabelId| {
        let key = session.labels.read().get(label).and_then(|label| label_key(label.key_slot));
        view! {
            <button class="keep" on:click=move |_| controls.press(Command::Name(Choice::Picked(label)))>
                "No, keep"
                <Chip label />
                {key.map(|key| view! { <kbd aria-hidden="true">{key}</kbd> })}
            </button>
        }
    };
    let suggestion = Memo::new(move |_| {
        let is_unnamed = drawn.action.get() == Some(MainAction::AwaitGroupName);
        session.page.read().as_ref().filter(|_| is_unnamed)?.question().suggested_name.clone()
    });
    let suggest = move |name: String| {
        let choice = Choice::Typed(name);
        let command = Command::Name(choice.clone());
        view! {
            <button
                class="keep"
                aria-disabled=move || is_early.get().then_some("true")
                on:click=move |_| controls.press(command.clone())
            >
                "Call them"
                <Chosen choice />
            </button>
        }
    };
    let reply =
        move |command: Command, name: &'static str, key: &'static str, title: &'static str| {
            view! {
                <button
                    disabled=move || drawn.action.read().is_none()
                    aria-disabled=move || is_early.get().then_some("true")
                    title=title
                    on:click=move |_| controls.press(command.clone())
                >
                    {name}
                    <kbd aria-hidden="true">{key}</kbd>
                </button>
            }
        };
    view! {
        <div class="action-bar">
            <MainButton is_idle is_early>{says}</MainButton>
            {move || suspect.get().map(keep)}
            {move || suggestion.get().map(suggest)}
            <LabelInput placeholder />
            {session.kind.refusal_name.map(|name| reply(Command::Delete, name, "Del", "Remove the marked tiles, or else all that are selected"))}
            {reply(Command::Mixed, "Mixed", ",", "No name fits most of these")}
            {reply(Command::Skip, "Skip", ".", "Come back to these later")}
        </div>
    }
}
