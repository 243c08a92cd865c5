//! What the page stands for, and what an answer will do.

use leptos::prelude::*;

use super::drawn::Drawn;
use crate::present::text::count;
use crate::session::Intent;
use crate::ui::controls::Controls;
use crate::ui::session::SessionHandle;

#[component]
pub fn Heading(drawn: Drawn) -> impl IntoView {
    let (session, controls) = (SessionHandle::current(), Controls::current());
    let about = Memo::new(move |_| {
        let (page, labels) = (session.page.read(), session.labels.read());
        let page = page.as_ref().filter(|_| drawn.action.read().is_some())?;
        Some((
            page.title(session.kind.noun),
            page.hint(&labels),
            page.is_spot_check().then(|| session.collection().spot_check_pages().saturating_sub(1)),
        ))
    });
    let spot_check = move |pages_left| {
        view! {
            <span>{format!("({} after this)", count(pages_left, "page"))}</span>
            <button class="link" on:click=move |_| _ = session.send(Intent::StopSpotCheck)>
                "Stop checking"
            </button>
        }
    };
    let effect = move || {
        let page = session.page.read();
        let page = page.as_ref().filter(|_| drawn.showing.read().is_some())?;
        page.consequence(controls.typed.get(), session.ledger.read().labeling())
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
