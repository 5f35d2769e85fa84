import csv

import openpyxl

TEXTS = [
    "=1+1",
    "+44 20",
    "-2",
    "@SUM(A1)",
    "{=A1}",
    " =2",
    "http://example.org",
    "007",
    'Zoë, "x"\ny',
]


def sheet_rows(path):
    headers, *rows = openpyxl.load_workbook(path)["List"].rows
    return [dict(zip((each.value for each in headers), row, strict=True)) for row in rows]


def test_an_export_is_the_published_list_without_private_columns(shelter):
    listed = shelter.published("from marts.chronic_at_risk")
    assert f"Wrote {len(listed)} rows" in shelter.score("export", "chronic")
    rows = sheet_rows(*(shelter.root / "exports").glob("chronic-*.xlsx"))
    assert list(rows[0]) == listed.columns
    assert "shelter" not in rows[0]
    assert [row["client_id"].value for row in rows] == listed["client_id"].to_list()

    shelter.score("export", "chronic", "--list", "chronic_now", "--private", "-o", "now.xlsx")
    expected = shelter.frame("select client_id, shelter from marts.chronic_now").rows()
    rows = sheet_rows(shelter.root / "now.xlsx")
    assert [(row["client_id"].value, row["shelter"].value) for row in rows] == expected
    assert (shelter.root / "now.xlsx").stat().st_mode & 0o077 == 0


def test_users_text_stays_text(scored):
    with scored.warehouse() as warehouse:
        warehouse.execute(
            "update features.alerts set location_text = $texts[1 + (hash(alert_id) % $count)::int]",
            texts=TEXTS,
            count=len(TEXTS),
        )
    for name in ("list.xlsx", "list.csv"):
        scored.score("export", "alert_referral", "--private", "-o", name)

    cells = [row["location_text"] for row in sheet_rows(scored.root / "list.xlsx")]
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}
    assert {cell.value for cell in cells} == set(TEXTS)
    with (scored.root / "list.csv").open(encoding="utf-8-sig", newline="") as file:
        written = {row["location_text"] for row in csv.DictReader(file)}
    assert written == {"'=1+1", "'+44 20", "'-2", "'@SUM(A1)", "{=A1}", "' =2", *TEXTS[6:]}


def test_mistakes_are_named(scored):
    for arguments, message in {
        ("alert_fuond",): "Did you mean 'alert_found'?",
        ("chronic",): "has no list yet",
        ("alert_found", "-o", "list.pdf"): "must end in .xlsx or .csv",
        ("alert_found", "--list", "queue"): "has no list 'queue'",
        ("alert_found", "--private", "-o", "published/x.csv"): "cannot go in published/",
    }.items():
        assert message in scored.score("export", *arguments, code=1)
