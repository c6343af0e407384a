"""Synthesizes babbling speakers of any size, whose F0, voicing and formants are known exactly.

A source-filter model: glottal pulses of varied shape with jitter, shimmer and breath, through a cascade of
resonators, with the nasal and subglottal pole-zero pairs and the open-phase damping that real voices have.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from numba import njit
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d
from scipy.signal import resample_poly
from signals import DATA, RATE, gain, log_uniform, shaped, unit_power, wander, white

SYNTHESIS_RATE = 24_000
PULSE_POINTS = 1024
# The columns of a plan, which has a row per millisecond. F1 to F4 come first.
VOICE, BREATH, NASAL, MUFFLE, VOWEL = range(4, 9)


@dataclass
class Speech:
    """Samples, and the truth for each frame. NaN is unknown."""

    samples: np.ndarray
    f0_hz: np.ndarray
    voiced: np.ndarray
    formants_hz: np.ndarray | None = None
    vowel: np.ndarray | None = None


@dataclass
class Speaker:
    scale: float
    formant_scales: np.ndarray
    f0_hz: float

    @staticmethod
    def random(rng: Generator) -> "Speaker":
        scale = float(np.exp(rng.normal(np.log(rng.choice([1, 1, 1.17, 1.17, 1.3, 1.36, 1.52])), 0.05)))
        usual_hz = np.interp(scale, [0.9, 1.04, 1.14, 1.3, 1.6], [105, 130, 205, 245, 295])
        raised = log_uniform(rng, 1.2, 2.1) if rng.random() < 0.18 else 1
        scales = scale ** rng.normal(1, [0.25, 0.15, 0.1, 0.1]) * np.exp(rng.normal(0, [0.04, 0.03, 0.025, 0.035]))
        return Speaker(scale, scales, float(usual_hz * raised * np.exp(rng.normal(0, 0.17))))


@cache
def measured_vowels() -> np.ndarray:
    """Peterson and Barney's F1 to F3, each speaker scaled to an average man."""
    table = pd.read_csv(DATA / "vowels/tables/pb52.csv")
    logs = np.log(table[["f1", "f2", "f3"]].to_numpy(float))
    size = pd.Series(logs.mean(axis=1)).groupby(table.speaker).transform("mean").to_numpy()
    return np.exp(logs - size[:, None] + size[table.type == "m"].mean())


def random_vowel(rng: Generator) -> np.ndarray:
    """F1 to F4 of an average man: a measured vowel, or any that a mouth can make."""
    if rng.random() < 0.45:
        f1, f2, f3 = rng.choice(measured_vowels()) * np.exp(rng.normal(0, [0.07, 0.05, 0.03]))
    else:
        f1 = rng.uniform(250, 830)
        f2 = log_uniform(rng, max(620, 1.15 * f1 + 200), 2750 - 1.2 * f1)
        f3 = max(rng.normal(2480, 190), f2 + rng.uniform(280, 800))
    f2 = max(f2, f1 + 150)
    f3 = max(f3, f2 + 200)
    return np.array([f1, f2, f3, max(rng.normal(3420, 230), f3 + rng.uniform(300, 750))])


