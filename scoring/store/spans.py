"""How far each loaded source reaches, and whether it is still moving."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from scoring.store.schema import stored_tables
from scoring.store.warehouse import Warehouse, utc_now


@dataclass(frozen=True)
class Span:
    source: str
    from_on: date
    through_on: date
    moved_at: datetime
    is_demo: bool

    @property
    def idle_days(self) -> int:
        return (utc_now() - self.moved_at).days


def read_spans(warehouse: Warehouse) -> dict[str, Span]:
    rows = warehouse.rows(
        """
        select
            source,
            from_on,
            through_on,
            min(loaded_at) over (partition by source, through_on) as moved_at,
            is_demo
        from raw.loads
        qualify load_id = max(load_id) over (partition by source)
        order by source
        """
    )
    return {row["source"]: Span(**row) for row in rows}


def main_sources(sources: Iterable[str]) -> list[str]:
    """The sources that give a table its rows, rather than only add to them."""
    supplements = {
        each.meta["source"] for each in stored_tables() if each.meta.get("is_supplement")
    }
    return [source for source in sources if source not in supplements]


def staleness(spans: Iterable[Span], *, as_of: date, max_age_days: int) -> str | None:
    """Why a list for this day is stale, or None if it is fresh."""
    stopped = [
        f"no load has moved {span.source} past {span.through_on} for {span.idle_days} days"
        for span in _holding_back(spans, as_of)
        if span.idle_days >= max_age_days
    ]
    return "; ".join(stopped) or None


def stale_at(spans: Iterable[Span], *, as_of: date, max_age_days: int) -> datetime | None:
    """When that list goes stale. A job that has stopped cannot say so, but a reader can tell."""
    moved = [span.moved_at for span in _holding_back(spans, as_of)]
    return min(moved) + timedelta(days=max_age_days) if moved else None


def _holding_back(spans: Iterable[Span], as_of: date) -> list[Span]:
    """A source that already reaches beyond the list's day cannot make it stale."""
    return [span for span in spans if span.through_on <= as_of and not span.is_demo]
