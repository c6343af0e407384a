"""Vowel recognition of unseen speakers, mean recall in %. The product is told nothing but the audio."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import parselmouth
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from common import DATA, Product, Row, cached, manifest, mean_recall, out_of_fold, read
from formants import CEILING_HZ, praat

NEAREST_OF_FIVE = {"ah": "a", "eh": "e", "ei": "e", "iy": "i", "oa": "o", "aw": "o", "uw": "u"}
SPEAKERS_TO_TRAIN = 20


@cached
def praat_features(paths: list[str], groups: list[str]) -> np.ndarray:
    """Logs of F0, F1 to F3 at the middle, F1 to F3 at 20 % and 80 %, and the voiced duration."""
    sounds, times, f0, durations = [read(path) for path in paths], [], [], []
    for sound in sounds:
        pitch = parselmouth.Sound(*sound).to_pitch_ac(0.01)
        hz = pitch.selected_array["frequency"]
        voiced = pitch.xs()[hz > 0] if hz.any() else pitch.xs()
        times.append(np.percentile(voiced, [50, 20, 80]))
        f0.append(np.median(hz[hz > 0]) if hz.any() else np.nan)
        durations.append(len(voiced) / 100)
    formants = praat(sounds, [CEILING_HZ[group] for group in groups], np.array(times))
    features = pd.DataFrame(np.log(np.c_[f0, formants.reshape(len(paths), -1), durations]))
    return features.fillna(features.median()).to_numpy()


def features_of(clips: pd.DataFrame) -> np.ndarray:
    return praat_features(list(clips.path), list(clips.group))


def trained(name: str, clips: pd.DataFrame, product: Product | None) -> Row:
    features, folds = features_of(clips), pd.factorize(clips.speaker)[0] % 4

    def peer(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        return LinearDiscriminantAnalysis().fit(features[train], clips.label[train]).predict(features[test])

    def ours(product: Product, train: np.ndarray, test: np.ndarray) -> pd.Series:
        vowel_map = product.train("vowel", clips[train][["path", "speaker", "label"]])
        return product.classify(clips[test][["path"]], vowel_map).predicted

    peers = {"Praat + LDA": mean_recall(clips.label, out_of_fold(folds, peer))}
    score = mean_recall(clips.label, out_of_fold(folds, partial(ours, product))) if product else None
    half_the_errors = (100 + max(peers.values())) / 2
    return Row(f"{name}, trained, 4 folds", peers, score, goal=half_the_errors, higher_is_better=True)


def shipped(name: str, clips: pd.DataFrame, product: Product | None) -> Row:
    training = manifest(DATA / "vowels/hillenbrand.csv")
    kept = training.label.isin(NEAREST_OF_FIVE)
    model = LinearDiscriminantAnalysis(priors=[0.2] * 5)
    model.fit(features_of(training)[kept, :4], training.label[kept].map(NEAREST_OF_FIVE))
    peers = {"Praat + LDA": mean_recall(clips.label, model.predict(features_of(clips)[:, :4]))}
    score = mean_recall(clips.label, product.classify(clips[["path"]], "five-vowels").predicted) if product else None
    return Row(f"{name}, shipped five-vowel map", peers, score, goal=max(peers.values()), higher_is_better=True)


def rows(data: Path, product: Product | None) -> Iterator[Row]:
    for path in sorted((data / "vowels").glob("*.csv")):
        clips = manifest(path)
        if clips.speaker.nunique() >= SPEAKERS_TO_TRAIN:
            yield trained(path.stem, clips, product)
        if set(clips.label) == set(NEAREST_OF_FIVE.values()):
            yield shipped(path.stem, clips, product)
