"""What every task needs: manifests, audio, the product's command line and result rows."""

import os
import resource
import shutil
import subprocess
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
from joblib import Memory
from scipy.signal import fftconvolve, resample_poly

DATA = Path(os.environ["VOICEMAP_DATA"]).resolve()
cached = Memory(Path(os.environ["PEERS_CACHE"]) / "peers", verbose=0).cache


@dataclass
class Row:
    """One figure: each peer's value, the product's, and the goal."""

    case: str
    peers: dict[str, float]
    product: float | None
    goal: float | None = None
    higher_is_better: bool = False

    def falls_short(self) -> bool:
        if self.goal is None:
            return False
        if self.product is None:
            return True
        return not (self.product >= self.goal if self.higher_is_better else self.product <= self.goal)


class Product:
    """The voicemap binary. Its inputs get meaningless names, so no name can give a label away."""

    def __init__(self, binary: Path, scratch: Path) -> None:
        self.binary, self.scratch, self.names_used = binary.resolve(), scratch, 0

    def new_path(self, suffix: str = "") -> Path:
        self.names_used += 1
        return self.scratch / f"{self.names_used:06}{suffix}"

    def run(self, *args: object) -> float:
        """Runs one command and returns the CPU seconds it took."""
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        done = subprocess.run([self.binary, *map(str, args)], capture_output=True, text=True, check=False)
        if done.returncode:
            raise SystemExit(f"voicemap {args[0]} failed: {done.stderr[-500:]}")
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    def write_audio(self, samples: np.ndarray, rate: int) -> Path:
        path = self.new_path(".wav")
        soundfile.write(path, samples, rate, subtype="FLOAT")
        return path

    def frames(self, sounds: Iterable[tuple[np.ndarray, int]]) -> list[pd.DataFrame]:
        files, out = [self.write_audio(*sound) for sound in sounds], self.new_path()
        self.run("analyze", *files, "--only", "pitch,formants", "--out", out)
        return [pd.read_csv(out / f"{file.stem}.frames.csv") for file in files]

    def utterances(self, sounds: Iterable[tuple[np.ndarray, int]]) -> list[pd.DataFrame]:
        files, out = [self.write_audio(*sound) for sound in sounds], self.new_path()
        self.run("analyze", *files, "--out", out)
        return [pd.read_csv(out / f"{file.stem}.utterances.csv") for file in files]

    def write_table(self, table: pd.DataFrame) -> Path:
        table = table.copy()
        if "path" in table:
            table["path"] = [shutil.copyfile(source, self.new_path(Path(source).suffix)).name for source in table.path]
        path = self.new_path(".csv")
        table.to_csv(path, index=False)
        return path

    def train(self, kind: str, table: pd.DataFrame, *flags: str) -> Path:
        out = self.new_path(".vmap")
        self.run("train", kind, self.write_table(table), *flags, "--out", out)
        return out

    def classify(self, table: pd.DataFrame, map_name: object, calibration: pd.DataFrame | None = None) -> pd.DataFrame:
        """One row per input row, in order. The product sees them shuffled, so no order gives a label away."""
        out, order = self.new_path(".csv"), np.random.default_rng(0).permutation(len(table))
        extra = [] if calibration is None else ["--calibration", self.write_table(calibration)]
        self.run("classify", self.write_table(table.iloc[order]), "--map", map_name, *extra, "--out", out)
        result = pd.read_csv(out, dtype={"predicted": str, "verdict": str}, keep_default_na=False, na_values=[""])
        if len(result) != len(table):
            raise SystemExit(f"classify returned {len(result)} rows for {len(table)}")
        return result.set_axis(order).sort_index()


def manifest(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path)
    for column in {"path", "reference"} & set(table):
        table[column] = [str((path.parent / name).resolve()) for name in table[column]]
    return table


def read(path: str | Path, rate: int | None = None) -> tuple[np.ndarray, int]:
    samples, source_rate = soundfile.read(path, always_2d=True)
    mono = samples.mean(axis=1)
    return (mono, source_rate) if rate in (None, source_rate) else (resample_poly(mono, rate, source_rate), rate)


def with_noise(samples: np.ndarray, noise: np.ndarray, snr_db: float, seed: int) -> np.ndarray:
    piece: np.ndarray = np.resize(np.roll(noise, np.random.default_rng(seed).integers(len(noise))), len(samples))
    return samples + piece * samples.std() / piece.std() * 10 ** (-snr_db / 20)


def in_room(samples: np.ndarray, rate: int, seed: int) -> np.ndarray:
    """A measured room, its tail 6 dB under the direct sound: a desk microphone at arm's length."""
    rooms = sorted((DATA / "rooms").glob("*.flac"))
    response, _ = read(rooms[seed % len(rooms)], rate)
    tail = response[np.abs(response).argmax() :].copy()
    tail[: rate // 400] = 0
    return samples + fftconvolve(samples, tail / np.linalg.norm(tail) / 2)[: len(samples)]


def mean_recall(truth: Iterable[str], predicted: Iterable[str]) -> float:
    """Unweighted average recall (UAR) in percent. No answer counts as a wrong one."""
    labels, answers = np.array(list(truth), str), np.array(list(predicted), str)
    return 100 * float(np.mean([(answers[labels == label] == label).mean() for label in set(labels)]))


def out_of_fold(folds: np.ndarray, predict: Callable[[np.ndarray, np.ndarray], Iterable[str]]) -> np.ndarray:
    """Each row's prediction from `predict(train_mask, test_mask)` while its fold was left out."""
    predicted: np.ndarray = np.empty(len(folds), object)
    for fold in np.unique(folds):
        predicted[folds == fold] = list(predict(folds != fold, folds == fold))
    return predicted


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start
