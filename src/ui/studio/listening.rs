//! What a listener sees: the emotions to choose from, and nothing about the take.

use egui::{Align, Button, Layout, Rect, Ui, UiBuilder, vec2};

use crate::draw::capitalised;
use crate::live::studio::ListeningTest;
use crate::records::corpora::NONE_OF_THESE;
use crate::ui::Stage;
use crate::ui::layout::{card, heading, invitation, scrolling};
use crate::ui::widgets::{bar, primary_button};

/// Returns whether the listener leaves it.
pub(super) fn show(ui: &mut Ui, stage: &mut Stage, test: &mut ListeningTest, emotions: &[String]) -> bool {
    let look = stage.look;
    let mut leave = heading(ui, look, Some("Stop for now"), "Listening test", |ui| {
        if ui.add_enabled(test.can_go_back(), Button::new("Change my last answer")).clicked() {
            test.go_back(stage.session);
        }
    });
    card(ui, look, "question", ui.available_rect_before_wrap(), |ui| {
        if test.is_over() {
            return invitation(ui, look, "Thank you", "That was the last one, and your answers are saved.", |ui| {
                leave |= ui.add(primary_button(look, "Done")).clicked();
            });
        }
        let area = ui.available_rect_before_wrap();
        let column = Rect::from_center_size(
            area.center(),
            vec2(
                640.0 * look.scale,
                area.height().min((260.0 + 72.0 * emotions.len().div_ceil(4) as f32) * look.scale),
            ),
        );
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(column).layout(Layout::top_down(Align::Center)));
        let [done, all] = test.progress();
        ui.add(bar(look, done as f32 / all as f32));
        ui.label(look.muted(format!("Recording {} of {all}", done + 1)));
        ui.add_space(10.0 * look.scale);
        let playing = stage.session.is_playing();
        ui.label(look.bold(if playing { "Listen…" } else { "Which emotion did you hear?" }, 28.0));
        if ui.add(primary_button(look, "Play again").min_size(vec2(130.0, 36.0) * look.scale)).clicked() {
            test.play(stage.session);
        }
        ui.add_space(14.0 * look.scale);
        let answer =
            scrolling(ui, "answers", |ui| ui.add_enabled_ui(!playing, |ui| choices(ui, stage, emotions)).inner);
        answer.into_iter().for_each(|answer| test.answer(stage.session, answer));
    });
    leave
}

fn choices(ui: &mut Ui, stage: &Stage, emotions: &[String]) -> Option<String> {
    let (look, width, gap) = (stage.look, ui.available_width(), ui.spacing().item_spacing.x);
    let columns = emotions.len().div_ceil(emotions.len().div_ceil(4).max(1)).max(1);
    let size = vec2((width + gap) / columns as f32 - gap, 64.0 * look.scale);
    let mut answer = None;
    for row in emotions.chunks(columns) {
        ui.horizontal(|ui| {
            for emotion in row {
                if ui.add_sized(size, Button::new(look.bold(capitalised(emotion), 18.0)).truncate()).clicked() {
                    answer = Some(emotion.clone());
                }
            }
        });
    }
    let none = ui.add_sized(vec2(width, 40.0 * look.scale), Button::new("None of these"));
    answer.or(none.clicked().then(|| NONE_OF_THESE.to_owned()))
}
