//! Where the usual emotions lie on the plane of pleasantness and arousal. It orients maps, and gives their arousal.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Affect {
    /// From 0 to 1.
    pub pleasantness: f32,
    /// From 0 to 1.
    pub arousal: f32,
}

/// The places are conventional, after the circumplex model of affect. They are not measured.
pub fn affect(label: &str) -> Option<Affect> {
    let (pleasantness, arousal) = match label {
        "anger" | "angry" => (0.05, 1.0),
        "fear" | "fearful" | "anxiety" => (0.35, 0.8),
        "surprise" | "surprised" => (0.7, 0.9),
        "pleasure" | "happiness" | "happy" | "joy" => (0.95, 0.85),
        "disgust" | "disgusted" => (0.1, 0.55),
        "neutral" => (0.55, 0.4),
        "calm" => (0.95, 0.2),
        "boredom" | "bored" => (0.75, 0.1),
        "sadness" | "sad" => (0.1, 0.1),
        _ => return None,
    };
    Some(Affect { pleasantness, arousal })
}
