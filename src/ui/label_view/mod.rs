//! The Label view: one question at a time.

mod action_bar;
mod by_name;
mod drawn;
mod heading;
mod sheet;
mod waiting;

use leptos::prelude::*;

use self::action_bar::ActionBar;
use self::by_name::{ClassNames, CloserLookOffer};
use self::drawn::{Drawn, enlarge};
use self::heading::Heading;
use self::sheet::ContactSheet;
use super::backup_note::BackupNote;
use super::controls::Controls;
use super::labels::LabelPanel;
use super::navigation::Dialog;
use super::navigation::Navigation;
use super::session::SessionHandle;

use crate::interact::{Choice, Command, MainAction, View};
use crate::session::{Intent, PageInput};

#[component]
pub fn LabelView() -> impl IntoView {
    let (session, navigation, controls) =
        (SessionHandle::current(), Navigation::current(), Controls::current());
    let drawn = Drawn::new(session, controls);
    let showing = drawn.showing;
    controls.attach(View::Label, showing.into(), move |command| {
        match (command, drawn.action.get()) {
            (Command::Closer, Some(_)) => {
                enlarge(session, navigation, None);
                true
            }

            (command, action) => {
                action.is_some()
                    && session.act_on_page(PageInput::Command {
                        command,
                        columns: drawn.columns.get_value(),
                    })
            }
        }
    });
    let is_typing = Memo::new(move |_| controls.typed.read().is_some() && showing.read().is_some());
    Effect::new(move || {
        if is_typing.get() {
            untrack(|| session.act_on_page(PageInput::Touch));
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
            <LabelPanel on_pick=Callback::new(pick) current=proposal when_empty=ClassNames>
                <CloserLookOffer />
                <button
                    disabled=move || !session.collection().can_start_spot_check()
                    on:click=move |_| _ = session.send(Intent::StartSpotCheck)
                >
                    "How good is it now?"
                </button>
                <button
                    class="link"
                    hidden=move || session.collection().spot_report().is_none()
                    on:click=move |_| navigation.open(Dialog::SpotReport)
                >
                    "See the last check"
                </button>
                <button disabled=move || !has_guesses() on:click=move |_| navigation.open(Dialog::Accept)>
                    "Accept predictions…"
                </button>
                <BackupNote />
            </LabelPanel>
            <main class="stage">
                <Heading drawn />
                <ContactSheet drawn />
                <ActionBar drawn />
            </main>
        </div>
    }
}
