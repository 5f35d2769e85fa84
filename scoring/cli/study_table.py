"""A study's results, for the terminal."""

import polars as pl

from scoring.console import say, show_table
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


def show_study(data: TaskData, name: str, rows: pl.DataFrame) -> None:
    study = data.task.studies[name]
    say(f"{data.name}, study {name}. {study.description}")
    if study.hindsight:
        say(
            "It trains on labels that were not yet known, so real use will not match these figures."
        )
    if data.is_demo:
        say("Synthetic data: this says nothing about accuracy.")
    by_fold = rows.filter(pl.col("fold") != "all", pl.col("algorithm") != MANUAL_REVIEW)
    for slice_ in ("all",) if data.task.eligible is True else ("all", "eligible"):
        table = []
        groups = by_fold.filter(slice=slice_).group_by("algorithm", "variant", maintain_order=True)
        for names, own in groups:
            cells = [_mean_and_spread(own.filter(metric=metric)["value"]) for metric in _HEADINGS]
            table.append([" ".join(names), own["fold"].n_unique(), *cells])
        say(f"\n{slice_.capitalize()} rows: mean [standard deviation] over the folds, in percent.")
        show_table(["", "Folds", *_HEADINGS.values()], table)


def _mean_and_spread(values: pl.Series) -> str:
    percents = 100 * values.drop_nulls().to_numpy()
    if len(percents) < 2:
        return "".join(f"{percent:.1f}" for percent in percents)
    return f"{percents.mean():.1f} [{percents.std(ddof=1):.1f}]"
