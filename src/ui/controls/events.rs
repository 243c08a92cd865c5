//! The browser's keyboard and mouse events, as plain data.

use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent, MouseEvent};

use crate::browser::tab;
use crate::interact::{Click, Focus, Input, KeyPress, Pointer, Response};

/// The only sign that Safari gives of the Enter which ends a composed word.
const INPUT_METHOD_KEY: u32 = 229;
const TEXT_FIELDS: &str = "textarea, input:is([type=text], [type=search], [type=number])";
const CONTROLS: &str = "button, a, summary, label, select, input";

/// Hands each input to `send` with its time, for as long as the surrounding view lives.
pub(super) fn listen(send: impl Fn(Input, f64) -> Response + Copy + 'static) {
    let press = move || _ = send(Input::Press, tab::uptime_ms());
    let pointer = StoredValue::new(Pointer::default());
    let last_clicked = StoredValue::new_local(None::<Element>);
    let listeners = [
        capture("keydown", move |event| {
            // A drag, or a menu of the system's, ends with no word that the button is up.
            pointer.write_value().release();
            key_down(event.unchecked_ref(), send, pointer.get_value())
        }),
        capture("pointerdown", move |_| press()),
        capture("mousedown", move |_| pointer.write_value().press()),
        capture("mouseup", move |_| pointer.write_value().release()),
        capture("contextmenu", move |_| pointer.write_value().open_menu()),
        capture("focusin", move |_| pointer.write_value().note_focus()),
        capture("click", move |event| {
            press();
            // A click that a key or a script made has no count.
            let count = event.unchecked_ref::<MouseEvent>().detail();
            let Some(target) = target(event).filter(|_| count > 0) else { return };
            let control =
                closest(&target, &format!("{CONTROLS}, .place, .cell, .map, .easel, figure"));
            let click = Click {
                is_repeat: count > 1,
                acts_once: closest(&target, "button:not([data-repeats])").is_some(),
                is_on_same_control: std::mem::replace(
                    &mut *last_clicked.write_value(),
                    control.clone(),
                ) == control,
            };
            if !pointer.write_value().admits(click) {
                event.prevent_default();
                event.stop_propagation();
            }
        }),
    ];
    // The surrounding view owns them from here on.
    StoredValue::new_local(listeners);
}

fn capture(kind: &'static str, listener: impl FnMut(&Event) + 'static) -> EventListener {
    let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    EventListener::new_with_options(&tab::window(), kind, options, listener)
}

fn key_down(event: &KeyboardEvent, send: impl Fn(Input, f64) -> Response, pointer: Pointer) {
    let Some(target) = target(event) else { return };
    let focus = focus_of(&target, pointer);
    if event.is_composing() || (focus == Focus::LabelBox && event.key_code() == INPUT_METHOD_KEY) {
        return;
    }
    let press = KeyPress {
        key: event.key(),
        code: event.code(),
        shift: event.shift_key(),
        control: event.ctrl_key() || event.meta_key(),
        alt: event.alt_key(),
        is_repeat: event.repeat(),
    };
    let would_press_again = focus == Focus::View && press.key == "Enter";
    if send(Input::Key(press, focus), event.time_stamp()).is_consumed || would_press_again {
        event.prevent_default();
    }
}

fn focus_of(target: &Element, pointer: Pointer) -> Focus {
    let is = |selector: &str| target.matches(selector).unwrap_or(false);
    match () {
        () if tab::document().query_selector("dialog[open]").is_ok_and(|open| open.is_some()) => {
            Focus::Elsewhere
        }
        () if is("#label-box") => Focus::LabelBox,
        () if is(TEXT_FIELDS) && is(":placeholder-shown") => Focus::Field,
        () if is(TEXT_FIELDS) => Focus::Elsewhere,
        () if pointer.left_the_focus() || !is(CONTROLS) => Focus::View,
        () if is("select, input") => Focus::Field,
        () => Focus::Button,
    }
}

fn target(event: &Event) -> Option<Element> {
    event.target()?.dyn_into().ok()
}

fn closest(element: &Element, selector: &str) -> Option<Element> {
    element.closest(selector).ok().flatten()
}
