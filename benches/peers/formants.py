"""Mean absolute error of F1 and F2 in %, on measured vowels and on synthetic ones whose formants are exact."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import parselmouth
from scipy.signal import lfilter, resample_poly

from common import Product, Row, cached, manifest, read, with_noise

POINTS = range(20, 81, 10)  # % of the vowel's duration
CEILING_HZ = {"man": 5000, "woman": 5500, "child": 6500}
MISSING_ERROR = 0.5
Sound = tuple[np.ndarray, int]


@cached
def praat(sounds: list[Sound], ceilings_hz: list[int], times: np.ndarray) -> np.ndarray:
    """F1 to F3 as [clip, time, formant]."""
    values = []
    for (samples, rate), ceiling, clip_times in zip(sounds, ceilings_hz, times, strict=True):
        track = parselmouth.Sound(samples, rate).to_formant_burg(0.01, 5, ceiling)
        values.append([[track.get_value_at_time(n, t) for n in (1, 2, 3)] for t in clip_times])
    return np.array(values)


def sample_times(clips: pd.DataFrame) -> np.ndarray:
    start, end = clips.start_s.to_numpy()[:, None], clips.end_s.to_numpy()[:, None]
    return start + (end - start) * np.array(POINTS) / 100


def product_formants(product: Product, sounds: list[Sound], times: np.ndarray) -> np.ndarray:
    return np.array(
        [
            frames[["f1_hz", "f2_hz"]].to_numpy()[np.abs(frames.time_s.to_numpy() - at[:, None]).argmin(axis=1)]
            for frames, at in zip(product.frames(sounds), times, strict=True)
        ]
    )


def error(estimate: np.ndarray, truth: np.ndarray) -> float:
    relative = np.abs(estimate[..., :2] / truth - 1)
    return 100 * float(np.nan_to_num(relative, nan=MISSING_ERROR)[np.isfinite(truth)].mean())


def synthesize(formants_hz: np.ndarray, f0_hz: float, rng: np.random.Generator) -> Sound:
    """Half a second of Rosenberg pulses, gliding by a tone, through eight resonators."""
    rate = 96_000
    phase = np.cumsum(f0_hz * np.geomspace(1.06, 0.94, rate // 2) / rate) % 1
    opening = rng.uniform(0.35, 0.55)
    closing = 0.35 * opening
    flow = np.where(phase < opening, (1 - np.cos(np.pi * phase / opening)) / 2, 0.0)
    flow += np.where(
        (phase >= opening) & (phase < opening + closing), np.cos(np.pi / 2 * (phase - opening) / closing), 0
    )
    samples = resample_poly(np.diff(flow, prepend=0), 1, 4)
    rate //= 4
    spacing = rng.uniform(1150, 1350)
    for hz in [*formants_hz, *(max(3.5 * spacing, formants_hz[-1] + 500) + spacing * np.arange(5))]:
        radius = np.exp(-np.pi * (50 + 0.05 * hz) / rate)
        poles = [1, -2 * radius * np.cos(2 * np.pi * hz / rate), radius**2]
        samples = lfilter([sum(poles)], poles, samples)
    samples = np.pad(0.3 * samples / np.abs(samples).max(), rate // 10)
    return with_noise(samples, rng.normal(size=len(samples)), 45, 0), rate


def compare(
    case: str,
    sounds: list[Sound],
    group: str,
    times: np.ndarray,
    truth: np.ndarray,
    product: Product | None,
    share: float = 1,
) -> Row:
    """The goal is `share` of the best peer's error."""
    settings = {"Praat default": 5500, "Praat told the voice": CEILING_HZ[group]}
    peers = {name: error(praat(sounds, [hz] * len(sounds), times), truth) for name, hz in settings.items()}
    ours = error(product_formants(product, sounds, times), truth) if product else None
    return Row(case, peers, ours, goal=share * min(peers.values()))


def rows(data: Path, product: Product | None) -> Iterator[Row]:
    everyone = manifest(data / "vowels/hillenbrand.csv")
    for group in CEILING_HZ:
        clips = everyone[everyone.group == group]
        truth = np.stack([clips[[f"f1_{point}", f"f2_{point}"]].to_numpy(float) for point in POINTS], axis=1)
        yield compare(
            f"measured, {group}", [read(path) for path in clips.path], group, sample_times(clips), truth, product
        )

    rng = np.random.default_rng(len(everyone))
    targets = everyone[everyone.group == "child"][["f1_50", "f2_50", "f3_50"]].dropna().to_numpy()[::2]
    times = np.tile(np.linspace(0.25, 0.45, len(POINTS)), (len(targets), 1))
    truth = np.repeat(targets[:, None, :2], len(POINTS), axis=1)
    for low, high in (220, 300), (300, 400):
        sounds = [synthesize(target, rng.uniform(low, high), rng) for target in targets]
        yield compare(f"synthetic child, F0 {low}-{high}", sounds, "child", times, truth, product, share=0.5)
