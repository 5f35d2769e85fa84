"""A synthetic questionnaire, from its file to the published list."""

import json
import re
from dataclasses import replace
from itertools import groupby

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

from scoring.demo import questionnaire
from scoring.evaluate.backtest import Backtest
from scoring.evaluate.folds import Period, make_folds
from scoring.run.tasks import open_built
from scoring.settings.workspace import Workspace
from scoring.store.model_records import MODEL_RECORDS
from scoring.store.task_data import ENTITY, LABEL
from scoring.train import registry
from scoring.train.candidates import task_candidates
from scoring.train.fitting import Fitter
from scoring.train.inputs import needed_columns
from tests.helpers import Space

PEOPLE = 300
TRAINING = questionnaire.answers(PEOPLE, seed=1)
SECOND = questionnaire.answers(400, seed=2)
SMALL_BOOSTER = {"algorithm": "screening_xgboost", "settings": {"n_estimators": 25}}
# The shipped pipeline, with fewer trees and anchors.
QUICK = {
    "name": "quick",
    "algorithm": "short_form_12",
    "members": [SMALL_BOOSTER, {"algorithm": "capped_forest", "settings": {"n_estimators": 10}}],
    "select": {"by": SMALL_BOOSTER, "shap_top": 10, "anchored_rows": 16, "at_most": 5},
}
DISCLOSED = TRAINING.filter(pl.any_horizontal(pl.col("thoughts_now", "attempt_recent") == 1))
RETURNING = HAD_DISCLOSED, WAS_CALM = (
    DISCLOSED["case"][0],
    TRAINING.filter(thoughts=0, hospital=0, hopeless=0, medication=0, attempt=0)["case"][0],
)
TASKS = ("screening", "screening_ideation")


@pytest.fixture(scope="module")
def first_night(tmp_path_factory):
    clinic = Space.new(tmp_path_factory.mktemp("clinic") / "clinic")
    for task in TASKS:
        clinic.set_task(
            task, candidates=[QUICK], backtest={"folds": 3}, explain={"lime_samples": 1000}
        )
    path, layout = questionnaire.write_questionnaire(clinic.root, TRAINING)
    clinic.score("load", "survey", path, "--layout", layout)
    recoded = SECOND.select("hopeless", S=2 - pl.col("attempt"), T=2 - pl.col("thoughts"))
    mapping = (
        "target: {column: S, positive: [1], negative: [2]}\nmissing: [-9]\n"
        "questions: {thoughts: {column: T, codes: {1: 1, 2: 0}}, hopeless: hopeless}"
    )
    second, layout = clinic.write("second.csv", recoded.write_csv()), clinic.write("m.yml", mapping)
    clinic.score("load", "survey", second, "--validation", "--layout", layout)
    return clinic, clinic.score("run", "--build")


@pytest.fixture(scope="module")
def clinic(first_night):
    return first_night[0]


@pytest.fixture(scope="module")
def arrived(clinic, tmp_path_factory):
    """Short forms from three new people and two seen before, built but not yet scored."""
    later = clinic.copy(tmp_path_factory.mktemp("later") / "clinic")
    asked = later.frame("select distinct feature from scored.short_form")["feature"].to_list()
    calm = TRAINING.filter(thoughts=0, hospital=0, hopeless=0, medication=0)[0].select(asked)
    forms = [
        *(calm.with_columns(case=pl.lit(each)) for each in ("calm", *RETURNING)),
        calm.with_columns(case=pl.lit("discloses"), attempt_recent=pl.lit(1, pl.Int64)),
        pl.DataFrame({"case": "gave_up", "thoughts_now": 0}),
    ]
    path = later.write("arrivals.csv", pl.concat(forms, how="diagonal").write_csv())
    later.score("load", "survey", path, "--respondents")
    later.build()
    return later


@pytest.fixture(scope="module")
def second_night(arrived, tmp_path_factory):
    later = arrived.copy(tmp_path_factory.mktemp("second") / "clinic")
    return later, later.score("run")


def published(space, sql):
    return space.published(sql, "screening")


def page(space, name):
    return " ".join((space.root / f"published/report/screening/{name}.html").read_text().split())


