"""CPU seconds of `train` on one thread: as the rows grow, and on the largest tables and the snore clips."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from common import Product, Row
from speed_training import synthetic_rows


def rows(data: Path, product: Product | None) -> Iterator[Row]:
    if not product:
        return

    def seconds(*args: object) -> float:
        return product.run("train", *args, "--jobs", 1, "--out", product.new_path(".vmap"))

    def on_synthetic(count: int) -> float:
        table = pd.DataFrame(synthetic_rows(count)).add_prefix("x").round(4)
        return seconds("table", product.write_table(table), "--grid", "24x24")

    small = on_synthetic(100_000)
    yield Row("100,000 rows", {}, small)
    yield Row("1,000,000 rows", {}, on_synthetic(1_000_000), 12 * small)
    for name in ["wine", "nettalk", "protein"]:
        yield Row(name, {}, seconds("table", data / "tables" / f"{name}.csv"), 20)
    for features in ["texture", "wavelets"]:
        yield Row(f"snore clips, {features}", {}, seconds("sound", data / "snore.csv", "--features", features), 60)
