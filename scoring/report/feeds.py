"""How fresh and how clean a task's sources are."""

from scoring.report.published_task import Row
from scoring.store.spans import read_spans
from scoring.store.warehouse import Warehouse


def task_feeds(warehouse: Warehouse, features: str) -> list[Row]:
    """The latest load of each source behind a feature table. File names may name people."""
    loads = warehouse.rows(
        """
        select source, loaded_at, rows_taken, rows_set_aside, load_id
        from raw.loads
        where source in (
            select unnest(sources) from meta.tables
            where table_schema = 'features' and table_name = $features
        )
        qualify load_id = max(load_id) over (partition by source)
        order by source
        """,
        features=features,
    )
    spans = read_spans(warehouse)
    return [
        load | {"span": spans[load["source"]], "reasons": _reasons(warehouse, load["load_id"])}
        for load in loads
    ]


def _reasons(warehouse: Warehouse, load_id: int) -> list[Row]:
    return warehouse.rows(
        "select reason, count(*) as rows from raw.set_aside where load_id = $load_id "
        "group by reason order by reason",
        load_id=load_id,
    )
