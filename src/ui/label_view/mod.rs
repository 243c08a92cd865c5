//! The Label view: one question at a time.

mod action_bar;
mod heading;
mod sheet;
mod waiting;

use leptos::prelude::*;

use self::action_bar::ActionBar;
use self::heading::Heading;
use self::sheet::ContactSheet;
use super::controls::Controls;
use super::dialogs::Dialog;
use super::labels::LabelPanel;
use super::session::Session;
use super::shell::Navigation;

use crate::interact::{Choice, Command, MainAction, Page, TileView, View};

/// The page on screen, as its parts draw it.
#[derive(Clone, Copy)]
struct Drawn {
    tiles: Memo<Vec<TileView>>,
    action: Memo<Option<MainAction>>,
    /// Whether one key or click would answer it.
    is_ready: Memo<bool>,
    columns: StoredValue<usize>,
}

#[component]
pub fn LabelView() -> impl IntoView {
    let (session, navigation, controls) =
        (Session::current(), Navigation::current(), Controls::current());
    // The next page waits for a spot check's report, which would open over it.
    let showing = Memo::new(move |_| {
        session.page.read().as_ref().map(Page::showing).filter(|_| !session.is_reporting.get())
    });
    let drawn = Drawn {
        tiles: Memo::new(move |_| {
            let (page, ledger) = (session.page.read(), session.ledger.read());
            let page = page.as_ref().filter(|_| showing.read().is_some());
            page.map(|page| page.tiles(controls.typed.get(), ledger.labeling())).unwrap_or_default()
        }),
        action: Memo::new(move |_| {
            showing.get()?;
            Some(
                session
                    .page
                    .read()
                    .as_ref()?
                    .main_action(controls.typed.get(), session.ledger.read().labeling()),
            )
        }),
        is_ready: Memo::new(move |_| controls.is_ready_for(showing.get())),
        columns: StoredValue::new(1),
    };
    controls.attach(View::Label, showing.into(), move |command| {
        match (command, drawn.action.get()) {
            (Command::Closer, Some(_)) => {
                enlarge(session, navigation, None);
                true
            }

            (command, action) => {
                action.is_some()
                    && session.react_on_page(|page, now| {
                        page.obey(command, drawn.columns.get_value(), now)
                    })
            }
        }
    });
    let is_typing = Memo::new(move |_| controls.typed.read().is_some() && showing.read().is_some());
    Effect::new(move || {
        if is_typing.get() {
            untrack(|| session.update_page(Page::touch));
        }
    });

    let proposal = Memo::new(move |_| match drawn.action.get()? {
        MainAction::Agree(label) => Some(label),
        _ => controls.gestures.read().pending_label(),
    });
    let pick = move |label| controls.press(Command::Name(Choice::Picked(label)));
    let has_guesses = move || session.tally.with(|tally| tally.predicted + tally.guessed > 0);
    view! {
        <div class="workspace">
            <LabelPanel on_pick=Callback::new(pick) current=proposal>
                <button
                    disabled=move || session.predictions.read().doubt.is_empty() || session.spot_check_pages() != 0
                    on:click=move |_| session.start_spot_check()
                >
                    "How good is it now?"
                </button>
                <button
                    class="link"
                    hidden=move || session.spot_report.read().is_none()
                    on:click=move |_| navigation.open(Dialog::SpotReport)
                >
                    "See the last check"
                </button>
                <button disabled=move || !has_guesses() on:click=move |_| navigation.open(Dialog::Accept)>
                    "Accept predictions…"
                </button>
                <super::export::BackupNote />
            </LabelPanel>
            <main class="stage">
                <Heading drawn />
                <ContactSheet drawn />
                <ActionBar drawn />
            </main>
        </div>
    }
}

/// Opens a tile, or else the one under the cursor.
fn enlarge(session: Session, navigation: Navigation, index: Option<usize>) {
    session.update_page(|page| {
        page.touch();
        let index = index.or(page.cursor()).unwrap_or(0);
        navigation.open(Dialog::Enlarge { items: page.question().shown().collect(), index });
    });
}
