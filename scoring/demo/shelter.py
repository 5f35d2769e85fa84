"""A synthetic HIFIS export. Its clients are transitional, episodic or chronic users of shelter."""

from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import polars as pl

from scoring.demo import shelter_records
from scoring.demo.shelter_records import pick

LAST_DAY = datetime(2024, 12, 31)
# Transitional, episodic and chronic users.
_SHARES = [0.74, 0.16, 0.10]
_MEAN_EPISODES = np.array([1.3, 5.0, 2.2])
_MEAN_STAY_DAYS = np.array([16, 30, 240])
_MEAN_DAYS_AWAY = np.array([240, 75, 40])
_MEAN_AGE = np.array([35, 37, 48])
_SHELTERS = ["Harbour House", "Maple Street Shelter", "Northgate Mission", "Riverside Lodge"]


def write_export(folder: Path, *, seed: int, clients: int = 800, years: int = 4) -> Path:
    path = folder / "hifis.csv"
    export_rows(seed=seed, clients=clients, years=years).write_csv(path)
    return path


def export_rows(*, seed: int, clients: int, years: int) -> pl.DataFrame:
    random, days = np.random.default_rng(seed), 365 * years
    people = _people(random, clients, days)
    episodes = _episodes(random, people).filter(pl.col("start") < days)
    records = pl.concat(
        [
            _stays(random, episodes),
            *shelter_records.services(random, episodes),
            *shelter_records.circumstances(random, people),
        ],
        how="diagonal_relaxed",
    )
    first_day = LAST_DAY - timedelta(days=days - 1)

    def moment(day: str) -> pl.Expr:
        minutes = pl.when(pl.col(day) < days).then((pl.col(day) * 1440).cast(pl.Int64))
        return first_day + pl.duration(minutes=minutes)

    rows = (
        records.filter(pl.col("start") < days)
        .with_row_index("ServiceID", 1)
        .with_columns(DateStart=moment("start"), DateEnd=moment("end"))
        .join(people.drop("kind", "arrival"), on="ClientID", maintain_order="left")
        .sort("ClientID", "start", "ServiceID")
    )
    cells = (name if name in rows else pl.lit(None).alias(name) for name in shelter_records.HEADER)
    return rows.select(cells).with_columns(pl.selectors.datetime().dt.to_string("%Y-%m-%d %H:%M"))


def _people(random: np.random.Generator, count: int, days: int) -> pl.DataFrame:
    kind = random.choice(3, count, p=_SHARES)
    age = random.normal(_MEAN_AGE[kind], 11).clip(21, 85)
    has_family = pl.Series(random.random(count) < np.where(kind == 0, 0.2, 0.04))
    place_in_families = has_family.cum_sum() - 1
    return pl.select(
        ClientID=pl.int_range(1001, 1001 + count),
        kind=pl.Series(kind),
        arrival=pl.Series(random.integers(days, size=count)),
        ConsentType=pick(random, count, {"Explicit": 0.98, "Declined - Anonymous": 0.02}),
        DOB=LAST_DAY - pl.duration(days=pl.lit(pl.Series((age * 365.25).astype(int)))),
        FamilyID=pl.when(has_family).then(place_in_families // 2 + 1),
        RelationshipType=pl.when(has_family).then(pl.lit("Partner")),
        Gender=pick(random, count, {"Male": 0.64, "Female": 0.33, "Gender Diverse": 0.03}),
        AboriginalIndicator=pick(
            random, count, {"Non-Indigenous": 0.75, "First Nations": 0.18, "Métis": 0.07}
        ),
        Citizenship=pick(
            random, count, {"Canadian Citizen": 0.88, "Permanent Resident": 0.08, "Refugee": 0.04}
        ),
        VeteranStatus=pick(random, count, {"Not a Veteran": 0.97, "Veteran": 0.03}),
        ClientWeightKG=pl.when(pl.Series(random.random(count) < 0.4)).then(
            pl.Series(random.normal(77, 13, count).round())
        ),
    )


def _episodes(random: np.random.Generator, people: pl.DataFrame) -> pl.DataFrame:
    """`start` and `end` count days from the first day of the export."""
    counts = 1 + random.poisson(_MEAN_EPISODES[people["kind"].to_numpy()] - 1)
    episodes = people.select("ClientID", "kind", "arrival")[
        np.repeat(np.arange(len(people)), counts)
    ]
    kind = episodes["kind"].to_numpy()
    nights = pl.Series(np.ceil(random.gamma(1.5, _MEAN_STAY_DAYS[kind] / 1.5)).astype(int))
    away = pl.Series(np.ceil(random.exponential(_MEAN_DAYS_AWAY[kind])).astype(int))
    cycle = pl.col("nights") + pl.col("away")
    return (
        episodes.with_columns(
            nights=nights,
            away=away,
            OrganizationName=pl.Series(random.choice(_SHELTERS, len(kind))),
        )
        .with_columns(start=pl.col("arrival") + (cycle.cum_sum() - cycle).over("ClientID"))
        .with_columns(end=pl.col("start") + pl.col("nights"))
    )


def _stays(random: np.random.Generator, episodes: pl.DataFrame) -> pl.DataFrame:
    """The first shelter books its beds night by night, and a few check-outs are forgotten."""
    is_nightly = pl.col("OrganizationName") == _SHELTERS[0]
    stays = pl.concat(
        [
            episodes.filter(~is_nightly),
            episodes.filter(is_nightly)
            .with_columns(start=pl.int_ranges("start", "end"))
            .explode("start")
            .with_columns(end=pl.col("start") + 1),
        ]
    )
    count = len(stays)
    is_forgotten = pl.Series(random.random(count) < 0.003) & ~is_nightly
    return stays.select(
        "ClientID",
        "OrganizationName",
        ServiceType=pl.lit("Stay"),
        start=pl.col("start") + pl.Series(random.uniform(15, 23.9, count) / 24),
        end=pl.when(~is_forgotten).then(
            pl.col("end") + pl.Series(random.uniform(6, 11, count) / 24)
        ),
        ReasonForService=pick(
            random, count, {"Lack of Housing": 0.6, "Eviction": 0.25, "New to the Area": 0.15}
        ),
    )
