"""CPU time on one thread, best of three, in ms per second of audio. The product's includes start-up and files."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import opensmile
import pandas as pd
import parselmouth

from common import DATA, Product, Row, cpu_seconds, manifest, read

RATE = 48_000


def best(measure: Callable[[], float]) -> float:
    return min(measure() for _ in range(3))


def speech() -> np.ndarray:
    return np.concatenate([read(path, RATE)[0] for path in manifest(DATA / "emotion/emodb.csv").path[::5]])


def cost(samples: np.ndarray, measure: Callable[[], float]) -> float:
    return 1000 * best(measure) * RATE / len(samples)


def praat(samples: np.ndarray) -> float:
    sound = parselmouth.Sound(samples, RATE)
    return cost(
        samples,
        lambda: cpu_seconds(lambda: (sound.to_pitch_ac(0.01, 60, pitch_ceiling=800), sound.to_formant_burg(0.01))),
    )


def egemaps(samples: np.ndarray) -> float:
    smile = opensmile.Smile(opensmile.FeatureSet.eGeMAPSv02, opensmile.FeatureLevel.Functionals)
    return cost(
        samples, lambda: cpu_seconds(lambda: [smile.process_signal(x, RATE) for x in np.array_split(samples, 100)])
    )


def analyze(product: Product, samples: np.ndarray, *flags: str) -> float:
    file, out = product.write_audio(samples, RATE), product.new_path()
    ms_per_s = cost(samples, lambda: product.run("analyze", file, *flags, "--jobs", 1, "--out", product.new_path()))
    product.run("analyze", file, *flags, "--out", out)
    measured = pd.read_csv(out / f"{file.stem}.frames.csv")[["f0_hz", "f2_hz"]].dropna()
    if len(measured) < 0.3 * 100 * len(samples) / RATE:
        raise SystemExit("analyze measured too few frames")
    if "--only" not in flags and pd.read_csv(out / f"{file.stem}.utterances.csv").verdict.isna().all():
        raise SystemExit("analyze gave no verdict")
    return ms_per_s


def rows(data: Path, product: Product | None) -> Iterator[Row]:
    samples = speech()
    peer = praat(samples)
    ours = analyze(product, samples, "--only", "pitch,formants") if product else None
    yield Row("pitch and formants", {"Praat": peer}, ours, peer / 4)
    peer = egemaps(samples)
    ours = analyze(product, samples) if product else None
    yield Row("everything", {"eGeMAPS features alone": peer}, ours, peer / 4)
