"""A backtest as the rows of scored.metrics, scored.comparisons and scored.overlaps."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
import polars as pl

from scoring.evaluate.backtest import SLICES, Backtest
from scoring.evaluate.metrics import COUNTS, Figures
from scoring.evaluate.resampling import estimate, mean_where_defined
from scoring.evaluate.selection import choose
from scoring.settings.candidates import BASELINE
from scoring.store.task_data import ELIGIBLE, MANUAL
from scoring.train.candidates import MANUAL_REVIEW, SELECTED

ALL_FOLDS = "all"


def metric_tables(backtest: Backtest, references: Sequence[str]) -> dict[str, pl.DataFrame]:
    """Without references to compare with, there are only the candidates' own metrics."""
    metrics, comparisons = [], []
    choices = _choices_by_fold(backtest) if references else {}
    for slice_ in SLICES:
        by_name = _figures_by_name(backtest, slice_, choices)
        for name, by_fold in by_name.items():
            metrics += [
                {"algorithm": name, "fold": fold, "slice": slice_, "metric": metric}
                | asdict(estimate(values))
                for fold, figures in (by_fold | {ALL_FOLDS: _over_folds(by_fold)}).items()
                for metric, values in figures.items()
            ]
            for reference in dict.fromkeys([*references, MANUAL_REVIEW]):
                if reference != name and reference in by_name and name != MANUAL_REVIEW:
                    comparisons += [
                        {
                            "algorithm": name,
                            "reference": reference,
                            "slice": slice_,
                            "metric": metric,
                        }
                        | asdict(estimate(values))
                        for metric, values in _differences(by_fold, by_name[reference]).items()
                    ]
    return {
        "scored.metrics": pl.DataFrame(metrics, infer_schema_length=None),
        "scored.comparisons": pl.DataFrame(comparisons, infer_schema_length=None).rename(
            {"value": "difference"}, strict=False
        ),
        "scored.overlaps": _overlaps(backtest),
    }


def _choices_by_fold(backtest: Backtest) -> dict[str, str]:
    """What selection would have picked for each fold. The best in hindsight flatters itself."""
    if not backtest.task.keys.time or len(backtest.candidates) == 1:
        return {}
    return {fold: choose(backtest, before=fold).candidate.name for fold in backtest.folds}


def _figures_by_name(
    backtest: Backtest, slice_: str, choices: dict[str, str]
) -> dict[str, dict[str, Figures]]:
    by_name = {
        name: {fold: backtest.figures(name, fold, slice_) for fold in backtest.folds}
        for name in backtest.predictions
    }
    if choices:
        by_name[SELECTED] = {fold: by_name[name][fold] for fold, name in choices.items()}
    if backtest.task.backtest.manual_review:
        by_name[MANUAL_REVIEW] = {
            fold: _of_staff(backtest, fold, slice_) for fold in backtest.folds
        }
    return by_name


def _of_staff(backtest: Backtest, fold: str, slice_: str) -> Figures:
    """Staff choose rows without ranking them, so they are measured at their own k alone."""
    rows = backtest.predictions[BASELINE][fold].filter(pl.col(ELIGIBLE) | (slice_ == "all"))
    if rows.is_empty():
        return {}
    rows = rows.with_columns(output=pl.col(MANUAL).cast(float))
    figures = backtest.measure(rows)
    return {metric: values for metric, values in figures.items() if metric.endswith("_top_manual")}


def _over_folds(by_fold: dict[str, Figures]) -> Figures:
    folds = [figures for figures in by_fold.values() if figures]
    return {
        metric: np.sum([each[metric] for each in folds], axis=0)
        if metric in COUNTS
        else mean_where_defined([each[metric] for each in folds])
        for metric in (folds[0] if folds else ())
    }


def _differences(own: dict[str, Figures], reference: dict[str, Figures]) -> Figures:
    return _over_folds(
        {
            fold: {
                metric: own[fold][metric] - values
                for metric, values in figures.items()
                if metric not in {*COUNTS, "base_rate"}
            }
            for fold, figures in reference.items()
        }
    )


def _overlaps(backtest: Backtest) -> pl.DataFrame:
    names = list(backtest.predictions)
    flags = np.array([backtest.eligible_rows(name)["flagged"] for name in names], dtype=float)
    both = flags @ flags.T
    either = both.diagonal()[:, None] + both.diagonal() - both
    return pl.DataFrame(
        {"algorithm": name, "other": other, "jaccard": both[row, column] / either[row, column]}
        for row, name in enumerate(names)
        for column, other in enumerate(names)
        if row != column and either[row, column]
    )
