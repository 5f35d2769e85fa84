"""Find the training questions in another file: new respondents', or a second survey's."""

import re
from dataclasses import replace

import numpy as np

from scoring.errors import PorchlightError, suggest
from scoring.load.survey.codebook import Codebook, mark_target, missing_codes
from scoring.load.survey.disclosures import check_flags_are_read
from scoring.load.survey.layout import Shared, SurveyLayout
from scoring.load.survey.questions import Question, describe
from scoring.load.survey.sheet import Cells, Sheet, code_of, is_number
from scoring.load.table import header_key


def respondents_codebook(sheet: Sheet, layout: SurveyLayout, known: list[Question]) -> Codebook:
    """Every training question, in its stored position. The file may lack most of them."""
    mapped = _mapped(sheet, layout, known, is_screened=True)
    missing, book = missing_codes(sheet, layout), Codebook()
    by_name = {code_of(cells.header): cells for cells in sheet.columns}
    taken = {code_of(name) for each in known for name in (each.header, each.question)}
    spare = {_loosely(cells.header): cells for name, cells in by_name.items() if name not in taken}
    for question in known:
        names = (question.header, question.question)
        cells = mapped.get(question.question) or next(
            filter(None, (by_name.get(code_of(name)) for name in names)),
            spare.pop(_loosely(question.header), None),
        )
        if question.role == "private":
            cells = None
        own = missing[cells.header] if cells and not _is_recoded(cells, sheet) else []
        book.add(replace(question, missing=[*question.missing, *own]), cells)

    found = sum(cells is not None for cells in book.columns)
    if not found:
        raise PorchlightError(
            f"{sheet.file_name} has none of the training questionnaire's columns. Use the same "
            "headers, or map them under `questions` in a layout."
        )
    book.remarks.append(f"Questions found: {found:,}. Other columns are not stored.")
    check_flags_are_read(sheet, layout, list(zip(book.questions, book.columns, strict=True)))
    return book


def _loosely(header: str) -> str:
    """Without case, spacing or punctuation, except between digits: Q11 is not Q1_1."""
    return ".".join(map(header_key, re.split(r"(?<=\d)[\W_]+(?=\d)", header)))


def validation_codebook(sheet: Sheet, layout: SurveyLayout, known: list[Question]) -> Codebook:
    """Only what is mapped: two surveys' Q1 are seldom the same question."""
    assert layout.target
    mapped, missing, book = _mapped(sheet, layout, known), missing_codes(sheet, layout), Codebook()
    target = sheet.need(layout.target.column)
    for question in known:
        if cells := mapped.get(question.question):
            if cells.header == target.header:
                raise PorchlightError(
                    f"'{target.header}' is the target, so it cannot be a question."
                )
            own = [] if _is_recoded(cells, sheet) else missing[cells.header]
            book.add(replace(question, missing=own), cells)
    book.remarks.append(f"Shared questions: {len(book.questions):,}. Other columns are not stored.")

    named = [*layout.target.positive, *layout.target.negative]
    question = describe("label", target, missing[target.header], named)
    question.role, question.feature_group = "private", "target"
    mark_target(question, target, layout.target, sheet.file_name)
    book.add(question, target)
    return book


def _mapped(
    sheet: Sheet, layout: SurveyLayout, known: list[Question], *, is_screened: bool = False
) -> dict[str, Cells]:
    usable = [each for each in known if each.role != "private"]
    by_name = {code_of(name): each for each in usable for name in (each.header, each.question)}
    mapped = {}
    for name, shared in layout.questions.items():
        if not (question := by_name.get(code_of(name))):
            hint = suggest(name, (each.header for each in usable))
            raise PorchlightError(
                f"`questions` names '{name}', which is no stored question. {hint}"
            )
        cells = sheet.need(shared.column)
        if is_screened and question.always_flags and shared.codes:
            listed = [*shared.codes, *missing_codes(sheet, layout)[cells.header]]
            if cells.counts()[cells.is_filled(listed)].any():
                raise PorchlightError(
                    f"{sheet.file_name}: '{cells.header}' has an answer that is under neither its "
                    "`codes` nor `missing`, and it could be a disclosure. Add it to one."
                )
        mapped[question.question] = _recoded(cells, shared, question) if shared.codes else cells
    return mapped


def _is_recoded(cells: Cells, sheet: Sheet) -> bool:
    """Recoding has dealt with the file's missing codes, and its results may look like them."""
    return cells is not sheet.find(cells.header)


def _recoded(cells: Cells, shared: Shared, question: Question) -> Cells:
    """A code that the mapping does not list is a missing answer."""
    texts: list[str | None] = [None] * len(cells.texts)
    numbers = np.full(len(texts), np.nan)
    for theirs, ours in shared.codes.items():
        number = float(ours) if is_number(ours) else np.nan
        if not question.options_among([ours]) and (question.kind != "number" or np.isnan(number)):
            hint = suggest(ours, (each.label for each in question.options))
            raise PorchlightError(f"'{ours}' is not an answer to '{question.header}'. {hint}")
        for at in np.flatnonzero(cells.is_among([theirs])):
            texts[at], numbers[at] = ours, number
    return Cells(cells.header, texts, numbers, cells.places)
