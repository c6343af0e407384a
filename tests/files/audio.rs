use std::f32::consts::TAU;
use std::path::Path;

use voicemap::analyzer::{Event, Settings};
use voicemap::formats::audio::{self, AudioFile};

use crate::{fixture, saved};

const RATE_HZ: u32 = 8_000;
/// Where `wav` puts the length of the samples.
const DATA_LENGTH: std::ops::Range<usize> = 40..44;
pub const ENCODED: [&str; 9] = ["flac", "ogg", "mp3", "m4a", "aiff", "wav", "opus", "webm", "mp4"];

/// What the files in `tones/` were encoded from.
fn tone() -> Vec<f32> {
    (0..3 * RATE_HZ).map(|index| 0.5 * (TAU * (440 * index % RATE_HZ) as f32 / RATE_HZ as f32).sin()).collect()
}

pub fn encoded_tone(extension: &str) -> Vec<u8> {
    fixture(&format!("files/tones/tone.{extension}"))
}

fn wav(codec: u16, bits: u16, channels: u16, data: &[u8]) -> Vec<u8> {
    let (frame_bytes, data_bytes) = (channels * bits.div_ceil(8), data.len() as u32);
    let parts: [&[u8]; 12] = [
        b"RIFF",
        &(36 + data_bytes).to_le_bytes(),
        b"WAVEfmt \x10\0\0\0",
        &codec.to_le_bytes(),
        &channels.to_le_bytes(),
        &RATE_HZ.to_le_bytes(),
        &(RATE_HZ * u32::from(frame_bytes)).to_le_bytes(),
        &frame_bytes.to_le_bytes(),
        &bits.to_le_bytes(),
        b"data",
        &data_bytes.to_le_bytes(),
        data,
    ];
    parts.concat()
}

fn float_wav(channels: &[&[f32]]) -> Vec<u8> {
    let samples = (0..channels[0].len()).flat_map(|frame| channels.iter().map(move |channel| channel[frame]));
    wav(3, 32, channels.len() as u16, &samples.flat_map(f32::to_le_bytes).collect::<Vec<_>>())
}

/// The samples and the warning, or the error. The name is misleading on purpose.
fn read(bytes: &[u8]) -> Result<(Vec<f32>, Option<String>), String> {
    let (_folder, path) = saved("nahrávka 1.MP3", bytes);
    let mut file = AudioFile::open(path).map_err(|error| error.to_string())?;
    let mut samples = Vec::new();
    while let Some(block) = file.next_block().map_err(|error| error.to_string())? {
        samples.extend_from_slice(block);
    }
    Ok((samples, file.warning()))
}

#[test]
fn every_sample_type_has_the_same_scale() {
    let doubles = [0.5_f64.to_le_bytes(), (-1.0_f64).to_le_bytes()].concat();
    let cases: [(u16, u16, &[u8]); 6] = [
        (1, 8, &[0xc0, 0]),
        (1, 12, &[0, 0x40, 0, 0x80]),
        (1, 16, &[0, 0x40, 0, 0x80]),
        (1, 24, &[0, 0, 0x40, 0, 0, 0x80]),
        (1, 32, &[0, 0, 0, 0x40, 0, 0, 0, 0x80]),
        (3, 64, &doubles),
    ];
    for (codec, bits, data) in cases {
        assert_eq!(read(&wav(codec, bits, 1, data)), Ok((vec![0.5, -1.0], None)), "{bits} bits");
    }
}

#[test]
fn telephone_codecs_give_the_values_in_their_standard() {
    assert_eq!(read(&wav(6, 8, 1, &[0xd5, 0x2a])), Ok((vec![1.0 / 4096.0, -4032.0 / 4096.0], None)));
    assert_eq!(read(&wav(7, 8, 1, &[0xfe, 0x00])), Ok((vec![2.0 / 8192.0, -8031.0 / 8192.0], None)));
}

#[test]
fn every_format_gives_the_tone_whatever_the_file_is_called() {
    for extension in ENCODED {
        let (samples, warning) = read(&encoded_tone(extension)).unwrap();
        assert_eq!(warning, None, "{extension}");
        let rate_hz = AudioFile::open(saved("tone", encoded_tone(extension)).1).unwrap().rate_hz();
        let samples = voicemap::signal::Resampler::whole(&samples, rate_hz, RATE_HZ);
        assert!((24_000..26_100).contains(&samples.len()), "{extension}: {} samples", samples.len());
        let (middle, tone) = (&samples[8_000..16_000], tone());
        let likeness = |delay: usize| middle.iter().zip(&tone[delay..]).map(|(a, b)| a * b).sum::<f32>() / 1000.0;
        let best = (0..200).map(likeness).fold(0.0, f32::max);
        assert!((best - 1.0).abs() < 0.06, "{extension}: {best}");
    }
}

