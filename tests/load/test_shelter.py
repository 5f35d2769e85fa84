import shutil
from datetime import date, datetime

import pytest

from scoring.errors import PorchlightError
from scoring.load.load import load_source
from scoring.settings.workspace import Settings, Shelter, Workspace
from scoring.store.schema import stored_tables
from tests.hmis_export import FILES, FY2022, write_hmis

HEADER = "ClientID,ServiceType,DateStart,DateEnd"


def stays(clients, day="2024-03-13"):
    return HEADER + "\n" + "".join(f"{client},Stay,{day} 20:00,\n" for client in clients)


def load(loader, source, path, shelter=None, **options):
    workspace = Workspace(loader.folder, Settings(shelter=Shelter(**shelter or {})))
    return load_source(workspace, loader.warehouse, source, path, **options)


def load_hifis(loader, text, **shelter):
    (loader.folder / "hifis.csv").write_text(text, encoding="utf-8")
    return load(loader, "hifis", loader.folder / "hifis.csv", shelter)


def load_hmis(loader, shelter=None, **changes):
    return load(loader, "hmis", write_hmis(loader.folder / "hmis", **changes), shelter)


def stored(loader):
    """Every raw table that holds people."""
    tables = [table for table in stored_tables() if table.meta.get("entity") == "client_id"]
    return {str(table): loader.rows(f"from {table}") for table in tables}


def clients(loader, source="hifis"):
    return [row[0] for row in loader.rows(f"select client_id from raw.{source}_clients")]


def test_hifis_as_a_windows_tool_saves_it(loader):
    summary = load_hifis(
        loader,
        f"""{HEADER},FamilyID,DOB,MonthlyAmount,LifeEvent,OtherMedications,EyeColour
007,Stay,13/03/2024 8:00:00 PM,NULL,1,05/04/55,NULL,NULL,NULL,Hazel
007,Stay,13/03/2024 8:00:00 PM,NULL,2,05/04/55,NULL,NULL,NULL,Hazel
007,Income,01/04/2024,NULL,1,05/04/55,"$1,200",NULL,NULL,Hazel
007,Life Events,01/04/1985,NULL,1,05/04/55,NULL,Left home,NULL,Hazel
007,Medications,01/04/2024,NULL,1,05/04/55,NULL,NULL,Insulin,Hazel
8,Food Bank,01/02/2024,01/02/2024,NULL,unknown,NULL,NULL,NULL,NULL
""",
    )
    assert (summary.from_on, summary.through_on) == (date(2024, 2, 1), date(2024, 3, 13))
    assert loader.rows("select client_id, born_on from raw.hifis_clients") == [
        ("007", date(1955, 4, 5)),
        ("8", None),
    ]
    assert loader.rows(
        "select service_type, started_at, monthly_income from raw.hifis_records"
    ) == [
        ("food bank", datetime(2024, 2, 1), None),
        ("income", datetime(2024, 4, 1), 1200),
        ("life events", datetime(1985, 4, 1), None),
        ("stay", datetime(2024, 3, 13, 20), None),
    ]
    assert len(loader.rows("from raw.hifis_families")) == 2
    assert "unreadable in 'DOB'" in str(summary)
    assert not any(word in str(stored(loader)) for word in ("Insulin", "Hazel"))


@pytest.mark.parametrize("service", ["Medications", "HIV clinic"])
def test_an_export_of_nothing_that_is_stored_is_refused(loader, service):
    assert "Export shelter stays" in loader.refusal("hifis", f"{HEADER}\n1,{service},2024-03-13,\n")


def test_one_declined_row_leaves_the_whole_client_out(loader):
    rows = ["1,Stay,2024-03-13,,Explicit", "2,Stay,2024-03-13,,Explicit"]
    declined = "2,Stay,2024-03-14,,DECLINED - Anonymous"
    load_hifis(loader, "\n".join([f"{HEADER},ConsentType", *rows, declined, ""]))
    assert clients(loader) == ["1"]
    only = f"{HEADER},ConsentType\n{declined}\n"
    assert "every client declined" in loader.refusal("hifis", only)


@pytest.mark.parametrize(
    "listed", ["7\r\nab9\r\n", "\ufeffClient ID\n007\n\n AB9 ", "Note;ClientID\n1;7.0\nasked;AB9\n"]
)
def test_the_exclusion_list_as_people_type_it(loader, listed):
    (loader.folder / "out.csv").write_text(listed, encoding="utf-8")
    summary = load_hifis(loader, stays(["1", "007", "AB9"]), exclusion_list="out.csv")
    assert clients(loader) == ["1"]
    assert "lists 2 ids, and 2 of them matched" in str(summary)


