"""Stop a load that would overlook or erase an answer that always flags."""

from collections.abc import Collection, Sequence

from scoring.errors import PorchlightError
from scoring.load.survey.layout import Shared, SurveyLayout
from scoring.load.survey.questions import Option, Question
from scoring.load.survey.sheet import Cells, Sheet, code_of, is_number
from scoring.store.warehouse import Warehouse

_PLAIN_NO = {"0", "n", "no", "false", "never", "none", "not at all"}
_MOST_SHOWN = 5


def mark_flags(question: Question, codes: Sequence[str], file_name: str) -> None:
    for code in codes:
        options = question.options_among([code])
        if not options or code in question.missing:
            raise PorchlightError(
                f"{file_name}: '{code}' cannot be an answer to '{question.header}', so it would "
                "flag nobody. Check the layout's `always_flag` and `missing`."
            )
        for option in options:
            option.always_flags = True


def check_every_answer_is_placed(
    question: Question, cells: Cells, harmless: Sequence[str], sheet: Sheet
) -> None:
    """Only the team can say whether "Yes, last week" or an unexplained 2 is a disclosure."""
    others = [each for each in question.options if not each.always_flags]
    # Of two bare codes, the layout has said which is yes.
    if question.kind == "coded" and len(others) == 1 and is_number(others[0].label):
        return
    placed = question.options_among(harmless)
    unplaced = [
        each for each in others if each not in placed and code_of(each.label) not in _PLAIN_NO
    ]
    if unplaced:
        shown = "; ".join(_name(each, question, cells, sheet) for each in unplaced[:_MOST_SHOWN])
        raise PorchlightError(
            f"{sheet.file_name}: '{cells.header}' has answers that could be disclosures: {shown}. "
            "List each in the layout, under `always_flag`, `does_not_flag` or `missing`."
        )


def _name(option: Option, question: Question, cells: Cells, sheet: Sheet) -> str:
    """Text is pointed at, since a message never quotes a cell."""
    if question.kind != "category":
        return f"code {code_of(option.code)}"
    rows = sheet.rows["row_number"].filter((question.read(cells)[0] == option.code)[cells.places])
    return f"that of row {rows[0]}" if len(rows) else f"'{option.label}'"


def check_flags_are_read(
    sheet: Sheet, layout: SurveyLayout, columns: Sequence[tuple[Question, Cells | None]]
) -> None:
    """For respondents, whom only the training layout's `always_flag` can flag."""
    for question, cells in columns:
        if question.always_flags and cells is None:
            raise PorchlightError(
                f"{sheet.file_name} lacks '{question.header}', so a disclosure there would be "
                "missed. Every form must ask it: add that column, or name the one that holds it "
                "under `questions` in a layout."
            )
        if any(each.always_flags for each in question.options_among(question.missing)):
            raise PorchlightError(
                f"`missing` lists an answer to '{question.header}' that always flags. Take it out."
            )
    recodings = {code_of(each.column): each for each in layout.questions.values()}
    by_name = {code_of(question.header): question for question, _ in columns}
    by_name |= {code_of(cells.header): question for question, cells in columns if cells}
    for name, codes in layout.always_flag.items():
        asked = by_name.get(code_of(name))
        recoding = recodings.get(code_of(name), Shared(column=name)).codes
        for code in codes:
            options = asked.options_among([recoding.get(code, code)]) if asked else []
            if not any(each.always_flags for each in options):
                raise PorchlightError(
                    f"The training layout does not flag '{code}' in '{name}', and it decides for "
                    "every form. Add it there and load the training file again, or map this "
                    "column to a question that flags, under `questions`."
                )


def check_none_erased(
    warehouse: Warehouse,
    known: Sequence[Question],
    kept: Sequence[Question | None],
    ids: Collection[str] | None = None,
) -> None:
    """`kept` has what each known question becomes: for these ids, or for all added respondents."""
    for position, (old, new) in enumerate(zip(known, kept, strict=True), start=1):
        if codes := _flagging(old) - _flagging(new):
            disclosed = warehouse.frame(
                "select respondent_id from raw.survey_answers "
                "where list_contains($codes, answers[$position]) and ($has_ids or not is_training)",
                codes=list(codes),
                position=position,
                has_ids=ids is not None,
            )
            if lost := {each for each in disclosed.to_series() if ids is None or each in ids}:
                raise PorchlightError(
                    f"This load would unflag {len(lost):,} who disclosed in '{old.header}', since "
                    "it has no answers there or flags other codes. Put that right, or use --force."
                )


def _flagging(question: Question | None) -> set[float]:
    return {each.code for each in question.options if each.always_flags} if question else set()
