"""A scratch warehouse that holds only what was known on a past day."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from string import Template

from scoring.settings.workspace import Workspace
from scoring.store.builds import run_dbt
from scoring.store.lock import scratch_warehouse
from scoring.store.schema import StoredTable, stored_tables
from scoring.store.warehouse import Warehouse, open_warehouse

_CATALOG = ("features.catalog", "meta.tables")


@contextmanager
def rebuilt_as_of(
    workspace: Workspace,
    warehouse: Warehouse,
    *,
    day: date,
    settled: date,
    models: Sequence[str],
    variables: Mapping[str, object] | None = None,
) -> Iterator[Warehouse]:
    """Rebuild models and their ancestors from the records that began by `day`.

    What became of those records is kept only where it was known by `settled`.
    """
    with scratch_warehouse(workspace.warehouse_path) as path:
        with open_warehouse(path):
            pass
        with warehouse.attached(path, "scratch"):
            for table in stored_tables():
                if table.schema == "raw":
                    rows = _as_known(table, day=day, settled=settled)
                    warehouse.execute(f"insert into scratch.{table} by name {rows}")
        run_dbt(
            workspace.root,
            *("build", "--select", *(f"+{model}" for model in (*models, *_CATALOG))),
            *("--vars", json.dumps(variables or {})),
            *("--exclude-resource-type", "test", "unit_test"),
            # Its own target folder keeps both this and the nightly build's parse cached.
            *("--target-path", "target/scratch", "--no-write-json"),
            warehouse_path=path,
        )
        with open_warehouse(path) as scratch:
            yield scratch


def _as_known(table: StoredTable, *, day: date, settled: date) -> str:
    rule = table.meta.get("as_known", {})
    replaced = ", ".join(f"{sql} as {name}" for name, sql in rule.get("replace", {}).items())
    columns = f"* replace ({replaced})" if replaced else "*"
    query = Template(f"select {columns} from {table} where {rule.get('where', 'true')}")
    return query.safe_substitute(day=f"date '{day}'", settled=f"date '{settled}'")
