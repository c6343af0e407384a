//! A client's round of the practice game, fed by the live sound.

use std::f32::consts::TAU;
use std::sync::Arc;

use super::files::scorer_of;
use crate::analyzer::{Event, Frame, Settings};
use crate::formats::audio::AudioFile;
use crate::live::{Report, Session, Task};
use crate::maps::{Map, MapKind};
use crate::practice::therapy::game::{Game, Goal, Place};
use crate::practice::therapy::{Assessment, Outcome, Scorers};
use crate::records::exercises::{self, Exercise};
use crate::records::visits::{self, Item};
use crate::records::{Id, Records, Result};

const CHIME_RATE_HZ: u32 = 32_000;

pub struct Practice {
    pub game: Game,
    pub chime: bool,
    client: Id,
    /// The map that the game's targets lie on.
    map: Arc<Map>,
    exercise: Id,
    /// Is finding where the best takes lay, for each target.
    search: Option<Task<Vec<Option<Place>>>>,
}

impl Practice {
    /// Begins with the size and the hold time of the client's last exercise.
    pub fn new(session: &Session, client: Id, last: Option<&Exercise>) -> Self {
        let map = session.map(MapKind::Vowel).map.clone();
        let mut game = Game::new(first_goal(&map), &map, session.heard().now_s);
        (game.size, game.hold_s) = last.map_or((game.size, game.hold_s), |last| (last.size, last.hold_s));
        Self { game, chime: true, client, map, exercise: Id::random(), search: None }
    }

    /// Begins a new exercise, with no hits.
    pub fn set_goal(&mut self, session: &Session, goal: Goal) {
        let mut game = Game::new(goal, &self.map, session.heard().now_s);
        (game.size, game.hold_s, game.paused) = (self.game.size, self.game.hold_s, self.game.paused);
        (self.game, self.exercise, self.search) = (game, Id::random(), None);
    }

    /// Plays the game with what has been heard. Returns whether that made a hit.
    pub fn update(&mut self, session: &mut Session) -> bool {
        let map = &session.map(MapKind::Vowel).map;
        if !Arc::ptr_eq(map, &self.map) {
            self.map = map.clone();
            if matches!(self.game.goal, Goal::Vowels(_)) {
                self.set_goal(session, first_goal(&self.map));
            }
        }
        if let Some(found) = self.search.as_ref().and_then(Task::outcome) {
            self.search = None;
            self.move_targets(session, found, "Record an assessment first, or use their last sound.");
        }
        if !self.game.hear(session.heard().frames) {
            return false;
        }
        let Game { size, hold_s, .. } = self.game;
        let (goal, hits, made_at) = (self.goal_words(session), self.game.hits(), jiff::Timestamp::now());
        let exercise = Exercise { id: self.exercise, person: self.client, made_at, goal, size, hold_s, hits };
        session.clerk().change("The practice was not noted", move |db| exercises::save(db, &exercise));
        if self.chime {
            session.play(chime(), CHIME_RATE_HZ);
        }
        true
    }

    fn goal_words(&self, session: &Session) -> String {
        match &self.game.goal {
            Goal::Vowels(labels) => {
                let styles = &session.map(MapKind::Vowel).styles;
                labels.iter().map(|&label| styles[label].text.as_str()).collect::<Vec<_>>().join(" and ")
            }
            Goal::Pitch => "pitch".to_owned(),
            Goal::Loudness => "loudness".to_owned(),
        }
    }

    /// Puts the target that is being aimed at where the last utterance lay.
    pub fn aim_at_last_sound(&mut self, session: &mut Session) {
        let heard = session.heard();
        let span_s = heard.utterances.last().map_or(0.0..0.0, |last| last.start_s..last.end_s);
        let frames: Vec<Frame> = heard.frames.iter().filter(|frame| span_s.contains(&frame.time_s)).copied().collect();
        let mut places = vec![None; self.game.targets.len()];
        places[self.game.turn()] = self.game.goal.typical_place(&frames);
        self.move_targets(session, Ok(places), "Let them make the sound first.");
    }

