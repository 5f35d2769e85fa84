"""A study's results, for the terminal."""

import polars as pl

from scoring.cli.backtest_table import SYNTHETIC
from scoring.console import say, show_table, warn
from scoring.evaluate.metrics import COUNTS
from scoring.run.validation import Validation
from scoring.store.task_data import TaskData
from scoring.train.candidates import MANUAL_REVIEW

_HEADINGS = {
    "recall": "Recall",
    "precision": "Precision",
    "f1": "F1",
    "auc": "AUC",
    "accuracy": "Accuracy",
    "average_precision": "Average precision",
    "base_rate": "Base rate",
}
_OTHER_HEADINGS = {
    "true_positives": "TP",
    "true_negatives": "TN",
    "false_positives": "FP",
    "false_negatives": "FN",
}
_OF_VALIDATION = [
    "rows",
    "base_rate",
    "auc",
    "recall",
    "specificity",
    "precision",
    "f1",
    "log_loss",
]


def show_study(data: TaskData, name: str, rows: pl.DataFrame) -> None:
    study = data.task.studies[name]
    say(f"{data.name}, study {name}. {study.description}")
    if study.hindsight:
        say(
            "It trains on labels that were not yet known, so real use will not match these figures."
        )
    if data.is_demo:
        say(SYNTHETIC)
    by_fold = rows.filter(pl.col("fold") != "all", pl.col("algorithm") != MANUAL_REVIEW)
    metrics = study.metrics or list(_HEADINGS)
    for slice_ in ("all",) if data.task.eligible is True else ("all", "eligible"):
        table = []
        groups = by_fold.filter(slice=slice_).group_by("algorithm", "variant", maintain_order=True)
        for names, own in groups:
            cells = [_over_folds(metric, own.filter(metric=metric)["value"]) for metric in metrics]
            table.append([" ".join(names), own["fold"].n_unique(), *cells])
        say(f"\n{slice_.capitalize()} rows: mean [standard deviation] over the folds, in percent.")
        show_table(["", "Folds", *map(_heading, metrics)], table)
    if set(metrics) & {*COUNTS, "log_loss"}:
        say("Counts are summed over the folds, and log loss is in nats.\n")


def show_validation(data: TaskData, found: Validation) -> None:
    say(f"{data.name}: the second survey shares {', '.join(found.shared)}.")
    if found.absent:
        say(f"It lacks {', '.join(found.absent)}, which the current model takes as missing.")
    for name, reason in found.leaks.items():
        warn(f"In the second survey, {name} flatters the result, because {reason}.")
    if data.is_demo:
        say(SYNTHETIC)
    groups = found.metrics.partition_by("algorithm", "variant", as_dict=True)
    table = [
        [_heading(metric), *(_with_interval(own.filter(metric=metric)) for own in groups.values())]
        for metric in _OF_VALIDATION
    ]
    show_table(["", *(f"{name} model, {variant}" for name, variant in groups)], table)
    say("The refitted model has only the shared inputs. Neither model has seen the second survey.")


def _heading(metric: str) -> str:
    return (_HEADINGS | _OTHER_HEADINGS).get(metric, metric.replace("_", " ").capitalize())


def _with_interval(figure: pl.DataFrame) -> str:
    metric, value, low, high = figure.select("metric", "value", "low", "high").row(0)
    if value is None or metric in COUNTS:
        return "" if value is None else f"{value:,.0f}"
    return f"{value:.3f} ({low:.3f} to {high:.3f})"


def _over_folds(metric: str, values: pl.Series) -> str:
    if metric in COUNTS:
        return f"{values.sum():,.0f}"
    return f"{values.to_numpy().mean():.3f}" if metric == "log_loss" else _mean_and_spread(values)


def _mean_and_spread(values: pl.Series) -> str:
    percents = 100 * values.drop_nulls().to_numpy()
    if len(percents) < 2:
        return "".join(f"{percent:.1f}" for percent in percents)
    return f"{percents.mean():.1f} [{percents.std(ddof=1):.1f}]"
