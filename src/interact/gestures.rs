//! The state machine that every view shares: from key presses and buttons to commands.

use super::{Choice, Command, KeyPress, LabelBox, View};
use crate::present::keys::label_keys;
use crate::project::{LabelId, LabelTree};

/// Nobody takes in a page faster than this, so an answer that comes sooner was meant for the last.
pub const LOOKING_MS: f64 = 200.0;
/// A label's key may be the start of a name such as `4x4`. It counts once nothing follows it.
const KEY_PAUSE_MS: f64 = 450.0;
/// How long `0` waits for the second digit of a key.
const HALF_KEY_PAUSE_MS: f64 = 1_000.0;

/// What the machine works on: the page, or a test's stand-in for it.
pub trait CommandTarget {
    /// Which view is on screen.
    fn view(&self) -> View;
    /// Nothing while there is nothing to answer.
    fn showing(&self) -> Option<Showing>;
    /// Tells whether the command was carried out. If not, a typed name stays in its box.
    fn obey(&mut self, command: Command) -> bool;
}

/// Stands for what is on screen.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Showing {
    /// The question that typed text belongs to.
    pub question: u64,
    /// Changes when that question needs a new look.
    pub version: u64,
    /// Whether the person has seen it before, as with an answer that they took back.
    pub is_familiar: bool,
}

/// Where the keyboard's focus is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Focus {
    /// On the pictures, on nothing, or on a control where a mouse left it.
    View,
    LabelBox,
    /// On a button or link that the person tabbed to.
    Button,
    /// On something with keys of its own, such as a menu or an empty search box.
    Field,
    /// In a dialog, or in other text than a label's name.
    Elsewhere,
}

/// One thing that a hand or the clock did.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Input {
    Key(KeyPress, Focus),
    /// The Label box has new text.
    Text(String),
    Button(Command),
    /// A mouse button or a finger has gone down anywhere.
    Press,
    /// Time has passed, or the screen has changed.
    Tick,
}

/// What the page must do about an input, besides the commands that it gave.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Response {
    /// Whether the browser must not act on the key as well.
    pub is_consumed: bool,
    /// Where the focus goes: to the view or to the Label box.
    pub focus: Option<Focus>,
    /// Whether an answer was dropped because its page had only just appeared.
    pub was_too_soon: bool,
    /// Whether a name is begun so soon after a label's key that the key may have been part of it.
    pub follows_key: bool,
}

/// Turns keys and clicks into commands, and holds back those that come too soon to be meant.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Gestures {
    view: View,
    look: Option<Look>,
    /// The last thing that was on screen long enough.
    seen: Option<Showing>,
    label_box: LabelBox,
    /// What was on screen when the text in the box was begun.
    text_begun_on: Option<u64>,
    digits: Option<Digits>,
    /// When a pause last made an answer of a label's key.
    key_answered_ms: Option<f64>,
}

/// What is on screen, and since when.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Look {
    showing: Showing,
    since_ms: f64,
}

/// Digits in the Label box that are, or begin, a label's key.
#[derive(Debug, Clone, PartialEq)]
struct Digits {
    keys: String,
    label: Option<LabelId>,
    /// None once they have run out without making a key.
    due_ms: Option<f64>,
    was_page_seen: bool,
}

const CONSUMED: Response =
    Response { is_consumed: true, focus: None, was_too_soon: false, follows_key: false };

impl Gestures {
    /// What has been typed so far.
    pub fn label_box(&self) -> &LabelBox {
        &self.label_box
    }

    /// The label whose key has just been pressed, and which is given unless more typing follows.
    pub fn pending_label(&self) -> Option<LabelId> {
        self.digits.as_ref()?.label
    }

    /// What Enter would name. A label's key stands for that label, unless labels have numbers for names.
    pub fn choice(&self, labels: &LabelTree) -> Option<Choice> {
        let has_numbers =
            labels.iter().any(|(_, label)| label.name.as_str().parse::<u64>().is_ok());
        let key = self.pending_label().filter(|_| !has_numbers);
        key.map(Choice::Picked).or_else(|| self.label_box.choice(labels))
    }

    /// Whether one key or click would answer this now.
    pub fn is_ready_for(&self, showing: Showing) -> bool {
        self.has_seen(showing) && self.pending_label().is_none()
    }

    fn has_seen(&self, showing: Showing) -> bool {
        showing.is_familiar || self.seen == Some(showing)
    }

