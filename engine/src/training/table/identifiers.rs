//! Tells the columns that name, number or date a row from those that describe it.

use crate::features::table::{Cells, Column};

/// Each would be a dimension, and so many are names or free text.
const MOST_CATEGORIES: usize = 256;
/// With fewer rows, a measurement can look like a numbering by chance.
const FEWEST_ROWS: usize = 12;

/// Whether a column's name says that it identifies its row: `id`, `Patient ID`, `sample_no`, `userId`, `date`.
pub fn is_named_as_one(name: &str) -> bool {
    let lower = name.to_lowercase();
    let words: Vec<&str> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let in_camel_case = |ending| name.strip_suffix(ending).is_some_and(|rest| rest.ends_with(char::is_lowercase));
    match words[..] {
        ["index" | "row" | "no" | "nr" | "name" | "path" | "file" | "filename" | "date" | "datetime"] => true,
        ["subject" | "participant" | "patient"] | [.., "timestamp"] | ["unnamed", "0"] => true,
        [.., "id" | "uuid" | "identifier"] | ["id", ..] => true,
        ["row" | "sample" | "case" | "record" | "serial" | "patient" | "subject", "no" | "nr" | "number" | "code"] => {
            true
        }
        _ => in_camel_case("Id") || in_camel_case("ID"),
    }
}

/// Why a column is taken to be an identifier, if it is.
pub fn sign_of_one(column: &Column, rows: usize) -> Option<&'static str> {
    if is_named_as_one(&column.name) {
        return Some("its name is that of an identifier");
    }
    match &column.cells {
        Cells::Categories(categories) => {
            let (names, known) = (categories.names().len(), (0..rows).filter(|&row| column.has(row)).count());
            let all_differ = names > FEWEST_ROWS && 2 * names > known || names > 3 && names == known;
            (all_differ || names > MOST_CATEGORIES).then_some("it has too many different texts to be categories")
        }
        Cells::Numbers(_) if rows < FEWEST_ROWS => None,
        Cells::Numbers(numbers) => {
            let (whole, step) = (numbers.iter().all(|number| number.fract() == 0.0), numbers[1] - numbers[0]);
            let is_clock = ["time", "time_s", "t"].contains(&column.name.to_lowercase().as_str());
            let even = numbers.array_windows().all(|[from, to]| (to - from - step).abs() < 0.01 * step);
            if even || (whole || is_clock) && numbers.is_sorted_by(|from, to| from < to) {
                return Some("it counts up from row to row, as a number or a time does");
            }
            // Shuffled, or a part of a longer list: measurements that were this dense would repeat.
            let mut sorted = if whole { numbers.clone() } else { return None };
            sorted.sort_unstable_by(f64::total_cmp);
            let span = sorted[rows - 1] - sorted[0] + 1.0;
            let by_chance = (rows * rows) as f64 / span < 20.0 && span > rows as f64;
            (!by_chance && sorted.is_sorted_by(|from, to| from < to)).then_some("it gives each row a number of its own")
        }
    }
}
