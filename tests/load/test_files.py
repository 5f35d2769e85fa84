"""Every way of saving a file gives the same table as the clean one, or a clear refusal."""

import csv
import gzip
import io
import json
import zipfile
from datetime import datetime

import polars as pl
import pytest

HEADER = ["alert_id", "opened_at", "closed_at", "latitude", "longitude", "location_text"]
ROWS = [
    [
        "007",
        "2024-03-14 22:15:00",
        "2024-03-15 09:00:00",
        "51.5",
        "-0.125",
        'By the café, "Joe\'s"',
    ],
    ["008", "2024-03-15 00:00:00", "", "51.25", "0.5", "Under the bridge; north side"],
    ["009", "2024-03-16 12:30:00", "", "", "", ""],
]
EXPECTED = [
    ("007", datetime(2024, 3, 14, 22, 15), datetime(2024, 3, 15, 9), 51.5, -0.125, ROWS[0][5]),
    ("008", datetime(2024, 3, 15), None, 51.25, 0.5, ROWS[1][5]),
    ("009", datetime(2024, 3, 16, 12, 30), None, None, None, None),
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def saved(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def with_cells(change, **dialect):
    return saved([HEADER, *([change(cell) for cell in row] for row in ROWS)], **dialect)


def parquet():
    frame = pl.DataFrame(EXPECTED, schema=HEADER, orient="row")
    data = io.BytesIO()
    frame.with_columns(pl.col("opened_at").dt.replace_time_zone("UTC")).write_parquet(data)
    return data.getvalue()


def workbook(**sheets):
    """The least that makes an xlsx file, with typed dates and numbers."""

    def cell(value):
        if isinstance(value, datetime):
            days = (value - datetime(1899, 12, 30)).total_seconds() / 86_400
            return f'<c s="1"><v>{days}</v></c>'
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{value}</t></is></c>'
        return "<c/>" if value is None else f"<c><v>{value}</v></c>"

    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as book:
        names = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
        links = "".join(
            f'<Relationship Id="{n}" Target="worksheets/{n}.xml" {KIND}/>' for n in sheets
        )
        book.writestr("_rels/.rels", ROOT_LINKS)
        book.writestr(
            "xl/workbook.xml", f'<workbook xmlns:r="{OFFICE}"><sheets>{names}</sheets></workbook>'
        )
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        formats = '<cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs>'
        book.writestr("xl/styles.xml", f"<styleSheet>{formats}</styleSheet>")
        for name, rows in sheets.items():
            xml = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
            book.writestr(
                f"xl/worksheets/{name}.xml", f"<worksheet><sheetData>{xml}</sheetData></worksheet>"
            )
    return data.getvalue()


OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
KIND = f'Type="{OFFICE}/worksheet"'
ROOT_LINKS = (
    f'<Relationships><Relationship Id="book" Type="{OFFICE}/officeDocument" '
    'Target="xl/workbook.xml"/></Relationships>'
)

FORMS = {
    "clean": saved(),
    "bom": saved().encode("utf-8-sig"),
    "utf-16 with tabs": saved(delimiter="\t").encode("utf-16"),
    "windows-1252": saved(lineterminator="\r\n").encode("cp1252"),
    "old mac line ends": saved(lineterminator="\r"),
    "no last line end": saved().rstrip(),
    "accents apart": saved().replace("é", "e\u0301"),
    "decimal commas": with_cells(lambda cell: cell.replace(".", ","), delimiter=";"),
    "pipes": saved(delimiter="|"),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "padded": with_cells(lambda cell: f"  {cell}\xa0"),
    "null": with_cells(lambda cell: cell or "NULL"),
    "n/a": with_cells(lambda cell: cell or "N/A"),
    "title and blank rows": saved([["Alerts, March"], [], HEADER, ROWS[0], [""] * 6, *ROWS[1:]]),
    "ruled, with a footer": saved([HEADER, ["---"] * 6, *ROWS, [], ["(3 rows affected)"]]),
    "header case": saved([[f" {name.upper().replace('_', ' ')}" for name in HEADER], *ROWS]),
    "joined exports": saved([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "last cells left out": saved([HEADER, *ROWS[:2], ROWS[2][:2]]),
    "id as a formula": saved([HEADER, *([f'="{row[0]}"', *row[1:]] for row in ROWS)]),
    "gzip": gzip.compress(saved().encode()),
    "parquet": parquet(),
    "xlsx": workbook(Notes=[["Read me"]], Alerts=[["Alerts"], [], HEADER, *EXPECTED]),
    "json": json.dumps(RECORDS, indent=2),
    "wrapped json": json.dumps({"count": 3, "requests": RECORDS}),
    "json lines": "\n".join(map(json.dumps, RECORDS)),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_table(loader, form):
    summary = loader.load("alerts", FORMS[form])
    assert loader.rows(f"select {', '.join(HEADER)} from raw.alerts") == EXPECTED
    assert summary.rows_set_aside == 0


REFUSED = {
    "empty": (b"", "is empty"),
    "header only": (saved([HEADER]), "a header and no rows"),
    "no header": (saved(ROWS), "is a header"),
    "cut in a row": (saved()[:-10], "row 4: the file stops after 2 of this row's 6 cells"),
    "cut in quotes": (saved().split("café")[0], "row 2: a quoted cell does not end"),
    "cut gzip": (FORMS["gzip"][:-20], "cut short"),
    "cut parquet": (FORMS["parquet"][:-20], "cut short"),
    "cut xlsx": (FORMS["xlsx"][:-200], "cut short"),
    "cut json": (FORMS["json"][:-20], "cut short"),
    "no records": ("[]", "no list of records"),
    "not text": (bytes(range(256)) * 9, "is not text"),
    "two sheets": (workbook(A=[HEADER, *EXPECTED], B=[HEADER, *EXPECTED]), "`sheet`"),
    "rival columns": ("opened_at,Opened At\n2024-01-01,2024-01-02\n", "2 different columns"),
}


@pytest.mark.parametrize("form", REFUSED)
def test_bad_files_are_refused_without_quoting_them(loader, form):
    content, expected = REFUSED[form]
    message = loader.refusal("alerts", content)
    assert message.startswith("export.csv") and expected in message
    assert "café" not in message and "bridge" not in message


def test_a_layout_chooses_the_sheet(loader):
    book = workbook(A=[HEADER, EXPECTED[0]], B=[HEADER, EXPECTED[1]])
    loader.load("alerts", book, layout="sheet: B")
    assert loader.alerts("alert_id") == ["008"]


@pytest.mark.parametrize("save", [saved, lambda rows: workbook(Alerts=rows)])
def test_row_numbers_are_those_that_a_spreadsheet_shows(loader, save):
    two_lines = [*ROWS[0][:5], "one\ntwo"]
    rows = [[], ["Title"], HEADER, two_lines, [], ["010", "soon", "", "", "", ""], *ROWS[1:]]
    loader.load("alerts", save(rows))
    assert loader.rows("select row_number, column_name, reason from raw.set_aside") == [
        (6, "opened_at", "unreadable date or time")
    ]


def test_rows_whose_cells_have_shifted_are_set_aside(loader):
    shifted = "010,2024-03-17,,51,5,0,5,Park\n011,2024-03-17,,51\n.5,0.5,Park\n"
    more = "".join(f"02{digit},2024-03-18,,,,\n" for digit in range(3))
    loader.load("alerts", saved() + shifted + more)
    assert loader.rows("select row_number from raw.set_aside") == [(5,), (6,), (7,)]
