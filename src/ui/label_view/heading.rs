//! What the page stands for, and what an answer will do.

use leptos::prelude::*;

use super::Drawn;
use crate::interact::{MainAction, TileState};
use crate::present::text::{count, list, number};
use crate::ui::controls::Controls;
use crate::ui::session::Session;

#[component]
pub fn Heading(drawn: Drawn) -> impl IntoView {
    let (session, controls) = (Session::current(), Controls::current());
    let about = Memo::new(move |_| {
        let (page, labels) = (session.page.read(), session.labels.read());
        let page = page.as_ref().filter(|_| drawn.action.read().is_some())?;
        let question = page.question();
        let title = match question.unseen.is_empty() {
            true => count(question.size(), session.noun()),
            false => {
                format!("{} of {}", question.tiles.len(), count(question.size(), session.noun()))
            }
        };
        let proposal = page.proposal(&labels).filter(|_| !question.is_tagged());
        let hint = match page.suspect_label(&labels).zip(proposal) {
            Some((held, proposal)) => format!(
                "Labelled “{}”, but looking like “{}”",
                labels.name(held),
                labels.name(proposal)
            ),
            None => question.reason.hint().to_owned(),
        };
        Some((
            title,
            hint,
            page.is_spot_check().then(|| session.spot_check_pages().saturating_sub(1)),
        ))
    });
    let spot_check = move |pages_left| {
        view! {
            <span>{format!("({} after this)", count(pages_left, "page"))}</span>
            <button class="link" on:click=move |_| session.stop_spot_check()>
                "Stop checking"
            </button>
        }
    };
    let effect = move || {
        let (page, tiles) = (session.page.read(), drawn.tiles.read());
        let (page, action) = page.as_ref().zip(drawn.action.get())?;
        let apart = [(TileState::LeftOut, "left out"), (TileState::Named, "named")].map(
            |(state, words)| {
                let size = tiles.iter().filter(|tile| tile.state == state).count();
                (size > 0).then(|| format!("{size} {words}"))
            },
        );
        let apart = list(&Vec::from_iter(apart.into_iter().flatten()));
        let unseen = page.question().unseen.len();
        Some(
            match (
                apart.is_empty(),
                page.heirs(controls.typed.read().as_ref(), session.ledger.read().labeling()),
            ) {
                _ if page.is_spot_check() => return None,
                _ if matches!(action, MainAction::AwaitTileName(_) | MainAction::NameTiles(..)) => {
                    "Click to mark more, then give a name or a key. Esc cancels".to_owned()
                }
                (true, _) if page.names_clicked_tiles() => {
                    "Click any that should keep their old label".to_owned()
                }
                (true, 0) if page.question().is_tagged() => {
                    "Right-click any with a wrong tag".to_owned()
                }
                (true, 0) => "Click any that do not belong".to_owned(),
                (true, heirs) => format!(
                    "Click any that do not belong, or the name goes to {} more",
                    number(heirs)
                ),
                (false, _) if unseen == 0 => apart,
                (false, 0) => {
                    format!("{apart}, so the other {} will be asked about again", number(unseen))
                }
                (false, heirs) => {
                    format!("{apart}, and the name goes to {} more", number(heirs))
                }
            },
        )
    };
    view! {
        <div class="heading" aria-live="polite">
            {move || {
                about.get().map(|(title, hint, pages_left)| {
                    view! {
                        <h2>{title}</h2>
                        <span>{hint}</span>
                        {pages_left.map(spot_check)}
                    }
                })
            }}
            <span class="effect">{effect}</span>
        </div>
    }
}