    /// When the machine next needs an [`Input::Tick`].
    pub fn wakes_at_ms(&self) -> Option<f64> {
        let unseen = self.look.filter(|look| !self.has_seen(look.showing));
        let digits_due = self.digits.as_ref().and_then(|digits| digits.due_ms);
        unseen.map(|look| look.since_ms + LOOKING_MS).into_iter().chain(digits_due).reduce(f64::min)
    }

    /// Takes one input, and has the target obey whatever commands come of it.
    pub fn handle(
        &mut self,
        input: Input,
        now_ms: f64,
        labels: &LabelTree,
        screen: &mut impl CommandTarget,
    ) -> Response {
        self.look_at(screen, now_ms);
        let is_due = self.digits.as_ref().and_then(|it| it.due_ms).is_some_and(|due| now_ms >= due);
        let ends_digits = match &input {
            Input::Key(press, _) => {
                !(press.types()
                    || press.is_modifier()
                    || matches!(press.key.as_str(), "Enter" | "Escape" | "Backspace"))
            }
            Input::Button(_) | Input::Press => true,
            Input::Text(_) | Input::Tick => false,
        };
        let before = screen.showing();
        let earlier =
            if is_due || ends_digits { self.settle_digits(screen) } else { Response::default() };
        if is_due && screen.showing() != before {
            self.key_answered_ms = Some(now_ms);
        }
        self.look_at(screen, now_ms);
        let response = match input {
            Input::Key(press, focus) => self.key(&press, focus, now_ms, labels, screen),
            Input::Text(text) => {
                self.set_text(text);
                Response::default()
            }
            Input::Button(command) => self.command(command, labels, screen),
            Input::Press | Input::Tick => Response::default(),
        };
        self.look_at(screen, now_ms);
        Response { was_too_soon: earlier.was_too_soon || response.was_too_soon, ..response }
    }

    fn look_at(&mut self, screen: &impl CommandTarget, now_ms: f64) {
        if std::mem::replace(&mut self.view, screen.view()) != self.view {
            self.set_text(String::new());
        }
        let showing = screen.showing();
        if showing != self.look.map(|look| look.showing) {
            self.look = showing.map(|showing| Look { showing, since_ms: now_ms });
        }
        let Some(Look { showing, since_ms }) = self.look else { return };
        if self.text_begun_on.is_some_and(|question| question != showing.question) {
            self.set_text(String::new());
        }
        if now_ms >= since_ms + LOOKING_MS {
            self.seen = Some(showing);
            // Text that was typed ahead is this question's now.
            self.text_begun_on =
                Some(showing.question).filter(|_| !self.label_box.text().is_empty());
        }
    }

    fn is_ready(&self) -> bool {
        self.look.is_some_and(|look| self.has_seen(look.showing))
    }

    fn set_text(&mut self, text: String) {
        if text.is_empty() || self.label_box.text().is_empty() {
            self.text_begun_on =
                self.look.filter(|_| !text.is_empty()).map(|it| it.showing.question);
        }
        (self.label_box, self.digits) = (LabelBox::holding(text), None);
    }

    fn key(
        &mut self,
        press: &KeyPress,
        focus: Focus,
        now_ms: f64,
        labels: &LabelTree,
        screen: &mut impl CommandTarget,
    ) -> Response {
        let has_text = !self.label_box.text().is_empty();
        let command = match (focus, press.shortcut()) {
            (Focus::Elsewhere, _) => None,
            (Focus::LabelBox, Some(_)) if has_text => None,
            (_, Some(shortcut)) => Some(shortcut),
            (Focus::Field, None) => None,
            (Focus::LabelBox, None) => match press.key.as_str() {
                "Enter" | "Escape" => press.command(),
                key if !press.shift && self.label_box.navigate(key, labels) => return CONSUMED,
                _ => None,
            },
            (Focus::View | Focus::Button, None) => match press.command() {
                Some(Command::Main | Command::Toggle) if focus == Focus::Button => {
                    return Response { is_consumed: press.is_repeat, ..Response::default() };
                }
                _ if self.is_typing(press) => return self.type_name(press, now_ms, labels),
                // One too many in mending a name must not refuse the page.
                _ if press.key == "Backspace" && self.view == View::Label => None,
                command => command,
            },
        };
        match command {
            None => Response::default(),
            Some(command @ (Command::Move { .. } | Command::Closer | Command::Farther)) => {
                self.command(command, labels, screen)
            }
            // A held key must not answer pages that nobody has looked at.
            Some(_) if press.is_repeat => CONSUMED,
            Some(command) => self.command(command, labels, screen),
        }
    }

