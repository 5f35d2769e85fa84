"""Real dbt builds, in a workspace with its own radii, windows, words and model."""

from datetime import date, datetime, timedelta

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from scoring.store.schema import stored_tables
from tests.helpers import Space
from tests.sql.brute_force import distances_m, scatter

RADII, WINDOWS = [75, 2000], [3, 30]
REFERRALS = ["found", "not_found", "referred"]
URGENT = {
    "He is INJURED, and bleeding": "bleeding, injured",
    "not injured": None,
    "Not injured but not breathing": "not breathing",
    "Warm? He is not. Injured too": "injured",
    "not sure if injured": "injured",
    "uninjured": None,
    "can\u2019t breathe": "can't breathe",
    "needs a&e (now)": "a&e (now)",
}


def made_up_alerts(size=600):
    """A town on the 180th meridian, whose times tie and fall exactly a week apart."""
    rng = np.random.default_rng(7)
    outcomes = [*REFERRALS, "hotspot", "duplicate", "not_referred", None]
    rows = []
    for number, place in enumerate(scatter(rng, (66, 180), 9000, size)):
        opened = datetime(2024, 1, 1) + timedelta(hours=12 * int(rng.integers(180)))
        closed = opened + timedelta(hours=int(rng.integers(-30, 300)))
        latitude, longitude = place if number % 20 else (None, None)
        rows.append(
            {
                "alert_id": str(number),
                "opened_at": opened,
                "closed_at": closed if number % 11 else None,
                "latitude": latitude,
                "longitude": longitude,
                "channel": ["phone", "web", "app", "other", None][rng.integers(5)],
                "provider": ["north", "south", None][rng.integers(3)],
                "outcome": outcomes[rng.integers(7)],
                "location_text": "Sleeping-bag by the CAFÉ , begging" if number == 9 else None,
                "concerns_text": list(URGENT)[number] if number < len(URGENT) else None,
            }
        )
    return pl.DataFrame(rows)


ALERTS = made_up_alerts()


def day_numbers(column):
    return ALERTS[column].dt.date().cast(pl.Int32).cast(pl.Float64).to_numpy()


def is_in(column, values):
    return ALERTS[column].is_in(values).fill_null(False).to_numpy()


OPENED = day_numbers("opened_at")
KNOWN = np.maximum(day_numbers("closed_at"), OPENED)
PLACES = ALERTS.select("latitude", "longitude").to_numpy()
DISTANCE = distances_m(PLACES, PLACES)
IS_PLACED = ~np.isnan(PLACES[:, 0])


def events_before(kind, days):
    """Whether each alert (column) is such an event in the window of each alert (row)."""
    age = OPENED[:, None] - (OPENED if kind == "alerts" else KNOWN)
    outcomes = {"referrals": REFERRALS, "found": ["found"], "hotspots": ["hotspot"]}
    return (age >= 1) & (age <= days) & (kind == "alerts" or is_in("outcome", outcomes[kind]))


def assert_column(features, name, expected, where=True):
    built = features[name].cast(pl.Float64).to_numpy()
    np.testing.assert_allclose(built, np.where(where, expected, np.nan), rtol=1e-7, err_msg=name)


def features_of(space):
    return space.frame("select * from features.alerts order by alert_id::integer")


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    space = Space.new(tmp_path_factory.mktemp("town") / "workspace")
    space.write(
        "dbt_project.yml",
        (space.root / "dbt_project.yml").read_text()
        + f"vars: {{alert_radii_m: {RADII[::-1]}, alert_windows_days: {WINDOWS}}}\n"
        + "seeds: {porchlight: {alert_words: {+enabled: false}}}\n",
    )
    words = (space.root / "dbt_packages/porchlight/seeds/alert_words.csv").read_text()
    space.write(
        "seeds/alert_words.csv", words + " Urgent , A&E (Now) \nurgent,.*\nplace,\nplace,Cafe\n"
    )
    space.write("models_sql/features/undescribed.sql", "select 1 as anything")
    with space.warehouse() as warehouse:
        warehouse.insert("raw.alerts", ALERTS)
        warehouse.execute(
            "insert into raw.weather by name select range::date as observed_on, "
            "range as observed_at_utc, day(range) + hour(range) / 10 as temperature_c "
            "from range(timestamp '2024-01-05', timestamp '2024-02-11', interval 1 hour)"
        )
        for load_id, source in enumerate(["alerts", "weather"], start=1):
            span = {"from_on": date(2024, 1, 1), "through_on": date(2024, 3, 30)}
            warehouse.insert_row("raw.loads", load_id=load_id, source=source, **span)
    space.dbt("build")
    return space


@pytest.fixture(scope="module")
def features(town):
    return features_of(town)


def test_counts_equal_brute_force(features):
    for kind in ("alerts", "referrals", "found"):
        for radius in RADII:
            for days in WINDOWS:
                name = f"{kind}_{radius}m_{days}d"
                counted = events_before(kind, days) & (radius >= DISTANCE)
                assert_column(features, name, counted.sum(axis=1), IS_PLACED)
                for channel in ("phone", "web", "app"):
                    expected = (counted & is_in("channel", [channel])).sum(axis=1)
                    assert_column(features, f"{name}_{channel}", expected, IS_PLACED)


