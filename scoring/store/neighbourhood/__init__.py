"""SQL functions that search past events near each point. dbt's neighbourhood macros call them.

Each takes a list of points and a list of events, and returns one answer per point, in order.
"""

from collections.abc import Callable
from importlib import import_module
from inspect import Parameter, Signature
from typing import Any

from duckdb import DuckDBPyConnection, sqltype
from duckdb.func import PythonUDFType

_PLACES = "struct(latitude double, longitude double, moment bigint)[]"
_SIGNATURES = {
    "count_nearby": ([_PLACES, _PLACES, "bigint[]", "integer", "double[]", "bigint[]"], "int[][]"),
    "distance_to_nearest": ([_PLACES, _PLACES, "double"], "double[]"),
    "latest_nearby": ([_PLACES, _PLACES, "double"], "bigint[]"),
}


def register(connection: DuckDBPyConnection) -> None:
    for name, (parameters, result) in _SIGNATURES.items():
        connection.create_function(
            f"porchlight_{name}",
            _imported_when_called(name, len(parameters)),
            [sqltype(parameter) for parameter in parameters],
            sqltype(result),
            type=PythonUDFType.ARROW,
        )


def _imported_when_called(name: str, arity: int) -> Callable[..., Any]:
    """numba is slow to import, and most dbt commands never need it."""

    def call(*columns: Any) -> Any:
        functions = import_module(f"{__name__}.functions")
        return functions.for_each_row(getattr(functions, name), columns)

    # DuckDB counts a function's parameters, and would take *columns for one.
    parameters = [Parameter(f"column_{n}", Parameter.POSITIONAL_ONLY) for n in range(arity)]
    call.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    return call
