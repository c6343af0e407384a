//! The rules of emotion practice: verdicts, hints, models to copy, and what comes next.

mod diary;
pub mod hints;
pub mod melody;
mod said;
pub mod turns;

pub use diary::{APPROVED_TO_ADAPT, Diary, Lens, Tally, Try};
pub use said::Said;

/// Any emotion can be put into these, since the words have none of their own.
pub const WORDS: [&str; 6] = ["Really", "Okay", "Tomorrow", "Hello", "No", "Again"];
pub const SENTENCES: [&str; 6] = [
    "We are going there on Monday",
    "You gave the last one away",
    "It is raining in the garden",
    "I know who was at the door",
    "They are all coming over now",
    "That is the one I ordered",
];

/// The word for a voice that has a well-known emotion in it.
pub fn feeling(emotion: &str) -> Option<&'static str> {
    Some(match emotion {
        "anger" | "angry" => "angry",
        "boredom" | "bored" => "bored",
        "pleasure" | "happiness" | "happy" | "joy" => "happy",
        "sadness" | "sad" => "sad",
        "fear" | "fearful" => "frightened",
        "surprise" | "surprised" => "surprised",
        "disgust" | "disgusted" => "disgusted",
        "neutral" => "neutral",
        "calm" => "calm",
        _ => return None,
    })
}
