"""Seeded inputs at any size. Their seeds and shapes are not those of the demo or the tests."""

from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl

from scoring.demo.city_text import describe

SEED = 9041
# The alerts paper has 281,000 alerts over about seven years, 167,000 of them in London.
_CITY_SHARE, _DAYS = 167 / 281, 2600
_CITY_CLIENTS = 6500


def alerts(size: int, *, regions: int = 1) -> pl.DataFrame:
    """Each region has one city of 3,000 haunts, and 60 towns. Volume grows over the years."""
    random = np.random.default_rng(SEED)
    haunts = random.normal(size=(3000, 2)) * random.choice([2500, 8000], (3000, 1))
    towns = random.uniform([0, -250_000], [400_000, 50_000], (60, 2))
    in_city = random.random(size) < _CITY_SHARE
    haunt, town = random.integers(3000, size=size), random.integers(60, size=size)
    metres = np.where(
        in_city[:, None],
        haunts[haunt] + random.normal(0, 120, (size, 2)),
        towns[town] + random.normal(0, 2000, (size, 2)),
    )
    seconds = np.sort(_DAYS * 86400 * random.power(3, size)).astype("timedelta64[s]")
    opened = np.datetime64("2012-01-01", "us") + seconds
    closed = opened + random.exponential(3 * 86400, size).astype("timedelta64[s]")
    region, has_bedding = random.integers(regions, size=size), random.random(size) < 0.5
    is_found = random.logistic(size=size) < np.sin(haunt) * in_city + has_bedding - 1.8
    others = random.choice(["hotspot", "not_referred"], size, p=[0.125, 0.875])
    outcome = np.where(
        random.random(size) < 0.4 + 0.4 * has_bedding,
        np.where(is_found, "found", "not_found"),
        others,
    )
    is_closed = pl.lit(pl.Series(closed < opened[-1]))
    place, appearance, concerns = describe(
        random,
        detail=random.integers(4, size=size),
        has_bedding=has_bedding,
        is_begging=random.random(size) < 0.2,
    ).values()
    return pl.select(
        alert_id=pl.Series(np.arange(size).astype(str)),
        opened_at=pl.Series(opened),
        closed_at=pl.when(is_closed).then(pl.Series(closed)),
        latitude=pl.Series(51.5 + metres[:, 0] / 111_195),
        longitude=pl.Series(-0.1 + 6 * region + metres[:, 1] / 69_220),
        channel=pl.Series(random.choice(["phone", "web", "app", "other"], size)),
        provider=pl.Series((100 * region + np.where(in_city, 60 + haunt % 33, town)).astype(str)),
        outcome=pl.when(is_closed).then(pl.Series(outcome)),
        gender=pl.Series(random.choice(["Male", "Female"], size, p=[0.8, 0.2])),
        location_text=place,
        appearance_text=appearance,
        concerns_text=concerns,
    )


def write_alerts(folder: Path, size: int, *, hours: int, hourly: int) -> None:
    """alerts.csv, then what the next day opens and closes in day.csv, then hour_0.csv and so on."""
    rows = alerts(size + hours * hourly, regions=max(1, size // 281_000))
    ends = rows["opened_at"][size - 1 :: hourly].to_list()
    ends = [datetime.min, ends[0] - timedelta(days=1), *ends]
    names = ["alerts", "day", *(f"hour_{hour}" for hour in range(hours))]
    for name, (start, end) in zip(names, pairwise(ends), strict=True):
        known = rows.filter(pl.col("opened_at") <= end).with_columns(
            pl.when(pl.col("closed_at") <= end).then(pl.col("closed_at", "outcome"))
        )
        known.filter(pl.max_horizontal("opened_at", "closed_at") > start).write_csv(
            folder / f"{name}.csv", datetime_format="%Y-%m-%d %H:%M"
        )
    days = pl.date_range(rows["opened_at"][0].date(), rows["opened_at"][-1].date(), eager=True)
    warmth = 11 - 7 * np.cos(np.arange(len(days)) / 58.1)
    weather = {
        "observed_at": days,
        "temperature_max_c": warmth + 4,
        "temperature_min_c": warmth - 4,
    }
    pl.DataFrame(weather).write_csv(folder / "weather.csv", float_precision=1)


def write_shelter(folder: Path, clients: int) -> None:
    """hifis.csv, a city at a time, so that any size fits in memory."""
    from scoring.demo.shelter import export_rows

    with (folder / "hifis.csv").open("wb") as file:
        for city, before in enumerate(range(0, clients, _CITY_CLIENTS)):
            rows = export_rows(
                seed=SEED + city, clients=min(_CITY_CLIENTS, clients - before), years=4
            )
            rows.with_columns(
                pl.col("ClientID", "FamilyID") + before, pl.col("ServiceID") + 100 * before
            ).write_csv(file, include_header=not city)


def write_survey(folder: Path, people: int, columns: int) -> None:
    """The demo's questions, and as many idle ones as make up the width."""
    from scoring.demo import questionnaire

    rows = questionnaire.answers(people, seed=SEED)
    idle = np.random.default_rng(SEED).integers(1, 5, (people, columns - rows.width))
    questionnaire.write_questionnaire(folder, rows.hstack(pl.DataFrame(idle)))
