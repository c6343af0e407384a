"""Real speech that may be trained on, with F0 and voicing model-labelled by three trackers on the clean audio."""

from pathlib import Path

import numpy as np
import pandas as pd
import parselmouth
import soundfile
from numpy.random import Generator
from scipy.signal import resample_poly
from signals import DATA, HOP, RATE, frame_levels_db, log_uniform, shaped
from swift_f0 import SwiftF0
from voices import Speech

CREMAD_CLIPS = 700


def permitted_paths() -> list[Path]:
    """The corpora that score pitch, formants and vowels are left out. CREMA-D gives its least noisy clips."""

    def listed(manifest: str) -> list[Path]:
        return [(DATA / manifest).parent / path for path in pd.read_csv(DATA / manifest).path]

    def clarity_db(path: Path) -> float:
        return float(np.ptp(np.percentile(frame_levels_db(soundfile.read(path)[0]), [10, 90])))

    cremad = sorted(listed("emotion/cremad.csv")[::3], key=clarity_db)[-CREMAD_CLIPS:]
    return listed("emotion/emodb.csv") + listed("children.csv") + cremad


def labelled(path: Path, swift: SwiftF0) -> Speech:
    """Voicing is the trackers' weighted vote. F0 is given only where they agree."""
    samples, rate = soundfile.read(path, dtype="float32")
    samples = resample_poly(samples, RATE, rate)
    times = np.arange(len(samples) // HOP) * HOP / RATE

    def on_frames(pitch: parselmouth.Pitch) -> tuple[np.ndarray, np.ndarray]:
        hz = pitch.selected_array["frequency"]
        return np.interp(times, pitch.xs(), hz), np.interp(times, pitch.xs(), hz > 0)

    grid = np.linspace(0, RATE / 2, 400)
    low = parselmouth.Sound(shaped(samples, grid, np.maximum(-30.5 * (grid / 900) ** 2, -120)), RATE)
    filtered_hz, filtered_voiced = on_frames(low.to_pitch_ac(0.005, 60, 15, False, 0.06, 0.5, 0.055, 0.35, 0.14, 800))
    cross_hz, cross_voiced = on_frames(parselmouth.Sound(samples, RATE).to_pitch_cc(0.005, 65, pitch_ceiling=800))
    result = swift.detect(samples, RATE)
    swift_hz = np.interp(times, result.timestamps, result.pitch_hz)
    swift_voiced = np.clip(np.interp(times, result.timestamps, result.confidence) * 2 - 0.5, 0, 1)

    f0_hz = np.where(swift_voiced > 0.9, swift_hz, np.nan)
    for hz in filtered_hz, cross_hz:
        f0_hz = np.where(np.abs(hz / swift_hz - 1) < 0.08, hz, f0_hz)
    voiced = 0.5 * swift_voiced + 0.25 * (filtered_voiced + cross_voiced)
    return Speech(samples[: len(times) * HOP], np.where(voiced > 0.3, f0_hz, np.nan), voiced)


def label_all() -> list[Speech]:
    swift = SwiftF0(threads=1)
    return [labelled(path, swift) for path in permitted_paths()]


def at_another_speed(rng: Generator, speech: Speech) -> Speech:
    """Played faster or slower, a voice becomes a smaller or a larger speaker's."""
    down = round(20 * (log_uniform(rng, 0.65, 1.9) if rng.random() < 0.6 else rng.uniform(0.88, 1.12)))
    samples, speed = resample_poly(speech.samples, 20, down), down / 20
    at, frames = np.arange(len(samples) // HOP) * speed, np.arange(len(speech.voiced))
    f0_hz, voiced = np.interp(at, frames, speech.f0_hz) * speed, np.interp(at, frames, speech.voiced)
    return Speech(samples[: len(at) * HOP], f0_hz, voiced)
