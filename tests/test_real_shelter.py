from datetime import date

import pytest

from tests.helpers import Space, real_data

QUICK = {"algorithm": "xgboost", "name": "quick", "settings": {"n_estimators": 20}}


@pytest.mark.parametrize(
    ("year", "through_on"), [(2026, date(2026, 8, 4)), (2024, date(2023, 9, 30))]
)
def test_huds_sample_goes_from_a_zip_to_an_explained_list(tmp_path, year, through_on):
    export = real_data(f"hmis/sample_fy{year}.zip")
    agency = Space.new(tmp_path / "agency")
    agency.set_task("chronic", candidates=[QUICK], backtest={"folds": 2})
    assert f"(layout: FY{year})" in agency.score("load", "hmis", export)
    agency.build()
    agency.score("run")

    listed = agency.published("from marts.chronic_at_risk")
    assert listed["rank"].to_list() == list(range(1, len(listed) + 1))
    assert listed["flagged"].sum() == 50
    assert set(listed["as_of"]) == {through_on}
    assert set(listed["client_id"]) <= set(
        agency.published("from scored.explanations")["entity_id"]
    )
    if year == 2026:
        for mart in ("chronic_at_risk", "chronic_now", "chronic_score_history"):
            assert "C36651" not in agency.published(f"from marts.{mart}")["client_id"]
        problems = agency.published("from marts.shelter_data_quality where client_id = 'C36651'")
        assert problems["treatment"].to_list() == ["Ended at the death"]
        assert "none differs" in agency.score("check", "--days", "1")
