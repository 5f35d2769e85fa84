"""A file read in blocks gives what it gives when read whole."""

import csv
import gzip
import io
import random

import polars as pl
import pytest

from scoring.demo.shelter import export_rows
from scoring.load import large_text
from scoring.load.fields import clean_text
from scoring.load.packed import Seen
from scoring.load.table import SplitPart, read_table

HEADER = "ClientID,ServiceType,DateStart,DateEnd"
CELLS = ["", "1", "Zoë", " x", "a,b", "a;b", 'say "x"', "two\nlines", '"\n"', "NULL"]


def cells_of(tables):
    def text(column):
        return pl.select(clean_text(pl.lit(column))).to_series()

    return [
        (tuple(part.headers), *row)
        for table in tables
        for part in table.parts
        for row in zip(
            *part.rows.select("row_number", "is_misshapen"),
            *map(text, part.columns(range(len(part.headers)))),
            strict=True,
        )
    ]


@pytest.mark.parametrize("seed", range(8))
def test_an_untidy_file_has_the_same_cells(tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    mark, ending = rng.choice(",;\t"), rng.choice(["\n", "\r\n"])
    writer = csv.writer(text := io.StringIO(), delimiter=mark, lineterminator=ending)
    oddities = [[], ["", "", ""], ["--", "--", "--"], ["id", "b", "a"], [1, 2, 3, 4]]
    writer.writerows([["A title"], ["id", "a", "b"]])
    for number in range(700):
        writer.writerow([number, *rng.choices(CELLS, k=2)])
        if number % 100 == 70:
            writer.writerow(rng.choice(oddities))
        if number % 300 == 90:
            text.write(mark.join(["inches", "5'10\"", "x"]) + ending)
    writer.writerows(rng.choice([[], [["Total", 700, ""]], [[], ["(700 rows affected)"]]]))
    data = text.getvalue().encode(rng.choice(["utf-8-sig", "cp1252"]))
    (path := tmp_path / "file").write_bytes(rng.choice([bytes, gzip.compress])(data))

    monkeypatch.setattr(large_text, "BLOCK_BYTES", 400)
    assert large_text.is_large_text(path)
    tables = list(large_text.read_large_text(path, ["id", "a", "b"]))
    assert any(isinstance(table.parts[0], SplitPart) for table in tables)
    assert cells_of(tables) == cells_of([read_table(path, ["id", "a", "b"])])


def test_repeats_are_found_across_blocks():
    rng, seen = random.Random(0), Seen()
    blocks = [rng.choices(range(900), k=rng.choice([0, 5, 80])) for _ in range(40)]
    frames = [pl.DataFrame({"n": block}, {"n": pl.Int64}) for block in blocks]
    assert pl.concat(map(seen.again, frames)).equals(~pl.concat(frames)["n"].is_first_distinct())


def test_hifis_loads_alike_in_blocks(loader, monkeypatch):
    rows = export_rows(seed=3, clients=40, years=2)
    late_refusal = rows.head(1).with_columns(ConsentType=pl.lit("Withdrawn"))
    faults = rows.gather_every(90).with_columns(DateEnd=pl.lit("soon"))
    rows = pl.concat([rows, rows.gather_every(7), faults]).sample(fraction=1, shuffle=True, seed=1)
    text = pl.concat([rows, late_refusal]).write_csv()

    def load():
        summary = loader.load("hifis", text)
        tables = [f"from raw.hifis_{name}" for name in ("clients", "families", "records")]
        return sorted(str(summary).splitlines()), list(map(loader.rows, tables))

    whole = load()
    assert "repeats an earlier row" in str(whole[0])
    monkeypatch.setattr(large_text, "BLOCK_BYTES", len(text) // 5)
    assert load() == whole


def test_any_block_settles_the_order_of_dates_and_any_may_be_all_left_out(loader, monkeypatch):
    def export(*days):
        diets = "1,Medications,01/02/2024,\n" * 150
        stays = (f"{n},Stay,{day},{day}\n" for day in days for n in range(100))
        return f"{HEADER}\n{diets}{''.join(stays)}"

    monkeypatch.setattr(large_text, "BLOCK_BYTES", 1500)
    assert "could be in the order" in loader.refusal("hifis", export("01/02/2024"))
    assert "mixes day-first" in loader.refusal("hifis", export("13/02/2024", "02/13/2024"))
    assert "No row can be used" in loader.refusal("hifis", export("soon"))
    summary = loader.load("hifis", export("01/02/2024", "13/02/2024"))
    assert (str(summary.from_on), summary.rows_taken) == ("2024-02-01", 200)
