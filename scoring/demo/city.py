"""A synthetic city's alerts and weather, written as the exports that a service would have.

Outcomes follow rules that are written here, so accuracy on them says nothing about real data.
"""

from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scoring.demo.city_text import Mask, describe, pick
from scoring.demo.city_weather import (
    DAYS,
    START,
    daily_temperatures,
    hourly_weather,
    write_open_meteo,
)

Floats = NDArray[np.float64]

_CENTRE = (54.2, -2.6)
_METRES_PER_DEGREE = 111_195
_SITES = 90
# Each covers a wedge of the city, and has an effect on the log odds and usual days to close.
_PROVIDERS = {
    "Northgate": (0.7, 1.5),
    "Eastfield": (-0.1, 2.5),
    "Harbourside": (0.3, 2.0),
    "Southmoor": (-0.8, 4.0),
    "Westbrook": (0.0, 2.5),
    "Old Town": (-0.4, 3.0),
}
_HOUR_WEIGHTS = (4, 2, 1, 1, 1, 2, 4, 7, 9, 8, 6, 5, 5, 5, 5, 5, 6, 7, 7, 7, 8, 9, 9, 7)


def write_exports(folder: Path, *, seed: int, alerts: int = 6000) -> dict[str, Path]:
    """Write a StreetLink extract and an Open-Meteo file, and return their paths by source."""
    random = np.random.default_rng(seed)
    folder.mkdir(parents=True, exist_ok=True)
    paths = {"alerts": folder / "demo_alerts.csv", "weather": folder / "demo_weather.csv"}
    weather = hourly_weather(random)
    write_open_meteo(weather, paths["weather"], place=_CENTRE)
    sightings = _sightings(random, daily_temperatures(weather), alerts)
    extract = _as_streetlink(random, _with_outcomes(random, sightings))
    extract.write_csv(paths["alerts"], datetime_format="%d/%m/%Y %H:%M", date_format="%d/%m/%Y")
    return paths


