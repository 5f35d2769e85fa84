"""Time `score load survey` on a synthetic file of a national survey's size. Unix only.

    python benchmarks/survey_load.py [--rows 300000] [--columns 3000] [--format csv]

It loads the file twice: whole, as a training questionnaire, and then as a second survey of which
eight questions are mapped. The full-size CSV takes about 2 GB of disk.
"""

import argparse
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from shelter_build import measure

BLOCK_ROWS = 5000
TRAINING = "id: id\ntarget: {column: q0, positive: [1], negative: [2]}\nmissing: [94, 97]\n"
VALIDATION = TRAINING + "questions: {" + ", ".join(f"q{n}: q{n}" for n in range(1, 9)) + "}\n"


def write_file(path: Path, rows: int, columns: int) -> None:
    """Mostly small codes, with missing codes and blanks. One column in fifty is a measurement."""
    import numpy as np
    import polars as pl

    random = np.random.default_rng(0)
    codes = pl.Series([1, 1, 2, 2, 2, 3, 4, 5, 94, 97, None], dtype=pl.UInt8)

    def block(start: int) -> pl.DataFrame:
        size = min(BLOCK_ROWS, rows - start)
        answers = {
            f"q{n}": random.normal(70, 15, size).round(1)
            if n % 50 == 49
            else codes.gather(random.integers(len(codes), size=size))
            for n in range(columns - 1)
        }
        return pl.DataFrame({"id": np.arange(start, start + size), **answers})

    blocks = map(block, range(0, rows, BLOCK_ROWS))
    if path.suffix == ".csv":
        with path.open("wb") as file:
            for number, each in enumerate(blocks):
                each.write_csv(file, include_header=not number)
    else:
        import pyreadstat

        getattr(pyreadstat, f"write_{path.suffix[1:]}")(pl.concat(blocks), str(path))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=300_000)
    parser.add_argument("--columns", type=int, default=3000)
    parser.add_argument("--format", choices=["csv", "sav", "dta"], default="csv")
    options = parser.parse_args()
    with TemporaryDirectory() as name:
        folder = Path(name)
        path = folder / f"survey.{options.format}"
        # In a process of its own, because a child's peak memory starts from its parent's.
        writer = get_context("spawn").Process(
            target=write_file, args=(path, options.rows, options.columns)
        )
        writer.start()
        writer.join()
        (folder / "training.yml").write_text(TRAINING)
        (folder / "validation.yml").write_text(VALIDATION)
        measure("score init .", folder)
        print(f"{options.rows:,} by {options.columns:,}: {path.stat().st_size / 1e6:,.0f} MB")
        for flags in ("--layout training.yml", "--layout validation.yml --validation"):
            cpu, elapsed, peak = measure(f"score load survey {path.name} {flags}", folder)
            print(f"{flags}: {cpu:.0f} s of CPU, {elapsed:.0f} s elapsed, peak {peak:,.0f} MB")


if __name__ == "__main__":
    main()
