"""How tonight's rows differ from a model's training rows, and whether a feed has broken."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl
from scipy.stats import chi2, spearmanr

from scoring.arrays import Floats, Integers
from scoring.explain.wording import as_text
from scoring.train.encoding import common_values
from scoring.train.model import Model

# Fewer rows than this can look like anything by chance.
MIN_ROWS = 20
_LARGE_PSI = 0.25
_LARGE_MISSING_CHANGE = 0.2
_BINS = 10
# An input has gone blank when nearly all its cells are now empty or zero, and most were not.
_BLANK_NOW, _BLANK_BEFORE = 0.98, 0.5
_BROKEN_SHARE_OF_INPUTS = 0.25
_BROKEN_RANK_CORRELATION = 0.5

Status = Literal["ok", "changed", "broken"]


@dataclass(frozen=True)
class Check:
    """A row of scored.drift. A broken one says why in `problem`."""

    kind: str
    metric: str
    value: float | None
    expected: float | None = None
    status: Status = "ok"
    feature: str | None = None
    problem: str | None = None


def input_checks(model: Model, rows: pl.DataFrame) -> list[Check]:
    """Compare prepared rows with the training sample, feature by feature."""
    checks = []
    for name in _shared_columns(model, rows):
        before, now = model.sample[name], rows[name]
        checks.append(_shift("feature", before, now, feature=name))
        was, is_now = (each.null_count() / len(each) for each in (before, now))
        has_changed = abs(is_now - was) > _LARGE_MISSING_CHANGE and len(now) >= MIN_ROWS
        checks.append(
            Check("missingness", "missing_share", is_now, was, _status(has_changed), name)
        )
    return checks


def score_checks(model: Model, scores: Floats) -> list[Check]:
    before = model.held_out["score"]
    mean = Check("score", "mean_score", float(scores.mean()), float(before.to_numpy().mean()))
    return [_shift("score", before, pl.Series(scores)), mean]


def breakage_check(model: Model, rows: pl.DataFrame) -> Check:
    """Seasons shift inputs. A broken feed blanks many of them, or those the ranking rests on."""
    filled = [
        name
        for name in _shared_columns(model, rows)
        if _blank_share(model.sample[name]) <= _BLANK_BEFORE
    ]
    blanked = [
        name for name in filled if len(rows) >= MIN_ROWS and _blank_share(rows[name]) >= _BLANK_NOW
    ]
    share = len(blanked) / max(len(filled), 1)
    if share >= _BROKEN_SHARE_OF_INPUTS or _ranking_rests_on(model, rows, blanked):
        names = ", ".join(blanked[:3]) + (" and others" if len(blanked) > 3 else "")
        problem = f"{len(blanked)} inputs that are usually filled are now empty or zero: {names}"
        return Check("missingness", "blank_input_share", share, 0.0, "broken", problem=problem)
    return Check("missingness", "blank_input_share", share, 0.0, _status(bool(blanked)))


def _ranking_rests_on(model: Model, rows: pl.DataFrame, blanked: list[str]) -> bool:
    if not set(blanked) & set(model.feature_names):
        return False
    whole = model.output(model.sample)
    blanks = rows[blanked].sample(len(model.sample), with_replacement=True, seed=model.seed)
    without = model.output(model.sample.with_columns(blanks))
    if np.ptp(whole) == 0 or np.ptp(without) == 0:
        return bool(np.ptp(whole) > 0)
    return bool(spearmanr(whole, without).statistic < _BROKEN_RANK_CORRELATION)


def _shared_columns(model: Model, rows: pl.DataFrame) -> list[str]:
    schema = rows.schema
    return [name for name, dtype in model.sample.schema.items() if schema.get(name) == dtype]


def _blank_share(values: pl.Series) -> float:
    if values.dtype == pl.List:
        values = values.list.len()
    zeros = (values == 0).sum() if values.dtype.is_numeric() else 0
    return (values.null_count() + float(zeros)) / len(values)


def _shift(kind: str, before: pl.Series, now: pl.Series, *, feature: str | None = None) -> Check:
    """The population stability index of the values that are present."""
    before, now = before.drop_nulls(), now.drop_nulls()
    if before.is_empty() or now.is_empty():
        return Check(kind, "psi", None, feature=feature)
    counts = _bin_counts(before, now)
    old, new = ((each + 0.5) / (each + 0.5).sum() for each in counts)
    psi = float((new - old) @ np.log(new / old))
    # Small samples have a large index by chance alone.
    chance = chi2.ppf(0.99, max(len(old) - 1, 1)) * (1 / len(before) + 1 / len(now))
    return Check(kind, "psi", psi, status=_status(psi > max(_LARGE_PSI, chance)), feature=feature)


def _bin_counts(before: pl.Series, now: pl.Series) -> list[Integers]:
    if before.dtype.is_numeric() or before.dtype == pl.Boolean:
        numbers = [each.cast(float).to_numpy() for each in (before, now)]
        edges = np.unique(np.quantile(numbers[0], np.arange(1, _BINS) / _BINS, method="lower"))
        # The first bin takes values below any seen in training.
        edges = np.append(np.nextafter(numbers[0].min(), -np.inf), edges)
        bins = [np.searchsorted(edges, each) for each in numbers]
    else:
        texts = [as_text(each) for each in (before, now)]
        codes = {
            value: code for code, value in enumerate(common_values(texts[0], most=_BINS), start=1)
        }
        bins = [np.array([codes.get(text, 0) for text in each]) for each in texts]
    counts = [np.bincount(each, minlength=_BINS + 1) for each in bins]
    return [each[sum(counts) > 0] for each in counts]


def _status(has_changed: bool) -> Status:
    return "changed" if has_changed else "ok"