#[test]
fn an_encoder_s_lead_in_delays_neither_the_samples_nor_the_analysis() {
    let tagged = with_apple_s_tag_for_its_edit_list(encoded_tone("m4a"));
    for (number, bytes) in ENCODED.map(encoded_tone).into_iter().chain([tagged]).enumerate() {
        let (_folder, path) = saved("tone", bytes);
        let sound = audio::read(&path).unwrap();
        let onset = sound.samples.iter().position(|sample| sample.abs() > 0.2).unwrap();
        assert!(onset < sound.rate_hz as usize / 100, "file {number}: the tone begins at sample {onset}");
        let (mut file, mut sounding_s) = (AudioFile::open(path).unwrap(), Vec::new());
        file.analyze(Settings { pitch_only: true, ..Settings::default() }, |event| {
            if let Event::Frame(frame) = event {
                sounding_s.extend(frame.level_db.filter(|&level_db| level_db > -14.0).map(|_| frame.time_s));
            }
            Ok::<_, voicemap::formats::Error>(())
        })
        .unwrap();
        let [start_s, end_s] = [sounding_s[0], sounding_s[sounding_s.len() - 1]];
        assert!(start_s < 0.015 && (end_s - 3.0).abs() < 0.015, "file {number}: {start_s} to {end_s} s");
    }
}

/// The new index goes at the end, so that the sound stays where it is.
fn with_apple_s_tag_for_its_edit_list(mut mp4: Vec<u8>) -> Vec<u8> {
    let [index, edits, sound] =
        [b"moov", b"edts", b"mdat"].map(|name| mp4.windows(4).position(|own| own == name).unwrap());
    mp4[edits..edits + 4].copy_from_slice(b"free");
    let tag = b"\0\0\0\x32freeiTunSMPB\0\0\0\0data\0\0\0\x01\0\0\0\0 00000000 00000400";
    let moved = [&mp4[index..sound - 4], tag].concat();
    mp4[index..index + 4].copy_from_slice(b"free");
    [mp4, (moved.len() as u32 + 4).to_be_bytes().into(), moved].concat()
}

#[test]
fn a_voice_on_any_channel_or_in_opposite_polarity_is_the_mono_voice() {
    let voice = [vec![0.0; 20_000], tone()].concat();
    let inverted: Vec<f32> = voice.iter().map(|sample| -sample).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let idle: Vec<f32> = voice.iter().map(|_| 0.6 + 0.001 * random.f32()).collect();
    let layouts: [&[&[f32]]; 5] =
        [&[&voice, &voice], &[&voice, &idle], &[&idle, &voice], &[&voice, &inverted], &[&idle, &idle, &voice, &idle]];
    for (index, channels) in layouts.into_iter().enumerate() {
        assert!(read(&float_wav(channels)) == Ok((voice.clone(), None)), "layout {index}");
    }
}

#[test]
fn a_second_speaker_on_another_channel_is_not_dropped_in_silence() {
    let [first, second] = [[tone(), vec![0.0; 24_000]].concat(), [vec![0.0; 24_000], tone()].concat()];
    let (_, warning) = read(&float_wav(&[&first, &second])).unwrap();
    assert!(warning.unwrap().contains("channel 2 holds a different sound"));
}

#[test]
fn a_wav_whose_length_was_not_written_or_is_stale_gives_all_its_samples() {
    let samples = [vec![0.0; 100], tone()].concat();
    for stated_bytes in [0_u32, 4_000, 0x7fff_ffff, u32::MAX] {
        let mut bytes = float_wav(&[&samples]);
        bytes[4..8].fill(0);
        bytes[DATA_LENGTH].copy_from_slice(&stated_bytes.to_le_bytes());
        assert!(read(&bytes) == Ok((samples.clone(), None)), "{stated_bytes}");
    }
}

#[test]
fn tags_after_the_samples_are_not_read_as_sound() {
    for tag in [&b"LIST\x04\0\0\0INFO"[..], b"\0cue \x04\0\0\0\0\0\0\0", b"TAGa title and so on"] {
        assert_eq!(read(&[&wav(1, 8, 1, &[0xc0]), tag].concat()), Ok((vec![0.5], None)));
    }
}

