from datetime import timedelta

import pytest
from sklearn.metrics.pairwise import haversine_distances


def slow_track_record(alert, alerts):
    day, hour = alert["opened_at"].date(), alert["opened_at"].hour
    searches = [
        each
        for each in alerts
        if each["outcome"] in ("found", "not_found")
        and each["closed_at"]
        and day - timedelta(360) <= each["closed_at"].date() < day
    ]

    def rate(counts, prior, weight):
        finds = [each["outcome"] == "found" for each in searches if counts(each)]
        return (sum(finds) + weight * prior) / (len(finds) + weight)

    def shift(hour):
        return "day" if 7 <= hour < 15 else "evening" if 15 <= hour < 23 else "night"

    def is_provider(each):
        return alert["provider"] is not None and each["provider"] == alert["provider"]

    overall = rate(lambda each: True, 0.5, 2)
    wider = rate(is_provider, overall, 10)
    record = {
        "alert_id": alert["alert_id"],
        "time_of_day_success": rate(
            lambda each: each["opened_at"].hour // 3 == hour // 3, overall, 20
        ),
        "provider_success": wider,
        "provider_shift_success": rate(
            lambda each: is_provider(each) and shift(each["opened_at"].hour) == shift(hour),
            wider,
            10,
        ),
    }
    searches = [each for each in searches if each["north"] is not None]
    if alert["north"] is not None and searches:
        places = [[each["north"], each["east"]] for each in (alert, *searches)]
        for each, angle in zip(
            searches, haversine_distances(places[:1], places[1:])[0], strict=True
        ):
            each["metres"] = angle * 6_371_008.8
    for radius, weight in ((1000, 20), (250, 10), (50, 5)):
        if alert["north"] is not None:
            wider = rate(lambda each, radius=radius: each["metres"] <= radius, wider, weight)
        record[f"success_{radius}m"] = None if alert["north"] is None else wider
    return record


def test_the_track_record_equals_a_count_alert_by_alert(built_city):
    alerts = built_city.frame(
        "select *, radians(latitude) as north, radians(longitude) as east "
        "from raw.alerts order by opened_at"
    ).to_dicts()
    built = {
        row["alert_id"]: row
        for row in built_city.frame("from features.alert_track_record").to_dicts()
    }
    unplaced = next(alert for alert in alerts[500:] if alert["north"] is None)
    for alert in [*alerts[::50], unplaced]:
        assert built[alert["alert_id"]] == pytest.approx(slow_track_record(alert, alerts))
