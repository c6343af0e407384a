"""Runs one task and prints its table. Exits 1 where the product falls short of a goal."""

import argparse
import importlib
import sys
import tempfile
from pathlib import Path

from common import DATA, Product

TASKS = ["pitch", "formants", "vowels", "emotion", "speed", "speed_neural", "voice_measures"]
TASKS += ["tables", "sounds", "speed_training", "training_time", "commands"]


def main() -> int:
    parser = argparse.ArgumentParser(prog="run", description=__doc__)
    parser.add_argument("task", choices=TASKS)
    parser.add_argument("--product", type=Path, default=Path("target/release/voicemap"))
    parser.add_argument("--peers-only", action="store_true")
    parser.add_argument("--data", type=Path, default=DATA, help="score on another folder, laid out like VOICEMAP_DATA")
    args = parser.parse_args()
    if not args.peers_only and not args.product.is_file():
        parser.error(f"no binary at {args.product}")

    task = importlib.import_module(args.task)
    print(task.__doc__)
    short = []
    with tempfile.TemporaryDirectory() as scratch:
        product = None if args.peers_only else Product(args.product, Path(scratch))
        for row in task.rows(args.data, product):
            figures = {**row.peers, "voicemap": row.product, "goal": row.goal}
            known = [f"{name} {value:.4g}" for name, value in figures.items() if value is not None]
            line = f"{row.case}: " + ", ".join(known)
            if product and row.falls_short():
                short.append(f"{row.case} {row.product:.4g} (goal {row.goal:.4g})")
                line += "  SHORT"
            print(line, flush=True)
    if product:
        print("short: " + "; ".join(short) if short else "every goal holds")
    return bool(short)


if __name__ == "__main__":
    sys.exit(main())
