use std::f64::consts::TAU;

use super::*;

/// Two seconds of pulses that ring at three formants and die away within their period. Periods and amplitudes are in
/// turn above and below their means, so that the local jitter and shimmer are exactly as asked.
fn voice(f0_hz: f64, jitter_percent: f64, shimmer_percent: f64) -> Vec<f32> {
    let mut samples = vec![0.0; 32_000];
    let (mut onset_s, mut side) = (0.0, 1.0);
    while onset_s < 2.0 {
        let amplitude = 0.2 * (1.0 + side * shimmer_percent / 200.0);
        for (index, sample) in samples.iter_mut().enumerate().skip((onset_s * 16_000.0) as usize + 1).take(400) {
            let age_s = index as f64 / 16_000.0 - onset_s;
            let ring = |(hz, gain): (f64, f64)| gain * (TAU * hz * age_s).sin();
            let ringing: f64 = [(700.0, 1.0), (1200.0, 0.3), (2600.0, 0.05)].map(ring).iter().sum();
            // Smooth, or the onset would alias.
            let attack = (1.0 - (-age_s / 3e-4).exp()).powi(3);
            *sample += (amplitude * ringing * attack * (-age_s * 8.0 * f0_hz).exp()) as f32;
        }
        onset_s += (1.0 + side * jitter_percent / 200.0) / f0_hz;
        side = -side;
    }
    // The lips radiate the change of flow, so a pulse has no net area.
    samples.array_windows().map(|[before, after]| after - before).collect()
}

fn with_noise(samples: &[f32], ratio_db: f32) -> Vec<f32> {
    let power = samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32;
    let width = (12.0 * power * 10_f32.powf(-ratio_db / 10.0)).sqrt();
    let mut random = fastrand::Rng::with_seed(1);
    samples.iter().map(|sample| sample + width * (random.f32() - 0.5)).collect()
}

fn measure(samples: &[f32], f0_hz: f64) -> VoiceQuality {
    VoiceQualityMeter::new().measure(samples, &[Some(f0_hz as f32); 200])
}

#[track_caller]
fn assert_near(measured: Option<f32>, expected: f64, tolerance: f64) {
    assert!((f64::from(measured.unwrap()) - expected).abs() <= tolerance, "{measured:?} is not {expected}");
}

#[test]
fn jitter_and_shimmer_are_what_was_put_in() {
    for f0_hz in [91.0, 137.0, 223.0, 311.0] {
        for (jitter, shimmer) in [(0.0, 0.0), (0.3, 0.0), (2.0, 0.0), (0.0, 2.0), (1.0, 10.0)] {
            let quality = measure(&voice(f0_hz, jitter, shimmer), f0_hz);
            assert_near(quality.jitter_percent, jitter, 0.01);
            // The amplitude's window follows the periods, so here, as in Praat, some jitter shows as shimmer.
            assert_near(quality.shimmer_percent, shimmer, 0.02 + 0.3 * jitter);
        }
    }
}

#[test]
fn the_harmonics_to_noise_ratio_is_what_was_put_in() {
    for f0_hz in [65.0, 137.0, 223.0, 420.0] {
        for ratio_db in [5.0, 15.0, 30.0] {
            let quality = measure(&with_noise(&voice(f0_hz, 0.0, 0.0), ratio_db), f0_hz);
            assert_near(quality.hnr_db, f64::from(ratio_db), 1.0);
        }
    }
}

#[test]
fn cpps_falls_as_noise_rises_for_low_and_high_voices() {
    for f0_hz in [110.0, 420.0] {
        let clean = voice(f0_hz, 0.0, 0.0);
        let cpps_db = [35.0, 20.0, 5.0, -30.0].map(|ratio_db| measure(&with_noise(&clean, ratio_db), f0_hz).cpps_db);
        assert!(cpps_db.is_sorted_by(|a, b| a.unwrap() > b.unwrap() + 1.0), "{cpps_db:?}");
    }
}

#[test]
fn gain_and_offset_change_nothing() {
    let samples = with_noise(&voice(137.0, 1.0, 4.0), 20.0);
    let values =
        |quality: VoiceQuality| [quality.cpps_db, quality.hnr_db, quality.jitter_percent, quality.shimmer_percent];
    let expected = values(measure(&samples, 137.0));
    for (gain, offset) in [(0.001, 0.0), (30.0, 0.0), (-1.0, 0.0), (0.1, 0.5)] {
        let changed: Vec<f32> = samples.iter().map(|sample| gain * sample + offset).collect();
        for (value, expected) in values(measure(&changed, 137.0)).into_iter().zip(expected) {
            assert_near(value, f64::from(expected.unwrap()), 0.01);
        }
    }
}

#[test]
fn only_a_sustained_vowel_has_jitter_and_shimmer() {
    let held = with_noise(&voice(137.0, 1.0, 4.0), 25.0);
    let swell = |index: usize| 1.1 + (index as f32 * 4.0 * TAU as f32 / RATE_HZ).sin();
    let syllables: Vec<f32> = held.iter().enumerate().map(|(index, sample)| sample * swell(index)).collect();
    let melody: Vec<_> = (0..200).map(|frame| Some(100.0 + frame as f32 / 2.0)).collect();
    let mut meter = VoiceQualityMeter::new();
    for quality in [measure(&syllables, 137.0), measure(&held[..6_000], 137.0), meter.measure(&held, &melody)] {
        assert!(quality.cpps_db.is_some() && quality.hnr_db.is_some());
        assert_eq!((quality.jitter_percent, quality.shimmer_percent), (None, None));
    }

    let mut broken = [Some(137.0); 200];
    broken[40..70].fill(None);
    broken[120..130].fill(Some(274.0));
    assert_near(meter.measure(&held, &broken).jitter_percent, 1.0, 0.15);
}

#[test]
fn silence_scraps_and_broken_samples_give_nothing() {
    let mut broken = voice(137.0, 0.0, 0.0);
    broken[9_000] = f32::NAN;
    for samples in [&[][..], &[0.0; 32_000], &[0.3; 32_000], &broken[..100], &broken] {
        assert_eq!(measure(samples, 137.0), VoiceQuality::default());
    }
}
