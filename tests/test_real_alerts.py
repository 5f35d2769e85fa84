from tests.helpers import Space, real_data


def test_a_year_of_real_alerts_goes_from_files_to_an_explained_list(tmp_path):
    alerts, layout = real_data("alerts/nyc_2016.csv"), real_data("alerts/nyc_2016.yml")
    city = Space.new(tmp_path / "city", timezone="America/New_York")
    for task in ("alert_found", "alert_referral"):
        city.set_task(task, backtest={"folds": 2})
    city.score("load", "alerts", alerts, "--layout", layout)
    city.score("load", "weather", real_data("weather/nyc_open_meteo_hourly.csv"))
    city.build()
    city.score("run")

    assert city.published("select count(*) from features.alerts").item() == 5174
    gaps = city.published(
        """
        select latest.rank, base_value + sum(weight) + remainder - output as gap
        from scored.latest
        inner join scored.explanation_fits using (run_id, entity_id)
        inner join scored.explanations using (run_id, entity_id, method)
        where latest.task = 'alert_found' and method = 'shap'
        group by latest.rank, base_value, remainder, output
        """
    )
    cohort = city.value("select count(*) from features.alerts where is_recent or is_open")
    assert sorted(gaps["rank"]) == list(range(1, cohort + 1))
    assert gaps["gap"].abs().max() < 1e-9
    assert "none differs" in city.score("check", "--days", "1")