def _sightings(random: np.random.Generator, temperatures: Floats, count: int) -> pl.DataFrame:
    """When and where people were seen, and how well they were described, in order of time."""
    # The public reports more on cold nights.
    busyness = np.exp(-0.07 * temperatures) + 0.6 * (temperatures < 1)
    day = random.choice(DAYS, count, p=busyness / busyness.sum())
    day[:2] = [0, DAYS - 1][:count]  # so that the span is the same at any size
    hour = random.choice(24, count, p=np.divide(_HOUR_WEIGHTS, sum(_HOUR_WEIGHTS)))
    minute = np.sort(1440 * day + 60 * hour + random.integers(60, size=count))

    # Most people sleep at a few dozen sites, some far busier than others.
    sites = random.normal(size=(_SITES, 2)) * random.choice([1200, 4000], (_SITES, 1))
    popularity = 1 / np.arange(3, _SITES + 3)
    site = random.choice(_SITES, count, p=popularity / popularity.sum())
    is_at_site = random.random(count) < 0.75
    metres = np.where(
        is_at_site[:, None],
        sites[site] + random.normal(0, 70, (count, 2)),
        random.normal(0, 4000, (count, 2)),
    )
    site_effect = np.where(is_at_site, random.normal(0.2, 0.7, _SITES)[site], -0.6)

    # A second passer-by reports someone from the last day or two.
    original = np.arange(count) - random.integers(1, 2 + 2 * count // DAYS, count)
    is_repeat = (random.random(count) < 0.1) & (original >= 0)
    is_repeat[is_repeat] = ~is_repeat[original[is_repeat]]
    metres[is_repeat] = metres[original[is_repeat]] + random.normal(0, 10, (is_repeat.sum(), 2))
    site_effect[is_repeat] = site_effect[original[is_repeat]]

    wedge = (np.arctan2(*metres.T) / (2 * np.pi) % 1 * len(_PROVIDERS)).astype(int)
    is_night = (minute // 60 + 3) % 24 < 10
    has_bedding = random.random(count) < np.where(is_night, 0.65, 0.35)
    return pl.DataFrame(
        {
            "minute": minute,
            "north_m": metres[:, 0],
            "east_m": metres[:, 1],
            "provider": wedge % len(_PROVIDERS),
            "site_effect": site_effect,
            "is_at_busiest_sites": is_at_site & (site < 4) & ~is_repeat,
            "is_repeat": is_repeat,
            "is_night": is_night,
            "has_place": random.random(count) > 0.015,
            "detail": random.choice(4, count, p=[0.17, 0.3, 0.33, 0.2]),
            "has_bedding": has_bedding,
            "is_begging": ~has_bedding & (random.random(count) < np.where(is_night, 0.1, 0.35)),
        }
    )


def _with_outcomes(random: np.random.Generator, sightings: pl.DataFrame) -> pl.DataFrame:
    """Add the outcome in StreetLink's words, and the minute at which it was recorded."""
    seen = {column.name: column.to_numpy() for column in sightings}
    count = sightings.height
    provider_effect, usual_days = np.array(list(_PROVIDERS.values()))[seen["provider"]].T

    def chance(log_odds: Floats | float) -> Mask:
        return np.asarray(random.logistic(size=count) < log_odds)

    findability = (
        0.35 * seen["detail"]
        + 0.8 * seen["has_bedding"]
        - 0.9 * seen["is_begging"]
        + 0.5 * seen["is_night"]
    )
    is_clear = chance(
        1.3 * findability - 1.2 * (seen["detail"] == 0) - 2 * ~seen["has_place"] + 0.6
    )
    is_found = chance(findability + seen["site_effect"] + provider_effect - 1.8)
    closed_at_desk = {
        "Duplicate alert": seen["is_repeat"] & chance(1.0),
        "Not enough information": ~is_clear,
        "Person not looked for - identified hotspot": seen["is_at_busiest_sites"] & chance(-2.5),
    }
    closed_by_outreach = {
        "LA did not respond": chance(-2.6 - provider_effect),
        "Person found - engaging with services": is_found & chance(0.5),
        "Person found - declined support": is_found,
        "Person not looked for - street activity/begging location": seen["is_begging"] & chance(0),
        "Person not found": np.full(count, True),
    }
    outcomes = closed_at_desk | closed_by_outreach
    first_true = np.argmax(list(outcomes.values()), axis=0)
    usual_days = np.where(first_true < len(closed_at_desk), 0.4, usual_days)
    closing_minute = seen["minute"] + 1440 * usual_days * random.gamma(3, 1 / 3, count)
    return sightings.with_columns(
        outcome=pl.Series(list(outcomes)).gather(first_true),
        closing_minute=closing_minute.astype(np.int64),
    )


def _as_streetlink(random: np.random.Generator, alerts: pl.DataFrame) -> pl.DataFrame:
    def one_of(shares: dict[str, float]) -> pl.Series:
        return pick(random, list(shares), np.full(alerts.height, True), list(shares.values()))

    def time_at(minute: str) -> pl.Expr:
        return pl.lit(START) + pl.duration(minutes=minute)

    def degrees(centre: float, metres: pl.Expr) -> pl.Expr:
        return pl.when("has_place").then((centre + metres / _METRES_PER_DEGREE).round(6))

    is_closed = pl.col("closing_minute") < 1440 * DAYS
    return alerts.select(
        alert_id=pl.format("DEMO-{}", pl.int_range(1, pl.len() + 1).cast(pl.String).str.zfill(6)),
        datetime_opened=time_at("minute"),
        closed_date=pl.when(is_closed).then(time_at("closing_minute").dt.date()),
        alert_origin=one_of({"Web": 0.45, "Mobile App": 0.35, "Phone": 0.2}),
        referrer_type=one_of({"Member of the public": 0.84, "Self-referral": 0.1, "Agency": 0.06}),
        region=pl.lit("Demo City"),
        local_authority_name=pl.Series(list(_PROVIDERS)).gather(alerts["provider"]),
        outcome_internal=pl.when(is_closed).then("outcome"),
        geo_latitude=degrees(_CENTRE[0], pl.col("north_m")),
        geo_longitude=degrees(_CENTRE[1], pl.col("east_m") / np.cos(np.radians(_CENTRE[0]))),
        time_seen=pl.when("is_night").then(pl.lit("Night")).otherwise(pl.lit("Day")),
        age_group=one_of({"Under 25": 0.12, "25-50": 0.55, "Over 50": 0.2, "Unknown": 0.13}),
        gender=one_of({"Male": 0.72, "Female": 0.17, "Unknown": 0.11}),
        **describe(
            random,
            detail=alerts["detail"].to_numpy(),
            has_bedding=alerts["has_bedding"].to_numpy(),
            is_begging=alerts["is_begging"].to_numpy(),
        ),
    )
