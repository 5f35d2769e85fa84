from datetime import date

import pytest
from polars.testing import assert_frame_equal

from scoring.api import Porchlight, PorchlightError

FIRST_NIGHT = date(2024, 11, 30)


def test_scores_are_those_that_stood_on_the_day(shelter):
    store = Porchlight(shelter.root)
    latest = shelter.published("from scored.latest order by rank nulls last, entity_id")
    assert_frame_equal(store.scores("chronic"), latest)
    assert set(store.reasons("chronic")["run_id"]) == set(latest["run_id"])
    [day] = set(store.scores("chronic", as_of=date(2024, 12, 5))["as_of"])
    assert day == FIRST_NIGHT
    assert store.scores("chronic", as_of=date(2020, 1, 1)).is_empty()


def test_a_row_that_was_scored_again_has_only_its_latest_reasons(scored):
    alert = scored.value("select min(entity_id) from scored.latest where task = 'alert_found'")
    own = f"where task = 'alert_found' and entity_id = '{alert}'"
    scored.execute(
        f"insert into scored.explanations select * replace ('later' as run_id) "
        f"from scored.explanations {own}; update scored.latest set run_id = 'later' {own}"
    )
    scored.score("publish")
    reasons = Porchlight(scored.root).reasons("alert_found")
    assert set(reasons.filter(entity_id=alert)["run_id"]) == {"later"}


def test_a_task_without_a_time_has_no_past_list(space):
    with pytest.raises(PorchlightError, match="no past days"):
        Porchlight(space.root).scores("screening", as_of=FIRST_NIGHT)


def test_features_of_a_past_day_are_those_that_were_scored_then(shelter):
    store = Porchlight(shelter.root)
    past = store.features("chronic", as_of=FIRST_NIGHT)
    assert set(past["as_of"]) == {FIRST_NIGHT}
    assert set(past["client_id"]) == set(store.scores("chronic", as_of=FIRST_NIGHT)["entity_id"])
    assert "shelter" not in past

    rows = store.training_rows("chronic")
    assert len(rows) == shelter.value("select count(*) from labels.chronic")
    assert rows.columns == [*store.features("chronic").columns, "label", "known_on"]


def test_mistakes_raise_one_kind_of_error(shelter, tmp_path):
    with pytest.raises(PorchlightError, match="runs from"):
        Porchlight(shelter.root).features("chronic", as_of=date(2099, 1, 1))
    with pytest.raises(PorchlightError, match="Did you mean 'chronic'"):
        Porchlight(shelter.root).scores("chronik")
    with pytest.raises(PorchlightError, match=r"no scoring\.yml"):
        Porchlight(tmp_path)
