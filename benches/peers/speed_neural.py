"""As `speed`, with the neural emotion map."""

from collections.abc import Iterator
from pathlib import Path

from common import Product, Row
from speed import analyze, egemaps, speech


def rows(data: Path, product: Product | None) -> Iterator[Row]:
    samples = speech()
    peer = egemaps(samples)
    ours = analyze(product, samples, "--emotion-map", "emotion-neural") if product else None
    yield Row("everything", {"eGeMAPS features alone": peer}, ours, peer / 2)
