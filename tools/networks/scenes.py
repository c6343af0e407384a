"""Puts voices and other sounds in a row, in a synthesized room with noise, through a poor microphone."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from distractors import OCTAVES_HZ, hum, noise
from numpy.random import Generator
from scipy.ndimage import maximum_filter1d, minimum_filter1d
from scipy.signal import butter, fftconvolve, sosfilt
from signals import HOP, RATE, frame_levels_db, gain, log_uniform, shaped, unit_power, wander, white
from voices import Speech

FRAMES = 800
SAMPLES = FRAMES * HOP


@dataclass
class Scene:
    """The truth for each frame. NaN is unknown."""

    samples: np.ndarray
    f0_hz: np.ndarray
    voiced: np.ndarray
    speech: np.ndarray
    formants_hz: np.ndarray
    vowel: np.ndarray
    scale: np.ndarray


def spoken_frames(sound: Speech) -> np.ndarray:
    """Voiced frames, and the audible ones near them, with short gaps closed."""
    levels, voiced = frame_levels_db(sound.samples), sound.voiced > 0.5
    audible = levels > max(levels.max() - 38, min(np.percentile(levels, 5) + 12, levels.max() - 20))
    return minimum_filter1d(maximum_filter1d(voiced | audible & maximum_filter1d(voiced, 31), 7), 7)


def in_a_row(rng: Generator, next_sound: Callable[[], tuple[Speech, float | None]], longest_gap: int) -> Scene:
    """`next_sound` gives a sound and its speaker's scale: NaN if that is unknown, None if it is not a voice."""
    unknown, zero = (lambda *shape: np.full((FRAMES, *shape), np.nan)), (lambda: np.zeros(FRAMES))
    scene = Scene(np.zeros(SAMPLES, np.float32), unknown(), zero(), zero(), unknown(4), zero(), unknown())
    at, unevenness_db = int(rng.integers(longest_gap) * (rng.random() < 0.7)), rng.choice([1, 3, 8])
    while at < FRAMES:
        sound, scale = next_sound()
        skip = int(rng.integers(len(sound.voiced) // 2)) if at == 0 else 0  # a stream may start in mid-word
        count = min(len(sound.voiced) - skip, FRAMES - at)
        here, there = slice(at, at + count), slice(skip, skip + count)
        samples = unit_power(sound.samples) * gain(rng.normal(0, unevenness_db)) * rng.choice([-1, 1])
        scene.samples[at * HOP : (at + count) * HOP] = samples[skip * HOP : (skip + count) * HOP]
        scene.f0_hz[here], scene.voiced[here] = sound.f0_hz[there], sound.voiced[there]
        if scale is not None:
            scene.speech[here], scene.scale[here] = spoken_frames(sound)[there], scale
        if sound.formants_hz is not None and sound.vowel is not None:
            scene.formants_hz[here], scene.vowel[here] = sound.formants_hz[there], sound.vowel[there]
        at += count + int(rng.integers(longest_gap))
    return scene


def reverberate(rng: Generator, samples: np.ndarray, direct_db: float) -> np.ndarray:
    """A tail of decaying noise, longer at low frequencies, with a few early reflections."""
    decay_s = log_uniform(rng, 0.15, 1.5)
    seconds = np.arange(int(decay_s * RATE)) / RATE
    low, high = (shaped(white(rng, len(seconds)), [300, 3000], curve) for curve in ([0.0, -30], [-30, 0.0]))
    tail = low * 1e-3 ** (seconds / decay_s) + rng.uniform(0.3, 1.2) * high * 1e-3 ** (seconds / decay_s / 0.6)
    tail[rng.integers(40, 500, 5)] += rng.normal(0, rng.uniform(0, 7), 5)
    tail[: rng.integers(30, 120)] = 0
    response = tail / np.linalg.norm(tail) * gain(-direct_db)
    response[0] = 1
    return fftconvolve(samples, response.astype(np.float32))[: len(samples)]


def babble(rng: Generator, chatter: np.ndarray) -> np.ndarray:
    starts = rng.integers(len(chatter) - SAMPLES, size=int(log_uniform(rng, 5, 40)))
    crowd = np.sum([chatter[start : start + SAMPLES] for start in starts], axis=0)
    return unit_power(reverberate(rng, crowd, -5) if rng.random() < 0.5 else crowd)


def small_microphone(rng: Generator, samples: np.ndarray) -> np.ndarray:
    """As in a laptop or a phone: little bass, and peaks and dips from the case and the desk."""
    hz = np.arange(0, 8001, 25.0)
    ripple_db = rng.uniform(1, 5) * wander(rng, len(hz), log_uniform(rng, 8, 40))
    bass_db = -rng.uniform(0, 14) * np.log2(np.maximum(log_uniform(rng, 200, 900) / (hz + 20), 1))
    return shaped(samples, hz, ripple_db + bass_db)


def degrade(rng: Generator, samples: np.ndarray, chatter: np.ndarray, harshness: float) -> tuple[np.ndarray, float]:
    """Returns the sound as it is recorded, and the top of its band. `harshness` is from 0 to 1."""
    level = samples.std()
    if rng.random() < 0.45 * harshness:
        samples = reverberate(rng, samples, rng.uniform(8 - 8 * harshness, 18))
    lowest_snr_db = 22 - 22 * harshness
    if rng.random() < 0.27 * harshness:
        samples = samples + babble(rng, chatter) * level * gain(-rng.uniform(lowest_snr_db + 4, 28))
    if rng.random() < 0.12:
        samples = samples + hum(rng, SAMPLES) * level * gain(-rng.uniform(lowest_snr_db + 8, 45))
    if rng.random() < 0.92:
        snr_db = rng.uniform(lowest_snr_db - 2, 25) if rng.random() < 0.4 * harshness else rng.uniform(25, 65)
        samples = samples + noise(rng, SAMPLES) * level * gain(-snr_db)

    top_hz = rng.choice([3400, 3800, 5200, 8000], p=[0.04, 0.04, 0.04, 0.88])
    hz = np.arange(0, 8001, 50.0)
    curve_db = np.interp(hz, OCTAVES_HZ, rng.normal(0, rng.uniform(0, 4), 9) + rng.normal(0, 1) * np.arange(9))
    samples = shaped(samples, hz, curve_db - np.clip((hz - top_hz) / 4, 0, 100))
    if top_hz == 3400 or rng.random() < 0.35:
        corner_hz = 300 if top_hz == 3400 else log_uniform(rng, 40, 250)
        samples = sosfilt(butter(4 if top_hz == 3400 else 2, corner_hz, "high", fs=RATE, output="sos"), samples)
    if rng.random() < 0.05:
        limit = np.abs(samples).max() * rng.uniform(0.25, 0.8)
        samples = np.clip(samples, -limit, limit)
    return (0.03 * unit_power(samples)).astype(np.float32), float(top_hz)
