PLANTED = """
select
    alerts.alert_id,
    alerts.opened_on,
    alerts.found_250m_28d as honest_count,
    alerts.is_open,
    source.outcome = 'found' as own_outcome,
    (select max(closed_at) from raw.alerts where provider = alerts.provider) as later_exit,
    (select count(*) from raw.alerts) as straight_from_raw,
    weather.temperature_max_c as same_day_weather
from {{ ref('alerts') }} as alerts
inner join {{ source('raw', 'alerts') }} as source using (alert_id)
left join {{ ref('weather_daily') }} as weather on weather.weather_on = alerts.opened_on
"""
ROLES = """
models:
  - name: planted
    config: {meta: {inherits: [alerts]}}
"""
HASTY_LABELS = """
select alert_id, label, opened_on as known_on
from {{ ref('alert_found') }} inner join {{ ref('alerts') }} using (alert_id)
"""


def test_the_shipped_features_use_nothing_from_the_future(built):
    printed = built.score("check", "--days", "1")
    assert "none differs" in printed
    assert not (built.root / "warehouse" / "scratch").exists()


def test_each_planted_leak_is_named_and_nothing_else(built):
    built.write("models_sql/features/planted.sql", PLANTED)
    built.write("models_sql/features/planted.yml", ROLES)
    built.write(
        "models_sql/features/survivors.sql", "select alert_id from {{ ref('alert_found') }}"
    )
    built.write("models_sql/labels/hasty.sql", HASTY_LABELS)
    built.set_task("alert_referral", labels="hasty")
    built.build()
    printed = built.score("check", "--days", "1", code=1)
    named = {tuple(line.split()[:2]) for line in printed.splitlines() if line.split()[-1].isdigit()}
    leaks = ["own_outcome", "later_exit", "straight_from_raw", "same_day_weather"]
    assert named == {
        *(("features.planted", column) for column in leaks),
        ("features.survivors", "(whole"),
        ("labels.hasty", "(whole"),
    }


def test_comparing_nothing_is_a_failure(built):
    built.execute(
        "delete from features.alerts where opened_on < (select max(opened_on) from features.alerts)"
    )
    assert "Nothing was compared" in built.score("check", code=1)
