"""Make one task's list: score, rank, flag and explain its rows."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

import numpy as np
import polars as pl

from scoring.explain import memory
from scoring.explain.decision import Cutoff
from scoring.explain.tables import explanation_tables
from scoring.run.standing import what_stands
from scoring.store.cohort import Cohort
from scoring.store.results import Run
from scoring.store.task_data import ALWAYS, ELIGIBLE, ENTITY, TaskData
from scoring.train import ranking, registry
from scoring.train.model import Model

_OVERALL, _ROWS_FOR_OVERALL = "scored.global_explanations", 1000
_STATUS, _IS_INCOMPLETE = pl.col("status"), pl.col("is_incomplete")


def make_list(data: TaskData, model: Model, cohort: Cohort, run: Run) -> dict[str, pl.DataFrame]:
    """The scored tables for a cohort. scored.latest has all its rows, in their order.

    Fills in the run's own figures.
    """
    task, cutoff = data.task, model.recall_cutoff(data.task.flag.recall)

    @cache
    def model_of(fold: str | None) -> Model:
        return registry.load(data.warehouse, str(run.model_id), fold) if fold else model

    def by_model(state: pl.DataFrame, chosen: pl.Expr) -> Iterator[tuple[Model, pl.Series]]:
        for fold, places in (
            state.with_row_index().filter(chosen).group_by("fold", maintain_order=True).agg("index")
        ).rows():
            yield model_of(fold), pl.Series(places)

    def prepared(own: Model, rows: pl.DataFrame) -> pl.DataFrame:
        return rows if own is model else own.prepare(rows)

    state = what_stands(data, str(run.model_id), cohort)
    output = state["output"].to_numpy().copy()
    is_incomplete = state["is_incomplete"].fill_null(False).to_numpy().copy()
    for own, places in by_model(state, pl.col("output").is_null()):
        for some, rows in cohort.batches(places):
            part = prepared(own, rows)
            output[some] = own.output(part)
            is_incomplete[some] = own.is_incomplete(part, task.min_answered)
    state = state.with_columns(
        *cohort.keys.select(ELIGIBLE, ALWAYS),
        output=output,
        is_incomplete=is_incomplete,
        score=np.where(is_incomplete, np.nan, model.scores(output)),
        cutoff=pl.lit(cutoff),
    )
    # Ranked on the output, in which distinct values never round to one.
    state = state.hstack(ranking.decide(task.flag, state))
    is_new = _STATUS.ne_missing(pl.col("earlier_status"))
    state = state.with_columns(
        pl.col("score").fill_nan(None),
        run_id=pl.when(is_new).then(pl.lit(run.run_id)).otherwise("run_id"),
        as_of=pl.when(is_new).then(pl.lit(run.as_of)).otherwise("as_of"),
        is_confident=pl.col(ELIGIBLE)
        & (pl.col("score").fill_nan(None) >= model.precision_cutoff(task.confident_precision)),
    ).with_columns(pl.col("is_confident").fill_null(False))

    decision = _decision(data, model, state, run)
    remembered = memory.Memory.of(data, str(run.model_id), model.feature_names, rows=len(cohort))
    is_due = is_new & ~_IS_INCOMPLETE
    is_chosen = _first_to_explain(is_due, most=task.explain.max_unflagged)
    parts: dict[str, list[pl.DataFrame]] = defaultdict(list)
    for own, places in by_model(state, is_chosen):
        flagged = state["flagged"].gather(places).to_numpy()
        rows = prepared(own, cohort.rows(places))
        explained = explanation_tables(
            task, own, rows, flagged=flagged, cutoff=decision, memory=remembered
        )
        for name, table in explained.items():
            parts[name].append(table)
    tables = {name: pl.concat(each, how="diagonal_relaxed") for name, each in parts.items()}
    tables[memory.TABLE] = remembered.table

    columns = ["run_id", "entity_id", "as_of", "score", "rank", "flagged", "is_confident"]
    latest = tables["scored.latest"] = state.select(*columns, "status", "fold")
    scores = tables["scored.scores"] = latest.filter(run_id=run.run_id)
    run.rows_scored, run.rows_flagged = len(scores), int(scores["flagged"].sum())
    run.base_rate = model.base_rate
    tables.setdefault(_OVERALL, pl.DataFrame())
    if task.keys.time is None:
        tables["meta.listed"] = state.select("entity_id", "fingerprint", "output", "is_incomplete")
        del tables[_OVERALL]
        if len(scores) == len(latest):
            tables[_OVERALL] = _overall(data, model, cohort.sample(), decision)
    elif state.select((is_due & ~is_chosen).any()).item():
        # The top of the list would not stand for the rest.
        tables[_OVERALL] = _overall(data, model, cohort.sample(), decision)
    return tables


def _first_to_explain(is_due: pl.Expr, *, most: int) -> pl.Expr:
    """The flagged, and so many others: from the top of the list, and then the unranked by score."""
    is_other = is_due & ~pl.col("flagged")
    turn = pl.struct(
        waits=~is_other, rank=pl.col("rank").fill_null(pl.len() + 1), low=-pl.col("output")
    )
    return is_due & (~is_other | (turn.rank("ordinal") <= most))


def _decision(data: TaskData, model: Model, state: pl.DataFrame, run: Run) -> Cutoff:
    """Where the list is cut. The run records it as a score."""
    if recall := data.task.flag.recall:
        cutoff = model.recall_cutoff(recall)
        run.cutoff = cutoff if model.calibration else None
        return Cutoff.at_score(model, cutoff)
    contest = state.filter(ELIGIBLE, _STATUS.is_in(["flagged", "not_flagged"]))
    run.cutoff = contest.filter("flagged").select(pl.col("score").min()).item()
    return Cutoff.of_list(contest["output"].to_numpy(), contest["flagged"].to_numpy())


def _overall(data: TaskData, model: Model, rows: pl.DataFrame, decision: Cutoff) -> pl.DataFrame:
    """What drives the main model. The folds' models differ, and a night's new rows are few."""
    rows = rows.filter(~model.is_incomplete(rows, data.task.min_answered))
    rows = rows.sample(min(len(rows), _ROWS_FOR_OVERALL), seed=model.seed).sort(ENTITY)
    nobody = np.zeros(len(rows), dtype=bool)
    tables = explanation_tables(data.task, model, rows, flagged=nobody, cutoff=decision)
    return tables.get(_OVERALL, pl.DataFrame())
