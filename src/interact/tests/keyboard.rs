//! Keys, timing and the Label box.

use super::fake_page::FakePage;
use crate::interact::*;

fn key(key: &str, code: &str) -> KeyPress {
    KeyPress { key: key.into(), code: code.into(), ..KeyPress::default() }
}

#[test]
fn a_second_enter_answers_no_second_page_but_a_later_one_does() {
    let mut app = FakePage::with_labels(&["fox"]);
    assert_eq!(app.keys("Enter Enter").labels(12), "ffffff......");
    assert_eq!(app.wait(LOOKING_MS).keys("Enter").labels(12), "ffffffffffff");
}

#[test]
fn a_quick_typist_loses_no_answer() {
    let mut app = FakePage::with_labels(&["fox"]);
    assert_eq!(app.keys("a Enter b Enter c Enter").labels(18), "aaaaaabbbbbbcccccc");
}

#[test]
fn a_held_key_answers_once() {
    let mut app = FakePage::with_labels(&["fox"]);
    for held in ["Enter", "1", ","] {
        app.press(KeyPress { is_repeat: true, ..key(held, "") }).wait(1_000.0);
    }
    assert_eq!(app.screen.ledger.answers().count(), 0);
}

#[test]
fn typed_text_belongs_to_its_question_and_the_main_button_takes_it() {
    let mut app = FakePage::with_labels(&["fox"]);
    app.keys("k i t").input(Input::Button(Command::Skip));
    app.wait(500.0).keys("o w l").input(Input::Button(Command::Main));
    assert_eq!(app.labels(12), "......oooooo");
    assert!(app.screen.ledger.labels().find("owl").is_some());
}

#[test]
fn a_name_that_starts_on_a_labels_key_gives_no_answer() {
    for (first, code, name) in [
        ("é", "Digit2", "église"),
        ("4", "Digit4", "4x4"),
        ("1", "Digit1", "1.5"),
        ("1", "Digit1", "12"),
    ] {
        let mut app = FakePage::with_labels(&["a", "b", "c", "d"]);
        app.press(key(first, code)).wait(300.0);
        name.chars().skip(1).for_each(|letter| _ = app.keys(&letter.to_string()));
        assert_eq!(
            (app.wait(2_000.0).labels(6), app.gestures.label_box().text()),
            ("......".into(), name)
        );
    }
}

#[test]
fn a_labels_key_answers_once_nothing_follows_it_on_any_layout() {
    let names = Vec::from_iter(('a'..='l').map(String::from));
    let names = Vec::from_iter(names.iter().map(String::as_str));
    for (presses, pause_ms, label) in [
        (vec![key("é", "Digit2")], 100.0, 'b'),
        (vec![key("3", "Numpad3")], 100.0, 'c'),
        (vec![key("à", "Digit0"), key("é", "Digit2")], 600.0, 'l'),
        // Half a key runs out.
        (vec![key("0", "Digit0"), key("1", "Digit1")], 3_000.0, 'a'),
    ] {
        let mut app = FakePage::with_labels(&names);
        presses.into_iter().for_each(|press| _ = app.wait(pause_ms).press(press));
        assert_eq!(app.wait(500.0).labels(7), format!("{}.", label.to_string().repeat(6)));
    }
}

#[test]
fn a_key_and_enter_is_that_label_unless_labels_are_called_by_numbers() {
    assert_eq!(FakePage::with_labels(&["fox", "owl"]).keys("2 Enter").labels(7), "oooooo.");
    assert_eq!(FakePage::with_labels(&["fox", "10"]).keys("2 Enter").labels(7), "222222.");
}

#[test]
fn shortcuts_and_letters_work_on_other_layouts() {
    let mut app = FakePage::with_labels(&["fox"]);
    app.keys("Enter").press(KeyPress { control: true, ..key("я", "KeyZ") });
    assert_eq!(app.labels(6), "......");
    app.press(KeyPress { alt: true, ..key("ż", "KeyZ") });
    assert_eq!(app.gestures.label_box().text(), "ż");
}

#[test]
fn enter_presses_a_button_only_if_it_was_tabbed_to() {
    let mut pointer = Pointer::default();
    pointer.press();
    pointer.note_focus();
    pointer.release();
    assert!(pointer.left_the_focus());
    pointer.note_focus();
    assert!(!pointer.left_the_focus());

    let mut app = FakePage::with_labels(&["fox"]);
    assert!(!app.input(Input::Key(key("Enter", ""), Focus::Button)).is_consumed);
    assert_eq!(app.labels(6), "......");
}

#[test]
fn a_double_click_and_safaris_ctrl_click_are_one_gesture() {
    let (mut pointer, again) =
        (Pointer::default(), Click { is_repeat: true, is_on_same_control: true, acts_once: false });
    assert!(pointer.admits(again), "Undo may be clicked in a run");
    assert!(!pointer.admits(Click { acts_once: true, ..again }));
    assert!(!pointer.admits(Click { is_on_same_control: false, ..again }));
    pointer.press();
    pointer.open_menu();
    assert!(!pointer.admits(Click::default()));
    pointer.press();
    assert!(pointer.admits(Click::default()));
}