    /// Puts each target where the best take of its vowel lay, at the latest assessment that has one.
    pub fn aim_at_best_take(&mut self, session: &Session, scorers: Scorers) {
        let vowels: Vec<Option<String>> = match &self.game.goal {
            Goal::Vowels(labels) => labels.iter().map(|&label| Some(self.map.labels()[label].clone())).collect(),
            Goal::Pitch | Goal::Loudness => vec![None],
        };
        let settings =
            Settings { vowel_map: Some(self.map.clone()), voice: session.preferences().voice, ..Settings::default() };
        let (records, client, goal) = (session.clerk().records().clone(), self.client, self.game.goal.clone());
        self.search = Some(Task::start("voicemap-best-take", session.wake(), move |_| {
            let place = |vowel: &Option<String>| {
                let best = best_take(&records, &scorers, client, vowel.as_deref())?;
                let frames = best.map(|item| vowel_frames(&records, &item, settings.clone())).transpose()?;
                Ok(frames.and_then(|frames| goal.typical_place(&frames)))
            };
            Ok(vowels.iter().map(place).collect::<Result<_>>()?)
        }));
    }

    fn move_targets(
        &mut self,
        session: &mut Session,
        places: std::result::Result<Vec<Option<Place>>, String>,
        remedy: &str,
    ) {
        match places.and_then(|places| if places.iter().any(Option::is_some) { Ok(places) } else { Err(remedy.into()) })
        {
            Ok(places) => self
                .game
                .targets
                .iter_mut()
                .zip(places)
                .for_each(|(own, place)| own.centre = place.unwrap_or(own.centre)),
            Err(cause) => session.tell(Report::failure("There is nothing to set the target from", cause)),
        }
    }
}

fn first_goal(map: &Map) -> Goal {
    if map.labels().is_empty() { Goal::Pitch } else { Goal::Vowels(vec![0]) }
}

fn best_take(records: &Records, scorers: &Scorers, client: Id, vowel: Option<&str>) -> Result<Option<Item>> {
    for (visit, _) in records.read(|db| visits::of_person(db, client))?.into_iter().rev() {
        let (scorer, _) = scorer_of(records, scorers, &visit)?;
        let items = Assessment::load(records, visit, &scorer)?.items.into_iter();
        let merit = |item: &Item| Some(f32::from(item.outcome() == Outcome::Right) + item.verdict()?.of_target);
        let own = items.filter(|item| vowel.is_none_or(|vowel| vowel == item.prompt.vowel));
        let best = own.filter_map(|item| Some((merit(&item)?, item))).max_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((_, item)) = best {
            return Ok(Some(item));
        }
    }
    Ok(None)
}

/// The frames of an item's vowel, as the live analysis would see them.
fn vowel_frames(records: &Records, item: &Item, settings: Settings) -> Result<Vec<Frame>> {
    let (attempt, mut frames) = (&item.attempts[0], Vec::new());
    let [start_s, end_s] = attempt.score.as_ref().and_then(|score| score.measures).map_or([0.0; 2], |own| own.bounds_s);
    AudioFile::open(records.audio_path(&attempt.take))?.analyze(settings, |event| {
        match event {
            Event::Frame(frame) if (start_s..end_s).contains(&frame.time_s) => frames.push(frame),
            _ => {}
        }
        Ok::<_, crate::records::Error>(())
    })?;
    Ok(frames)
}

/// Three rising notes of a bell, softly.
fn chime() -> Arc<[f32]> {
    let note = |time_s: f32, (start_s, hz): (f32, f32)| {
        let age_s = (time_s - start_s).max(0.0);
        0.12 * (age_s * 200.0).min(1.0)
            * (-9.0 * age_s).exp()
            * ((TAU * hz * age_s).sin() + 0.3 * (2.0 * TAU * hz * age_s).sin())
    };
    let times_s = (0..CHIME_RATE_HZ * 7 / 10).map(|sample| sample as f32 / CHIME_RATE_HZ as f32);
    times_s
        .map(|time_s| [(0.0, 784.0), (0.09, 988.0), (0.18, 1_319.0)].map(|own| note(time_s, own)).iter().sum())
        .collect()
}