def test_the_first_night_gives_short_forms_rules_and_the_caveats(first_night):
    clinic, printed = first_night
    assert printed.count("A low score rules nothing out") == 1
    assert "kept after_care out of the model" in printed
    assert set(published(clinic, "from scored.leaks")["feature"]) == {"after_care"}
    assert not (clinic.root / "published" / "porchlight.duckdb").exists()
    form = published(clinic, "from scored.short_form order by task, position")
    without, with_ideation = (form.filter("is_scored", task=task) for task in TASKS)
    assert 0 < len(without) <= 5
    assert without["rules_using"].is_sorted(descending=True)
    assert not {"thoughts", "thoughts_now", "age", "gender"} & set(without["feature"])
    assert with_ideation["description"][0] == "Ever had thoughts of suicide"
    unscored = form.filter(~pl.col("is_scored"), task="screening")
    assert set(unscored["feature"]) == {"thoughts_now", "attempt_recent"}
    rules = published(clinic, "from marts.screening_ideation_list")["rule"]
    assert rules.str.contains("Ever had thoughts of suicide: Yes").any()


def test_a_rule_that_holds_is_published_whichever_fold_made_it(clinic):
    asked = set(clinic.frame("from scored.short_form")["feature"])
    assert set(clinic.frame("from scored.explanations")["feature"]) - asked
    rules = published(clinic, "from scored.anchors where status = 'met'")["rule"]
    assert len(rules) == rules.count() > 50


def test_pages_say_what_was_measured_and_against_what(clinic):
    recall, model_id = clinic.frame(
        "select value, model_id from scored.metrics join scored.models using (task, algorithm) "
        "where (task, fold, slice, metric) = ('screening', 'all', 'eligible', 'recall')"
    ).row(0)
    overview, card = page(clinic, "overview-screening"), page(clinic, f"model-{model_id}")
    assert "Is it better than chance?" in overview
    for text in (overview, card):
        assert re.search(
            rf"no part in the model or its cut-off, it reached <b> ?{recall:.0%}", text
        )
        assert "it beat chance" in text
        assert "simple rule" not in text.lower()
        assert '<th scope="row">Man</th>' in text


def test_the_form_has_its_options_correlations_and_curve(clinic):
    options = published(clinic, "from scored.short_form_options where task = 'screening'")
    assert options.filter(feature="thoughts_now")["value", "label", "always_flags"].rows() == [
        ("0", "No", False),
        ("1", "Yes", True),
    ]
    pairs = published(clinic, "from scored.short_form_correlations")
    for one, other, correlation in pairs["feature", "other_feature", "correlation"].rows():
        if "slept_at" not in {one, other}:
            both = TRAINING.select(a=one, b=other).filter(pl.all_horizontal(pl.all() >= 0))
            expected = both.select(pl.corr("a", "b").fill_nan(None)).item()
            assert correlation == pytest.approx(expected)
    curve = published(
        clinic, "from scored.short_form_performance where task = 'screening' and metric = 'auc'"
    )
    assert set(curve["stage"]) == {"first_questions", "short_form", "all_questions"}
    backtest = clinic.value(
        "select value from scored.metrics where (task, algorithm, fold, slice, metric) "
        "= ('screening', 'quick', 'all', 'all', 'auc')"
    )
    assert curve.filter(stage="short_form")["value"].item() == pytest.approx(backtest)


def test_a_training_row_is_scored_and_explained_by_a_model_that_never_saw_it(clinic):
    with open_built(Workspace.at(clinic.root)) as built:
        data = built.task("screening")
        candidate = task_candidates(data)[1]
        history = data.history(needed_columns(data, [candidate]))
        listed = built.warehouse.frame(
            "from scored.latest join scored.explanation_fits using (run_id, entity_id) "
            "where latest.task = 'screening' and fold = '2' and method = 'shap' order by entity_id"
        )
        members = built.warehouse.frame(
            "from scored.latest where task = 'screening' and fold = '2'"
        )
        is_left_out = pl.col(ENTITY).is_in(members["entity_id"].implode())
        model = Fitter(data, history.filter(~is_left_out)).fit_uncalibrated(candidate)
        stored = registry.load(built.warehouse, listed["model_id"][0], "2")
    output = model.output(history.filter(pl.col(ENTITY).is_in(listed["entity_id"].implode())))
    assert len(listed) > 90
    assert listed["output"].to_numpy() == pytest.approx(output)
    assert listed["score"].to_numpy() == pytest.approx(stored.scores(output))


def test_the_threshold_favours_sensitivity(clinic):
    recall = clinic.value(
        "select avg(flagged::integer) from marts.screening_list "
        "join labels.screening using (respondent_id) where label = 1"
    )
    assert recall >= 0.9


