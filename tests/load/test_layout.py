import pytest

EXPORT = "Case ID,Opened,Category,Status Notes\n1,2024-01-01,Tents,Resolved: UNABLE to locate\n"
LAYOUT = """
columns: {alert_id: caseid, opened_at: opened, outcome: status_notes}
keep: {Category: [tents]}
values:
  outcome: {not_found: [unable to locate], found: [resolved]}
"""


def test_a_users_layout(loader):
    loader.load("alerts", EXPORT + "2,2024-01-01,Tents,Resolved\n3,never,Litter,\n", layout=LAYOUT)
    assert loader.alerts("outcome") == ["not_found", "found"]


def test_a_layout_without_columns_adds_to_the_built_in_one(loader):
    content = (
        "alert_id,datetime_opened,closed_date,outcome_internal\n"
        "1,2024-01-01,2024-01-02,Housed\n2,2024-01-01,2024-01-02,Person found\n"
    )
    summary = loader.load("alerts", content, layout="values: {outcome: {found: housed}}")
    assert loader.alerts("outcome") == ["found", "found"]
    assert summary.layout == "streetlink with layout.yml"


@pytest.mark.parametrize(
    ("layout", "problem"),
    [
        ("streetlnk", "Did you mean 'streetlink'?"),
        (LAYOUT.replace("opened_at", "opend_at"), "Did you mean 'opened_at'?"),
        (LAYOUT.replace("opened_at", "closed_at"), "must map opened_at"),
        (LAYOUT.replace("not_found", "notfound"), "Did you mean 'not_found'?"),
        (LAYOUT.replace("status_notes", "Status Note"), "Did you mean 'Status Notes'?"),
        (LAYOUT.replace("tents", "vans"), "no row passes"),
        (LAYOUT.replace("resolved", "yes"), "in quotes"),
        (LAYOUT + "timezone: London", "not a time zone"),
        (LAYOUT + "dateorder: dmy", "Did you mean 'date_order'?"),
    ],
)
def test_mistakes_in_a_layout(loader, layout, problem):
    assert problem in loader.refusal("alerts", EXPORT, layout=layout)


@pytest.mark.parametrize("id_header", ["alert_id", "Our ref"])
def test_a_file_that_fits_no_layout_gets_one_to_start_from(loader, id_header):
    content = f'{id_header},"Raised: ""when"" #1"\n7,2024-01-01\n'
    starter = loader.refusal("alerts", content).split("\n\n")[1]
    quoted = '"Raised: \\"when\\" #1"'
    assert quoted in starter
    loader.load("alerts", content, layout=starter.replace("_at: HEADER  ", f"_at: {quoted}  "))
    assert (loader.alerts("alert_id") == ["7"]) == (id_header == "alert_id")


def test_a_file_without_a_header_is_not_quoted(loader):
    assert "Marlowe" not in loader.refusal("alerts", "Marlowe,2024-01-01\nOkafor,2024-01-02\n")
