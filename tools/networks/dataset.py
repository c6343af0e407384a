"""Makes a network's training set: `dataset.py pitch|formants SCENES FOLDER`. Targets are NaN where unknown."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
from distractors import distractor, melody, tone
from numpy.random import Generator
from recordings import at_another_speed, label_all
from scenes import FRAMES, Scene, degrade, in_a_row, small_microphone
from signals import HOP, log_uniform, unit_power
from voices import Speaker, Speech, synthesize

EXTRACTOR = Path(__file__).resolve().parents[2] / "target/release/examples/network-inputs"
INPUTS = {"pitch": 304, "formants": 256}


def pitch_scene(rng: Generator, recordings: list[Speech]) -> Scene:
    distracted = rng.choice([0, 0.15, 1], p=[0.6, 0.28, 0.12])
    synthetic = rng.random() < 0.36

    def next_sound() -> tuple[Speech, float | None]:
        if rng.random() < distracted:
            return distractor(rng), None
        if synthetic:
            speaker = Speaker.random(rng)
            speaker.f0_hz = log_uniform(rng, 55, 1100) if rng.random() < 0.3 else speaker.f0_hz
            return synthesize(rng, speaker, held=rng.random() < 0.3), np.nan
        return at_another_speed(rng, recordings[rng.integers(len(recordings))]), np.nan

    return in_a_row(rng, next_sound, longest_gap=int(rng.choice([20, 60, 60, 200, 900], p=[0.3, 0.3, 0.2, 0.15, 0.05])))


def formant_scene(rng: Generator, turn_taking: float) -> Scene:
    speaker = Speaker.random(rng)

    def next_sound() -> tuple[Speech, float | None]:
        nonlocal speaker
        if rng.random() < 0.06:
            return (tone if rng.random() < 0.5 else melody)(rng, HOP * int(rng.integers(30, 120))), None
        if rng.random() < turn_taking:
            speaker = Speaker.random(rng)
        return synthesize(rng, speaker, held=rng.random() < 0.08), speaker.scale

    scene = in_a_row(rng, next_sound, longest_gap=25)
    if rng.random() < 0.35:
        scene.samples = small_microphone(rng, scene.samples)
    return scene


def main(network: str, scenes: int, folder: Path) -> None:
    labels = folder / "recordings.pickle"
    if not labels.exists():
        labels.write_bytes(pickle.dumps(label_all()))
    recordings = pickle.loads(labels.read_bytes())
    chatter = np.concatenate([unit_power(speech.samples) for speech in recordings]).astype(np.float32)
    extractor = subprocess.Popen([EXTRACTOR, network], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert extractor.stdin and extractor.stdout
    rng, targets = np.random.default_rng(list(INPUTS).index(network)), []
    with (folder / f"{network}.inputs").open("wb") as inputs:
        for _ in range(scenes):
            told = network == "formants" and rng.random() < 0.12
            scene = pitch_scene(rng, recordings) if network == "pitch" else formant_scene(rng, 0 if told else 0.7)
            samples, top_hz = degrade(rng, scene.samples, chatter, harshness=1 if network == "pitch" else 0.8)
            told_scale = np.nanmax(scene.scale) * np.exp(rng.normal(0, 0.06)) if told else 0
            heard_hz = np.nan_to_num(scene.f0_hz) * np.exp(rng.normal(0, 0.005, FRAMES))
            extractor.stdin.write(np.r_[FRAMES, told_scale, heard_hz].astype(np.float32).tobytes() + samples.tobytes())
            extractor.stdin.flush()
            if network == "pitch":
                targets.append(np.c_[scene.f0_hz, scene.voiced, scene.speech])
            else:
                # 0 stands for a formant that is not there to be measured.
                absent = (scene.formants_hz > top_hz) | np.isnan(scene.scale)[:, None]
                targets.append(np.c_[np.where(absent, 0, scene.formants_hz), scene.vowel, scene.scale][heard_hz > 0])
            rows = np.frombuffer(extractor.stdout.read(4 * INPUTS[network] * len(targets[-1])), np.float32)
            inputs.write(rows.astype(np.float16).tobytes())
    starts = np.concatenate([np.arange(len(rows)) == 0 for rows in targets])
    np.save(folder / f"{network}.targets.npy", np.c_[starts, np.concatenate(targets)].astype(np.float32))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]))
