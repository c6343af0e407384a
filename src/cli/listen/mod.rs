//! `voicemap listen`.

mod lines;

use std::io::Write;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::options::Resources;
use crate::analyzer::{Settings, VoiceType};
use crate::app::{Direction, Microphone, SoundSystem};
use crate::catalog;
use crate::live::{Inlet, Listener, Message};
use crate::ui::Device;
use lines::Maps;

const WATCH_STEP: Duration = Duration::from_millis(100);

/// Analyse the microphone, and print a JSON object on each line
#[derive(clap::Args)]
#[command(mut_arg("jobs", |jobs| jobs.hide(true)))]
#[command(
    after_help = "Each object has a type: frame (every 10 ms), emotion (during speech), utterance (after it), or gap \
(sound that was skipped). What could not be measured is null.

Examples:
  voicemap listen --seconds 10
  voicemap listen --device USB --emotion-map emotion-neural > session.jsonl"
)]
pub struct Arguments {
    /// Part of a name that `voicemap devices` shows [default: the system's microphone]
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    /// The input channel, counted from 1 [default: the loudest]
    #[arg(long, value_name = "N")]
    channel: Option<NonZeroUsize>,
    /// Stop after this much sound [default: go on until Ctrl+C]
    #[arg(long, value_name = "N", value_parser = seconds)]
    seconds: Option<f64>,
    /// A .vmap file, or five-vowels or english-vowels
    #[arg(long, value_name = "MAP", default_value = "five-vowels")]
    vowel_map: String,
    /// A .vmap file, or emotion or emotion-neural
    #[arg(long, value_name = "MAP", default_value = "emotion")]
    emotion_map: String,
    /// Who is speaking
    #[arg(long, value_enum, default_value_t)]
    voice: VoiceType,
    #[command(flatten)]
    resources: Resources,
}

fn seconds(text: &str) -> Result<f64> {
    text.parse().ok().filter(|&seconds: &f64| seconds > 0.0).context("give a number above 0, such as 2.5")
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let maps = Maps { vowels: catalog::map(&arguments.vowel_map)?, emotions: catalog::map(&arguments.emotion_map)? };
    let settings = Settings {
        voice: arguments.voice,
        vowel_map: Some(maps.vowels.clone()),
        emotion_map: Some(maps.emotions.clone()),
        encoder: arguments.resources.encoder_for(maps.emotions.feature_set())?,
        voice_measures: true,
        ..Settings::default()
    };
    settings.check()?;
    let (system, inlet) = (SoundSystem::connect(), Inlet::default());
    let id = arguments.device.as_deref().map(|name| device_called(name, &system.list(Direction::Input))).transpose()?;
    inlet.pick_channel(arguments.channel.map(|channel| channel.get() - 1));
    let listener = Listener::start(&inlet, settings, 0.0, Arc::new(|| ()));
    let microphone = Microphone::open(system, id.as_deref(), &inlet)?;
    let name = microphone.device.name.clone();
    if let Some(channel) = arguments.channel {
        ensure!(channel.get() <= inlet.channels(), "“{name}” has no channel {channel}, only {}", inlet.channels());
    }
    eprintln!("voicemap: listening to “{name}”");

    // Closing the microphone ends the stream, which brings out the utterance that was under way.
    let mut microphone = Some(microphone);
    let (end_s, mut out) = (arguments.seconds.unwrap_or(f64::INFINITY), std::io::stdout().lock());
    loop {
        if let Some(cause) = listener.failure() {
            bail!("{name}: {cause}");
        }
        ensure!(microphone.as_mut().is_none_or(Microphone::is_connected), "“{name}” was disconnected");
        let Ok(message) = listener.messages().recv_timeout(WATCH_STEP) else { continue };
        let Some((time_s, line)) = maps.line(&message) else {
            match microphone {
                Some(_) => continue,
                None => return Ok(()),
            }
        };
        if time_s >= end_s {
            // After a gap there may be no stream left to end.
            if microphone.take().is_some() && matches!(message, Message::Break(_)) {
                return Ok(());
            }
        } else {
            writeln!(out, "{line}")?;
        }
    }
}

/// The id of the one device with this name or id, or else with it as a part of its name.
fn device_called(name: &str, devices: &[Device]) -> Result<String> {
    let exact: Vec<_> = devices.iter().filter(|device| device.id == name || device.name == name).collect();
    let partial =
        || devices.iter().filter(|device| device.name.to_lowercase().contains(&name.to_lowercase())).collect();
    let matching = if exact.is_empty() { partial() } else { exact };
    let list = |devices: Vec<&Device>| {
        devices.iter().map(|device| format!("\n  {}  [{}]", device.name, device.id)).collect::<String>()
    };
    match matching[..] {
        [device] => Ok(device.id.clone()),
        [] if devices.is_empty() => bail!("no microphone was found, so there is none called “{name}”"),
        [] => bail!("no microphone is called “{name}”. There are:{}", list(devices.iter().collect())),
        _ => bail!("“{name}” could be any of these:{}", list(matching)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_is_found_by_a_part_of_its_name_unless_that_is_ambiguous() {
        let devices =
            [("one", "USB mic"), ("two", "USB mic 2")].map(|(id, name)| Device { id: id.into(), name: name.into() });
        let found = ["USB mic", "MIC 2", "two"].map(|name| device_called(name, &devices).unwrap());
        assert_eq!(found, ["one", "two", "two"]);
        assert!(device_called("usb", &devices).unwrap_err().to_string().contains("could be any"));
    }
}
