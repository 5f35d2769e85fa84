"""Find and parse the files of a HUD HMIS CSV export, in a zip or a folder."""

import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from scoring.errors import PorchlightError
from scoring.load.clients import parse_client_ids, parse_with_birth_dates
from scoring.load.fields import parse_amount, parse_id
from scoring.load.files import NoRowsError
from scoring.load.layout import Layout
from scoring.load.limits import check_size
from scoring.load.records import Records
from scoring.load.source import Request
from scoring.load.table import parse_table
from scoring.load.times import parse_times


@dataclass(frozen=True)
class File:
    """Headers by field, with any other spellings after a bar. No other column is ever read.

    A field's ending gives its type: _id, _on for a day, _name for text, and otherwise a number.
    """

    name: str
    required: dict[str, str]
    optional: dict[str, str] = field(default_factory=dict)
    is_essential: bool = False
    max_set_aside: float = 0.05


class Export:
    def __init__(self, request: Request) -> None:
        if request.layout or request.options.keys() - {"date_order"}:
            raise PorchlightError(
                "HUD fixes an HMIS export's form, so it takes no layout or units."
            )
        if not request.path.is_dir() and not zipfile.is_zipfile(_existing(request.path)):
            raise PorchlightError(
                f"{request.path.name} is not a folder or a whole zip. Give the HMIS CSV export "
                "with all its files."
            )
        self._request = request
        self.files: list[Records] = []
        self.headers: set[str] = set()

    def read(self, file: File) -> pl.DataFrame:
        """The file's rows that are not deleted. Without any, an empty frame of the same form."""
        headers = file.required | file.optional | {"deleted_name": "DateDeleted"}
        columns = {name: header.split("|") for name, header in headers.items()}
        types = {name: _type_of(name) for name in columns} | {"row_number": pl.Int64}
        layout = Layout.model_construct(
            columns=columns,
            max_set_aside=file.max_set_aside,
            optional=list(columns.keys() - file.required.keys()),
            date_order=self._request.options.get("date_order"),  # type: ignore[arg-type]
        )
        try:
            table = parse_table(file.name, self._content(file), layout.headers)
        except NoRowsError:
            return pl.DataFrame(schema=types)
        if missing := layout.missing_from(table):
            raise PorchlightError(
                f"{file.name} has no column '{missing[0]}'. Export it again as HMIS CSV, in "
                "version FY2022, FY2024 or FY2026."
            )
        records = Records(table, layout)
        self._parse(records, file)
        self.files.append(records)
        self.headers.update(records.headers)
        return records.rows.select(*types).cast(pl.Schema(types))

    def _parse(self, records: Records, file: File) -> None:
        fields, timezone = list(records.layout.columns), self._request.timezone
        if "client_id" in fields:
            parse_client_ids(records)
        days = [name for name in fields if name.endswith("_on") and name != "born_on"]
        if "born_on" in fields:
            parse_with_birth_dates(records, days, timezone)
        elif days:
            parse_times(records, days, timezone)
        records.update(**{name: pl.col(f"{name}_written").dt.date() for name in days})
        for name in fields:
            if name.endswith("_id"):
                records.update(**{name: parse_id(pl.col(name))})
            elif _type_of(name) == pl.Float64:
                records.parse_or_blank(name, parse_amount)
        for name in file.required:
            if name.endswith(("_id", "_on")):
                is_empty = pl.col(name).is_null() & pl.col("deleted_name").is_null()
                records.set_aside(is_empty, "an empty cell", field=name, cure="Fill it in.")

    def _content(self, file: File) -> bytes:
        path = self._request.path
        if path.is_dir():
            sizes = {str(each): each.stat().st_size for each in path.rglob("*") if each.is_file()}
            found = self._find(file, sizes)
            return Path(found).read_bytes() if found else b""
        try:
            with zipfile.ZipFile(path) as archive:
                sizes = {each.filename: each.file_size for each in archive.infolist()}
                found = self._find(file, sizes)
                # No more than the stated size is unpacked, whatever the zip really holds.
                return archive.open(found).read(sizes[found] + 1) if found else b""
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
            raise PorchlightError(
                f"{path.name} is damaged, locked by a password or packed in an unusual way. "
                "Unzip it, and load the folder."
            ) from None

    def _find(self, file: File, sizes: dict[str, int]) -> str | None:
        export = self._request.path.name
        found = [
            path
            for path in sizes
            if path.replace("\\", "/").rpartition("/")[2].lower() == file.name.lower()
        ]
        if len(found) > 1:
            raise PorchlightError(f"{export} holds {len(found)} of {file.name}. Give one export.")
        if file.is_essential and not (found and sizes[found[0]]):
            raise PorchlightError(f"{export} has no {file.name}. Give the whole HMIS CSV export.")
        for path in found:
            check_size(file.name, sizes[path])
        return found[0] if found else None


def _existing(path: Path) -> Path:
    """is_zipfile would call a missing file a bad zip."""
    return path.resolve(strict=True)


def _type_of(name: str) -> type[pl.DataType]:
    if name.endswith(("_id", "_name")):
        return pl.String
    return pl.Date if name.endswith("_on") else pl.Float64