@pytest.mark.parametrize(
    ("listed", "problem"),
    [(None, "there is no file"), ("1,2\n", "several columns"), ("1 2\n", "not one whole id")],
)
def test_a_doubtful_exclusion_list_stops_the_load(loader, listed, problem):
    if listed:
        (loader.folder / "out.csv").write_text(listed)
    with pytest.raises(PorchlightError, match=problem):
        load_hifis(loader, stays("123"), exclusion_list="out.csv")
    assert clients(loader) == []


def test_hifis_keeps_hiv_and_domestic_violence_only_when_asked(loader):
    text = f"""{HEADER},ReasonForService,HealthIssue,ContributingFactor
1,Stay,2024-03-13,,Fleeing Abuse,,
1,HealthIssues,2024-03-13,,,HIV/AIDS,
1,HealthIssues,2024-03-13,,,Hives,
1,HealthIssues,2024-03-13,,,Hearing aids,
1,Contributing Factor,2024-03-13,,,,Abuse - Partner
1,Contributing Factor,2024-03-13,,,,Substance Abuse
"""
    words = (
        "select coalesce(service_reason, health_issue, contributing_factor) from raw.hifis_records"
    )
    load_hifis(loader, text)
    assert loader.rows(words) == [("Hearing aids",), ("Hives",), ("Substance Abuse",), (None,)]
    load_hifis(loader, text, keep_hiv_status=True, keep_domestic_violence=True)
    assert len([word for (word,) in loader.rows(words) if word]) == 6


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (stays(range(30)), "lacks 10 of the 40 stored clients"),
        (stays(range(100, 140)), "lacks 40 of the 40"),
        (stays(range(40), "2024-01-13"), "runs through 2024-01-13"),
    ],
)
def test_a_smaller_or_older_snapshot_needs_force(loader, text, problem):
    loader.load("hifis", stays(range(40)))
    before = stored(loader)
    assert problem in loader.refusal("hifis", text)
    assert stored(loader) == before
    loader.load("hifis", text, force=True)
    assert len(clients(loader)) == text.count("Stay")


def test_a_snapshot_with_far_fewer_records_needs_force(loader):
    meals = "".join(f"1,Food Bank,2024-02-{day},\n" for day in range(13, 25))
    loader.load("hifis", stays("12") + meals)
    assert "has 2 rows for raw.hifis_records" in loader.refusal("hifis", stays("12"))


def test_many_exclusions_are_no_sign_of_a_partial_snapshot(loader):
    loader.load("hifis", stays(range(40)))
    (loader.folder / "out.csv").write_text("\n".join(map(str, range(20))))
    assert "20 who withdrew" in str(load_hifis(loader, stays(range(40)), exclusion_list="out.csv"))


def test_a_workspace_holds_one_shelter_system(loader):
    load_hmis(loader)
    assert "needs a workspace of its own" in loader.refusal("hifis", stays("1"))


def test_hmis_versions_and_zips_load_alike(loader):
    summary = load_hmis(loader)
    expected = stored(loader)
    assert (summary.from_on, summary.through_on) == (date(2020, 2, 1), date(2023, 6, 30))
    assert summary.layout == "FY2024"
    lower_case = {"Exit": FILES["Exit"].lower()}
    assert load_hmis(loader, **FY2022, **lower_case).layout == "FY2022"
    assert stored(loader) == expected
    archive = shutil.make_archive(loader.folder / "export", "zip", loader.folder, "hmis")
    load(loader, "hmis", loader.folder / archive)
    assert stored(loader) == expected


def test_fy2026_has_sex_in_place_of_gender(loader):
    assert (
        load_hmis(loader, Client=FILES["Client"].replace("Woman,Man", "x,Sex")).layout == "FY2026"
    )
    genders = dict(loader.rows("select client_id, gender from raw.hmis_clients"))
    assert (genders["early"], genders["nightly"], genders["rented"]) == ("Male", "Female", None)


def test_hmis_stores_nothing_that_names_or_exposes_a_person(loader):
    def answers():
        return loader.rows("select question, code from raw.hmis_answers")

    (loader.folder / "out.csv").write_text("head")
    load_hmis(loader, {"exclusion_list": "out.csv"})
    for word in ("Zebedee", "Quill", "78051120", "deleted", "head", "Rose House", "426", "143"):
        assert word not in str(stored(loader))
    assert answers() == [("disability", 9)]
    load_hmis(loader, {"keep_hiv_status": True, "keep_domestic_violence": True})
    assert answers() == [("disability", 8), ("disability", 9), ("domestic_violence", 1)]


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"Exit": None}, "has no Exit.csv"),
        ({"Exit": FILES["Exit"].replace("ExitDate", "Left")}, "no column 'ExitDate'"),
        ({"Export": FILES["Export"].replace("E,", "F,")}, "no row with the ExportID"),
        ({"Export": FILES["Export"].replace("31,2", "31,1")}, "only changes"),
        ({"Client": "PersonalID\nearly\n"}, "an id that Client.csv lacks"),
        ({"Client": "PersonalID\n"}, "an id that Client.csv lacks"),
        ({"Exit": FILES["Exit"].replace("2023-02-01", "soon")}, "Exit.csv, row 4"),
    ],
)
def test_a_faulty_hmis_export_is_refused(loader, changes, problem):
    with pytest.raises(PorchlightError, match=problem):
        load_hmis(loader, **changes)
    assert clients(loader, "hmis") == []


