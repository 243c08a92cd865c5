//! The ways in which older programs turn text into bytes.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use oem_cp::code_table::{DECODING_TABLE_CP437, DECODING_TABLE_CP850, DECODING_TABLE_CP852};
use serde::{Deserialize, Serialize};

/// Each with its standard name, and its name for people. Places are stored, so it only grows.
const CHARSETS: [(&str, &str); 23] = [
    ("UTF-8", "Unicode"),
    ("UTF-16LE", "Unicode"),
    ("UTF-16BE", "Unicode"),
    ("windows-1252", "Western"),
    ("macintosh", "Western"),
    ("IBM437", "Western"),
    ("IBM850", "Western"),
    ("windows-1250", "Central European"),
    ("ISO-8859-2", "Central European"),
    ("IBM852", "Central European"),
    ("windows-1257", "Baltic"),
    ("windows-1254", "Turkish"),
    ("windows-1253", "Greek"),
    ("windows-1251", "Cyrillic"),
    ("IBM866", "Cyrillic"),
    ("windows-1255", "Hebrew"),
    ("windows-1256", "Arabic"),
    ("windows-874", "Thai"),
    ("windows-1258", "Vietnamese"),
    ("Shift_JIS", "Japanese"),
    ("GBK", "Simplified Chinese"),
    ("Big5", "Traditional Chinese"),
    ("EUC-KR", "Korean"),
];
/// Windows names the files of a ZIP archive in these, or else in a DOS code page.
const OF_ARCHIVES: [&str; 6] = ["IBM866", "windows-874", "Shift_JIS", "GBK", "Big5", "EUC-KR"];

/// A text encoding.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Charset(u8);

impl Charset {
    /// Those that a person can choose from.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..CHARSETS.len() as u8).map(Self)
    }

    /// The one of this standard name.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|charset| charset.standard_name() == name)
    }

    /// The likeliest for the text of a file.
    pub fn of_text(bytes: &[u8]) -> Self {
        let likeliest = match Encoding::for_bom(bytes) {
            Some((marked, _)) => marked,
            // The detector is slow, and would come to the same.
            None if str::from_utf8(bytes).is_ok() => encoding_rs::UTF_8,
            None => detect(bytes),
        };
        Self::named(likeliest.name()).or(Self::named("windows-1252")).unwrap_or_default()
    }

    /// The likeliest for names in a ZIP archive that are not UTF-8.
    pub fn of_archive(names: &[u8]) -> Self {
        let likeliest = Some(detect(names).name()).filter(|name| OF_ARCHIVES.contains(name));
        Self::named(likeliest.unwrap_or("IBM437")).unwrap_or_default()
    }

    /// Its entry in a menu.
    pub fn title(self) -> String {
        let (standard, usual) = CHARSETS[usize::from(self.0)];
        format!("{usual} ({standard})")
    }

    /// The text, with U+FFFD for any bytes that mean nothing in this charset.
    pub fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        match self.dos_table() {
            Some(table) => oem_cp::decode_string_complete_table(bytes, table).into(),
            None => self.encoding().decode_with_bom_removal(bytes).0,
        }
    }

    /// The bytes that a text was decoded from, if it can have been.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        let Some(table) = self.dos_table() else {
            let (bytes, _, has_failed) = self.encoding().encode(text);
            return (!has_failed).then(|| bytes.into_owned());
        };
        let byte = |letter: char| match letter.is_ascii() {
            true => Some(letter as u8),
            false => Some(128 + table.iter().position(|&known| known == letter)? as u8),
        };
        text.chars().map(byte).collect()
    }

    fn standard_name(self) -> &'static str {
        CHARSETS[usize::from(self.0)].0
    }

    fn encoding(self) -> &'static Encoding {
        Encoding::for_label(self.standard_name().as_bytes()).unwrap_or(encoding_rs::UTF_8)
    }

    fn dos_table(self) -> Option<&'static [char; 128]> {
        match self.standard_name() {
            "IBM437" => Some(&DECODING_TABLE_CP437),
            "IBM850" => Some(&DECODING_TABLE_CP850),
            "IBM852" => Some(&DECODING_TABLE_CP852),
            _ => None,
        }
    }
}

fn detect(bytes: &[u8]) -> &'static Encoding {
    const SAMPLE_PIECES: usize = 10_000;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // It expects prose, so it gets only the cells and names that can tell it anything.
    let pieces = bytes.split(|byte| b"\t\r\n\",;/.".contains(byte)).filter(|it| !it.is_ascii());
    pieces.take(SAMPLE_PIECES).for_each(|piece| _ = detector.feed(&[piece, b" "].concat(), false));
    detector.guess(None, Utf8Detection::Allow)
}