def test_hotspots_equal_brute_force(features):
    known = events_before("hotspots", np.inf) & IS_PLACED
    nearest = np.where(known, DISTANCE, np.inf).min(axis=1)
    assert_column(features, "hotspot_distance_m", nearest, nearest <= 2000)
    assert_column(features, "hotspot_within_75m", nearest <= 75, IS_PLACED)


def test_duplicates_equal_brute_force(features):
    arrivals = ALERTS.select("opened_at", "alert_id").rows()
    expected = []
    for own, distances in zip(arrivals, DISTANCE, strict=True):
        near = [arrivals[other] for other in np.flatnonzero(distances <= 50)]
        earlier = [other for other in near if other < own and own[0] - other[0] <= timedelta(7)]
        expected.append(max(earlier)[1] if earlier else None)
    assert features["possible_duplicate_of"].to_list() == expected


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize("days", [*WINDOWS, 360])
def test_provider_figures_equal_brute_force(features, days):
    same = np.array([is_in("provider", [name or ""]) for name in ALERTS["provider"]])
    alerts, referred, found = (
        events_before(k, days) & same for k in ("alerts", "referrals", "found")
    )
    waits = (ALERTS["closed_at"] - ALERTS["opened_at"]).dt.total_hours().fill_null(0).clip(0)
    tries, finds = referred.sum(axis=1), found.sum(axis=1)
    prior = (events_before("found", 360).sum(1) + 1) / (events_before("referrals", 360).sum(1) + 2)

    assert_column(features, f"provider_alerts_{days}d", alerts.sum(axis=1), same.any(axis=1))
    assert_column(features, f"provider_found_rate_{days}d", finds / tries)
    assert_column(features, f"provider_response_hours_{days}d", referred @ waits.to_numpy() / tries)
    smoothed = (finds + 10 * prior) / (tries + 10)
    assert_column(features, f"provider_smoothed_found_rate_{days}d", smoothed)


def test_an_alert_takes_the_weather_of_the_day_before(features):
    coldest = dict(features.select("opened_on", "temperature_min_c").rows())
    days = [date(2024, 1, 5), date(2024, 1, 6), date(2024, 2, 18), date(2024, 2, 19)]
    assert [coldest[day] for day in days] == [None, 5, 10, None]


def test_words_are_found_as_people_type_them(features):
    assert features["urgent_words"][: len(URGENT)].to_list() == list(URGENT.values())
    row = features.row(9, named=True)
    assert (row["location_words"], row["activity_words"]) == (["cafe"], ["begging", "sleeping bag"])
    assert (row["sleep_word_count"], row["location_text_word_count"]) == (1, 5)


def test_referral_labels_are_the_known_outcomes(town):
    labels = town.frame("select * from labels.alert_referral order by alert_id::integer")
    known = ~np.isnan(KNOWN) & ALERTS["outcome"].is_not_null().to_numpy()
    assert_column(labels, "label", is_in("outcome", REFERRALS)[known])
    assert_column(labels, "known_on", np.maximum(KNOWN, OPENED + 7)[known])


def test_inputs_are_unchanged_when_the_future_is_cut_off(town, features, tmp_path):
    past, day = town.copy(tmp_path / "past"), "date '2024-02-08'"
    with past.warehouse() as warehouse:
        for table in stored_tables():
            if rule := table.meta.get("as_known"):
                cells = ", ".join(
                    f"{name} = {sql}" for name, sql in rule.get("replace", {}).items()
                )
                sql = f"delete from {table} where not ({rule.get('where', 'true')});"
                sql += f"update {table} set {cells}" if cells else ""
                warehouse.execute(sql.replace("$day", day).replace("$settled", f"({day} - 1)"))
    past.dbt("run", "--select", "+alerts")
    inputs = town.frame(
        "select column_name from features.catalog where table_name = 'alerts' and role = 'input'"
    )["column_name"]
    then = features.filter(pl.col("opened_on") <= date(2024, 2, 8))
    assert len(inputs) > 100
    assert_frame_equal(features_of(past).select(inputs), then.select(inputs), check_exact=True)


def test_the_dbt_tests_catch_a_wrong_count(town, tmp_path):
    broken = town.copy(tmp_path / "broken")
    with broken.warehouse() as warehouse:
        warehouse.execute(
            "update features.alert_aggregates set found_75m_3d_app = found_75m_3d_app + 1"
        )
    output = broken.dbt("test", "--select", "test_type:singular", code=1)
    assert "FAIL 20 alert_aggregates_match_plain_sql" in output


def test_a_workspace_with_nothing_loaded_builds_empty_tables(built_empty):
    for table in ("features.alerts", "features.weather_daily", "labels.alert_found"):
        assert built_empty.value(f"select count(*) from {table}") == 0