def plan_utterance(rng: Generator, syllables: int, held: bool) -> tuple[np.ndarray, list[tuple[int, int, float]]]:
    """The articulation by the millisecond, and the start, length and level of each stretch of frication."""
    pieces: list[np.ndarray] = []
    frication = []

    def add(ms: float, tract: np.ndarray, *controls: float, noise_db: float | None = None) -> np.ndarray:
        if noise_db is not None:
            frication.append((sum(map(len, pieces)), int(ms), noise_db))
        pieces.append(np.tile([*tract, *controls], (int(ms), 1)))
        return pieces[-1]

    def consonant(vowel: np.ndarray) -> None:
        locus = np.array([rng.uniform(200, 320), rng.uniform(900, 2100), rng.uniform(2300, 2800), vowel[3]])
        kind, ms = rng.choice(["nasal", "voiced", "stop", "fricative", "h"]), rng.uniform(45, 130)
        if kind == "nasal":
            add(ms * rng.choice([1, 1, 1, 4]), locus, gain(rng.uniform(-9, -1)), 0, 1, rng.uniform(0.1, 0.5), 0)
        elif kind == "voiced":
            noise_db = rng.uniform(-28, -12) if rng.random() < 0.4 else None
            add(ms, locus * [0.75, 1, 1, 1], gain(rng.uniform(-20, -7)), 0, 0, 1, 0, noise_db=noise_db)
            add(8, locus, 0.3, 0, 0, 0.5, 0, noise_db=rng.uniform(-30, -8))
        elif kind == "stop":
            add(ms, locus, 0, 0, 0, 1, 0)
            add(rng.uniform(6, 25), locus, 0, 0, 0, 0, 0, noise_db=rng.uniform(-22, -2))
            add(rng.uniform(5, 60), vowel, 0, rng.uniform(0.3, 1), 0, 0, 0)
        elif kind == "fricative":
            add(ms * 1.4, (locus + vowel) / 2, 0, 0, 0, 0, 0, noise_db=rng.uniform(-28, -3))
        else:
            add(ms, vowel, 0, rng.uniform(0.3, 1), 0, 0, 0)

    vowel = random_vowel(rng)
    add(40, vowel, 0, 0, 0, 0, 0)
    for syllable in range(syllables):
        vowel = random_vowel(rng) if syllable else vowel
        if not held and rng.random() < (0.85 if syllable else 0.55):
            consonant(vowel)
        ms = log_uniform(rng, 170, 750) if syllables == 1 else log_uniform(rng, 60, 260)
        ms *= rng.uniform(1, 6) if held else 1
        nasality = rng.uniform(0, 0.35) * (rng.random() < 0.2)
        piece = add(ms, vowel, gain(rng.uniform(-8, 0)), 0, nasality, 0, 1)
        vowel = vowel + rng.choice([0, 0, 0.05, 0.8] if held else [0.03, 0.15, 0.3, 0.8]) * (random_vowel(rng) - vowel)
        piece[:, :4] = np.linspace(piece[0, :4], vowel, len(piece))
        if syllable == syllables - 1:
            piece[:, VOICE] *= 1 - rng.uniform(0, 0.85) * np.linspace(0, 1, len(piece)) ** rng.uniform(1, 5)
    if not held and rng.random() < 0.55:
        consonant(vowel)
    add(50, vowel, 0, 0, 0, 0, 0)
    plan = np.concatenate(pieces)
    plan[:, :4] = gaussian_filter1d(plan[:, :4], rng.uniform(8, 20), axis=0, mode="nearest")
    plan[:, VOICE:VOWEL] = gaussian_filter1d(plan[:, VOICE:VOWEL], rng.uniform(2, 8), axis=0)
    return plan, frication


def pulse_shape(rng: Generator) -> np.ndarray:
    """One period of glottal flow, from one of three families, scaled by its steepest fall."""
    x = np.minimum(np.linspace(0, 1, PULSE_POINTS + 1) / rng.uniform(0.38, 0.92), 1)
    family, top = rng.integers(3), rng.uniform(0.6, 0.82)
    if family == 0:
        flow = x ** (top / (1 - top)) * (1 - x)
    elif family == 1:
        flow = np.where(x < top, np.sin(np.pi / 2 * x / top) ** 2, np.cos(np.pi / 2 * (x - top) / (1 - top)))
    else:
        slope = np.exp(rng.uniform(0, 3) * x) * np.sin(np.pi * x / top) * (x < 1)
        rise, fall = np.maximum(slope, 0), np.minimum(slope, 0)
        flow = np.cumsum(rise - fall * rise.sum() / fall.sum())
    return flow / -np.diff(flow).min() / PULSE_POINTS


