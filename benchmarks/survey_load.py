"""Time `score load survey` on a synthetic file of a national survey's size. Unix only.

    python benchmarks/survey_load.py [--rows 300000] [--columns 3000] [--format csv]

It loads the file twice: whole, as a training questionnaire, and then as a second survey of which
eight questions are mapped. The full-size CSV takes about 2 GB of disk.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import apart, measure, record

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
        apart(write_file, path, options.rows, options.columns)
        (folder / "training.yml").write_text(TRAINING)
        (folder / "validation.yml").write_text(VALIDATION)
        measure("score init .", folder)
        load = f"score load survey {path.name} --layout"
        record(
            f"{options.rows:,} by {options.columns:,}, {path.stat().st_size / 1e6:,.0f} MB",
            ["Load", "CPU s", "Elapsed s", "Peak MB"],
            [
                ["whole", *measure(f"{load} training.yml", folder)],
                ["eight questions", *measure(f"{load} validation.yml --validation", folder)],
            ],
        )


if __name__ == "__main__":
    main()
