"""CPU milliseconds of every command on one thread, on small and large inputs. Needs ffmpeg."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
from scipy.signal import resample_poly

from common import Product, Row

RATE = 16_000
ENCODINGS = {
    "WAV": ".wav -ar 48000",
    "WAV at 384 kHz": ".wav -ar 384000 -c:a pcm_s24le",
    "WAV of 16 channels": ".wav -ar 48000 -af pan=hexadecagonal|c2=c0",
    "FLAC": ".flac -ar 48000",
    "MP3, stereo": ".mp3 -ar 44100 -ac 2",
    "M4A": ".m4a -ar 44100 -aac_coder fast",
    "Opus": ".opus -ar 48000 -b:a 24k -application voip -compression_level 2",
}


def encoded(product: Product, source: Path, encoding: str, seconds: int) -> Path:
    suffix, *options = encoding.split()
    path = product.new_path(suffix)
    looped = ["-stream_loop", "-1", "-i", str(source), "-t", str(seconds)]
    subprocess.run(["ffmpeg", "-v", "error", *looped, *options, str(path)], check=True)
    return path


def manifest(product: Product, paths: list[Path], labels: list[str]) -> Path:
    rows = range(len(paths))
    speakers, own = [f"A-{row // 20}" for row in rows], [labels[row % len(labels)] for row in rows]
    path = product.new_path(".csv")
    pd.DataFrame({"path": paths, "speaker": speakers, "label": own}).to_csv(path, index=False)
    return path


def table(product: Product, rows: int, columns: int, european: bool = False) -> Path:
    random = np.random.default_rng(0)
    labels = random.integers(3, size=rows)
    values = random.normal(size=(3, columns))[labels] + 2 * random.normal(size=(rows, columns))
    frame, path = pd.DataFrame(values.round(4)).add_prefix("x").assign(label=labels), product.new_path(".csv")
    frame.to_csv(path, index=False, sep=";" if european else ",", decimal="," if european else ".")
    return path


def cases(data: Path, product: Product) -> Iterator[tuple[str, list[object]]]:
    sentences = [soundfile.read(data / path)[0] for path in pd.read_csv(data / "children.csv").path]
    speech = np.concatenate(sentences)
    source, out = product.write_audio(speech, RATE), ["--jobs", 1, "--out"]
    for name, encoding in ENCODINGS.items():
        for seconds in [3, 120]:
            path = encoded(product, source, encoding, seconds)
            yield f"analyze {seconds} s of {name}", ["analyze", path, *out, product.new_path()]
    hour = encoded(product, source, ".flac", 3_600)
    yield "analyze an hour", ["analyze", hour, *out, product.new_path()]
    yield "classify an hour", ["classify", manifest(product, [hour], ["anger"]), "--map", "emotion", "--jobs", 1]
    starts = np.linspace(0, len(speech) - RATE, 2_000).astype(int)
    words = [word_file(product, speech[start : start + RATE // 2]) for start in starts]
    yield "analyze 2,000 words", ["analyze", *words, *out, product.new_path()]

    for count in [40, 2_000]:
        listed, own = manifest(product, words[:count], ["a", "i"]), product.new_path(".vmap")
        for command in ["classify", "compare", "evaluate"]:
            yield f"{command} {count} words", [command, listed, "--map", "five-vowels", "--jobs", 1]
        for kind in ["vowel", "sound"]:
            yield f"train {kind} on {count} words", ["train", kind, listed, *out, own]
        yield f"corpus import of {count} words", ["corpus", "import", listed, "--name", count]
        yield f"corpus export of {count} words", ["corpus", "export", count, "--out", product.new_path()]

    for rows, columns in [(200, 10), (200_000, 20), (300, 10_000)]:
        path, own, size = table(product, rows, columns), product.new_path(".vmap"), f"{rows:,} rows of {columns:,}"
        yield f"train table on {size}", ["train", "table", path, *out, own]
        for command in ["classify", "monitor", "evaluate"]:
            yield f"{command} {size}", [command, path, "--map", own, "--jobs", 1]
        european = table(product, rows, columns, european=True)
        yield f"classify {size} with decimal commas", ["classify", european, "--map", own, "--jobs", 1]
        yield f"inspect the map of {size}", ["inspect", own]
        for suffix in [".svg", ".png", ".gif"]:
            yield f"plot the map of {size} as {suffix}", ["plot", own, *out, product.new_path(suffix)]


def word_file(product: Product, samples: np.ndarray) -> Path:
    """At 44.1 kHz, the rate whose resampling filter is the longest to make."""
    return product.write_audio(resample_poly(samples, 441, 160), 44_100)


def rows(data: Path, product: Product | None) -> Iterator[Row]:
    if not product:
        return
    os.environ["VOICEMAP_HOME"] = str(product.new_path())
    for name, arguments in cases(data, product):
        yield Row(name, {}, 1_000 * product.run(*arguments))