@njit(cache=True, fastmath=True)
def resonator(hz: float, bandwidth_hz: float) -> tuple[float, float]:
    radius = np.exp(-np.pi * bandwidth_hz / SYNTHESIS_RATE)
    return 2 * radius * np.cos(2 * np.pi * hz / SYNTHESIS_RATE), -radius * radius


@njit(cache=True, fastmath=True)
def render(
    controls: np.ndarray, poles: np.ndarray, zeros: np.ndarray, pulse: np.ndarray, noise: np.ndarray, ways: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Returns the samples and each millisecond's actual F0. Poles and zeros are [ms, number, (Hz, bandwidth)]."""
    jitter, shimmer, breathiness, damping_hz, doubling = ways
    per_ms = SYNTHESIS_RATE // 1000
    out, actual_hz = np.zeros(len(controls) * per_ms), np.zeros(len(controls))
    pole_state, zero_state = np.zeros((poles.shape[1], 2)), np.zeros((zeros.shape[1], 2))
    phase, last_flow, tilted, stretch, strength, last_noise, sign = 0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 1.0
    for ms in range(len(controls)):
        f0_hz, voice, breath, tilt = controls[ms]
        block = out[ms * per_ms : (ms + 1) * per_ms]
        for n in range(per_ms):
            step, flow = f0_hz * stretch / SYNTHESIS_RATE, 0.0
            for _ in range(3):  # oversampled, against aliasing
                phase += step / 3
                if phase >= 1:
                    phase, sign = phase - 1, -sign
                    stretch = 1 + jitter * noise[ms * per_ms + n - 1]
                    strength = 1 + shimmer * noise[ms * per_ms + n - 2] + doubling * sign
                at = int(phase * PULSE_POINTS)
                flow += (pulse[at] + (phase * PULSE_POINTS - at) * (pulse[at + 1] - pulse[at])) * strength / 3
            tilted += (1 - tilt) * ((flow - last_flow) / step * voice - tilted)
            hiss = noise[ms * per_ms + n]
            airflow = 0.02 * breath + breathiness * voice * (0.4 + 4 * flow)
            block[n] = tilted + airflow * (hiss - 0.7 * last_noise)
            last_flow, last_noise = flow, hiss
        actual_hz[ms] = f0_hz * stretch
        for k in range(zeros.shape[1]):
            b, c = resonator(zeros[ms, k, 0], zeros[ms, k, 1])
            x1, x2 = zero_state[k]
            for n in range(per_ms):
                block[n], x1, x2 = (block[n] - b * x1 - c * x2) / (1 - b - c), block[n], x1
            zero_state[k] = x1, x2
        for k in range(poles.shape[1] - 1, -1, -1):
            open_hz = damping_hz * (k == 0) * (last_flow > 0.01)
            b, c = resonator(poles[ms, k, 0], poles[ms, k, 1] + open_hz)
            y1, y2 = pole_state[k]
            for n in range(per_ms):
                y1, y2 = (1 - b - c) * block[n] + b * y1 + c * y2, y1
                block[n] = y1
            pole_state[k] = y1, y2
    return out, actual_hz


def tract(rng: Generator, speaker: Speaker, plan: np.ndarray, formants_hz: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The poles and zeros: the formants, higher ones up to half the rate, and pairs from side cavities."""
    spacing, nasal = 1000 * speaker.scale * rng.uniform(0.9, 1.06), plan[:, [NASAL]]
    count = round(SYNTHESIS_RATE / 2 / spacing - 4 - rng.uniform(0, 1.3))
    higher = spacing * (4.45 + np.arange(count) + rng.normal(0, 0.15, count))
    hz = np.c_[formants_hz, np.minimum(np.maximum(higher, formants_hz[:, [3]] + 400 * np.arange(1, count + 1)), 11_900)]
    widths = (42 + 0.035 * hz + 4e-6 * hz**2) * np.exp(rng.normal(0, 0.27) + rng.normal(0, 0.3, hz.shape[1]))
    widths[:, 1:] *= 1 + rng.uniform(0.5, 2) * nasal
    poles = [np.stack([hz, widths], axis=2)]
    zeros: list[np.ndarray] = []

    def pair(pole_hz: float, zero_hz: float | np.ndarray, width_hz: float) -> None:
        for target, centre in (poles, pole_hz), (zeros, zero_hz):
            target.append(np.stack(np.broadcast_arrays(centre * np.ones_like(nasal), width_hz), axis=2))

    nose_hz = rng.uniform(800, 1150) * speaker.scale
    pair(nose_hz, nose_hz * log_uniform(rng, 0.65, 1.9) ** nasal, rng.uniform(100, 250))
    for centre_hz, apart in (250, 0.07), (600, 0.04), (1450, 0.03), (2150, 0.025), (4500, 0.08):
        if rng.random() < 0.55:
            pole_hz = centre_hz * speaker.scale**0.7 * np.exp(rng.normal(0, 0.1))
            pair(pole_hz, pole_hz * np.exp(rng.normal(0, apart)), rng.uniform(0.7, 1.6) * (70 + 0.07 * pole_hz))
    return np.concatenate(poles, axis=1), np.concatenate(zeros, axis=1)


def synthesize(rng: Generator, speaker: Speaker, held: bool = False) -> Speech:
    """One word or phrase, or one held vowel."""
    plan, frication = plan_utterance(rng, 1 if held else int(rng.choice([1, 1, 1, 2, 3, 5, 8])), held)
    length, liveliness = len(plan), log_uniform(rng, 0.01, 0.25) * (rng.random() > 0.04)
    liveliness *= rng.choice([0, 0.1, 0.2, 0.5]) if held else 1
    melody = liveliness * gaussian_filter1d(wander(rng, length, rng.uniform(90, 400)), 15)
    melody += rng.normal(0, 0.08) + liveliness * (0.04 * wander(rng, length, 30) - np.linspace(-0.5, 0.5, length))
    formants_hz = np.sort(plan[:, :4] * speaker.formant_scales * np.exp(0.006 * wander(rng, length, 60))[:, None])
    tilt = np.exp(-2 * np.pi * log_uniform(rng, 700, 20_000) ** (1 - plan[:, MUFFLE]) * 200 ** plan[:, MUFFLE] / 24e3)
    controls = np.c_[np.clip(speaker.f0_hz * np.exp(melody), 52, 1150), plan[:, [VOICE, BREATH]], tilt]
    roughness = log_uniform(rng, 0.001, 0.02) * (rng.random() < 0.7 if held else liveliness > 0)
    doubling = rng.uniform(0, 0.15) * (rng.random() < 0.08)
    ways = np.array([roughness, 4 * roughness, log_uniform(rng, 0.0005, 0.04), max(rng.uniform(-60, 160), 0), doubling])
    poles, zeros = tract(rng, speaker, plan, formants_hz)
    samples, f0_hz = render(controls, poles, zeros, pulse_shape(rng), white(rng, length * 24), ways)
    samples = resample_poly(samples.astype(np.float32), RATE, SYNTHESIS_RATE)
    samples /= samples[np.repeat(plan[:, VOWEL], 16) > 0].std()
    for start, ms, level_db in frication:
        peak_hz = rng.uniform(1500, 7000)
        noise = shaped(white(rng, ms * 16), [0, peak_hz * 0.6, peak_hz, 8000], [-30, rng.uniform(-25, -3), 0, -8])
        samples[start * 16 : (start + ms) * 16] += unit_power(noise) * np.hanning(ms * 16) ** 0.4 * gain(level_db)

    frames = slice(0, length // 10 * 10, 10)
    voiced = plan[frames, VOICE] > 0.05
    formants_hz[plan[:, MUFFLE] > 0.55] = np.nan
    f0_hz = np.where(voiced, gaussian_filter1d(f0_hz, 5)[frames], np.nan)
    return Speech(samples[: length // 10 * 160], f0_hz, voiced * 1.0, formants_hz[frames], plan[frames, VOWEL])
