"""Stop a load that would overlook or erase an answer that always flags."""

from collections.abc import Collection, Sequence
from difflib import get_close_matches

from scoring.errors import PorchlightError
from scoring.load.survey.personal import is_about_suicide
from scoring.load.survey.questions import Question
from scoring.load.survey.sheet import Cells, code_of, is_number
from scoring.load.table import header_key
from scoring.store.warehouse import Warehouse

_YES = {"1", "y", "yes", "true"}


def check_flag_codes(question: Question, cells: Cells, file_name: str) -> None:
    """Any code can be made an option of a text question, even one that its file never uses."""
    if question.kind != "category" or not question.always_flags:
        return
    given = {code for code, count in zip(cells.codes, cells.counts(), strict=True) if count}
    flagging = {code_of(each.label) for each in question.options if each.always_flags}
    others = {code_of(each.label) for each in question.options} - flagging
    is_other_coding = not given & flagging and any(map(is_number, flagging))
    if is_other_coding or (flagging & _YES and others & _YES):
        raise PorchlightError(
            f"{file_name}: '{cells.header}' has answers in words that `always_flag` does not "
            "list, and they could be disclosures. List each spelling there, in quotes."
        )


def check_not_renamed(question: Question, unused: Sequence[Cells], file_name: str) -> None:
    """For a question that always flags, and that the file seems to lack."""
    names = [header_key(question.header), header_key(question.label)]
    for cells in unused:
        if is_about_suicide(cells) or get_close_matches(header_key(cells.header), names, 1, 0.8):
            raise PorchlightError(
                f"{file_name} lacks '{question.header}', but '{cells.header}' could hold its "
                "disclosures. Rename that column, map it under `questions`, or remove it."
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
                    "it lacks that question or flags other codes. Put that right, or use --force."
                )


def _flagging(question: Question | None) -> set[float]:
    return {each.code for each in question.options if each.always_flags} if question else set()
