//! What a key stands for, on any keyboard layout. No command is a letter, so that a name typed with
//! the focus in the wrong place gives no answer.

use super::Command;

/// A key going down, as the browser tells of it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct KeyPress {
    /// What the key types, or its name.
    pub key: String,
    /// Where the key lies, by its name on an American keyboard.
    pub code: String,
    pub shift: bool,
    /// Ctrl, or ⌘ on a Mac.
    pub control: bool,
    pub alt: bool,
    /// Whether the key is being held.
    pub is_repeat: bool,
}

impl KeyPress {
    /// Undo, redo or select all.
    pub(super) fn shortcut(&self) -> Option<Command> {
        // A layout with no Latin letters has its shortcuts where an American one does.
        let letter = if self.key.is_ascii() {
            Some(self.key.as_str())
        } else {
            self.code.strip_prefix("Key")
        };
        match letter.filter(|_| self.is_chord())?.to_ascii_lowercase().as_str() {
            "z" if self.shift => Some(Command::Redo),
            "z" => Some(Command::Undo),
            "y" => Some(Command::Redo),
            "a" => Some(Command::SelectAll),
            _ => None,
        }
    }

    /// The command of a key that is pressed outside any text.
    pub(super) fn command(&self) -> Option<Command> {
        let step = |columns, rows| Command::Move { columns, rows, extend: self.shift };
        Some(match self.key.as_str() {
            _ if self.is_chord() || (self.alt && !self.control) => return None,
            "Enter" => Command::Main,
            " " => Command::Toggle,
            "Escape" => Command::Escape,
            "Delete" | "Backspace" => Command::Delete,
            "," => Command::Mixed,
            "." => Command::Skip,
            "/" => Command::Mark,
            "+" | "=" => Command::Closer,
            "-" => Command::Farther,
            "?" => Command::Help,
            "ArrowLeft" => step(-1, 0),
            "ArrowRight" => step(1, 0),
            "ArrowUp" => step(0, -1),
            "ArrowDown" => step(0, 1),
            _ => return None,
        })
    }

    /// The digit that the key may stand for. The top row counts unshifted too, as AZERTY needs.
    pub(super) fn digit(&self) -> Option<char> {
        let top_row = self.code.strip_prefix("Digit").filter(|_| !self.shift);
        let digit = top_row.unwrap_or(&self.key).parse().ok().filter(char::is_ascii_digit);
        digit.filter(|_| !self.control && !self.alt && self.key.chars().count() == 1)
    }

    /// Whether the key would put something into a text field.
    pub(super) fn types(&self) -> bool {
        // A Mac's Option key types letters such as ż. Elsewhere Alt with a letter opens a menu.
        let is_menu =
            self.alt && !self.control && self.key.chars().all(|it| it.is_ascii_alphanumeric());
        let is_character = self.key.chars().count() == 1 && !is_menu;
        !self.is_chord() && (is_character || matches!(self.key.as_str(), "Dead" | "Process"))
    }

    pub(super) fn is_modifier(&self) -> bool {
        matches!(self.key.as_str(), "Shift" | "Control" | "Meta" | "Alt" | "AltGraph" | "CapsLock")
    }

    /// AltGr, which types characters, arrives as Ctrl and Alt together.
    fn is_chord(&self) -> bool {
        self.control && !self.alt
    }
}
