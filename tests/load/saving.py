"""Save a clean table as people and their programs do, with the choices drawn from a seed."""

import csv
import gzip
import io
import re
from dataclasses import dataclass
from datetime import datetime

import polars as pl
import xlsxwriter

_DAYS = ("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d/%m/%y", "%m/%d/%y", "%d-%b-%Y")
_CLOCKS = (" %H:%M", " %H:%M:%S", " %I:%M %p", "T%H:%M:%S")
_HEADERS = (
    *(str, str.upper, str.lower, " {} ".format),
    lambda name: re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name),
)


@dataclass
class Style:
    container: str
    encoding: str
    delimiter: str
    line_end: str
    quoting: int
    decimal_mark: str
    day: str | None  # None for a spreadsheet's serial numbers
    clock: str
    empty: str
    padding: str
    header: int
    has_title: bool
    has_blank_rows: bool
    footer: list[list[str]]
    is_reversed: bool

    @classmethod
    def draw(cls, random):
        return cls(
            container=random.choice(["text", "text", "text", "gzip", "xlsx", "parquet"]),
            encoding=random.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
            delimiter=random.choice(",;\t|"),
            line_end=random.choice(["\n", "\r\n"]),
            quoting=random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
            decimal_mark=random.choice(".,"),
            day=random.choice([*_DAYS, None]),
            clock=random.choice(_CLOCKS),
            empty=random.choice(["", "", "NULL", "N/A"]),
            padding=random.choice(["", "", "  "]),
            header=random.randrange(len(_HEADERS)),
            has_title=random.random() < 0.4,
            has_blank_rows=random.random() < 0.4,
            footer=random.choice([[], [], [[], ["(9 rows affected)"]], [["Total", "9"]]]),
            is_reversed=random.random() < 0.3,
        )

    @property
    def date_order(self):
        return {"%d": "dmy", "%m": "mdy"}.get((self.day or "")[:2])

    def save(self, clean):
        """`clean` is CSV, with ISO dates and a point in each decimal."""
        order = slice(None, None, -1 if self.is_reversed else 1)
        header, *rows = (row[order] for row in csv.reader(io.StringIO(clean)))
        header = list(map(_HEADERS[self.header], header))
        rows = [list(map(_typed, row)) for row in rows]
        if self.container == "parquet":
            frame = pl.DataFrame(rows, header, orient="row", infer_schema_length=None)
            frame.write_parquet(data := io.BytesIO())
            return data.getvalue()
        if self.has_blank_rows:
            rows.insert(len(rows) // 2, [])
        top = [["Monthly export"], []] if self.has_title else []
        if self.container == "xlsx":
            return _workbook([*top, header, *rows, *self.footer])
        rows = [*top, header, *(list(map(self._text, row)) for row in rows), *self.footer]
        dialect = {"delimiter": self.delimiter, "lineterminator": self.line_end}
        csv.writer(text := io.StringIO(), quoting=self.quoting, **dialect).writerows(rows)
        data = text.getvalue().encode(self.encoding)
        return gzip.compress(data) if self.container == "gzip" else data

    def _text(self, cell):
        if isinstance(cell, datetime) and self.day:
            has_time = cell.hour or cell.minute
            cell = cell.strftime(self.day + (self.clock if has_time else ""))
        elif isinstance(cell, datetime):
            cell = (cell - datetime(1899, 12, 30)).total_seconds() / 86_400
        if isinstance(cell, float):
            cell = str(cell).removesuffix(".0").replace(".", self.decimal_mark)
        return f"{self.padding}{self.empty if cell is None else cell}{self.padding}"


def _typed(cell):
    if re.fullmatch(r"\d{4}-\d\d-\d\d( [\d:]+)?", cell):
        return datetime.fromisoformat(cell)
    return float(cell) if re.fullmatch(r"-?\d+\.\d+", cell) else cell or None


def _workbook(rows):
    options = {"in_memory": True, "default_date_format": "dd/mm/yyyy hh:mm"}
    with xlsxwriter.Workbook(data := io.BytesIO(), options) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return data.getvalue()
