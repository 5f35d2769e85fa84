"""Small files that unpack to far more than memory are refused, by a process that has little."""

import gzip
import io
import json
import subprocess
import sys
import zipfile

import polars as pl
import pytest
import xlsxwriter

from scoring.load import limits
from tests.hmis_export import FILES

MEMORY_CAP = 2**30
CAPPED_LOADS = f"""
import resource, sys
from scoring.cli import main
resource.setrlimit(resource.RLIMIT_DATA, ({MEMORY_CAP}, {MEMORY_CAP}))
for name in sys.argv[1:]:
    source = "hmis" if name.endswith("zip") else "survey" if "survey" in name else "alerts"
    sys.argv[1:] = ["load", source, name]
    try:
        main()
    except SystemExit as ended:
        assert ended.code == 1, name
"""
LONG = "x" * (limits.MAX_CELL_CHARACTERS + 1)


def workbook(cells):
    with xlsxwriter.Workbook(data := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for row, column, text in [(0, 0, "opened_at"), (1, 0, "2024-03-14"), *cells]:
            sheet.write(row, column, text, book.add_format({"bold": True}) if not text else None)
    return data.getvalue()


def zipped(files, *, stated_size):
    """The first file is said to have this size."""
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
        archive.infolist()[0].file_size = stated_size
    return data.getvalue()


def parquet(**columns):
    pl.select(**columns).write_parquet(data := io.BytesIO())
    return data.getvalue()


def too_large():
    """Each file, and what its refusal says."""
    hmis = {f"{name}.csv": FILES[name] for name in ("Client", *FILES)}
    scattered = [{"opened_at": "2024-03-14", f"key{n}": 1} for n in range(15_000)]
    repeated = [(row, 1, "x" * 32_000) for row in range(35_000)]
    endless_row = gzip.compress(b"id,target\n") + gzip.compress(b"1" * 2**24, 6) * 200
    return {
        "unpacks.gz": (gzip.compress(b"\n" * 2**24, 6) * 65, "more than 1 GB"),
        "survey.gz": (endless_row, "a row of over 32 MB"),
        "unpacks.zip": (zipped(hmis, stated_size=2**31), "more than 1 GB"),
        "unpacks.xlsx": (zipped({"xl/sheet.xml": ""}, stated_size=2**31), "more than 1 GB"),
        "understated.zip": (zipped(hmis, stated_size=10), "damaged"),
        "far_cell.xlsx": (workbook([(1_048_575, 16_383, "x")]), "row 1,048,576 and column 16,384"),
        "one_text.xlsx": (workbook(repeated), "more than 1 GB"),
        "one_text.parquet": (parquet(opened_at=pl.repeat("x" * 10**5, 11_000)), "more than 1 GB"),
        "scattered.json": (json.dumps(scattered).encode(), "200,000,000 cells"),
        "wide.csv": (b"opened_at\n" + b"," * 10**7, "32,767 columns"),
        "long.csv": (f"opened_at\n{LONG}\n".encode(), "131,072 characters"),
        "long.json": (json.dumps([{"opened_at": LONG}]).encode(), "row 1: a cell has over 131,072"),
        "long.parquet": (parquet(opened_at=pl.lit(LONG)), "row 1: a cell has over 131,072"),
    }


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limit on memory")
def test_files_over_the_limits_are_refused_under_a_memory_cap(space):
    files = too_large()
    for name, (content, _) in files.items():
        (space.root / name).write_bytes(content)
    with (space.root / "large.csv").open("wb") as sparse:
        sparse.truncate(limits.MAX_BYTES + 1)
    files["large.csv"] = b"", "more than 1 GB"
    done = subprocess.run(
        [sys.executable, "-c", CAPPED_LOADS, *files],
        cwd=space.root,
        capture_output=True,
        text=True,
        # Each thread's stack counts towards the cap.
        env={"POLARS_MAX_THREADS": "2", "OPENBLAS_NUM_THREADS": "1"},
    )
    assert done.returncode == 0, done.stderr
    for (name, (_, expected)), line in zip(files.items(), done.stderr.splitlines(), strict=True):
        assert expected in line, name
    assert space.value("select count(*) from raw.loads") == 0


def test_a_far_cell_that_is_only_formatted_is_no_obstacle(loader):
    assert loader.load("alerts", workbook([(1_048_575, 16_383, "")])).rows_taken == 1


def test_a_cell_at_the_limit_is_kept_whole(loader):
    text = "é" * limits.MAX_CELL_CHARACTERS
    loader.load("alerts", f"opened_at,location_text\n2024-03-14,{text}\n")
    assert loader.alerts("location_text") == [text]
