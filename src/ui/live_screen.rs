//! The Live screen: the board, and the controls that lie on its cards.

use egui::{Id, Layout, Pos2, ProgressBar, Sense, Slider, Ui};

use super::canvas::{on_screen, paint};
use super::theme::Look;
use super::widgets::{describe, row_in, switch};
use super::{Opening, Outcome, map_picker};
use crate::catalog::SHIPPED_MAPS;
use crate::draw::{self, Board, Card, MELODY_S, MapView, Scene};
use crate::live::{Action, Session, download_size};
use crate::maps::MapKind;

/// The vowel card has them all, and the emotion card all but the last.
const VIEWS: [(MapView, &str, &str); 4] = [
    (MapView::Regions, "Map", "Each region is coloured by what it stands for"),
    (MapView::Distances, "Borders", "How unlike its neighbours each cell is (the U-matrix)"),
    (MapView::Visits, "Heat", "Where the voice has been most"),
    (MapView::Formants, "F1/F2", "The first two formants, with a target for each vowel"),
];

const MEASURES_HINT: &str = "Pitch: the median. Range: in semitones. Level: in decibels below the loudest that the input takes.\n\
    CPPS and HNR are higher in a clearer voice. Jitter and shimmer are measured only on a held vowel.";

/// How long the melody chart takes to move to a new range of pitch.
const SPAN_GLIDE_S: f32 = 0.35;

#[derive(Default)]
pub(super) struct LiveScreen {
    pitch_span: [f32; 2],
}

impl LiveScreen {
    pub fn scene<'a>(&self, session: &'a Session, look: Look) -> Scene<'a> {
        Scene {
            heard: session.heard(),
            vowels: session.map(MapKind::Vowel),
            vowel_view: session.preferences().vowel_view,
            emotions: session.map(MapKind::Emotion),
            emotion_view: session.preferences().emotion_view,
            pitch_span: self.pitch_span,
            palette: look.palette,
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        area: egui::Rect,
        board: &Board,
        look: Look,
        session: &Session,
        outcome: &mut Outcome,
    ) {
        let span = draw::pitch_span(&session.heard());
        self.pitch_span = [0, 1]
            .map(|edge| ui.ctx().animate_value_with_time(Id::unique(("pitch span", edge)), span[edge], SPAN_GLIDE_S));
        let scene = self.scene(session, look);
        paint(ui, "board", area.min, &board.draw(&scene));
        describe_cards(ui, area.min, board, &scene);

        let mut cards = Cards { origin: area.min, look, session, outcome };
        cards.map_controls(ui, board.vowels, MapKind::Vowel);
        cards.map_controls(ui, board.emotion, MapKind::Emotion);
        cards.scrubber(ui, board.melody);
    }
}

fn describe_cards(ui: &Ui, origin: Pos2, board: &Board, scene: &Scene) {
    describe(ui, "vowel card", on_screen(board.vowels.body, origin), || {
        format!("Vowel: {}", draw::shown_vowel(scene).map_or("none", |style| &style.text))
    });
    describe(ui, "emotion card", on_screen(board.emotion.body, origin), || {
        let (word, line) = draw::emotion_headline(scene);
        let child =
            if draw::child_on_adult_map(scene) { ". Sounds like a child, and the map knows only adults" } else { "" };
        format!("Emotion: {word}, {line}{child}")
    });
    describe(ui, "melody card", on_screen(board.melody.body, origin), || {
        format!("Note: {}", draw::shown_note(&scene.heard).as_deref().unwrap_or("none"))
    });
    let measures = || draw::shown_measures(&scene.heard).map(|(name, value)| format!("{name} {value}")).join(", ");
    describe(ui, "measures card", on_screen(board.measures.body, origin), measures).on_hover_text(MEASURES_HINT);
}

struct Cards<'a> {
    origin: Pos2,
    look: Look,
    session: &'a Session,
    outcome: &'a mut Outcome,
}

