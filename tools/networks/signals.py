"""Small signal helpers that the scene makers share. Everything runs at 16 kHz, with a frame every 10 ms."""

import os
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy import fft

RATE = 16_000
HOP = 160
DATA = Path(os.environ["VOICEMAP_DATA"])


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def gain(db: float) -> float:
    return 10 ** (db / 20)


def wander(rng: Generator, length: int, step: float) -> np.ndarray:
    """A random curve of about unit size that takes a new value every `step` samples."""
    knots = rng.normal(size=int(length / step) + 2)
    return np.interp(np.arange(length) / step, np.arange(len(knots)), knots)


def white(rng: Generator, length: int) -> np.ndarray:
    return rng.standard_normal(length, dtype=np.float32)


def shaped(samples: np.ndarray, hz: np.ndarray | list[float], db: np.ndarray | list[float]) -> np.ndarray:
    """Filters by a curve through the given points, without delay."""
    size = fft.next_fast_len(len(samples), real=True)
    curve = 10 ** (np.interp(fft.rfftfreq(size, 1 / RATE), hz, db).astype(np.float32) / 20)
    return fft.irfft(fft.rfft(samples.astype(np.float32), size) * curve, size)[: len(samples)]


def unit_power(samples: np.ndarray) -> np.ndarray:
    return samples / (samples.std() + 1e-12)


def frame_levels_db(samples: np.ndarray) -> np.ndarray:
    """The level of the 10 ms around each frame."""
    frames = len(samples) // HOP
    blocks = np.pad(samples, (HOP // 2, 0))[: frames * HOP].reshape(frames, HOP)
    return 10 * np.log10(blocks.var(axis=1) + 1e-14)