def test_with_a_shuffled_target_the_whole_pipeline_is_at_chance(clinic):
    random = np.random.default_rng(0)
    with open_built(Workspace.at(clinic.root)) as built:
        data = built.task("screening")
        candidate = task_candidates(data)[1]
        history = data.history(needed_columns(data, [candidate]))[:150]
    noise = {f"noise_{n}": random.normal(size=len(history)) for n in range(150)}
    like = data.features.columns["nights_out"]
    data.__dict__["inputs"] = [*data.inputs, *(replace(like, name=name) for name in noise)]

    def auc(rows, tested):
        folds = make_folds(rows, data.task.model_copy(update={"min_labels": 10}), Period())
        by_fold = Backtest(data, rows, folds, [tested]).predictions["quick"]
        return np.mean([roc_auc_score(each[LABEL], each["output"]) for each in by_fold.values()])

    def selected_on_all(rows):
        names = Fitter(data, rows).fit_uncalibrated(candidate).feature_names
        return candidate.model_copy(update={"select": None, "only": names})

    shuffles = [history.with_columns(history[LABEL].shuffle(seed), **noise) for seed in range(6)]
    assert np.mean([auc(rows, candidate) for rows in shuffles]) == pytest.approx(0.5, abs=0.06)
    # The test can fail: selecting on the test rows too finds signal in the same noise.
    assert np.mean([auc(rows, selected_on_all(rows)) for rows in shuffles[:3]]) > 0.6


def test_no_answer_outside_the_short_forms_is_published(second_night):
    clinic, _ = second_night
    asked = set(clinic.frame("from scored.short_form")["feature"])
    questions = clinic.frame(
        "from raw.survey_questions where survey = 'training' and role <> 'key'"
    )
    others = questions.filter(~pl.col("question").is_in(asked))
    assert set(clinic.frame("from scored.explanations")["feature"]) & set(others["question"])

    for file in (clinic.root / "published" / "parquet" / "screening").iterdir():
        table = pl.read_parquet(file)
        assert not set(table.columns) & set(others["question"]), file.name
        # These name columns or large groups, and no person.
        if file.stem not in {"scored.leaks", "scored.fairness", *MODEL_RECORDS}:
            cells = {cell for column in table.select(pl.col(pl.String)) for cell in column if cell}
            assert not cells & set(others["question"]), file.name
            text = "\n".join(cells)
            for name, label in others["question", "label"].rows():
                assert f'"{name}"' not in text, file.name
                assert not re.search(rf"(^| AND ){re.escape(label)}:", text, re.M), file.name
    assert "label" not in published(clinic, "from labels.screening").columns
    assert asked <= set(published(clinic, "from features.survey").columns)
    gap = published(
        clinic,
        "select max(abs(base_value + coalesce(weight, 0) + remainder - output)) "
        "from scored.explanation_fits left join (select run_id, entity_id, method, "
        "sum(weight) as weight from scored.explanations group by all) "
        "using (run_id, entity_id, method)",
    )
    assert gap.item() < 1e-9


def test_a_later_night_scores_only_the_new_forms(clinic, second_night):
    later, printed = second_night
    assert "trained" not in printed
    assert printed.count("scored 5 new or changed rows") == 2
    before, after = (published(each, "from marts.screening_list") for each in (clinic, later))
    assert sorted(after["rank"]) == list(range(1, PEOPLE + 4))
    same = ["respondent_id", "run_id", "score", "status"]
    kept = pl.col("respondent_id").str.starts_with("T") & ~pl.col("respondent_id").is_in(RETURNING)
    assert after.filter(kept)[same].equals(before.filter(kept)[same])
    unexplained = later.frame(
        "select distinct entity_id from scored.latest "
        "anti join scored.explanations using (run_id, entity_id) where score is not null"
    )
    assert unexplained.is_empty()

    new = {row["respondent_id"]: row for row in after.filter(~kept).to_dicts()}
    assert new["calm"]["score"] == new["discloses"]["score"] == new[WAS_CALM]["score"] < 0.3
    assert new["discloses"]["status"] == "always_flagged"
    assert new["discloses"]["always_flag_reason"] == "Attempted suicide in the last 30 days: Yes"
    gave_up = new["gave_up"]
    assert (gave_up["status"], gave_up["score"], gave_up["flagged"]) == ("incomplete", None, True)


def test_explain_uses_each_persons_own_model(second_night):
    clinic, _ = second_night
    lowest = clinic.value(
        "select arg_max(respondent_id, rank) from marts.screening_list where not is_new_arrival"
    )
    printed = clinic.score("explain", "screening", lowest)
    assert all(
        each in printed for each in ("stays under the cut-off", "of 303", "rules nothing out")
    )
    assert "whatever the score" in clinic.score("explain", "screening", "discloses")
    assert "too few questions" in clinic.score("explain", "screening", "gave_up")


