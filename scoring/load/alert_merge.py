"""Merge an export's alerts with the stored ones, so that no older file undoes what is known."""

import polars as pl

from scoring.load.records import Records
from scoring.store.warehouse import Warehouse

_CLOSED, _WAS_CLOSED = pl.col("closed_at"), pl.col("closed_at_stored")


def merge_with_stored(records: Records, warehouse: Warehouse, *, absent: list[str]) -> pl.DataFrame:
    """The rows to store. Fields that are `absent` from the file keep their stored values."""
    stored = warehouse.frame("select * from raw.alerts")
    if stored.is_empty():
        return records.rows
    rows = _with_stored_ids(records.rows, stored).join(
        stored, on="alert_id", how="left", suffix="_stored", maintain_order="left"
    )
    kept = [name for name in absent if name != "alert_id"]
    rows = rows.with_columns(pl.col(f"{name}_stored").alias(name) for name in kept)

    # An export does not say when it was made, so its latest event stands in for that.
    latest = pl.max_horizontal("opened_at", "closed_at").max()
    made_at = records.rows.select(latest).item()
    is_newest = made_at > stored.select(latest).item()
    is_newest_outcome = pl.col("has_outcome_text") | pl.lit(is_newest)
    has_lost_closing = _WAS_CLOSED.is_not_null() & _CLOSED.is_null()
    is_reopened = has_lost_closing & _WAS_CLOSED.dt.date().lt(made_at.date()) & is_newest
    is_outdated = (has_lost_closing & ~is_reopened) | _WAS_CLOSED.gt(made_at).fill_null(False)
    rows = rows.with_columns(is_reopened=is_reopened, is_outdated=is_outdated)

    records.note(rows["is_reopened"], "reopened: closed before, but open in this newer file")
    records.note(
        rows["is_outdated"] & rows["closed_at"].ne_missing(rows["closed_at_stored"]),
        "left closed as stored: this file seems older than that closing",
    )
    return rows.with_columns(
        closed_at=pl.when("is_outdated").then(_WAS_CLOSED).otherwise(_CLOSED),
        outcome=pl.when(pl.col("is_outdated") | ~is_newest_outcome)
        .then("outcome_stored")
        .when(pl.col("has_outcome_text") | ~pl.col("is_reopened"))
        .then("outcome"),
    )


def _with_stored_ids(rows: pl.DataFrame, stored: pl.DataFrame) -> pl.DataFrame:
    """A spreadsheet turns the id 007 into 7. Opened in the same minute, they are one alert."""
    key = {
        "bare_id": pl.col("alert_id").str.strip_chars_start("0"),
        "minute": pl.col("opened_at").dt.truncate("1m"),
    }
    unmatched = stored.join(rows, on="alert_id", how="anti").select(stored_id="alert_id", **key)
    is_only_claim = pl.col("stored_id").is_unique()
    return (
        rows.with_columns(**key)
        .join(unmatched.unique(list(key), keep="none"), list(key), "left", maintain_order="left")
        .with_columns(alert_id=pl.coalesce(pl.when(is_only_claim).then("stored_id"), "alert_id"))
    )
