"""Voice measures of sustained vowels against Praat's on the whole file: correlation, and bias as ours minus Praat's."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import parselmouth
from parselmouth.praat import call

from common import Product, Row, cached, manifest, read

CORRELATION_GOAL = 0.95
FULL_SCALE_DB = -20 * np.log10(2e-5)  # Praat reads samples as pascals, and gives levels above 20 µPa
CREAK_SEMITONES = 11
PERIOD_LIMITS = (0, 0, 0.0001, 0.02, 1.3)


@cached
def praat(samples: np.ndarray, rate: int) -> dict[str, float]:
    sound = parselmouth.Sound(samples, rate)
    f0_hz = sound.to_pitch().selected_array["frequency"]
    median_hz = np.median(f0_hz[f0_hz > 0])
    # As voicemap defines the range: without creak, which also spares Praat its own octave errors.
    low_hz, high_hz = np.percentile(f0_hz[f0_hz > median_hz * 2 ** (-CREAK_SEMITONES / 12)], [5, 95])
    cepstrogram = call(sound, "To PowerCepstrogram", 60, 0.002, 5000, 50)
    cpps_settings = ("no", 0.01, 0.001, 60, 330, 0.05, "parabolic", 0.001, 0, "Straight", "Robust")
    pulses = call(sound, "To PointProcess (periodic, cc)", 75, 600)
    return {
        "f0_median_hz": median_hz,
        "f0_range_semitones": 12 * np.log2(high_hz / low_hz),
        "level_db": call(sound.to_intensity(), "Get mean", 0, 0, "energy") - FULL_SCALE_DB,
        "duration_s": sound.duration,
        "cpps_db": call(cepstrogram, "Get CPPS", *cpps_settings),
        "hnr_db": call(sound.to_harmonicity_cc(), "Get mean", 0, 0),
        "jitter_percent": 100 * call(pulses, "Get jitter (local)", *PERIOD_LIMITS),
        "shimmer_percent": 100 * call([sound, pulses], "Get shimmer (local)", *PERIOD_LIMITS, 1.6),
    }


def longest(utterances: pd.DataFrame) -> pd.Series:
    return utterances.loc[utterances.duration_s.idxmax()] if len(utterances) else pd.Series(np.nan, utterances.columns)


def rows(data: Path, product: Product | None) -> Iterator[Row]:
    sounds = [read(path) for path in manifest(data / "sustained.csv").path]
    theirs = pd.DataFrame([praat(*sound) for sound in sounds])
    measured = pd.DataFrame([longest(table) for table in product.utterances(sounds)]) if product else None
    for measure, peer in theirs.items():
        ours = None if measured is None else pd.Series(measured[measure].to_numpy(float))
        yield Row(f"{measure}, mean", {"Praat": peer.mean()}, None if ours is None else ours.mean())
        if ours is not None:
            # Leaving out the hardest voices must not pass for agreement.
            yield Row(f"{measure}, files measured", {}, ours.count(), peer.count(), higher_is_better=True)
            yield Row(f"{measure}, correlation", {}, ours.corr(peer), CORRELATION_GOAL, higher_is_better=True)
            yield Row(f"{measure}, bias", {}, (ours - peer).mean())
