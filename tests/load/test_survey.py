import gzip
import io

import numpy as np
import pandas as pd
import polars as pl
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.load.survey import blocks
from scoring.load.survey.reading import read_sheet

LAYOUT = "id: id\ntarget: {column: tried, positive: [1], negative: [0]}\n"
FLAGS_YES = LAYOUT + "always_flag: {now: ['Yes']}\n"
ADDING = {"switches": ["respondents"]}
PEOPLE = 30


def form(**columns):
    """Thirty rows. A short list of values repeats."""
    columns = {"id": range(1, PEOPLE + 1), "tried": [1, 0, 0], "mood": [0, 1, 2, 3], **columns}
    return pl.DataFrame({name: (list(each) * PEOPLE)[:PEOPLE] for name, each in columns.items()})


def load(loader, rows, extra="", **options):
    return str(loader.load("survey", rows.write_csv(), layout=LAYOUT + extra, **options))


def stored(loader, question, *, is_training=True):
    """A question's answers by id, as numbers or words."""
    return dict(
        loader.rows(
            f"""
            select respondent_id, if(kind = 'category', options.label, answers[position]::varchar)
            from raw.survey_answers cross join raw.survey_questions as questions
            left join raw.survey_options as options
                on options.question = questions.question and code = answers[position]
            where questions.question = '{question}' and is_training = {is_training}
            """
        )
    )


def questions(loader, column="role"):
    return dict(loader.rows(f"select question, {column} from raw.survey_questions"))


def options(loader, question):
    return loader.rows(f"select code, label from raw.survey_options where question = '{question}'")


@pytest.mark.parametrize("kind", ["tsv", "gzip", "xlsx", "sav", "dta"])
def test_every_format_gives_the_same_answers(loader, tmp_path, kind):
    rows = form(weight=[61.5, None, 70.0], slept=["Street", "Shelter"])
    load(loader, rows)
    expected = [stored(loader, name) for name in ("mood", "weight", "slept")]
    assert [each["1"] for each in expected] == ["0.0", "61.5", "Street"]
    if kind in {"sav", "dta"}:
        write = getattr(pyreadstat, f"write_{kind}")
        write(
            pd.DataFrame(rows.to_dict(as_series=False)),
            str(tmp_path / "file"),
            column_labels={"mood": "Felt low"},
            variable_value_labels={"mood": {0: "Never", 1: "Seldom", 2: "Often", 3: "Always"}},
        )
        content = (tmp_path / "file").read_bytes()
    elif kind == "xlsx":
        rows.write_excel(buffer := io.BytesIO())
        content = buffer.getvalue()
    else:
        content = rows.write_csv(separator="\t").encode()
        content = gzip.compress(content) if kind == "gzip" else content
    loader.load("survey", content, layout=LAYOUT)
    assert [stored(loader, name) for name in ("mood", "weight", "slept")] == expected
    if kind in {"sav", "dta"}:
        assert questions(loader, "label")["mood"] == "Felt low"
        assert options(loader, "mood")[2] == (2, "Often")
        assert "damaged" in loader.refusal("survey", content[:400], layout=LAYOUT)


cells = st.sampled_from(["", "1", "2", "10", "a", "a,b", 'say "x"', "two\nlines"])


@settings(max_examples=15)
@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=90), st.integers(60, 300))
def test_reading_in_blocks_changes_nothing(tmp_path_factory, answers, size):
    path = tmp_path_factory.mktemp("blocks") / "wide.csv"
    rows = pl.DataFrame(answers, ["a", "b"], orient="row").with_row_index("id").with_columns(c=1)
    path.write_text("A title\n" + rows.write_csv())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("scoring.load.large_text.BLOCK_BYTES", size)
        sheet = read_sheet(path, ["id", "a"], sheet=None)
    assert sheet.rows["row_number"].to_list() == list(range(3, len(rows) + 3))
    for name in "ab":
        column = sheet.need(name)
        expected = [" ".join(text.split()) or None for text in rows[name]]
        assert [column.texts[at] for at in column.places] == expected


