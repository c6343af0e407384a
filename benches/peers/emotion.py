"""Emotion of unseen speakers, mean recall in % among the corpus's own labels."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import opensmile
import pandas as pd
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from common import DATA, Product, Row, cached, in_room, manifest, mean_recall, out_of_fold, read, with_noise

EMOTIONS = ["anger", "boredom", "pleasure", "sadness", "neutral"]
TRAINING_CORPORA = ["emodb", "cremad"]
CALIBRATION_CLIPS = 3
RATE = 16_000
SHIPPED_MAPS = {"acoustic": "emotion", "neural": "emotion-neural"}  # by feature set
LEAD_OVER_PEER = {"acoustic": (10, 3), "neural": (20, 12)}  # points, without and with calibration


def sounds_of(paths: list[str], degraded: bool) -> Iterator[np.ndarray]:
    """The clips as they are, or 12 dB quieter in a room with babble 20 dB down."""
    babble, _ = read(DATA / "noise/babble.flac", RATE)
    for number, path in enumerate(paths):
        samples, _ = read(path, RATE)
        yield with_noise(in_room(samples, RATE, number), babble, 20, number) / 4 if degraded else samples


@cached
def egemaps(paths: list[str], degraded: bool = False) -> np.ndarray:
    smile = opensmile.Smile(opensmile.FeatureSet.eGeMAPSv02, opensmile.FeatureLevel.Functionals)
    return np.nan_to_num([smile.process_signal(x, RATE).to_numpy()[0] for x in sounds_of(paths, degraded)])


def is_calibration(clips: pd.DataFrame) -> np.ndarray:
    """Each speaker's first neutral clips. They are never scored."""
    return (
        (clips.label == "neutral") & (clips.groupby(["speaker", "label"]).cumcount() < CALIBRATION_CLIPS)
    ).to_numpy()


def peer_features(clips: pd.DataFrame, calibrated: bool, degraded: bool = False) -> np.ndarray:
    features = pd.DataFrame(egemaps(list(clips.path), degraded))
    if not calibrated:
        return features.to_numpy()
    known = is_calibration(clips)
    baselines = features[known].groupby(clips.speaker[known].to_numpy()).mean()
    return features.to_numpy() - baselines.loc[clips.speaker].to_numpy()


def svm() -> Pipeline:
    return make_pipeline(StandardScaler(), SVC(class_weight="balanced"))


@cached
def trained_peer(calibrated: bool) -> Pipeline:
    corpora = [manifest(DATA / f"emotion/{name}.csv") for name in TRAINING_CORPORA]
    features = np.vstack([peer_features(clips, calibrated) for clips in corpora])
    labels = np.concatenate([clips.label for clips in corpora])
    return svm().fit(features[np.isin(labels, EMOTIONS)], labels[np.isin(labels, EMOTIONS)])


def best_among(scores: pd.DataFrame, labels: pd.Series) -> pd.Series:
    return scores[sorted(set(labels))].fillna(0).idxmax(axis=1)


def within_corpus(clips: pd.DataFrame, feature_set: str, product: Product | None) -> Row:
    features, folds = peer_features(clips, calibrated=False), pd.factorize(clips.speaker)[0]

    def peer(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        return svm().fit(features[train], clips.label[train]).predict(features[test])

    def ours(product: Product, train: np.ndarray, test: np.ndarray) -> pd.Series:
        emotion_map = product.train("emotion", clips[train][["path", "speaker", "label"]], "--features", feature_set)
        return product.classify(clips[test][["path"]], emotion_map).predicted

    peers = {"eGeMAPS + SVM": mean_recall(clips.label, out_of_fold(folds, peer))}
    score = mean_recall(clips.label, out_of_fold(folds, partial(ours, product))) if product else None
    goal = {"acoustic": 80, "neural": 90}[feature_set]
    return Row(f"{feature_set}, emodb, 7 emotions, one speaker left out", peers, score, goal, higher_is_better=True)


def shipped_map(
    name: str, clips: pd.DataFrame, feature_set: str, calibrated: bool, degraded: bool, product: Product | None
) -> Iterator[Row]:
    known = is_calibration(clips)
    truth = clips.label[~known]
    case = f"{feature_set}, {name}" + (", calibrated" if calibrated else "") + (", poor room" if degraded else "")
    model = trained_peer(calibrated)
    scores = pd.DataFrame(
        model.decision_function(peer_features(clips, calibrated, degraded)[~known]), columns=model.classes_
    )
    peer, score, answers = mean_recall(truth, best_among(scores, truth)), None, None
    if product:
        if degraded:
            clips = clips.assign(path=[product.write_audio(x, RATE) for x in sounds_of(list(clips.path), True)])
        columns = ["path", "speaker"] if calibrated else ["path"]
        calibration = clips[known][columns] if calibrated else None
        answers = product.classify(clips[~known][columns], SHIPPED_MAPS[feature_set], calibration)
        score = mean_recall(truth, best_among(answers.rename(columns=lambda c: c.removeprefix("p_")), truth))
    yield Row(
        case, {"eGeMAPS + SVM": peer}, score, goal=peer + LEAD_OVER_PEER[feature_set][calibrated], higher_is_better=True
    )
    if answers is not None and not degraded:
        given_goal, right_goal = (50, 80) if feature_set == "neural" and calibrated else (25, 70)
        given = answers.verdict.notna().to_numpy()
        right = answers.verdict.to_numpy()[given] == truth.to_numpy()[given]
        yield Row(f"{case}, % given a verdict", {}, 100 * given.mean(), given_goal, higher_is_better=True)
        yield Row(
            f"{case}, % of verdicts right",
            {},
            100 * right.sum() / max(1, given.sum()),
            right_goal,
            higher_is_better=True,
        )


def rows(data: Path, product: Product | None) -> Iterator[Row]:
    corpora = {path.stem: manifest(path) for path in sorted((data / "emotion").glob("*.csv"))}
    for feature_set in SHIPPED_MAPS:
        for name, clips in corpora.items():
            if name not in TRAINING_CORPORA:
                for calibrated, degraded in (False, False), (True, False), (True, True):
                    if not calibrated or set(clips.speaker[is_calibration(clips)]) == set(clips.speaker):
                        yield from shipped_map(name, clips, feature_set, calibrated, degraded, product)
        if "emodb" in corpora:
            yield within_corpus(corpora["emodb"], feature_set, product)
