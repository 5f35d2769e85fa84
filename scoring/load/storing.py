"""Write what a source has read, and the record of its load."""

import polars as pl

from scoring.load.source import Batch, Source
from scoring.load.summary import LoadSummary
from scoring.store.warehouse import Warehouse, utc_now


def write_batch(warehouse: Warehouse, source: Source, batch: Batch) -> int | None:
    """Store the rows, and return how many of them replace none. A snapshot's are not counted."""
    rows_new = 0
    for table, rows in batch.tables.items():
        if source.key:
            same_key = " and ".join(
                f"stored.{name} is not distinct from new_keys.{name}" for name in source.key
            )
            with warehouse.view("new_keys", rows.select(source.key)):
                rows_new -= warehouse.value(
                    f"delete from {table} as stored using new_keys where {same_key}"
                )
        else:
            warehouse.execute(f"delete from {table}")
        warehouse.insert(table, rows)
        rows_new += rows.height
    for table, packed in batch.packed.items():
        warehouse.execute(f"delete from {table}")
        warehouse.insert_stream(table, packed.frames())
    if batch.write:
        return batch.write()
    return rows_new if source.key else None


def record_load(warehouse: Warehouse, summary: LoadSummary, batch: Batch) -> None:
    load_id = warehouse.value("select coalesce(max(load_id), 0) + 1 from raw.loads")
    warehouse.insert_row(
        "raw.loads",
        load_id=load_id,
        source=summary.source,
        file_name=summary.file_name,
        layout=summary.layout,
        loaded_at=utc_now(),
        timezone=summary.timezone,
        from_on=summary.from_on,
        through_on=summary.through_on,
        rows_taken=summary.rows_taken,
        rows_set_aside=summary.rows_set_aside,
        is_demo=summary.is_demo,
    )
    for each in (each for records in batch.files for each in records.rows_set_aside):
        rows = each.row_numbers.to_frame("row_number").with_columns(
            load_id=pl.lit(load_id),
            file_name=pl.lit(each.file_name),
            column_name=pl.lit(each.column, pl.String),
            reason=pl.lit(each.reason),
        )
        warehouse.insert("raw.set_aside", rows)
