"""Make one task's list: score, rank, flag and explain its rows."""

import polars as pl

from scoring.explain.decision import Cutoff
from scoring.explain.tables import explanation_tables
from scoring.store.results import Run
from scoring.store.task_data import ELIGIBLE, ENTITY, TaskData
from scoring.train import ranking
from scoring.train.model import Model


def make_list(
    data: TaskData, model: Model, rows: pl.DataFrame, run: Run
) -> dict[str, pl.DataFrame]:
    """The scored tables for prepared rows, in their order. Fills in the run's own figures."""
    task = data.task
    output = model.output(rows)
    scores = model.scores(output)
    # Ranked on the output, in which distinct values never round to one.
    ranks = ranking.rank(output, rows[ELIGIBLE].to_numpy())
    cutoff = model.recall_cutoff(task.flag.recall)
    flagged = ranking.flag(task.flag, ranks, scores, cutoff)

    run.rows_scored, run.rows_flagged, run.base_rate = (
        len(rows),
        int(flagged.sum()),
        model.base_rate,
    )
    if model.calibration and (task.flag.recall or flagged.any()):
        run.cutoff = cutoff if task.flag.recall else float(scores[flagged].min())
    tables = {
        "scored.scores": pl.DataFrame(
            {
                "entity_id": rows[ENTITY],
                "score": pl.Series(scores).fill_nan(None),
                "rank": pl.Series(ranks).replace(0, None),
                "flagged": flagged,
                "is_confident": (ranks > 0)
                & (scores >= model.precision_cutoff(task.confident_precision)),
            }
        )
    }
    eligible = ranks > 0
    decision = (
        Cutoff.at_score(model, cutoff)
        if task.flag.recall
        else Cutoff.of_list(output[eligible], flagged[eligible])
    )
    return tables | explanation_tables(task, model, rows, flagged=flagged, cutoff=decision)