def test_statistics_files_are_read_in_blocks_too(loader, tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_CELLS", 21)
    rows = form(mood=range(PEOPLE // 2))
    pyreadstat.write_sav(pd.DataFrame(rows.to_dict(as_series=False)), str(tmp_path / "file"))
    loader.load("survey", (tmp_path / "file").read_bytes(), layout=LAYOUT)
    assert stored(loader, "mood") == {str(id_): f"{mood}.0" for id_, _, mood in rows.rows()}


def test_missing_codes_go_by_file_or_by_column(loader):
    rows = form(mood=[1, 9, 2], nights=[9, 99, 3], huge=["1.79769313486232e+308", ".", "4"])
    load(loader, rows, 'missing: {"*": [9], nights: [99]}')
    for name, expected in [
        ("mood", ["1.0", None, "2.0"]),
        ("nights", ["9.0", None, "3.0"]),
        ("huge", [None, None, "4.0"]),
    ]:
        assert [stored(loader, name)[id_] for id_ in "123"] == expected
    assert "9" in stored(loader, "mood")


@pytest.mark.parametrize(("weight", "income"), [("61,5", "1.300"), ("61.5", "1,300")])
def test_a_files_decimal_mark_says_which_mark_groups_thousands(loader, weight, income):
    load(loader, form(weight=[weight, "70"], income=[income, "900"]))
    assert (stored(loader, "weight")["1"], stored(loader, "income")["1"]) == ("61.5", "1300.0")


def test_labels_come_from_a_codebook(loader, tmp_path):
    (tmp_path / "labels.csv").write_text(
        'column,value,label\nmood,,"Low (0=No, 1= A bit (or so), 2=Very, 3=Always"\n'
        "pet,,Has a pet\npet,1,Yes\npet,2,No\n"
    )
    load(loader, form(pet=[1, 2]), "labels: labels.csv")
    assert questions(loader, "label")["mood"] == "Low"
    assert options(loader, "mood")[:2] == [(0, "No"), (1, "A bit (or so)")]
    assert options(loader, "pet") == [(1, "Yes"), (2, "No")]


def test_what_could_point_to_a_person_is_listed_and_never_stored(loader):
    each = range(PEOPLE)
    personal = {
        "KeyWorkerName": ["Quill", "Vane"],
        "q1": [f"quill{n}@example.org" for n in each],
        "q2": [f"0161 496 {1000 + n}" for n in each],
        "q3": ["03/04/1980", "1990-05-06"],
        "q4": [700100 + 37 * n for n in each],
        "q5": [f"Quill told us a story, number {n}" for n in each],
        "q6": [45353, 45360, 45371],
        "q9": ["Ring Quill on 07700 900123", "None"],
        "zip": [10001, 10002],
        "hiv_test": [0, 1],
    }
    honest = {
        "Do you have a phone?": ["Yes", "No"],
        "days_since_date": range(15),
        "income": [n * n * 13 for n in each],
        "slept": ["Street"] * 29 + ["At Quill's"],
    }
    printed = load(loader, form(**personal, **honest, gender=["M", "F"], suicidal=[0, 1]))
    left_out = " ".join(line for line in printed.splitlines() if line.startswith("Left out"))
    assert all(name in left_out for name in personal)
    roles = questions(loader)
    inputs = {"mood", "Do_you_have_a_phone", "days_since_date", "income", "slept", "suicidal"}
    assert {name for name in roles if roles[name] == "input"} == inputs
    assert (roles["gender"], questions(loader, "feature_group")["suicidal"]) == (
        "audit",
        "ideation",
    )
    assert stored(loader, "slept")["30"] == "(other)"
    assert "Quill" not in printed + str(loader.rows("from raw.survey_options"))
    load(loader, form(**personal), "include: [zip]")
    assert questions(loader)["zip"] == "input"


@pytest.mark.parametrize(
    ("rows", "layout", "message"),
    [
        (form(), LAYOUT + "exclude: [mod]", "Did you mean 'mood'"),
        (form(), LAYOUT + "exclude: [mood]\naudit: [mood]", "under both"),
        (form(), LAYOUT + "exclude: [mood]", "no question to use"),
        (form(), LAYOUT + "always_flag: {mood: [often]}", "would flag nobody"),
        (form(now=["No", "Yes"]), LAYOUT + "always_flag: {now: [2]}", "could be disclosures"),
        (form(now=["No", "Y", "Yes"]), FLAGS_YES, "that of row 3"),
        (form(now=["No"] * 28 + ["Yes", "Yes, last week"]), FLAGS_YES, "that of row 31"),
        (form(now=[None, "Yes, last week"]), FLAGS_YES, "could be disclosures"),
        (form(now=[0, 1, 2]), LAYOUT + "always_flag: {now: [1]}", "disclosures: code 2."),
        (form(id=[f"Sam Quil{'l' * n}" for n in range(PEOPLE)]), LAYOUT, "ids are published"),
        (form(id=[f"000-12-34{n:02}" for n in range(PEOPLE)]), LAYOUT, "ids are published"),
        (form(), None, "no column 'target'"),
        (form(tried=[1, 2]), LAYOUT, "no row has a `negative` code"),
        (form(id=[1, 2, 3, 4, 5]), LAYOUT, "row 7, column 'id': an earlier row has this id"),
        (form(id=[f"{n}@example.org" for n in range(PEOPLE)]), LAYOUT, "ids are published"),
        (form(Mood=[5, 6]), LAYOUT, "different columns named 'Mood'"),
    ],
)
def test_a_bad_file_or_layout_is_refused(loader, rows, layout, message):
    assert message in loader.refusal("survey", rows.write_csv(), layout=layout)


def test_a_closing_markdown_fence_is_no_respondent(loader):
    load(loader, form())
    loader.load("survey", "```csv\nid,mood\n101,2\n102,3\n```\n", layout=LAYOUT, **ADDING)
    added = loader.rows("select respondent_id from raw.survey_respondents where not is_training")
    assert sorted(added) == [("101",), ("102",)]


def test_respondents_merge_by_id_and_outlive_a_new_questionnaire(loader):
    load(loader, form(now=[0, 0, 1], slept=["Street", "Shelter"]), "always_flag: {now: [1]}")
    training = stored(loader, "mood")

    def add(text):
        return str(loader.load("survey", text, **ADDING))

    add("id,slept,mood,name,now\nA,street,1,Quill,\nB,Shelter,2,Vane,0\n")
    assert "2 (1 new)" in add("ID,MOOD,now\nB,3,1\n7,0,0\n")
    assert stored(loader, "mood") == training
    assert stored(loader, "mood", is_training=False) == {"A": "1.0", "B": "3.0", "7": "0.0"}
    for text, message in [
        ("id,mood,now\nC,1,y\n", "could be a disclosure"),
        ("id,mood,now\nC,1,0\n,1,1\n", "row 3"),
        ("mood,now\n1,1\n", "no column 'id'"),
    ]:
        assert message in loader.refusal("survey", text, **ADDING)

    load(
        loader,
        form(extra=[1, 2], slept=["Street", "Car"]).select("extra", pl.exclude("extra")),
        force=True,
    )
    assert stored(loader, "mood", is_training=False)["B"] == "3.0"
    assert stored(loader, "slept", is_training=False)["A"] == "Street"
    assert set(stored(loader, "extra", is_training=False).values()) == {None}


def test_no_load_overlooks_or_erases_a_disclosure(loader):
    flag = "always_flag: {low_now: [1]}"
    load(loader, form(low_now=[0, 0, 1], q1_1=[0, 1]), flag)
    loader.load("survey", "id,Q11,Low Now\nA,1,1\n", layout=flag, **ADDING)
    assert stored(loader, "q1_1", is_training=False) == {"A": None}
    mapping = "questions: {low_now: {column: N, codes: {a: 1, b: 0}}}"
    for text, layout, message in [
        ("id,mood\nB,1\n", None, "lacks 'low_now'"),
        ("id,low_now,plan\nB,0,1\n", "always_flag: {plan: [1]}", "does not flag '1' in 'plan'"),
        ("id,N\nB,b\n", mapping + "\nalways_flag: {N: [a, b]}", "does not flag 'b' in 'N'"),
        ("id,low_now\nB,1\n", "missing: [1]", "`missing` lists an answer"),
        ("id,mood,N\nB,1,c\n", mapping, "could be a disclosure"),
        ("id,mood,low_now\nA,1,\n3,1,\n4,1,\n", None, "would unflag 2"),
    ]:
        assert message in loader.refusal("survey", text, layout=layout, **ADDING)

    in_words = form(low_now=["No", "Yes"]).write_csv()
    for extra in ("", "always_flag: {low_now: ['Yes']}"):
        assert "would unflag 1" in loader.refusal("survey", in_words, layout=LAYOUT + extra)
    load(loader, form(LOW_NOW=[0, 0, 1]), flag)
    assert stored(loader, "LOW_NOW", is_training=False) == {"A": "1.0"}


@pytest.mark.parametrize(
    ("answers", "layout"),
    [
        ([2, 1], "always_flag: {now: [1]}"),
        (["Not at all", "Often", "Once"], "always_flag: {now: often}\ndoes_not_flag: {now: once}"),
        ([0, 3, 1, 9], "always_flag: {now: [3]}\ndoes_not_flag: {now: [1]}\nmissing: [9]"),
    ],
)
def test_a_question_that_flags_loads_once_every_answer_is_placed(loader, answers, layout):
    load(loader, form(now=answers), layout)
    assert loader.rows("select label from raw.survey_options where always_flags") == [
        (str(answers[1]),)
    ]


@pytest.mark.parametrize("row", [",1,2,Yes", "31,1,2,Yes,and more"])
def test_no_training_row_is_set_aside_where_it_could_disclose(loader, row):
    text = form(now=["No", "Yes"]).write_csv() + row + "\n"
    assert "row 32" in loader.refusal("survey", text, layout=FLAGS_YES)
    assert loader.load("survey", text, layout=LAYOUT).rows_set_aside == 1


def test_an_undeclared_code_is_no_answer_but_a_high_count_is(loader):
    load(loader, form(nights=range(15), slept=["Street"] * 29 + ["A shed"]))
    given = {"a": 99, "b": -1, "c": 5000, "d": 9, "e": 40}
    rows = pl.DataFrame({"id": list(given), "nights": given.values(), "slept": "99"})
    summary = loader.load("survey", rows.write_csv(), **ADDING)
    assert "3  far from every training answer to 'nights'" in str(summary)
    assert stored(loader, "nights", is_training=False) == dict.fromkeys("abc") | {
        "d": "9.0",
        "e": "40.0",
    }
    assert set(stored(loader, "slept", is_training=False).values()) == {None}


def test_a_new_questionnaire_replaces_the_last_unless_it_looks_partial(loader):
    load(loader, form())
    assert "--force" in loader.refusal("survey", form()[:20].write_csv(), layout=LAYOUT)
    load(loader, form()[:20], force=True)
    assert len(stored(loader, "mood")) == 20


def test_a_made_up_id_never_passes_to_someone_else(loader):
    layout = LAYOUT.removeprefix("id: id\n")
    rows = form(mood=np.arange(PEOPLE) / 2).drop("id")
    loader.load("survey", rows.write_csv(), layout=layout)
    first = stored(loader, "mood")
    loader.load("survey", pl.concat([rows, rows[:2]]).write_csv(), layout=layout)
    assert stored(loader, "mood").items() > first.items()
    loader.load("survey", rows.reverse().write_csv(), layout=layout, force=True)
    assert not stored(loader, "mood").keys() & first.keys()


def test_a_second_survey_keeps_only_its_mapped_questions(loader):
    load(loader, form(pet=[0, 1], nights=range(15)))
    second = "T,P,N,mood\n1,1,3,1\n2,2,97,1\n2,94,5,1\n"
    layout = (
        "target: {column: T, positive: [1], negative: [2]}\nmissing: [97]\n"
        "questions: {pet: {column: P, codes: {1: 1, 2: 0}}, nights: N}"
    )
    loader.load("survey", second, layout=layout, switches=["validation"])
    assert loader.rows("from raw.survey_validation") == [
        (2, [1, 3, 1]),
        (3, [0, None, 2]),
        (4, [None, 5, 2]),
    ]
    assert len(stored(loader, "mood")) == PEOPLE
    wrong = layout.replace("2: 0", "2: 5")
    assert "not an answer" in loader.refusal(
        "survey", second, layout=wrong, switches=["validation"]
    )
