import polars as pl
import pytest
import yaml

from tests.helpers import Space, real_data

QUICK = {"algorithm": "xgboost", "name": "quick", "select": {"anchored_rows": 20, "at_most": 12}}


def screened(tmp_path, file, layout, **settings):
    clinic = Space.new(tmp_path / "clinic")
    clinic.set_task("screening_ideation", candidates=[QUICK], backtest={"folds": 2}, **settings)
    clinic.score("load", "survey", real_data(f"survey/{file}"), "--layout", layout)
    clinic.score("run", "--build", "--task", "screening_ideation")
    return clinic


def test_helps_follow_up_is_caught_and_every_disclosure_flagged(tmp_path):
    layout = yaml.safe_load(real_data("survey/help.yml").read_text())
    layout["exclude"].remove("G1C_30")
    layout["labels"] = str(real_data("survey/help_labels.csv"))
    (tmp_path / "help.yml").write_text(yaml.safe_dump(layout))
    clinic = screened(tmp_path, "help.csv", tmp_path / "help.yml")

    assert clinic.frame("from scored.leaks")["feature"].to_list() == ["G1C_30"]
    assert clinic.value("select feature from scored.short_form where position = 1") == "G1B"
    answers = pl.read_csv(real_data("survey/help.csv"), infer_schema=False)
    disclosed = answers.filter(pl.any_horizontal(pl.col("G1B_30", "G1C_30", "S1F") == "1"))
    listed = clinic.published("from marts.screening_ideation_list", "screening")
    assert set(listed.filter("flagged", status="always_flagged")["respondent_id"]) == set(
        disclosed["ID"]
    )
    assert listed["rule"].count() > 0


def test_yrbs_goes_from_spss_to_scores_and_rules(tmp_path):
    layout = real_data("survey/yrbs_2019.yml")
    quick = {"flag": {"capacity": 30}, "explain": {"lime": "none"}}
    clinic = screened(tmp_path, "yrbs_2019.sav", layout, **quick)
    listed = clinic.published("from marts.screening_ideation_list", "screening")
    assert len(listed) == 13_677
    assert listed["rule"].count() > 0
    assert clinic.value("select avg(label) from labels.screening") == pytest.approx(1067 / 10_520)
