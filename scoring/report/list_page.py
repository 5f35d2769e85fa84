"""A working list as the data behind its page. The browser draws only the rows in view."""

from collections.abc import Callable
from typing import Any

import polars as pl

from scoring.report import words
from scoring.report.published_task import BOOKKEEPING, PublishedTask
from scoring.report.working_list import Listing

_HISTORY_WEEKS = 26
# The card gives these in full.
_REASON_COLUMNS = r"reason_\w+|rule"


def list_data(published: PublishedTask, listing: Listing) -> dict[str, Any]:
    rows, settings = listing.rows, listing.settings
    headings = {"rank": "Rank"} if "rank" in rows else {}
    headings |= {listing.id_column: "Id"} | settings.show
    others = rows.select(pl.exclude(*headings, *BOOKKEEPING, f"^({_REASON_COLUMNS})$")).columns
    reasons = _reasons(published)
    # Many rows share a reason, so each wording is sent once.
    wordings = reasons["wording"].unique(maintain_order=True)
    reasons = reasons.join(
        wordings.to_frame().with_row_index("index"), on="wording", maintain_order="left"
    )
    cards = listing.ids.to_frame("entity_id")
    for details in (
        reasons.group_by("entity_id").agg("index", "weight"),
        _rules(published),
        _history(published),
        _cautions(published),
    ):
        cards = cards.join(details, on="entity_id", how="left", maintain_order="left")
    return {
        "idColumn": list(headings).index(listing.id_column),
        "columns": [
            _column(rows[name], is_percent=name in settings.as_percent)
            | {"heading": headings.get(name), "description": listing.descriptions[name]}
            for name in (*headings, *others)
        ],
        "flagged": rows["flagged"].to_list() if "flagged" in rows else None,
        "wordings": wordings.to_list(),
        "cards": cards.drop("entity_id").to_dict(as_series=False),
    }


def _column(values: pl.Series, *, is_percent: bool) -> dict[str, Any]:
    """What to show, and for numbers what to sort by."""
    if values.name == "status" and values.dtype == pl.String:
        values = values.replace(words.STATUSES)
    if not values.dtype.is_numeric():
        return {"texts": [words.cell(each) for each in values.to_list()]}
    numbers = values.cast(pl.Float64).round(6)
    write: Callable[[Any], str] = words.cell
    if is_percent:
        write = _points if values.name.endswith("_change") else words.percent
    return {
        "texts": [write(each) for each in values.to_list()],
        "numbers": numbers.set(~numbers.is_finite().fill_null(False), None).to_list(),
    }


def _points(change: float | None) -> str:
    return words.NOTHING if change is None else f"{100 * change:+z.0f} points"


def _reasons(published: PublishedTask) -> pl.DataFrame:
    """Weights are shares of each row's strongest, since their units mean little to a reader."""
    return published.frame(
        """
        select
            entity_id,
            wording,
            round(100 * weight / max(abs(weight)) over (partition by entity_id))::integer as weight
        from scored.explanations semi join scored.latest using (run_id, entity_id)
        where task = $task and method = 'shap' and explanations.weight <> 0
            and wording is not null
        order by entity_id, position
        """
    )


def _rules(published: PublishedTask) -> pl.DataFrame:
    """A rule that missed its precision is never shown, only the fact that it did.

    Nor is a rule for a low score: its row was flagged on other grounds, and it would reassure.
    """
    return published.frame(
        """
        select
            entity_id,
            case when anchors.status = 'met' then rule else '' end as rule,
            case when anchors.status = 'met' then floor(100 * precision)::integer end as precision
        from scored.anchors inner join scored.latest using (task, run_id, entity_id)
        where task = $task and anchors.flagged
        """
    )


def _cautions(published: PublishedTask) -> pl.DataFrame:
    """For the rows whose flag does not come from their score."""
    return published.frame("from scored.latest where task = $task and flagged").select(
        "entity_id", caution=pl.col("status").replace_strict(words.CAUTIONS, default=None)
    )


def _history(published: PublishedTask) -> pl.DataFrame:
    """The last score of each recent week."""
    return published.frame(
        f"""
        with weekly as (
            select entity_id, max(as_of) as day, arg_max(score, as_of) as score
            from scored.scores semi join scored.latest using (task, entity_id)
            where task = $task and score is not null and as_of <= $as_of
            group by entity_id, ($as_of - as_of + 6) // 7
            qualify row_number() over (partition by entity_id order by day desc) <= {_HISTORY_WEEKS}
        )
        select
            entity_id,
            list(day - date '1970-01-01' order by day) as days,
            list(round(score, 3) order by day) as scores
        from weekly
        group by entity_id
        """,
        as_of=published.run and published.run["as_of"],
    )
