//! Counts and ages in plain English.

/// "1 take", "2 takes".
pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// "5 years", "5 years and 1 month".
pub fn age(months: u32) -> String {
    match (counted(months as usize / 12, "year"), months as usize % 12) {
        (years, 0) => years,
        (years, months) => format!("{years} and {}", counted(months, "month")),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_age_is_written_as_a_parent_would_say_it() {
        assert_eq!([13, 60, 62].map(super::age), ["1 year and 1 month", "5 years", "5 years and 2 months"]);
    }
}
