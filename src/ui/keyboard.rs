//! What a key press means. Letters always type a name, so no command is a letter: a name typed
//! with the focus in the wrong place can never give an answer.

use leptos::ev::{self, KeyboardEvent};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::Element;

use crate::browser::tab;
use crate::present::keys::{KeySequence, Press, digit};
use crate::project::{LabelId, LabelTree};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Command {
    Label(LabelId),
    /// The key starts a name.
    Type,
    Enter,
    Space,
    Escape,
    Delete,
    Mixed,
    Skip,
    Aim,
    Closer,
    Farther,
    SelectAll,
    Move {
        columns: isize,
        rows: isize,
        extend: bool,
    },
    Undo,
    Redo,
    Help,
}

/// Calls `obey` for each command while the view lives. It tells whether it used the key.
pub fn on_command(labels: Memo<LabelTree>, obey: impl Fn(Command) -> bool + 'static) {
    let sequence = StoredValue::new(KeySequence::default());
    let listener = window_event_listener(ev::keydown, move |event| {
        let command = command(&event, &mut sequence.write_value(), &labels.read_untracked());
        // A held key must not answer pages that nobody has looked at.
        let repeats =
            matches!(command, Some(Command::Move { .. } | Command::Closer | Command::Farther));
        if command.filter(|_| repeats || !event.repeat()).is_some_and(&obey) {
            event.prevent_default();
        }
    });
    on_cleanup(move || listener.remove());
}

fn command(
    event: &KeyboardEvent,
    sequence: &mut KeySequence,
    labels: &LabelTree,
) -> Option<Command> {
    let target: Element = event.target()?.dyn_into().ok()?;
    let within = |selector| target.closest(selector).is_ok_and(|found| found.is_some());
    let in_dialog = tab::document().query_selector("dialog[open]").is_ok_and(|open| open.is_some());
    if in_dialog || event.default_prevented() || event.is_composing() {
        return None;
    }
    let (key, shift) = (event.key(), event.shift_key());
    // AltGr, which types characters, arrives as Ctrl and Alt together.
    if (event.ctrl_key() || event.meta_key()) && !event.alt_key() {
        let editing_text = within("textarea, input:not(:placeholder-shown)");
        return match key.to_lowercase().as_str() {
            _ if editing_text => None,
            "z" if shift => Some(Command::Redo),
            "z" => Some(Command::Undo),
            "y" => Some(Command::Redo),
            "a" => Some(Command::SelectAll),
            _ => None,
        };
    }
    if within("input, textarea, select") || (event.alt_key() && !event.ctrl_key()) {
        return None;
    }
    if let Some(digit) = digit(&key, &event.code(), shift) {
        return match sequence.press(digit, labels) {
            Press::Label(label) => Some(Command::Label(label)),
            Press::Pending => None,
            Press::Unbound => Some(Command::Type),
        };
    }
    if key != "Shift" {
        sequence.reset();
    }
    let step = |columns, rows| Command::Move { columns, rows, extend: shift };
    Some(match key.as_str() {
        "Enter" | " " if within("button, a, summary") => return None,
        "Enter" => Command::Enter,
        " " => Command::Space,
        "Escape" => Command::Escape,
        "Delete" | "Backspace" => Command::Delete,
        "," => Command::Mixed,
        "." => Command::Skip,
        "/" => Command::Aim,
        "+" | "=" => Command::Closer,
        "-" => Command::Farther,
        "?" => Command::Help,
        "ArrowLeft" => step(-1, 0),
        "ArrowRight" => step(1, 0),
        "ArrowUp" => step(0, -1),
        "ArrowDown" => step(0, 1),
        "Dead" | "Process" => Command::Type,
        typed if typed.chars().count() == 1 => Command::Type,
        _ => return None,
    })
}
