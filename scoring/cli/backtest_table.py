"""A task's latest backtest, for the terminal."""

from typing import Any

from scoring.console import say, show_table
from scoring.settings.candidates import BASELINE
from scoring.store.task_data import TaskData

SYNTHETIC = "Synthetic data: this says nothing about accuracy."
_HEADINGS = {
    "auc": "AUC",
    "average_precision": "Average precision",
    "lift_top_20pct": "Lift, top fifth",
    "found_rate_top_manual": "Found rate at staff's k",
}


def show_backtest(data: TaskData, *, against: str | None = None) -> None:
    reference = against or BASELINE
    rows = data.warehouse.rows("from scored.metrics where task = $task", task=data.name)
    overall = {
        (row["slice"], row["algorithm"], row["metric"]): row for row in rows if row["fold"] == "all"
    }
    if not overall:
        return
    differences = {
        (row["slice"], row["algorithm"], row["metric"]): row
        for row in data.warehouse.rows(
            "select *, difference as value from scored.comparisons "
            "where task = $task and reference = $reference",
            task=data.name,
            reference=reference,
        )
    }
    folds = list(dict.fromkeys(row["fold"] for row in rows if row["fold"] != "all"))
    names = list(dict.fromkeys(name for _, name, _ in overall))
    measured = {metric for _, _, metric in overall}
    metrics = [
        each for each in dict.fromkeys([*_HEADINGS, data.task.select_by]) if each in measured
    ]
    headings = ["", *(_HEADINGS.get(metric, metric) for metric in metrics)]

    sizes = {each: overall[each, BASELINE, "rows"]["value"] for each, _, _ in overall}
    for slice_ in sizes if len(set(sizes.values())) > 1 else ["all"]:
        unlabelled = overall[slice_, BASELINE, "unlabelled_rows"]["value"]
        marker = f" {SYNTHETIC}" if data.is_demo else ""
        say(
            f"\n{data.name}, {slice_} rows: means over {len(folds)} folds ({folds[0]} to "
            f"{folds[-1]}) with 95% intervals. {sizes[slice_]:,.0f} rows, {unlabelled:,.0f} "
            f"without a label.{marker}"
        )
        show_table(headings, _cells(overall, slice_, names, metrics, ".3f"))
        if compared := _cells(differences, slice_, names, metrics, "+.3f"):
            say(f"Paired differences from {reference}:")
            show_table(headings, compared)
    say("")


def _cells(
    figures: dict[tuple[str, str, str], dict[str, Any]],
    slice_: str,
    names: list[str],
    metrics: list[str],
    form: str,
) -> list[list[str]]:
    def cell(row: dict[str, Any] | None) -> str:
        if row is None or row["low"] is None:
            return ""
        return f"{row['value']:{form}} ({row['low']:{form}} to {row['high']:{form}})"

    table = [
        [name, *(cell(figures.get((slice_, name, metric))) for metric in metrics)] for name in names
    ]
    return [row for row in table if any(row[1:])]
