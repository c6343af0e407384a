//! A date that is chosen by mouse, from three lists.

use egui::Ui;
use jiff::civil::Date;

use super::theme::Look;
use super::widgets::picker;
use crate::records::today;

const OLDEST_YEARS: i16 = 110;

/// The day, the month and the year.
pub(super) struct DateField([Option<i16>; 3]);

pub(super) fn short_date(date: Date) -> String {
    date.strftime("%-d %b %Y").to_string()
}

impl DateField {
    pub fn new(date: Option<Date>) -> Self {
        Self(date.map_or([None; 3], |date| [date.day().into(), date.month().into(), date.year()].map(Some)))
    }

    pub fn show(&mut self, ui: &mut Ui, look: Look) {
        let this_year = today().year();
        let parts: [(&str, f32, Vec<i16>); 3] = [
            ("Day", 70.0, (1..=31).collect()),
            ("Month", 130.0, (1..=12).collect()),
            ("Year", 90.0, (this_year - OLDEST_YEARS..=this_year).rev().collect()),
        ];
        for ((name, width, numbers), chosen) in parts.into_iter().zip(&mut self.0) {
            let written = |number: i16| match name {
                "Month" => Date::constant(2000, number as i8, 1).strftime("%B").to_string(),
                _ => number.to_string(),
            };
            picker(ui, name, &chosen.map_or(name.to_owned(), written), width * look.scale, |ui| {
                ui.selectable_value(chosen, None, "Not known");
                for number in numbers {
                    ui.selectable_value(chosen, Some(number), written(number));
                }
            });
        }
    }

    /// Absent if nothing is chosen. An error says what is wrong with the choice.
    pub fn date(&self) -> Result<Option<Date>, &'static str> {
        match self.0 {
            [None, None, None] => Ok(None),
            [Some(day), Some(month), Some(year)] => match Date::new(year, month as i8, day as i8) {
                Ok(date) if date > today() => Err("That date has not come yet."),
                date => date.map(Some).map_err(|_| "That month has no such day."),
            },
            _ => Err("Choose the day, the month and the year."),
        }
    }
}
