//! The Label view: one question at a time.

mod desk;
mod sheet;
mod waiting;

use leptos::html::{Div, Input};
use leptos::prelude::*;

pub use self::desk::Desk;
use self::sheet::ContactSheet;
use super::dialogs::Dialog;
use super::keyboard::{Command, on_command};
use super::labels::{Chip, Choice, LabelBox, LabelPanel};
use super::session::Session;
use super::shell::Navigation;
use super::widgets::focus;
use crate::guide::Reason;
use crate::present::draft::Reply;
use crate::present::text::{count, number};

#[component]
pub fn LabelView(desk: Desk) -> impl IntoView {
    let (session, navigation) = (Session::current(), Navigation::current());
    let (sheet, input) = (NodeRef::<Div>::new(), NodeRef::<Input>::new());
    let focus_sheet = move || focus(sheet);
    let focus_input = move || focus(input);
    // After any answer the keys work again at once, whatever was clicked to give it.
    let give = move |choice| desk.give(&choice).then(focus_sheet).is_some();
    let pick = move |label| {
        give(Choice::Picked(label));
    };
    let reply = move |reply| desk.reply(reply).then(focus_sheet).unwrap_or_default();
    let agree = move || {
        desk.proposal.get_untracked().map_or_else(focus_input, |label| reply(Reply::Agree(label)))
    };
    let is_dialog_open = Memo::new(move |_| navigation.dialog.read().is_some());
    Effect::new(move || {
        if sheet.get().is_some() && !is_dialog_open.get() {
            focus_sheet();
        }
    });
    // A click on Undo must not leave Enter pressing that button while the bar offers "Yes".
    Effect::new(move || {
        session.question.track();
        if !is_dialog_open.get_untracked()
            && document().active_element().is_some_and(|active| active.tag_name() == "BUTTON")
        {
            focus_sheet();
        }
    });
    on_command(session.labels, move |command| {
        match command {
            Command::Label(label) => pick(label),
            Command::Enter => agree(),
            Command::Mixed => reply(Reply::Mixed),
            Command::Skip => reply(Reply::Skip),
            Command::Space => desk.toggle(desk.cursor.get_untracked().unwrap_or(0), false),
            Command::SelectAll => desk.toggle_all(),
            Command::Aim => desk.aim(desk.cursor.get_untracked().unwrap_or(0)),
            Command::Escape => desk.aiming.set(false),
            Command::Closer => desk.enlarge(navigation, desk.cursor.get_untracked().unwrap_or(0)),
            Command::Move { columns, rows, .. } => {
                focus_sheet();
                desk.move_cursor(columns, rows);
            }
            // The key goes on to the box.
            Command::Type => {
                focus_input();
                return false;
            }
            _ => return false,
        }
        true
    });

    let is_idle = move || session.question.read().is_none();
    let placeholder = Signal::derive(move || {
        let text = match desk.proposal.get() {
            _ if desk.aiming.get() => "Name the marked tile",
            Some(_) => "Or type another name",
            None => "Type a name for this group",
        };
        text.to_owned()
    });
    let agree_button = move |label| {
        view! {
            <button class="primary agree" on:click=move |_| agree()>
                "Yes,"
                <Show when=move || !desk.is_tagged.get() fallback=|| " as tagged">
                    <Chip label />
                </Show>
                <kbd aria-hidden="true">"↵"</kbd>
            </button>
        }
    };
    let has_labels = move || !session.labels.read().is_empty();
    view! {
        <div class="workspace">
            <LabelPanel on_pick=Callback::new(pick) current=desk.proposal>
                <button disabled=move || !has_labels() on:click=move |_| session.start_spot_check()>
                    "How good is it now?"
                </button>
                <button
                    disabled=move || session.tally.read().predicted == 0
                    on:click=move |_| navigation.open(Dialog::Accept)
                >
                    "Accept predictions…"
                </button>
                <super::export::BackupNote />
            </LabelPanel>
            <main class="stage">
                <Heading desk />
                <ContactSheet desk sheet />
                <div class="action-bar">
                    {move || desk.proposal.get().map(agree_button)}
                    <LabelBox
                        input
                        placeholder
                        on_choose=Callback::new(give)
                        on_enter=Callback::new(move |()| agree())
                        on_leave=Callback::new(move |()| {
                            desk.aiming.set(false);
                            focus_sheet();
                        })
                    />
                    <button
                        disabled=is_idle
                        title="No name fits most of these"
                        on:click=move |_| reply(Reply::Mixed)
                    >
                        "Mixed"
                        <kbd aria-hidden="true">","</kbd>
                    </button>
                    <button
                        disabled=is_idle
                        title="Come back to these later"
                        on:click=move |_| reply(Reply::Skip)
                    >
                        "Skip"
                        <kbd aria-hidden="true">"."</kbd>
                    </button>
                </div>
            </main>
        </div>
    }
}

/// What the page stands for, and what an answer will do.
#[component]
fn Heading(desk: Desk) -> impl IntoView {
    let session = desk.session;
    let about = move || {
        let question = session.question.get()?;
        let title = match question.unseen.is_empty() {
            true => count(question.size(), session.noun()),
            false => {
                format!("{} of {}", question.tiles.len(), count(question.size(), session.noun()))
            }
        };
        let spot_check = (question.reason == Reason::SpotCheck).then(|| {
            view! {
                <span>{format!("({} after this)", count(session.spot_pages_left(), "page"))}</span>
                <button class="link" on:click=move |_| session.start_afresh()>
                    "Stop checking"
                </button>
            }
        });
        Some(view! {
            <h2>{title}</h2>
            <span>{question.reason.hint()}</span>
            {spot_check}
        })
    };
    let effect = move || {
        let (tiles, unseen) = session.question.with(|question| {
            question.as_ref().map(|question| (question.tiles.len(), question.unseen.len()))
        })?;
        Some(match (tiles - desk.selected.get().min(tiles), unseen) {
            _ if desk.aiming.get() => {
                "Give the marked tile a name or a key. Esc cancels".to_owned()
            }
            (0, 0) if desk.is_tagged.get() => "Right-click any with a wrong tag".to_owned(),
            (0, 0) => "Click any that do not belong".to_owned(),
            (0, _) => {
                format!("Click any that do not belong, or the name goes to {} more", number(unseen))
            }
            (out, 0) => format!("{out} left out"),
            (out, _) => {
                format!("{out} left out, so the other {} will be asked about again", number(unseen))
            }
        })
    };
    view! {
        <div class="heading" aria-live="polite">
            {about}
            <span class="effect">{effect}</span>
        </div>
    }
}
