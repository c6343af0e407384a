//! How a map's labels are written and coloured.

use super::Color;
use crate::maps::{Map, MapKind};

const RED: Color = Color::hex(0xfa5560);
const ORANGE: Color = Color::hex(0xff8f33);
const YELLOW: Color = Color::hex(0xffd338);
const GREEN: Color = Color::hex(0x35bf76);
const BLUE: Color = Color::hex(0x3f8cf7);
const VIOLET: Color = Color::hex(0x9d76f0);
const PINK: Color = Color::hex(0xee6cb2);
const TEAL: Color = Color::hex(0x25b9bf);
const LIME: Color = Color::hex(0x9bcc3d);
const SKY: Color = Color::hex(0x6cc8f5);
const BROWN: Color = Color::hex(0xbd8a62);
const GREY: Color = Color::hex(0x8f9cb0);

/// For labels that are not known here, in turn.
const OTHERS: [Color; 12] = [BLUE, ORANGE, GREEN, RED, VIOLET, YELLOW, TEAL, PINK, LIME, BROWN, SKY, GREY];

/// A label, its sign, a word that has the sound, and its colour.
type Known = (&'static str, &'static str, Option<&'static str>, Color);

/// The colours that therapists know from the therapy paper.
const FIVE_VOWELS: &[Known] = &[
    ("a", "a", None, RED),
    ("e", "e", None, ORANGE),
    ("i", "i", None, BLUE),
    ("o", "o", None, GREEN),
    ("u", "u", None, YELLOW),
];

const ENGLISH_VOWELS: &[Known] = &[
    ("ae", "æ", Some("had"), PINK),
    ("ah", "ɑ", Some("hod"), RED),
    ("aw", "ɔ", Some("hawed"), TEAL),
    ("eh", "ɛ", Some("head"), VIOLET),
    ("ei", "eɪ", Some("hayed"), ORANGE),
    ("er", "ɝ", Some("heard"), GREY),
    ("ih", "ɪ", Some("hid"), SKY),
    ("iy", "i", Some("heed"), BLUE),
    ("oa", "oʊ", Some("hoed"), GREEN),
    ("oo", "ʊ", Some("hood"), LIME),
    ("uh", "ʌ", Some("hud"), BROWN),
    ("uw", "u", Some("who’d"), YELLOW),
];

const EMOTIONS: &[Known] = &[
    ("anger", "anger", None, RED),
    ("boredom", "boredom", None, VIOLET),
    ("neutral", "neutral", None, GREY),
    ("pleasure", "pleasure", None, YELLOW),
    ("sadness", "sadness", None, BLUE),
    ("fear", "fear", None, TEAL),
    ("disgust", "disgust", None, GREEN),
];

#[derive(Clone, Debug, PartialEq)]
pub struct LabelStyle {
    pub text: String,
    pub key_word: Option<&'static str>,
    pub color: Color,
}

/// A style for each of the map's labels, in their order.
pub fn label_styles(map: &Map) -> Vec<LabelStyle> {
    styles(map.labels(), if map.kind() == MapKind::Vowel { &[FIVE_VOWELS, ENGLISH_VOWELS] } else { &[EMOTIONS] })
}

/// Each label as it is written, in a colour of its own.
pub fn plain_styles(labels: &[String]) -> Vec<LabelStyle> {
    styles(labels, &[])
}

/// A table applies only if it has all the labels: in a set of the user's own, `oo` may not be the vowel of "hood".
fn styles(labels: &[String], tables: &[&[Known]]) -> Vec<LabelStyle> {
    let known = |table: &[Known], label: &String| {
        let &(_, text, key_word, color) = table.iter().find(|known| known.0 == label)?;
        Some(LabelStyle { text: text.to_owned(), key_word, color })
    };
    tables.iter().find_map(|table| labels.iter().map(|label| known(table, label)).collect()).unwrap_or_else(|| {
        let own = |(label, &color): (&String, _)| LabelStyle { text: label.clone(), key_word: None, color };
        labels.iter().zip(OTHERS.iter().cycle()).map(own).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(labels: &[&str]) -> Vec<String> {
        let labels: Vec<_> = labels.iter().map(|&label| label.to_owned()).collect();
        styles(&labels, &[FIVE_VOWELS, ENGLISH_VOWELS]).into_iter().map(|style| style.text).collect()
    }

    #[test]
    fn english_codes_become_phonetic_letters() {
        assert_eq!(texts(&["ae", "oo"]), ["æ", "ʊ"]);
    }

    #[test]
    fn a_set_of_the_users_own_is_written_as_it_is() {
        assert_eq!(texts(&["ee", "oo"]), ["ee", "oo"]);
    }
}