impl Cards<'_> {
    fn map_controls(&mut self, ui: &mut Ui, card: Card, kind: MapKind) {
        let preferences = self.session.preferences();
        let vowels = kind == MapKind::Vowel;
        let (name, view, views) = if vowels {
            ("Vowel map", preferences.vowel_view, &VIEWS[..])
        } else {
            ("Emotion map", preferences.emotion_view, &VIEWS[..3])
        };
        let mut head = row_in(ui, &format!("{name} head"), on_screen(card.head, self.origin), Layout::right_to_left);
        if let Some(view) = switch(&mut head, self.look, view, views) {
            self.outcome
                .prefer(self.session, |new| *if vowels { &mut new.vowel_view } else { &mut new.emotion_view } = view);
        }
        if view == MapView::Visits && head.button("Clear").clicked() {
            self.outcome.actions.push(Action::ClearVisits(kind));
        }

        let mut foot = row_in(ui, &format!("{name} foot"), on_screen(card.foot, self.origin), Layout::left_to_right);
        map_picker::show(&mut foot, kind, card.foot.width() * 0.38, self.session, self.outcome);
        if !vowels {
            foot.with_layout(Layout::right_to_left(egui::Align::Center), |ui| self.emotion_offers(ui));
        }
    }

    /// The two things that make the emotion map more often right.
    fn emotion_offers(&mut self, ui: &mut Ui) {
        let session = self.session;
        if let Some(percent) = session.download_percent() {
            if ui.button("Cancel download").clicked() {
                self.outcome.actions.push(Action::CancelDownload);
            }
            let bar = ProgressBar::new(percent as f32 / 100.0).text(format!("{percent} %"));
            ui.add(bar.desired_height(22.0 * self.look.scale)).accessible_name(format!("Downloaded {percent} %"));
            return;
        }
        let calibrate = match session.calibration_in_use() {
            Some(calibration) => ui.button("✓ Calibrated").on_hover_text(format!("For {}", calibration.speaker)),
            None => ui
                .add_enabled(session.map(MapKind::Emotion).map.can_be_calibrated(), egui::Button::new("Calibrate…"))
                .on_hover_text("Three sentences teach the map your everyday voice")
                .on_disabled_hover_text("This map was made without neutral recordings, so it cannot be calibrated"),
        };
        if calibrate.clicked() {
            self.outcome.opening = Some(Opening::Calibration);
        }
        let shipped = SHIPPED_MAPS.iter().any(|map| map.name == session.map_in_use(MapKind::Emotion));
        if shipped && !session.has_encoder() && !session.is_getting_encoder() {
            let hint = "Downloads a speech model once from Hugging Face, and switches to the neural map, which is right more often";
            if ui.button(format!("Better map, {}", download_size())).on_hover_text(hint).clicked() {
                self.outcome.actions.push(Action::DownloadEncoder);
            }
        }
    }

    /// When frozen, a slider goes back through the last minute, and so does dragging the melody.
    fn scrubber(&mut self, ui: &mut Ui, card: Card) {
        let Some((back_s, length_s)) = self.session.scrub_s() else { return };
        let plot = on_screen(card.body, self.origin);
        let drag = ui.interact(plot, Id::unique("melody drag"), Sense::DRAG).on_hover_cursor(egui::CursorIcon::Grab);
        let mut offset_s = -back_s - f64::from(drag.drag_delta().x / plot.width() * MELODY_S);

        let mut head = row_in(ui, "scrubber", on_screen(card.head, self.origin), Layout::right_to_left);
        head.spacing_mut().slider_width = card.head.width() * 0.3;
        head.spacing_mut().interact_size.y = 20.0 * self.look.scale;
        head.visuals_mut().widgets.inactive.fg_stroke.color = super::color32(self.look.palette.accent);
        head.add(Slider::new(&mut offset_s, -length_s..=0.0).show_value(false).smart_aim(false))
            .accessible_name("Go back in time");
        head.label(
            self.look.bold(if back_s > 0.0 { format!("{back_s:.1} s earlier") } else { "Frozen".to_owned() }, 13.0),
        );
        if offset_s != -back_s {
            self.outcome.actions.push(Action::Scrub(-offset_s));
        }
    }
}
