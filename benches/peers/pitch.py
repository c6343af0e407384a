"""Pitch against a laryngograph: % of frames with a voicing error or an F0 more than 20 % off."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import parselmouth
from swift_f0 import SwiftF0

from common import DATA, Product, Row, cached, in_room, manifest, read, with_noise

REFERENCE_STEP_S = 0.015
CHILD_SPEED_UP = 1.6
Track = tuple[np.ndarray, np.ndarray]  # times in s, F0 in Hz with 0 for unvoiced


def praat_raw(samples: np.ndarray, rate: int) -> Track:
    pitch = parselmouth.Sound(samples, rate).to_pitch_ac(time_step=0.01, pitch_floor=60, pitch_ceiling=800)
    return pitch.xs(), pitch.selected_array["frequency"]


def praat_filtered(samples: np.ndarray, rate: int) -> Track:
    """Praat's "filtered autocorrelation" settings, applied to the older Praat inside Parselmouth."""
    top_hz = 800
    gain = 0.03 ** ((np.fft.rfftfreq(len(samples), 1 / rate) / top_hz) ** 2)
    sound = parselmouth.Sound(np.fft.irfft(np.fft.rfft(samples) * gain, len(samples)), rate)
    pitch = sound.to_pitch_ac(0.01, 50, 15, False, 0.09, 0.5, 0.055, 0.35, 0.14, top_hz)
    return pitch.xs(), pitch.selected_array["frequency"]


def swift_f0(samples: np.ndarray, rate: int) -> Track:
    result = SwiftF0(threads=1).detect(samples.astype(np.float32), rate)
    return result.timestamps, np.where(result.confidence >= 0.5, result.pitch_hz, 0)


PEERS: dict[str, Callable[[np.ndarray, int], Track]] = {
    "Praat raw": praat_raw,
    "Praat filtered": praat_filtered,
    "SwiftF0": swift_f0,
}


@cached
def peer_tracks(name: str, sounds: list[tuple[np.ndarray, int]]) -> list[Track]:
    return [PEERS[name](*sound) for sound in sounds]


def paired(tracks: list[Track], references: list[Track]) -> tuple[np.ndarray, np.ndarray]:
    """The estimate nearest to each reference frame, and the reference."""
    estimates = [
        f0[np.abs(times[None, :] - reference_times[:, None]).argmin(axis=1)]
        for (times, f0), (reference_times, _) in zip(tracks, references, strict=True)
    ]
    return np.concatenate(estimates), np.concatenate([f0 for _, f0 in references])


def frame_error(tracks: list[Track], references: list[Track]) -> float:
    estimate, reference = paired(tracks, references)
    return 100 * float((np.abs(estimate - reference) > 0.2 * reference).mean())


def cents_error(tracks: list[Track], references: list[Track]) -> float:
    """Mean absolute error of the voiced frames that are not wrong."""
    estimate, reference = paired(tracks, references)
    close = np.abs(estimate - reference) < 0.2 * reference
    return 1200 * float(np.abs(np.log2(estimate[close] / reference[close])).mean())


def rows(data: Path, product: Product | None) -> Iterator[Row]:
    clips = manifest(data / "pitch/fda.csv")
    clean = [read(path) for path in clips.path]
    references = [(np.arange(len(f0)) * REFERENCE_STEP_S, f0) for f0 in map(np.loadtxt, clips.reference)]
    babble, _ = read(DATA / "noise/babble.flac", clean[0][1])
    hiss = np.random.default_rng(0).normal(size=200_000)
    women = np.flatnonzero(clips.group == "woman")
    cases = {
        "clean": (clean, references),
        "babble 10 dB": ([(with_noise(x, babble, 10, i), r) for i, (x, r) in enumerate(clean)], references),
        "hiss 5 dB": ([(with_noise(x, hiss, 5, i), r) for i, (x, r) in enumerate(clean)], references),
        "room": ([(in_room(x, r, i), r) for i, (x, r) in enumerate(clean)], references),
        "child range": (
            [(clean[i][0], round(clean[i][1] * CHILD_SPEED_UP)) for i in women],
            [(references[i][0] / CHILD_SPEED_UP, references[i][1] * CHILD_SPEED_UP) for i in women],
        ),
    }
    for case, (sounds, truth) in cases.items():
        peers = {name: frame_error(peer_tracks(name, sounds), truth) for name in PEERS}
        frames = product.frames(sounds) if product else []
        tracks = [(f.time_s.to_numpy(), f.f0_hz.fillna(0).to_numpy()) for f in frames]
        yield Row(case, peers, frame_error(tracks, truth) if product else None, goal=min(peers.values()))
        if case == "clean":
            peers = {name: cents_error(peer_tracks(name, sounds), truth) for name in PEERS}
            ours = cents_error(tracks, truth) if product else None
            yield Row("clean, cents off", peers, ours, goal=1.05 * min(peers.values()))