#[test]
fn a_truncated_file_gives_what_is_there_and_says_so() {
    for (index, bytes) in ENCODED.map(encoded_tone).into_iter().chain([float_wav(&[&tone()])]).enumerate() {
        let (whole, _) = read(&bytes).unwrap();
        let (part, warning) = read(&bytes[..bytes.len() * 9 / 10]).unwrap();
        assert!(part.len() > whole.len() / 2 && whole.starts_with(&part), "file {index}: {} samples", part.len());
        assert!(warning.is_some_and(|warning| warning.contains("cut short")), "file {index}");
    }
}

#[test]
fn a_webm_file_with_no_length_as_browsers_write_it_is_not_called_cut_short() {
    let (samples, warning) = read(&fixture("files/tones/live.webm")).unwrap();
    assert_eq!((samples.len() / 4_800, warning), (5, None));
}

#[test]
fn a_damaged_packet_becomes_silence_of_its_length_with_a_warning() {
    let mut bytes = encoded_tone("m4a");
    let (whole, _) = read(&bytes).unwrap();
    bytes[4_000..4_500].fill(0x55);
    let (samples, warning) = read(&bytes).unwrap();
    assert_eq!(samples.len(), whole.len());
    assert!(warning.unwrap().contains("damaged"));
}

#[test]
fn an_index_whose_counts_overflow_costs_no_more_than_its_file() {
    let mut bytes = encoded_tone("m4a");
    let second_count = bytes.windows(4).position(|name| name == b"stts").unwrap() + 20;
    bytes[second_count..][..4].fill(0xff);
    assert!(read(&bytes).map_or_else(|message| message.contains("damaged"), |(samples, _)| !samples.is_empty()));
}

#[test]
fn samples_that_are_not_numbers_become_silence_with_a_warning() {
    let (samples, warning) = read(&float_wav(&[&[0.5, f32::NAN, f32::INFINITY, 2.0]])).unwrap();
    assert_eq!(samples, [0.5, 0.0, 0.0, 2.0]);
    assert!(warning.unwrap().starts_with("2 samples"));
}

#[test]
fn what_cannot_be_read_is_named_with_the_cause() {
    let cases: [(&[u8], &str); 7] = [
        (b"", "the file is empty"),
        (b"path,label\na.wav,anger\n", "not a WAV, FLAC"),
        (b"#!AMR\n", "AMR audio"),
        (b"wvpk", "WavPack audio"),
        (&wav(0x31, 0, 1, &[]), "GSM"),
        (&wav(1, 16, 0, &[]), "no channels"),
        (&wav(1, 16, 1, &[])[..30], "ends too early"),
    ];
    for (bytes, cause) in cases {
        let message = read(bytes).unwrap_err();
        assert!(message.contains("nahrávka 1.MP3: ") && message.contains(cause), "{message}");
    }
}

#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn other_programs_files_have_the_rate_and_length_that_libsndfile_finds() {
    let data = std::env::var("VOICEMAP_DATA").unwrap();
    let mut list = csv::Reader::from_path(Path::new(&data).join("formats.csv")).unwrap();
    for row in list.deserialize() {
        let (name, _, rate_hz, _, frames): (String, String, Option<u32>, Option<u32>, Option<usize>) = row.unwrap();
        let path = Path::new(&data).join(&name);
        let sound = audio::read(&path).unwrap();
        assert_eq!(read(&std::fs::read(path).unwrap()).unwrap().1, None, "{name}");
        assert!(!sound.samples.is_empty() && rate_hz.is_none_or(|rate_hz| rate_hz == sound.rate_hz), "{name}");
        // For this MP3, libsndfile only estimates.
        if let Some(frames) = frames.filter(|_| !name.ends_with(".mp3")) {
            assert_eq!(sound.samples.len(), frames, "{name}");
        }
    }
}

/// The file has a hole in place of its samples, which takes no room.
#[cfg(unix)]
#[test]
fn a_recording_past_four_gibibytes_is_closed_as_rf64() {
    let format = audio::WavFormat::float(96_000, 2);
    let (_folder, path) = saved("long.wav", format.header());
    let mut file = std::fs::File::options().read(true).write(true).open(&path).unwrap();
    file.set_len(format.header().len() as u64 + 7_200 * 96_000 * 8).unwrap();
    audio::close_wav(&mut file).unwrap();
    let mut start = [0; 36];
    std::os::unix::fs::FileExt::read_exact_at(&file, &mut start, 0).unwrap();
    assert_eq!((&start[..4], &start[12..16]), (&b"RF64"[..], &b"ds64"[..]));
    assert_eq!(start[28..], (7_200 * 96_000 * 8_u64).to_le_bytes());
    assert_eq!(AudioFile::open(&path).unwrap().duration_s(), Some(7_200.0));
}
