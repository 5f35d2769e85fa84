"""SQL expressions from scoring.yml, applied to frames."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any

import polars as pl

from scoring.store.warehouse import QueryError, in_memory


@cache
def columns_in(expression: str) -> list[str]:
    """The column names that an expression mentions, as written."""
    with in_memory() as database:
        sql = f"select ({expression}\n)"
        tree = json.loads(database.value("select json_serialize_sql($sql)", sql=sql))
    if tree["error"]:
        raise QueryError(tree["error_message"])
    return list(dict.fromkeys(_column_names(tree)))


def evaluate(expression: str, frame: pl.DataFrame) -> pl.Series:
    """The expression's value in each row, as a number."""
    with in_memory() as database, database.view("feature_rows", frame.with_row_index("_row")):
        sql = f"select ({expression}\n)::double from feature_rows order by _row"
        return database.frame(sql).to_series()


def _column_names(node: Any) -> Iterator[str]:
    if isinstance(node, dict):
        if node.get("class") == "COLUMN_REF":
            yield node["column_names"][-1]
        node = list(node.values())
    for child in node if isinstance(node, list) else ():
        yield from _column_names(child)
