"""Two tasks' scores for the same rows, as a density: a point for each row would show people."""

import numpy as np

from scoring.evaluate.disclosure import MIN_PEOPLE
from scoring.report.charts import Plot, density_chart
from scoring.report.published_task import PublishedTask

RECENT_DAYS = 90
# The finest grid that leaves most rows in cells large enough to show.
_GRIDS = (20, 10, 5)
_SHARE_SHOWN = 0.8


def quadrant_plot(published: PublishedTask, tasks: dict[str, PublishedTask]) -> Plot | None:
    name = published.task.report.plot_against
    # The other task may have gone to another audience.
    if not (name and name in tasks and (run := published.run) and (other_run := tasks[name].run)):
        return None
    pairs = published.frame(
        f"""
        select
            arg_max(score, as_of) filter (task = $other) as other,
            arg_max(score, as_of) filter (task = $task) as own
        from scored.scores
        where as_of > $as_of - {RECENT_DAYS}
        group by entity_id
        """,
        other=name,
        as_of=run["as_of"],
    ).drop_nulls()
    for cells in _GRIDS:
        edges = np.linspace(0, 1, cells + 1)
        counts, *_ = np.histogram2d(pairs["other"], pairs["own"], bins=[edges, edges])
        counts[counts < MIN_PEOPLE] = np.nan
        if np.nansum(counts) >= _SHARE_SHOWN * len(pairs):
            break
    if np.isnan(counts).all() or None in (cross := (other_run["base_rate"], run["base_rate"])):
        return None
    x, y = (f"Chance: {each.task.report.outcome}" for each in (tasks[name], published))
    bands = [f"{low:.0%} to {low + 1 / cells:.0%}" for low in edges[:-1]]
    rows: list[tuple[object, ...]] = [
        (bands[across], bands[up], int(counts[across, up]))
        for across, up in np.argwhere(~np.isnan(counts))
    ]
    return Plot(density_chart(counts, edges, x=x, y=y, cross=cross), [x, y, "Count"], rows)
