//! Numbers as spreadsheets write them, with a decimal point or comma and with their thousands set apart.
//!
//! `1,250` and `1.250` can each be two numbers. They are read as decimals, and that stands only if the other cells of
//! their column, or else of their table, do not speak against it.

use super::Cause;

const POINT: usize = 0;
const COMMA: usize = 1;
const MARKS: [char; 2] = ['.', ','];

/// What one column's numbers have shown of the two marks.
#[derive(Clone, Debug, Default)]
pub(super) struct Notation {
    /// Whether the mark was the decimal one in a cell that left no doubt.
    decimal: [bool; 2],
    /// The first cell in which it could as well set thousands apart, and its line.
    doubtful: [Option<(String, usize)>; 2],
}

impl Notation {
    /// The finite number in a cell, if it holds one.
    #[inline]
    pub fn read(&mut self, cell: &str, line: usize) -> Option<f64> {
        let Some(number) = finite(cell) else { return self.read_dressed(cell, line) };
        if !self.decimal[POINT]
            && let Some((whole, fraction)) = cell.split_once('.')
        {
            self.note(POINT, whole, fraction, cell, line);
        }
        Some(number)
    }

    fn read_dressed(&mut self, cell: &str, line: usize) -> Option<f64> {
        // The usual case needs no allocation.
        if let Some((whole, fraction)) = cell.split_once(',')
            && let Some(copy) = [0; 32].get_mut(..cell.len())
        {
            copy.copy_from_slice(cell.as_bytes());
            copy[whole.len()] = b'.';
            if let Some(number) = str::from_utf8(copy).ok().and_then(finite) {
                self.note(COMMA, whole, fraction, cell, line);
                return Some(number);
            }
        }
        let is_word = cell.bytes().any(|byte| byte.is_ascii_alphabetic() && !byte.eq_ignore_ascii_case(&b'e'));
        if is_word || !cell.bytes().any(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let signed = cell.replace('−', "-").replace(['$', '€', '£'], "");
        let percent = signed.strip_suffix('%');
        let plain = percent.unwrap_or(&signed).trim();
        // The last mark is the decimal one, unless it comes more than once.
        let mark = plain.rfind(MARKS).filter(|&at| !plain[..at].contains(&plain[at..=at]));
        let (whole, fraction) = mark.map_or((plain, ""), |at| (&plain[..at], &plain[at + 1..]));
        let groups: Vec<&str> = whole.split(['.', ',', ' ', '\'', '’', '\u{a0}', '\u{202f}']).collect();
        let in_thousands = groups[1..].iter().all(|group| group.len() == 3);
        let number = finite(&format!("{}.{fraction}", groups.concat())).filter(|_| in_thousands)?;
        match mark {
            Some(at) => {
                self.note(if plain[at..].starts_with('.') { POINT } else { COMMA }, whole, fraction, cell, line)
            }
            None => [POINT, COMMA].into_iter().for_each(|mark| self.decimal[1 - mark] |= whole.contains(MARKS[mark])),
        }
        Some(if percent.is_some() { number / 100.0 } else { number })
    }

    fn note(&mut self, mark: usize, whole: &str, fraction: &str, cell: &str, line: usize) {
        let leads_thousands =
            matches!(whole.trim_start_matches(['-', '+']).as_bytes(), [b'1'..=b'9', rest @ ..] if rest.len() < 3);
        if leads_thousands && fraction.len() == 3 && fraction.bytes().all(|byte| byte.is_ascii_digit()) {
            self.doubtful[mark].get_or_insert_with(|| (cell.to_owned(), line));
        } else {
            self.decimal[mark] = true;
        }
    }

    /// What several columns have shown together.
    pub fn of_all<'a>(columns: impl Iterator<Item = &'a Self>) -> Self {
        let either = |all: [bool; 2], own: &Self| [POINT, COMMA].map(|mark| all[mark] | own.decimal[mark]);
        Self { decimal: columns.fold([false; 2], either), ..Self::default() }
    }

    /// Refuses the column called `name` if one of its cells may have been misread.
    pub fn check(&self, name: &str, table: &Self, separator: u8) -> Result<(), Cause> {
        let is_decimal = |mark| match (mark, self.decimal, table.decimal) {
            (POINT, [false, false], [point, comma]) => point || !comma || separator == b',',
            (POINT, [point, _], _) => point,
            // Where commas are the decimal mark, spreadsheets separate cells with semicolons.
            (_, [false, false], [point, comma]) if separator == b';' => comma || !point,
            (_, [false, false], [point, comma]) | (_, [point, comma], _) => comma && !point,
        };
        for mark in [POINT, COMMA].into_iter().filter(|&mark| !is_decimal(mark)) {
            if let Some((cell, line)) = &self.doubtful[mark] {
                let [large, small] = ["", [",", "."][mark]].map(|other| cell.replace(MARKS[mark], other));
                let problem = format!("\"{cell}\" under \"{name}\" is ambiguous; write {large} or {small}");
                return Err(Cause::Line { line: *line, problem });
            }
        }
        Ok(())
    }
}

#[inline]
fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

pub(super) fn not_a_number(cell: &str, name: &str, line: usize) -> Cause {
    Cause::Line { line, problem: format!("\"{cell}\" under \"{name}\" is not a number") }
}