def test_disclosures_ignore_the_capacity_and_stand_above_calm_arrivals(second_night, tmp_path):
    clinic = second_night[0].copy(tmp_path / "clinic")
    assert "scored 0 new or changed rows" in clinic.score("run", "--task", "screening")
    clinic.set_task("screening", flag={"capacity": 3})
    clinic.score("run", "--task", "screening")
    listed = clinic.frame("from scored.latest where task = 'screening' and flagged order by rank")
    assert set(listed["entity_id"][: len(DISCLOSED) + 1]) == {*DISCLOSED["case"], "discloses"}
    assert (listed["status"] == "flagged").sum() == 3

    listed = published(clinic, "from marts.screening_list")
    assert [kind for kind, _ in groupby(listed["is_new_arrival", "status"].rows())] == [
        (True, "always_flagged"),
        (True, "incomplete"),
        (False, "always_flagged"),
        (True, "not_flagged"),
        (False, "flagged"),
        (False, "incomplete"),
        (False, "not_flagged"),
    ]
    assert "New arrival" in page(clinic, "list-screening-screening_list")


def test_disclosures_are_published_when_every_task_fails(arrived, tmp_path):
    clinic = arrived.copy(tmp_path / "clinic")
    clinic.execute("update scored.runs set as_of = as_of - 1")
    for task in TASKS:
        clinic.set_task(task, eligible="no_such_column")
    clinic.score("run", code=3)
    listed = dict(published(clinic, "from marts.screening_list")["respondent_id", "status"].rows())
    assert listed["discloses"] == listed[HAD_DISCLOSED] == "always_flagged"
    assert listed[WAS_CALM] == "not_scored"
    assert '"discloses"' in page(clinic, "list-screening-screening_list")


def test_a_forgotten_respondent_leaves_every_table_and_stays_out(clinic, tmp_path):
    clinic = clinic.copy(tmp_path / "clinic")
    clinic.score("forget", "survey", "T0007")
    clinic.score("load", "survey", "intake.csv", "--layout", "intake.yml")
    with clinic.warehouse() as warehouse:
        for table in warehouse.rows("select schema_name, table_name from duckdb_tables()"):
            rows = warehouse.frame("from {schema_name}.{table_name}".format(**table))
            assert not any("T0007" in column for column in rows.select(pl.col(pl.String))), table


def test_a_second_survey_validates_the_model(clinic, tmp_path):
    clinic = clinic.copy(tmp_path / "clinic")
    assert "shares" in clinic.score("validate", "screening_ideation")
    figures = clinic.frame(
        "from scored.studies where study = 'validation' and variant = 'external'"
    ).filter(algorithm="refitted")
    assert figures.filter(metric="rows")["value"].item() == len(SECOND)
    by_one_question = roc_auc_score(SECOND["attempt"], SECOND["thoughts"])
    assert figures.filter(metric="auc")["value"].item() == pytest.approx(by_one_question, abs=0.07)


def test_one_command_runs_the_papers_comparisons(clinic, tmp_path):
    clinic = clinic.copy(tmp_path / "clinic")
    studies = Workspace.at(clinic.root).settings.tasks["screening"].studies
    with open_built(Workspace.at(clinic.root)) as built:
        data = built.task("screening")
        sizes = {
            name: len(task_candidates(replace(data, task=data.task.model_copy(update=change)))) - 1
            for name, study in studies.items()
            if (change := {"candidates": study.candidates})
        }
    assert sizes == {"models": 7, "stages": 5, "balancing": 56, "leave_one_out": 5}

    paper = json.loads(studies["models"].model_dump_json(include={"threshold", "metrics"}))
    candidates = [
        {"algorithm": "screening_network", "settings": {"max_epochs": 3}, "impute": "knn"},
        {"algorithm": "linear", "resample": ["smote", "near_miss_1"]},
    ]
    few = {"few": paper | {"candidates": candidates, "folds": 2}, "small": {"max_rows": 100}}
    clinic.set_task("screening", studies=few)
    printed = clinic.score("study", "screening")
    assert "study small: skipped" in printed
    assert all(each in printed for each in ("Weighted precision", "linear(resample=smote)", "FN"))
    counts = clinic.frame(
        "select sum(value) from scored.studies where fold = 'all' and slice = 'all' "
        "and metric similar to '(true|false)_.*' group by algorithm"
    )
    assert counts.to_series().to_list() == [PEOPLE] * 4
