//! Measures the room and the loudest voice before a recording session. Nothing of it is stored.

use crate::live::recorder::Inspection;
use crate::live::{Ending, Recording, Session};
use crate::records::Id;
use crate::statistics::standard_deviation;

const ROOM_S: f32 = 3.0;
const PAUSE_S: f32 = 1.0;
/// An actor in full flow is louder than in a check.
const LEAST_HEADROOM_DB: f32 = 6.0;
/// With more than this, the softest emotion would be flagged as too quiet.
const MOST_HEADROOM_DB: f32 = 22.0;
/// The softest emotion is some 15 dB under the loudest, and has to stay 20 dB over the room.
const LEAST_VOICE_OVER_ROOM_DB: f32 = 35.0;
/// Under the hiss of any microphone.
const GATED_DB: f32 = -110.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub good: bool,
    pub title: &'static str,
    pub detail: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SoundCheck {
    Ready,
    Room(Id),
    Loudest { clip: Id, room_db: f32 },
    Done(Vec<Finding>),
}

impl SoundCheck {
    pub fn start(session: &mut Session) -> Self {
        Self::Room(session.record_clip(Ending::ByHand))
    }

    pub fn stop(&mut self, session: &mut Session) {
        if matches!(std::mem::replace(self, Self::Ready), Self::Room(_) | Self::Loudest { .. }) {
            session.cancel_take();
        }
    }

    /// Call it before each look.
    pub fn update(&mut self, session: &mut Session) {
        let (Self::Room(clip) | Self::Loudest { clip, .. }) = *self else { return };
        if matches!((&self, session.recording()), (Self::Room(_), Recording::Speaking { seconds }) if seconds >= ROOM_S)
        {
            session.finish_take();
        }
        let failed = |title, detail: &str| Self::Done(vec![Finding { good: false, title, detail: detail.to_owned() }]);
        *self = match (session.inspected_clip(clip), &self) {
            (None, _) => return,
            (Some(Err(cause)), _) => failed("The check did not finish", &cause),
            (Some(Ok(loud)), Self::Loudest { room_db, .. }) => {
                Self::Done(vec![headroom(&loud.inspection), room(&loud.inspection, *room_db)])
            }
            (Some(Ok(room)), _) if room.inspection.speech_s.is_some() => {
                failed("A voice was heard in the room", "Check again while everyone keeps quiet.")
            }
            (Some(Ok(room)), _) => Self::Loudest {
                room_db: 20.0 * standard_deviation(&room.sound.samples).unwrap_or(0.0).log10(),
                clip: session.record_clip(Ending::AfterPause { pause_s: PAUSE_S }),
            },
        };
    }
}

fn headroom(loud: &Inspection) -> Finding {
    let headroom_db = -20.0 * loud.peak.log10();
    let left = format!("The loudest moment was {headroom_db:.0} dB under the limit.");
    let (good, title, detail) = match () {
        () if loud.flags.clipped => {
            (false, "Too loud: it clipped", "Turn the input level down, or move back from the microphone.".to_owned())
        }
        () if headroom_db < LEAST_HEADROOM_DB => {
            (false, "Close to clipping", format!("{left} Turn the input level down a little."))
        }
        () if headroom_db > MOST_HEADROOM_DB => {
            (false, "Too quiet", format!("{left} Turn the input level up, or move closer."))
        }
        () => (true, "The level is good", format!("{left} Keep this level and distance for every emotion.")),
    };
    Finding { good, title, detail }
}

fn room(loud: &Inspection, room_db: f32) -> Finding {
    let over_db = loud.voice_db.map_or(0.0, |voice_db| voice_db - room_db).max(0.0);
    let above = format!("The voice was {over_db:.0} dB above it.");
    let (good, title, detail) = match () {
        () if room_db < GATED_DB => {
            let detail = "Something silences the microphone between words, and may cut soft speech. Switch off any noise gate or noise suppression.";
            (false, "The room could not be measured", detail.to_owned())
        }
        () if over_db < LEAST_VOICE_OVER_ROOM_DB => (
            false,
            "The room is noisy for soft speech",
            format!("{above} Switch off fans, close doors, or move closer."),
        ),
        () => (true, "The room is quiet enough", above),
    };
    Finding { good, title, detail }
}
