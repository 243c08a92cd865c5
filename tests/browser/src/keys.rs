//! Keys by their `KeyboardEvent.key` names, with the codes that each protocol wants.

use anyhow::{Result, bail};

/// Name, Windows key code and WebDriver character of the keys that type nothing or need a name.
const NAMED: [(&str, u32, char); 19] = [
    ("Backspace", 8, '\u{e003}'),
    ("Tab", 9, '\u{e004}'),
    ("Enter", 13, '\u{e006}'),
    ("Shift", 16, '\u{e008}'),
    ("Control", 17, '\u{e009}'),
    ("Alt", 18, '\u{e00a}'),
    ("Escape", 27, '\u{e00c}'),
    ("Space", 32, ' '),
    ("PageUp", 33, '\u{e00e}'),
    ("PageDown", 34, '\u{e00f}'),
    ("End", 35, '\u{e010}'),
    ("Home", 36, '\u{e011}'),
    ("ArrowLeft", 37, '\u{e012}'),
    ("ArrowUp", 38, '\u{e013}'),
    ("ArrowRight", 39, '\u{e014}'),
    ("ArrowDown", 40, '\u{e015}'),
    ("Delete", 46, '\u{e017}'),
    ("Meta", 91, '\u{e03d}'),
    ("F2", 113, '\u{e032}'),
];

pub struct Key {
    /// As in `KeyboardEvent.key`.
    pub name: String,
    /// As in `KeyboardEvent.code`, on a US keyboard.
    pub code: String,
    pub windows_code: u32,
    pub webdriver: char,
}

/// A key, and the modifiers held while it is pressed.
pub struct Chord {
    pub held: Vec<Key>,
    pub key: Key,
}

impl Key {
    fn parse(name: &str) -> Result<Self> {
        match (NAMED.iter().find(|key| key.0 == name), name.parse()) {
            (Some((_, _, ' ')), _) => Ok(Self::typing(' ')),
            (Some(&(_, windows_code, webdriver)), _) => {
                Ok(Self { name: name.into(), code: name.into(), windows_code, webdriver })
            }
            (None, Ok(character)) => Ok(Self::typing(character)),
            (None, Err(_)) => bail!("there is no key called {name:?}"),
        }
    }

    fn typing(character: char) -> Self {
        let capital = character.to_ascii_uppercase();
        let code = match capital {
            'A'..='Z' => format!("Key{capital}"),
            '0'..='9' => format!("Digit{capital}"),
            ' ' => "Space".into(),
            _ => String::new(),
        };
        let windows_code = if code.is_empty() { 0 } else { capital.into() };
        Self { name: character.into(), code, windows_code, webdriver: character }
    }
}

impl Chord {
    /// Reads `Enter`, `?` or `Control+Shift+Z`.
    pub fn parse(mut chord: &str) -> Result<Self> {
        let mut held = Vec::new();
        while let Some((modifier, rest)) = chord.split_once('+').filter(|_| chord != "+") {
            held.push(Key::parse(modifier)?);
            chord = rest;
        }
        Ok(Self { held, key: Key::parse(chord)? })
    }

    pub fn typing(character: char) -> Self {
        Self { held: Vec::new(), key: Key::typing(character) }
    }

    pub fn holds(&self, modifier: &str) -> bool {
        self.held.iter().any(|key| key.name == modifier)
    }
}
