import pytest

from tests.helpers import Space
from tests.hmis_export import FY2022, write_hmis


@pytest.fixture(scope="module")
def agency(tmp_path_factory):
    space = Space.new(tmp_path_factory.mktemp("agency") / "space")
    space.score("load", "hmis", write_hmis(space.root / "export", **FY2022))
    space.build("--select", "+chronic_now", "+shelter_data_quality")
    return space


def latest(agency, columns):
    rows = agency.frame(
        f"select client_id, {columns} from features.client_timestep where is_latest"
    )
    return {client: tuple(rest) for client, *rest in rows.rows()}


def test_nights_and_status(agency):
    assert latest(agency, "stay_days_365d, status") == {
        "nightly": (2, "active"),
        "died": (31, "deceased"),
        "forgotten": (365, "stale"),
        "head": (20, "housed"),
        "child": (20, "housed"),
        "rented": (10, "housed"),
        "backwards": (0, "active"),
        "survivor": (212, "active"),
    }
    assert agency.frame("select client_id from marts.chronic_now").rows() == [("survivor",)]


def test_circumstances_are_those_of_the_rows_day(agency):
    rows = agency.frame(
        "select monthly_income, income_types, health_issues, reported_months_homeless "
        "from features.client_timestep where client_id = 'nightly' order by as_of"
    )
    assert rows.rows() == [
        (1200.5, ["Employment"], [], 7),
        (900, ["SSI"], ["Mental health disorder"], 7),
    ]


def test_households_and_ages(agency):
    people = latest(agency, "household_size, has_family, age_years")
    assert people["head"] == (2, True, 38)
    assert people["child"] == (2, True, 8)
    assert people["forgotten"] == (1, False, None)


def test_each_faulty_record_is_listed_with_its_treatment(agency):
    rows = agency.frame("select client_id, record_id, treatment from marts.shelter_data_quality")
    assert set(rows.rows()) == {
        ("backwards", "EnrollmentID 11", "Counts no stay days"),
        ("child", "EnrollmentID 7", "Ended at the move-in"),
        ("head", "EnrollmentID 6", "Ended at the move-in"),
        ("died", "EnrollmentID 3", "Ended at the death"),
        ("forgotten", "client", "Age left empty"),
        ("forgotten", "EnrollmentID 5", "No other record in that year: left off lists and labels"),
    }
