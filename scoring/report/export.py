"""The working list as a spreadsheet, in which users' text stays text."""

from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
import xlsxwriter

from scoring.errors import PorchlightError
from scoring.report.published_task import PublishedTask
from scoring.report.working_list import Listing
from scoring.settings.workspace import Workspace
from scoring.store.catalog import read_catalog
from scoring.store.published import open_published
from scoring.store.swap import swap_file
from scoring.store.task_data import ENTITY, TaskData
from scoring.store.warehouse import open_warehouse

_FORMATS = (".xlsx", ".csv")
_WIDEST_COLUMN_PIXELS = 400


def export_list(
    workspace: Workspace, name: str, *, mart: str | None, path: Path | None, private: bool
) -> str:
    """Write the list, and return what to tell the user."""
    if path and path.suffix.lower() not in _FORMATS:
        raise PorchlightError(f"{path} must end in {' or '.join(_FORMATS)}.")
    task = workspace.task(name)
    with open_published(workspace, task.audience) as copy:
        published = PublishedTask(copy, name, task)
        if not (run := published.run):
            raise PorchlightError(f"{name} has no list yet. `score status` says why.")
        listing = Listing.read(published, mart)
    rows, descriptions = listing.rows, listing.descriptions
    if private:
        rows, added = _with_private(workspace, name, listing)
        descriptions = descriptions | added

    parts = [mart or name, run["as_of"], *(["private"] if private else [])]
    path = path or workspace.exports_path / f"{'-'.join(map(str, parts))}.xlsx"
    if private and path.resolve().is_relative_to(workspace.published_path):
        raise PorchlightError("Private columns cannot go in published/. Choose another folder.")
    path.parent.mkdir(parents=True, exist_ok=True)
    rows = rows.with_columns(pl.selectors.list().cast(pl.List(pl.String)).list.join(", "))
    with TemporaryDirectory(dir=path.parent) as folder:
        staged = Path(folder) / path.name
        if path.suffix.lower() == ".csv":
            _write_csv(rows, staged)
        else:
            _write_workbook(rows, staged, listing.settings.as_percent, descriptions)
        swap_file(staged, path)
    notes = {
        " It holds private details: give it only to the staff who will act on it.": private,
        f" The list is stale, because {run['reason']}.": run["is_stale"],
        " It is demo data.": run["is_demo"],
    }
    applying = "".join(note for note, applies in notes.items() if applies)
    return f"Wrote {len(rows):,} rows as of {run['as_of']} to {path}.{applying}"


def _with_private(
    workspace: Workspace, name: str, listing: Listing
) -> tuple[pl.DataFrame, dict[str, str]]:
    setting = f"report.lists.{listing.mart}.private"
    with open_warehouse(workspace.warehouse_path) as warehouse:
        data = TaskData.open(workspace, warehouse, read_catalog(warehouse), name)
        if not listing.settings.private:
            raise data.mistake(setting, "name the feature columns that --private should add.")
        columns = [data.column(each, setting) for each in listing.settings.private]
        names = [each.name for each in columns if each.name not in listing.rows]
        details = data.cohort(names).select(ENTITY, *names)
    rows = listing.rows.with_columns(listing.ids.alias(ENTITY))
    rows = rows.join(details, on=ENTITY, how="left", maintain_order="left").drop(ENTITY)
    return rows, {each.name: each.description for each in columns}


def _write_csv(rows: pl.DataFrame, path: Path) -> None:
    """CSV has no types, so text that a spreadsheet would run gets an apostrophe before it."""

    def defused(text: pl.Expr) -> pl.Expr:
        return text.str.replace(r"^(\s*[=+\-@]|[\t\r])", "'$1")

    headers = pl.select(defused(pl.lit(pl.Series(rows.columns)))).to_series()
    rows = rows.with_columns(defused(pl.col(pl.String)))
    rows = rows.rename(dict(zip(rows.columns, headers, strict=True)))
    # Without the mark, Excel reads UTF-8 in the machine's own code page.
    rows.write_csv(path, include_bom=True, datetime_format="%Y-%m-%d %H:%M:%S")


def _write_workbook(
    rows: pl.DataFrame, path: Path, percents: list[str], descriptions: dict[str, str]
) -> None:
    options = {"in_memory": True, "nan_inf_to_errors": True}
    meanings = pl.DataFrame(
        {"column": rows.columns, "meaning": [descriptions[name] for name in rows.columns]}
    )
    with xlsxwriter.Workbook(path, options) as workbook:
        for title, frame in {"List": rows, "Columns": meanings}.items():
            sheet = workbook.add_worksheet(title)
            # Left alone, the library turns some text into formulas and links.
            sheet.add_write_handler(str, lambda own, *cell: own.write_string(*cell))
            frame.write_excel(
                workbook,
                sheet,
                dtype_formats={pl.Float64: "General", pl.Int32: "0", pl.Int64: "0"},
                column_formats={name: "0.0%" for name in percents if name in frame},
                freeze_panes=(1, 0),
            )
            sheet.autofit(_WIDEST_COLUMN_PIXELS)
