use leptos::prelude::*;

use super::frame::Frame;

type Section = (&'static str, &'static [(&'static str, &'static str)]);

const SECTIONS: [Section; 6] = [
    (
        "Answer a group",
        &[
            ("Enter", "Agree with the proposed label, as the main button says"),
            ("a–z", "Type a name, then Enter. Tab completes it"),
            ("1–9 00–09", "Give the label with that key"),
            (",", "Mixed: no name fits most of them"),
            (".", "Skip for now"),
            ("Ctrl+Z", "Undo"),
            ("Ctrl+Y", "Redo"),
        ],
    ),
    (
        "Correct tiles",
        &[
            ("← ↑ → ↓", "Move between tiles"),
            ("Space", "Leave the tile out, or take it back"),
            ("/", "Mark the tile, as a right click does. The next name goes to the marked tiles"),
            ("Shift ← →", "Mark a run of tiles, as a drag does. Esc unmarks all"),
            ("+", "Enlarge the tile"),
            ("Ctrl+A", "Leave all out, or take all back"),
            ("F2", "Edit the label that has the focus"),
        ],
    ),
    (
        "Review",
        &[
            ("Space", "Select the image. Shift and arrows select a run"),
            ("Ctrl+A", "Select all on screen. Esc clears"),
            ("Enter", "Confirm the labels shown"),
            ("/", "Change them to what they look like"),
            ("Delete", "Take their labels off"),
        ],
    ),
    (
        "Paint",
        &[
            ("← →", "Previous and next picture"),
            ("↑ ↓", "Choose a region"),
            ("Space", "Paint it. Delete clears it"),
            ("/", "Switch between regions and the brush"),
            ("+ -", "Zoom"),
            ("Enter", "Confirm the picture and go on"),
        ],
    ),
    (
        "Boxes",
        &[
            ("Delete", "Not an object: remove the tiles that a name would go to"),
            ("↑ ↓", "In Draw, choose a box. Space makes a new one"),
            ("Shift ← →", "Move it, then Enter. / switches to resizing"),
        ],
    ),
    (
        "Explore",
        &[
            ("← ↑ → ↓", "Choose a branch"),
            (", .", "Wider, narrower"),
            ("+ -", "Zoom"),
            ("Enter", "Open the branch to label it"),
        ],
    ),
];

#[component]
pub fn Keys() -> impl IntoView {
    let row = |&(keys, meaning): &(&'static str, &'static str)| {
        view! {
            <dt>{keys.split(' ').map(|key| view! { <kbd>{key}</kbd> }).collect_view()}</dt>
            <dd>{meaning}</dd>
        }
    };
    let section = move |(title, rows): Section| {
        view! {
            <div>
                <h3>{title}</h3>
                <dl>{rows.iter().map(row).collect_view()}</dl>
            </div>
        }
    };
    view! {
        <Frame title="Keys" class="wide">
            <div class="keys">{SECTIONS.map(section).collect_view()}</div>
            <p class="small">
                "Type “car > sedan” to make one label a kind of another. On a Mac, ⌘ does what Ctrl does."
            </p>
        </Frame>
    }
}
