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


def test_a_death_or_housing_after_the_last_stay_began_keeps_people_off_the_list(tmp_path):
    names = ["died", "rented", "moved", "mistyped", "left"]
    export = write_hmis(
        tmp_path / "export",
        Client="PersonalID\n" + "\n".join([*names, "last"]),
        Enrollment="EnrollmentID,PersonalID,ProjectID,EntryDate,MoveInDate\n"
        + "".join(f"{name},{name},beds,2023-01-01,\n" for name in names)
        + "last,last,beds,2023-06-30,\nearly,last,beds,2022-12-01,\n"
        + "a,moved,flats,2023-06-01,2023-07-02\nb,mistyped,flats,2023-06-01,2032-07-02\n",
        Exit="EnrollmentID,PersonalID,ExitDate,Destination\nearly,last,2023-01-01,116\n"
        "died,died,2023-07-01,24\nrented,rented,2023-07-02,410\nleft,left,2023-07-02,116\n",
        Export="ExportID,ExportStartDate,ExportEndDate\nE,2020-01-01,2023-07-02\n",
        **dict.fromkeys(["Services", "Disabilities", "IncomeBenefits", "HealthAndDV"]),
    )
    agency = Space.new(tmp_path / "space")
    agency.score("load", "hmis", export)
    agency.build("--select", "+chronic_now")
    assert latest(agency, "status, is_housed") == {
        "died": ("deceased", False),
        "rented": ("housed", False),
        "moved": ("housed", False),
        **dict.fromkeys(["mistyped", "left", "last"], ("active", False)),
    }
    assert set(agency.frame("from marts.chronic_now")["client_id"]) == {"mistyped", "left"}
    earlier = agency.frame("from features.client_timestep where not is_latest")
    assert set(earlier["status"]) == {"active", "inactive"}