    /// Whether a key that is pressed outside the Label box belongs in it.
    fn is_typing(&self, press: &KeyPress) -> bool {
        let goes_on =
            !self.label_box.text().is_empty() && (press.types() || press.key == "Backspace");
        let begins = press.types() && (press.digit().is_some() || press.command().is_none());
        self.view.has_label_box() && (goes_on || begins)
    }

    fn type_name(&mut self, press: &KeyPress, now_ms: f64, labels: &LabelTree) -> Response {
        let (mut keys, mut text, was_page_seen) = match &self.digits {
            Some(_) if press.is_repeat => return CONSUMED,
            Some(earlier) if earlier.due_ms.is_some() => {
                (earlier.keys.clone(), self.label_box.text().to_owned(), earlier.was_page_seen)
            }
            // Half a key that has run out is no part of the next.
            Some(_) => (String::new(), String::new(), self.is_ready()),
            None => (String::new(), self.label_box.text().to_owned(), self.is_ready()),
        };
        let may_be_key = keys.len() == text.chars().count();
        keys.extend(press.digit());
        let begun = label_keys(labels).find(|(key, _)| key.starts_with(&keys));
        match begun.filter(|_| may_be_key && press.digit().is_some()) {
            Some(_) if press.is_repeat => {}
            Some((key, label)) => {
                let label = (key == keys).then_some(label);
                let pause_ms = if label.is_some() { KEY_PAUSE_MS } else { HALF_KEY_PAUSE_MS };
                text.push_str(&press.key);
                self.set_text(text);
                self.digits =
                    Some(Digits { keys, label, due_ms: Some(now_ms + pause_ms), was_page_seen });
            }
            None => {
                self.digits = None;
                let follows_key =
                    self.key_answered_ms.take().is_some_and(|then| now_ms < then + KEY_PAUSE_MS);
                return Response {
                    focus: Some(Focus::LabelBox),
                    follows_key,
                    ..Response::default()
                };
            }
        }
        CONSUMED
    }

    /// No more typing follows the digits, so they were a label's key if they spell one.
    fn settle_digits(&mut self, screen: &mut impl CommandTarget) -> Response {
        match &mut self.digits {
            Some(Digits { label: Some(label), was_page_seen, .. }) => {
                let (command, was_page_seen) =
                    (Command::Name(Choice::Picked(*label)), *was_page_seen);
                self.set_text(String::new());
                self.send(command, was_page_seen, screen)
            }
            Some(half) => {
                half.due_ms = None;
                Response::default()
            }
            None => Response::default(),
        }
    }

    fn command(
        &mut self,
        command: Command,
        labels: &LabelTree,
        screen: &mut impl CommandTarget,
    ) -> Response {
        let choice = self.choice(labels);
        if command == Command::Escape && !self.label_box.text().is_empty() {
            self.set_text(String::new());
            return Response { focus: Some(Focus::View), ..CONSUMED };
        }
        // Typing a name for this very page shows that the person has looked at it.
        let is_typed_for_it = choice.is_some()
            && self.digits.is_none()
            && self.text_begun_on.is_some()
            && self.look.is_some();
        let command = match (command, choice) {
            (Command::Main, Some(choice)) => Command::Name(choice),
            (command, _) => command,
        };
        let was_page_seen =
            self.is_ready() || (is_typed_for_it && matches!(command, Command::Name(_)));
        self.send(command, was_page_seen, screen)
    }

    fn send(
        &mut self,
        command: Command,
        was_page_seen: bool,
        screen: &mut impl CommandTarget,
    ) -> Response {
        let is_answer = self.view.is_answered_by(&command);
        if is_answer && !was_page_seen {
            return Response { was_too_soon: self.look.is_some(), ..CONSUMED };
        }
        let spends_text = is_answer || matches!(command, Command::Name(_));
        let returns_to_view = spends_text
            || matches!(command, Command::Move { .. } | Command::Escape | Command::Toggle);
        let is_obeyed = screen.obey(command);
        if is_obeyed && spends_text {
            self.set_text(String::new());
        }
        let is_consumed = is_obeyed || self.view.has_label_box();
        Response {
            is_consumed,
            focus: (is_obeyed && returns_to_view).then_some(Focus::View),
            ..Response::default()
        }
    }
}
