"""The three loads: a training questionnaire, respondents to score, and a survey to validate on."""

from collections.abc import Callable
from pathlib import Path

import polars as pl

from scoring.errors import PorchlightError
from scoring.load.records import Records
from scoring.load.source import Batch, Request, Source, Span
from scoring.load.survey.answers import identity, move_answers, read_answers, store_answers
from scoring.load.survey.codebook import Codebook, training_codebook
from scoring.load.survey.disclosures import check_none_erased
from scoring.load.survey.labels import add_labels
from scoring.load.survey.layout import SurveyLayout, Target, read_layout
from scoring.load.survey.matching import respondents_codebook, validation_codebook
from scoring.load.survey.questions import Question, store_questions, stored_questions
from scoring.load.survey.reading import read_sheet
from scoring.load.survey.respondents import MADE_IDS, PEOPLE, identify, people_after, whole_rows
from scoring.load.survey.stray_codes import blank_stray_codes
from scoring.load.times import today
from scoring.store.warehouse import Warehouse

_PLAIN_TARGET = Target(column="target", positive=["1"], negative=["0"])


def read(request: Request, warehouse: Warehouse) -> Batch:
    for option in request.options.keys() - {"respondents", "validation"}:
        raise PorchlightError(f"--{option.replace('_', '-')} does not apply to survey.")
    if len(request.options) > 1:
        raise PorchlightError("Give --respondents or --validation, not both.")
    layout, known = read_layout(request.layout), stored_questions(warehouse)
    if request.options and not known:
        raise PorchlightError(
            "Load the training questionnaire first: `score load survey FILE --layout LAYOUT`."
        )
    if "validation" in request.options:
        return _validation(request, warehouse, layout, known)
    if "respondents" in request.options:
        return _respondents(request, warehouse, layout, known)
    return _training(request, warehouse, layout, known)


def _training(
    request: Request, warehouse: Warehouse, layout: SurveyLayout, known: list[Question]
) -> Batch:
    if layout.questions:
        raise PorchlightError("A layout with `questions` needs --validation or --respondents.")
    target = layout.target or _PLAIN_TARGET
    sheet = read_sheet(request.path, [*layout.headers, target.column, "id"], sheet=layout.sheet)
    if not layout.target and not sheet.find(target.column):
        raise PorchlightError(
            f"{sheet.file_name} has no column 'target'. Name yours under `target` in a file given "
            "with --layout or, if these are people to score, use --respondents."
        )
    add_labels(sheet, layout.labels)
    ids = sheet.need(layout.id) if layout.id else sheet.find("id")
    records = identify(request, sheet, ids, is_strict=bool(layout.always_flag))
    book = training_codebook(sheet, layout, target, ids, request.workspace.settings.shelter)
    if ids is None:
        book.remarks.append("The layout has no `id`, so ids are made from each row and its number.")
    answers = read_answers(book, records)
    id_question = [Question("respondent_id", ids.header, "", "category", "key")] if ids else []
    if not request.force:
        successors = {identity(each): each for each in book.questions}
        check_none_erased(warehouse, known, [successors.get(identity(each)) for each in known])

    def write() -> None:
        warehouse.execute("delete from raw.survey_answers where is_training")
        move_answers(warehouse, known, book.questions)
        store_questions(warehouse, "training", [*book.questions, *id_question])
        keys = records.rows.select("respondent_id", is_training=True)
        store_answers(warehouse, "raw.survey_answers", keys, answers)

    people = people_after(warehouse, records, is_training=True, day=today(request.timezone))
    return _batch(request, records, book, people, write)


def _respondents(
    request: Request, warehouse: Warehouse, layout: SurveyLayout, known: list[Question]
) -> Batch:
    id_headers = [layout.id] if layout.id else [each.header for each in known if each.role == "key"]
    id_headers += ["id", "respondent_id"]
    known = [each for each in known if each.role != "key"]
    headers = [*id_headers, *layout.headers, *(each.header for each in known)]
    sheet = read_sheet(request.path, headers, sheet=layout.sheet)
    if not (ids := next(filter(None, map(sheet.find, id_headers)), None)):
        raise PorchlightError(
            f"{sheet.file_name} has no column '{id_headers[0]}'. Respondents are added by id: "
            "add that column, or name yours under `id` in a layout."
        )
    records = identify(request, sheet, ids, is_strict=True)
    book = respondents_codebook(sheet, layout, known)
    if not request.force:
        asked = [
            each if cells and cells.counts()[cells.is_filled(each.missing)].any() else None
            for each, cells in zip(book.questions, book.columns, strict=True)
        ]
        check_none_erased(warehouse, known, asked, set(records.rows["respondent_id"]))
    answers = read_answers(book, records)
    blank_stray_codes(warehouse, book.questions, answers, records)

    def write() -> int:
        new_ids = records.rows.select("respondent_id")
        with warehouse.view("new_ids", new_ids):
            replaced: int = warehouse.value(
                "delete from raw.survey_answers "
                "where not is_training and respondent_id in (from new_ids)"
            )
        store_answers(
            warehouse, "raw.survey_answers", new_ids.with_columns(is_training=False), answers
        )
        return len(new_ids) - replaced

    people = people_after(warehouse, records, is_training=False, day=today(request.timezone))
    return _batch(request, records, book, people, write)


def _validation(
    request: Request, warehouse: Warehouse, layout: SurveyLayout, known: list[Question]
) -> Batch:
    if not layout.target or not layout.questions:
        raise PorchlightError("--validation needs a --layout with `target` and `questions`.")
    sheet = read_sheet(request.path, layout.headers, sheet=layout.sheet, only=layout.headers)
    add_labels(sheet, layout.labels)
    records = whole_rows(sheet, None)
    sheet.keep(records.rows["row_number"])
    book = validation_codebook(sheet, layout, [each for each in known if each.role != "key"])
    answers = read_answers(book, records, is_screened=False)

    def write() -> None:
        warehouse.execute("delete from raw.survey_validation")
        store_questions(warehouse, "validation", book.questions)
        store_answers(
            warehouse, "raw.survey_validation", records.rows.select("row_number"), answers
        )

    return _batch(request, records, book, warehouse.frame(f"from {PEOPLE}"), write)


def _batch(
    request: Request,
    records: Records,
    book: Codebook,
    people: pl.DataFrame,
    write: Callable[[], int | None],
) -> Batch:
    """A questionnaire has no dates of its own, so its span is the days on which answers came."""
    layout = Path(request.layout).name if request.layout else "none"
    span = Span.of(people["loaded_on"])
    # Stored people are among these, and `score forget` may have been interrupted.
    forgotten = request.forgotten_among(people["respondent_id"])
    people = people.remove(pl.col("respondent_id").is_in(forgotten))
    return Batch(layout, [records], {PEOPLE: people}, span, remarks=book.remarks, write=write)


SOURCE = Source(read, people=PEOPLE, made_ids=MADE_IDS)
