"""Synthesized sounds that are not speech: noise, hum, tones, music, sirens, knocks and snores."""

import numpy as np
from numpy.random import Generator
from scipy.signal import fftconvolve
from signals import HOP, RATE, gain, log_uniform, shaped, unit_power, wander, white
from voices import Speech

OCTAVES_HZ = [0.0, 60, 125, 250, 500, 1000, 2000, 4000, 8000]


def noise(rng: Generator, length: int) -> np.ndarray:
    """From hiss to rumble."""
    curve_db = np.arange(9) * rng.choice([0, rng.uniform(-7, 1.5)]) + rng.normal(0, rng.choice([0, 2, 6]), 9)
    return unit_power(shaped(white(rng, length), OCTAVES_HZ, curve_db))


def harmonic(rng: Generator, f0_hz: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """A waveform with the given harmonics, played along `f0_hz`."""
    levels = levels[: max(1, int(7800 / f0_hz.max()))]
    phases = rng.choice([0, 1]) * rng.random(len(levels))
    table = np.fft.irfft(np.r_[0, 1j * levels * np.exp(2j * np.pi * phases)], 8192)
    return unit_power(table[(np.cumsum(f0_hz / RATE) % 1 * 8192).astype(int)])


def hum(rng: Generator, length: int) -> np.ndarray:
    numbers = np.arange(1, 61)
    levels = numbers ** -rng.uniform(0.3, 3) * np.exp(rng.normal(0, rng.uniform(0, 1), 60))
    levels[rng.integers(2) :: 2] *= rng.choice([1, 1, 0.3, 0.1])
    levels[rng.choice([1, 3, 5, 10, 60, 60]) :] = 0
    return harmonic(rng, np.full(length, rng.choice([50, 60]) * rng.normal(1, 0.001)), levels)


def timbre(rng: Generator) -> np.ndarray:
    numbers = np.arange(1, 41)
    levels = numbers ** -rng.uniform(0.5, 3) * np.exp(rng.normal(0, rng.choice([0, 0.4, 0.9]), 40))
    levels[1::2] *= rng.choice([1, 1, 0.1])
    return levels[: rng.choice([1, 1, 3, 6, 12, 40, 40])]


def pitched(samples: np.ndarray, f0_hz: np.ndarray) -> Speech:
    """F0 is known for a lone tone that sounds within the tracker's range."""
    frames_hz, audible = f0_hz[::HOP], np.abs(samples).reshape(-1, HOP).max(axis=1) > 0.05 * np.abs(samples).max()
    known = audible & (frames_hz < 1180)
    return Speech(samples, np.where(known, frames_hz, np.nan), np.where(known, 1, np.nan))


def unpitched(samples: np.ndarray, voiced: float) -> Speech:
    frames = len(samples) // HOP
    return Speech(samples, np.full(frames, np.nan), np.full(frames, voiced))


def tone(rng: Generator, length: int) -> Speech:
    """A steady tone, a sweep, a siren, or a wail far above a speaking voice."""
    seconds, kind = np.arange(length) / RATE, rng.integers(4)
    swing = rng.uniform(0.02, 0.4) * np.sin(2 * np.pi * log_uniform(rng, 0.15, 7) * seconds + rng.uniform(0, 6))
    bend = [0 * seconds, 0 * seconds, seconds * rng.normal(0, 0.2), swing][kind]
    f0_hz = np.maximum(log_uniform(rng, 72 if kind < 3 else 400, 1500) * np.exp(bend), 68)
    return pitched(harmonic(rng, f0_hz, timbre(rng)), f0_hz)


def melody(rng: Generator, length: int) -> Speech:
    """Plucked or bowed notes of a scale."""
    note = int(RATE * log_uniform(rng, 0.12, 0.8))
    steps = np.repeat(rng.integers(-7, 8, length // note + 1), note)[:length]
    vibrato = rng.choice([0, 0, 0.01]) * np.sin(2 * np.pi * 5.5 * np.arange(length) / RATE)
    f0_hz = log_uniform(rng, 105, 750) * 2 ** (steps / 12) * (1 + vibrato)
    age = np.arange(length) % note / note
    envelope = np.minimum(age / log_uniform(rng, 0.005, 0.2), 1) * np.exp(-rng.uniform(0, 4) * age) * (1 - age**20)
    return pitched(harmonic(rng, f0_hz, timbre(rng)) * envelope, f0_hz)


def band(rng: Generator, length: int) -> Speech:
    parts = [unit_power(melody(rng, length).samples) * gain(rng.uniform(-10, 0)) for _ in range(rng.integers(2, 5))]
    return unpitched(np.sum(parts, axis=0) + rng.choice([0, 0.5]) * unit_power(knocks(rng, length).samples), np.nan)


def knocks(rng: Generator, length: int) -> Speech:
    """Ticks, steps, drums and doors."""
    seconds, strikes = np.arange(RATE // 2) / RATE, np.zeros(length)
    strikes[rng.integers(length, size=rng.integers(1, 12))] = 1
    ring = rng.random() * noise(rng, len(seconds))
    ring = ring + sum(np.sin(2 * np.pi * log_uniform(rng, 60, 5000) * seconds) for _ in range(rng.integers(5)))
    decay_s = log_uniform(rng, 0.003, 0.1)
    return unpitched(fftconvolve(strikes, ring * np.exp(-seconds / decay_s))[:length], 0 if decay_s < 0.02 else np.nan)


def gust(rng: Generator, length: int) -> Speech:
    """Breaths, rustles, wind and water."""
    envelope = np.exp(rng.uniform(0, 1.5) * wander(rng, length, log_uniform(rng, 200, 6000)))
    return unpitched(noise(rng, length) * envelope * np.hanning(length) ** rng.uniform(0.1, 1), 0)


def snore(rng: Generator, length: int) -> Speech:
    """A slow, uneven flutter that rings a low resonance and chops a breath. Engines and creaks are much the same."""
    unsteadiness = log_uniform(rng, 0.002, 0.15) * wander(rng, length, log_uniform(rng, 150, 2000))
    rate_hz = log_uniform(rng, 30, 130) * np.exp(unsteadiness + rng.uniform(0, 0.1) * wander(rng, length, 8000))
    phase = np.cumsum(rate_hz / RATE) % 1
    flaps = np.exp(-phase * log_uniform(rng, 3, 40)) * np.exp(rng.uniform(0, 0.7) ** 2 * wander(rng, length, 200))
    body = shaped(
        flaps - flaps.mean(), OCTAVES_HZ, np.r_[-20, -rng.uniform(0, 12) * np.arange(8) + rng.normal(0, 6, 8)]
    )
    resonances_hz = np.sort(rng.uniform(200, 7000, 14))
    breath = shaped(
        white(rng, length) * (flaps + rng.random()), resonances_hz, rng.normal(0, 8, 14) - resonances_hz / 400
    )
    samples = unit_power(body) + unit_power(breath) * gain(rng.uniform(-32, 6))
    return unpitched(samples * np.hanning(length) ** rng.uniform(0.2, 1.2), np.nan)


def distractor(rng: Generator) -> Speech:
    length = HOP * int(rng.integers(40, 250))
    makers = [tone, tone, melody, band, knocks, gust, snore, snore, snore, lambda rng, n: unpitched(hum(rng, n), 0)]
    sound = makers[rng.integers(len(makers))](rng, length)
    sound.samples = unit_power(sound.samples)
    return sound