def test_exits_that_match_no_enrollment_are_refused_or_reported(loader):
    header = "EnrollmentID,PersonalID,ExitDate,Destination\n"
    stray = "004,died,2023-02-01,24\n"
    with pytest.raises(PorchlightError, match=r"Exit\.csv, row 2, .* Enrollment\.csv lacks"):
        load_hmis(loader, Exit=header + stray)
    summary = load_hmis(loader, Exit=header + stray + "1,early,2020-02-01,116\n" * 30)
    assert summary.rows_set_aside == 1


@pytest.mark.parametrize("consent", ["Withdrawn", "Consent revoked", "Refusé", "Retiré"])
def test_consent_that_was_taken_back_leaves_the_client_out(loader, consent):
    load_hifis(
        loader,
        f"{HEADER},ConsentType\n1,Stay,2024-03-13,,Inherited\n2,Stay,2024-03-13,,{consent}\n",
    )
    assert clients(loader) == ["1"]


def test_a_mistyped_year_does_not_move_the_span(loader):
    typos = "1,Stay,2004-03-13 20:00,\n2,Food Bank,2014-03-13,\n3,Stay,1924-03-13,\n"
    summary = load_hifis(loader, stays(range(300)) + typos)
    assert summary.from_on == date(2024, 3, 13)
    assert "which do not move the span: 2." in str(summary)
    many = "".join(f"{client},Food Bank,2023-03-13,\n" for client in range(9))
    assert load_hifis(loader, stays(range(300)) + typos + many).from_on == date(2023, 3, 13)


def test_skipped_times_in_two_columns_are_one_note(loader):
    loader.timezone = "America/Toronto"
    rows = "1,Stay,2024-03-10 02:30,2024-03-11 08:00\n2,Stay,2024-03-09 20:00,2024-03-10 02:30\n"
    [note] = loader.load("hifis", f"{HEADER}\n{rows}").notes
    assert note.first_rows == (2, 3)


def test_a_placeholder_end_leaves_the_stay_open(loader):
    load_hifis(loader, f"{HEADER}\n1,Stay,2024-03-13,1900-01-01 00:00:00\n")
    assert loader.rows("select ended_at from raw.hifis_records") == [(None,)]


def test_contact_details_in_hifis_wordings_are_blanked(loader):
    load_hifis(loader, f"{HEADER},ReasonForService\n1,Stay,2024-03-13,,Evicted 519-555-0134\n")
    assert loader.rows("select service_reason from raw.hifis_records") == [("Evicted",)]


def test_an_export_that_lost_every_exit_is_refused(loader):
    endless = stays(range(30), "2023-03-13") + "30,Stay,2024-03-13 20:00,\n"
    assert "no end for any shelter stay, though 30 began" in loader.refusal("hifis", endless)
    enrollments = "".join(f"old{n},early,beds,2020-03-01,,,,,,E\n" for n in range(30))
    with pytest.raises(PorchlightError, match=r"Exit\.csv gives no end"):
        load_hmis(
            loader,
            Enrollment=FILES["Enrollment"] + enrollments,
            Exit="EnrollmentID,PersonalID,ExitDate,Destination\n",
        )


def test_old_birth_dates_as_spreadsheet_serials(loader):
    births = {"a": "18264", "b": "9133.0", "c": "1950"}
    rows = "".join(f"{client},Stay,45364.5,,{born}\n" for client, born in births.items())
    load_hifis(loader, f"{HEADER},DOB\n{rows}")
    assert loader.rows("select client_id, born_on from raw.hifis_clients") == [
        ("a", date(1950, 1, 1)),
        ("b", date(1925, 1, 1)),
        ("c", None),
    ]


@pytest.mark.parametrize(
    "total", ["Total,,,,,,,,,", "Grand total:,,,,,3,3,5,1,", "TOTAL (10 rows)"]
)
def test_a_total_row_is_nobody(loader, total):
    load_hmis(loader)
    expected = stored(loader)
    assert load_hmis(loader, Client=f"{FILES['Client']}{total}\n").rows_set_aside == 0
    assert stored(loader) == expected
