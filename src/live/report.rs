//! What the user is told of how something turned out.

use super::Action;

/// It stays until it is dismissed or replaced.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub success: bool,
    pub title: String,
    pub detail: String,
    /// A button's text, and what it does.
    pub remedy: Option<(String, Action)>,
}

impl Report {
    pub fn success(title: &str, detail: impl Into<String>) -> Self {
        Self { success: true, title: title.to_owned(), detail: detail.into(), remedy: None }
    }

    pub fn failure(title: &str, detail: impl Into<String>) -> Self {
        Self { success: false, ..Self::success(title, detail) }
    }

    pub fn offering(self, text: impl Into<String>, action: Action) -> Self {
        Self { remedy: Some((text.into(), action)), ..self }
    }
}

/// The report on show, and any failures that wait behind it.
#[derive(Default)]
pub(super) struct Reports(Vec<Report>);

impl Reports {
    pub fn shown(&self) -> Option<&Report> {
        self.0.last()
    }

    /// The outcome of what the user has just done, which takes the place of what they have seen.
    pub fn tell(&mut self, report: Report) {
        self.dismiss();
        self.0.push(report);
    }

    /// A fault that came unasked. Those come in bunches, so it hides no other failure for good.
    pub fn warn(&mut self, report: Report) {
        self.0.retain(|old| !old.success && old.title != report.title);
        self.0.push(report);
    }

    pub fn dismiss(&mut self) {
        self.0.pop();
    }
}
