//! Which prompts a recording holds. A TextGrid says which are where in it; without one, the file's name does.

use crate::formats::textgrid::{Interval, Tier};
use crate::records::prompt_lists::Prompt;

/// One prompt's place in a file.
pub struct Token<'a> {
    pub prompt: &'a Prompt,
    /// Absent for the whole file.
    pub span_s: Option<[f64; 2]>,
    pub vowel_s: Option<[f64; 2]>,
}

/// The A of the client in "A-17_visit" is not the prompt "a".
pub fn without_client(stem: &str, client: &str) -> String {
    let (stem, client) = (stem.to_lowercase(), client.to_lowercase());
    let is_word = |&(start, _): &(usize, &str)| {
        !stem[..start].ends_with(char::is_alphabetic) && !stem[start + client.len()..].starts_with(char::is_alphabetic)
    };
    match stem.match_indices(&client).find(is_word) {
        Some((start, _)) if stem != client => format!("{} {}", &stem[..start], &stem[start + client.len()..]),
        _ => stem,
    }
}

pub fn tokens<'a>(stem: &str, tiers: &[Tier], prompts: &[&'a Prompt], chosen: Option<&'a Prompt>) -> Vec<Token<'a>> {
    let called = |text: &str| prompts.iter().copied().find(|prompt| prompt.text.to_lowercase() == text.to_lowercase());
    let vowel_in = |prompt: &Prompt, [from_s, to_s]: [f64; 2]| {
        let is_it = |(start_s, end_s, label): &&Interval| {
            *label == prompt.vowel && (from_s..to_s).contains(&((start_s + end_s) / 2.0))
        };
        let found: Vec<&Interval> = tiers.iter().flat_map(|tier| &tier.intervals).filter(is_it).collect();
        // Of a word with this vowel twice, the TextGrid does not say which is meant.
        found.first().filter(|first| found.iter().all(|other| other.0 == first.0)).map(|found| [found.0, found.1])
    };
    let in_tier = |tier: &Tier| -> Vec<Token<'a>> {
        let token = |&(start_s, end_s, ref label): &Interval| {
            let prompt = called(label)?;
            // The a of "pan", on a tier of sounds, is not the prompt "a".
            let mut others = tiers.iter().flat_map(|tier| &tier.intervals);
            let is_part = others.any(|(from_s, to_s, other)| {
                *from_s <= start_s
                    && end_s <= *to_s
                    && other.to_lowercase() != label.to_lowercase()
                    && *label == prompt.vowel
            });
            (!is_part).then(|| Token {
                prompt,
                span_s: Some([start_s, end_s]),
                vowel_s: vowel_in(prompt, [start_s, end_s]),
            })
        };
        tier.intervals.iter().filter_map(token).collect()
    };
    let length_s =
        |tokens: &Vec<Token>| tokens.iter().filter_map(|token| token.span_s).map(|[from, to]| to - from).sum::<f64>();
    let by_grid = tiers.iter().map(in_tier).max_by(|a, b| length_s(a).total_cmp(&length_s(b))).unwrap_or_default();

    // Of "a-17_pan_2", the longest word that is a prompt, and of equals the last.
    let words = stem.split(|letter: char| !letter.is_alphabetic()).chain([stem]);
    let by_name = words.filter_map(called).max_by_key(|prompt| prompt.text.chars().count());
    let whole = |prompt| Token { prompt, span_s: None, vowel_s: vowel_in(prompt, [0.0, f64::MAX]) };
    match by_name {
        Some(prompt)
            if by_grid.iter().all(|token| token.prompt.text == prompt.vowel) && prompt.text != prompt.vowel =>
        {
            vec![whole(prompt)]
        }
        _ if !by_grid.is_empty() => by_grid,
        named => named.or(chosen).map(whole).into_iter().collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::records::prompt_lists::Kind;

    #[test]
    fn a_clients_code_in_a_files_name_is_no_prompt() {
        let prompts = [Prompt::new("a", "a", Kind::Vowel), Prompt::new("pan", "a", Kind::Word)];
        let found = |stem, client| {
            let tokens = tokens(&without_client(stem, client), &[], &prompts.each_ref(), None);
            tokens.first().map(|token| token.prompt.text.as_str())
        };
        let names = [("A-17_visit", "A-17"), ("a-17_a_2", "A-17"), ("Pan 2", "P"), ("a", "A")];
        assert_eq!(names.map(|(stem, client)| found(stem, client)), [None, Some("a"), Some("pan"), Some("a")]);
    }
}
