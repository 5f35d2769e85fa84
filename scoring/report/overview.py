"""What goes on a task's overview. It names nobody, and shows no group under five."""

from typing import Any

from scoring.evaluate.disclosure import MIN_PEOPLE
from scoring.evaluate.metrics import LOWER_IS_BETTER
from scoring.report.evidence import Evidence, training_curves
from scoring.report.figures import headline_percent
from scoring.report.published_task import BOOKKEEPING, PublishedTask, Row
from scoring.report.quadrants import RECENT_DAYS, quadrant_plot
from scoring.store.warehouse import quote

_DRIVERS_SHOWN = 10


def overview(published: PublishedTask, tasks: dict[str, PublishedTask]) -> dict[str, Any]:
    run, model = published.run, published.model
    # Averages over a list of three are about those three people.
    is_large = bool(run and run["rows_scored"] >= MIN_PEOPLE)
    return {
        "evidence": Evidence(published),
        "lower_is_better": LOWER_IS_BETTER,
        "top": headline_percent(published),
        "curves": model and training_curves(published, model["model_id"]),
        "quadrants": quadrant_plot(published, tasks),
        "recent_days": RECENT_DAYS,
        "drivers": _drivers(published) if is_large else {},
        "checks": _checks(published) if is_large else [],
        "summary": _summary(published),
        "problems": _problems(published),
    }


def _drivers(published: PublishedTask) -> dict[str, list[Row]]:
    rows = published.rows(
        f"""
        select
            case when feature is null then 'groups' else method end as kind,
            coalesce(wording, description) as about,
            feature_group,
            weight,
            abs(weight) / max(abs(weight)) over (partition by kind) as size
        from scored.global_explanations
        where task = $task and weight <> 0 and (feature is not null or method = 'shap')
        qualify row_number() over (partition by kind order by abs(weight) desc, about)
            <= {_DRIVERS_SHOWN}
        order by size desc, about
        """
    )
    return {
        kind: [row for row in rows if row["kind"] == kind] for kind in ("shap", "groups", "lime")
    }


def _checks(published: PublishedTask) -> list[Row]:
    descriptions = published.descriptions("features", published.task.features)
    checks = published.rows(
        "from scored.drift where task = $task and run_id = $run_id order by value desc, feature",
        run_id=published.run and published.run["run_id"],
    )
    # Where only the rows outside `history` are checked, their mean may be one person's score.
    if published.task.history is not True:
        checks = [row for row in checks if row["metric"] != "mean_score"]
    return [row | {"about": descriptions.get(row["feature"], row["feature"])} for row in checks]


def _summary(published: PublishedTask) -> list[tuple[str, Any]]:
    if not (mart := published.task.report.summary):
        return []
    columns = published.mart_columns(mart, "summary")
    rows = published.copy.rows(f"from marts.{quote(mart)} limit 2")
    if len(rows) > 1 or {"entity_id", published.task.keys.entity} & columns.keys():
        raise published.mistake("summary", f"marts.{mart} must have one row, about nobody.")
    return [
        (columns[name], value)
        for row in rows
        for name, value in row.items()
        if name not in BOOKKEEPING
    ]


def _problems(published: PublishedTask) -> list[Row] | None:
    if not (mart := published.task.report.data_quality):
        return None
    entity = published.task.keys.entity
    if not {"problem", "treatment", entity} <= published.mart_columns(mart, "data_quality").keys():
        problem = f"marts.{mart} needs the columns problem, treatment and {entity}."
        raise published.mistake("data_quality", problem)
    return published.copy.rows(
        f"select problem, treatment, count(distinct {quote(entity)}) as people "
        f"from marts.{quote(mart)} group by all "
        f"order by greatest(people, {MIN_PEOPLE}) desc, problem, treatment"
    )
