"""HUD's HMIS CSV export, in versions FY2022, FY2024 and FY2026."""

from collections.abc import Iterable
from datetime import timedelta

import polars as pl

from scoring.errors import PorchlightError
from scoring.load import hmis_columns as hud
from scoring.load.clients import CLIENT, check_stays_end, excluded_among, is_sensitive, without
from scoring.load.hmis_files import Export, File
from scoring.load.records import Records
from scoring.load.source import Batch, Request, Source, Span
from scoring.load.times import today
from scoring.settings.workspace import Shelter
from scoring.store.warehouse import Warehouse

_IS_LIVE = pl.col("deleted_name").is_null()
_TYPE = pl.col("project_type")
_ENTRY_EXIT, _NIGHT_BY_NIGHT, _SAFE_HAVEN, _BED_NIGHT = 0, 1, 8, 200
_TRACKS_NIGHTS, _CHANGES_ONLY = 3, 1
_FOR_SURVIVORS, _FOR_HIV, _HIV_DISABILITY = 1, 3, 8
_MOST_STRAY = 0.05
_HOPWA_SERVICES = [143, 151]
# Housing funded for people with HIV, and the general code that stands in for each.
_HOPWA_PLACES = {26: 20, 27: 2, 426: 435, 327: 302}


def read(request: Request, warehouse: Warehouse) -> Batch:
    export, settings = Export(request), request.workspace.settings.shelter
    clients = export.read(hud.CLIENT)
    stored = warehouse.frame("select client_id from raw.hmis_clients")["client_id"]
    withheld, remarks = excluded_among(pl.concat([clients["client_id"], stored]), request)
    withheld |= set(clients.filter(~_IS_LIVE)["client_id"]) - set(
        clients.filter(_IS_LIVE)["client_id"]
    )
    clients = clients.filter(_IS_LIVE, ~CLIENT.is_in(withheld)).unique("client_id", keep="last")
    projects = _projects(export, settings)
    if (exported := export.read(hud.ENROLLMENT)).is_empty():
        raise PorchlightError("Enrollment.csv has a header and no rows. Export it again.")
    enrollments = _enrollments(export.files[-1], clients, projects, withheld)

    def of_enrollments(file: File) -> pl.DataFrame:
        rows = export.read(file).filter(_IS_LIVE)
        if not rows.is_empty():
            _check_enrolled(export.files[-1], exported["enrollment_id"])
        rows = rows.drop("deleted_name", "row_number", "client_id")
        return rows.join(
            enrollments.select("enrollment_id", "client_id"), on="enrollment_id"
        ).unique()

    exits = of_enrollments(hud.EXIT).sort("exited_on", "destination")
    exits = exits.unique("enrollment_id", keep="first")
    stays = enrollments.filter(_TYPE == _ENTRY_EXIT).join(exits, on="enrollment_id", how="left")
    check_stays_end(hud.EXIT.name, stays["entered_on"], stays["exited_on"])
    services = of_enrollments(hud.SERVICES)
    disabilities = of_enrollments(hud.DISABILITIES).filter(
        pl.col("response").is_in([1.0, 2.0, 3.0])
    )
    if not settings.keep_hiv_status:
        disabilities = disabilities.filter(pl.col("code") != _HIV_DISABILITY)
        services = services.filter(~pl.col("record_type").cast(pl.Int64).is_in(_HOPWA_SERVICES))
        exits = exits.with_columns(pl.col("destination").replace(_HOPWA_PLACES))
        enrollments = enrollments.with_columns(pl.col("living_situation").replace(_HOPWA_PLACES))
    answers = {
        "disability": disabilities.drop("response"),
        "last_grade": of_enrollments(hud.EDUCATION).drop_nulls("code"),
        "assessment": of_enrollments(hud.ASSESSMENT),
    }
    if settings.keep_domestic_violence:
        answers["domestic_violence"] = of_enrollments(hud.VIOLENCE).filter(pl.col("code") == 1)

    tables = {
        "raw.hmis_clients": _clients(clients),
        "raw.hmis_enrollments": enrollments.drop("export_id"),
        "raw.hmis_exits": exits,
        "raw.hmis_services": services,
        "raw.hmis_incomes": _incomes(of_enrollments(hud.INCOME)),
        "raw.hmis_answers": pl.concat(
            (rows.with_columns(question=pl.lit(name)) for name, rows in answers.items()),
            how="diagonal",
        ),
    }
    is_by_night = enrollments["project_type"] == _NIGHT_BY_NIGHT
    if is_by_night.any() and not (services["record_type"] == _BED_NIGHT).any():
        remarks.append("Services.csv has no bed nights, so night-by-night shelters count no stays.")
    span = _span(export, request, enrollments, exits, services)
    return Batch(_version(export), export.files, tables, span, remarks=remarks, withheld=withheld)


def _version(export: Export) -> str:
    """Export.csv may name the wrong one."""
    if "tracking_method" in export.headers:
        return "FY2022"
    return "FY2026" if "sex" in export.headers else "FY2024"


def _ticked(names: Iterable[str]) -> pl.Expr:
    return pl.concat_list(pl.when(pl.col(n) == 1).then(pl.lit(n)) for n in names).list.drop_nulls()


def _clients(clients: pl.DataFrame) -> pl.DataFrame:
    gender, race = (
        _ticked(each).list.join("; ").replace("", None) for each in (hud.GENDERS, hud.RACES)
    )
    sex = pl.col("sex").replace_strict({0: "Female", 1: "Male"}, default=None)
    return clients.select(
        "client_id",
        "born_on",
        "veteran_status",
        gender=pl.coalesce(gender, sex),
        race=race,
        is_indigenous=pl.when(race.is_not_null()).then(pl.col(hud.INDIGENOUS).eq_missing(1)),
    )


def _incomes(incomes: pl.DataFrame) -> pl.DataFrame:
    amount = pl.coalesce("monthly_income", pl.when(pl.col("has_income") == 0).then(0))
    return incomes.select(
        "client_id",
        "enrollment_id",
        "noted_on",
        monthly_income=amount,
        sources=_ticked(hud.INCOMES),
    )


def _projects(export: Export, settings: Shelter) -> pl.DataFrame:
    projects = export.read(hud.PROJECT)
    organizations = export.read(hud.ORGANIZATION).filter(pl.col("serves_victims") == 1)
    target = pl.col("target_population")
    is_for_survivors = target.eq_missing(_FOR_SURVIVORS) | pl.col("organization_id").is_in(
        organizations["organization_id"].implode()
    ).fill_null(False)
    is_telling = (
        is_sensitive(pl.col("project_name"), settings)
        | (is_for_survivors & (not settings.keep_domestic_violence))
        | (target.eq_missing(_FOR_HIV) & (not settings.keep_hiv_status))
    )
    # In FY2022 every emergency shelter has the type that now means night by night.
    is_entry_exit = (
        (_TYPE == _NIGHT_BY_NIGHT)
        & pl.col("tracking_method").ne_missing(_TRACKS_NIGHTS)
        & (_version(export) == "FY2022")
    )
    return (
        projects.sort(_IS_LIVE)
        .unique("project_id", keep="last")
        .select(
            "project_id",
            is_live_project=_IS_LIVE,
            project_type=pl.when(is_entry_exit).then(_ENTRY_EXIT).otherwise(_TYPE),
            project_name=pl.when(~is_telling).then(pl.coalesce("project_name", "project_id")),
        )
    )


def _enrollments(
    records: Records, clients: pl.DataFrame, projects: pl.DataFrame, withheld: set[str]
) -> pl.DataFrame:
    records.rows = without(withheld, records.rows.filter(_IS_LIVE), household="household_id")
    if records.rows.is_empty():
        raise PorchlightError("Every enrollment is deleted, or of a client who is left out.")
    for name, known, file in [
        ("client_id", clients, hud.CLIENT),
        ("project_id", projects, hud.PROJECT),
    ]:
        records.set_aside(
            ~pl.col(name).is_in(known[name].implode()),
            f"an id that {file.name} lacks",
            field=name,
            cure="Export all the files together.",
        )
    records.set_aside(~pl.col("enrollment_id").is_last_distinct(), "replaced by a later row")
    return (
        records.rows.select(*hud.ENROLLMENT.required, *hud.ENROLLMENT.optional)
        .join(projects, on="project_id")
        .filter("is_live_project")
        .drop("project_id", "is_live_project")
    )


def _check_enrolled(records: Records, enrollment_ids: pl.Series) -> None:
    """Exits or bed nights that match no enrollment would leave stays open, or uncounted."""
    is_stray = _IS_LIVE & ~pl.col("enrollment_id").is_in(enrollment_ids.implode())
    problem = f"an id that {hud.ENROLLMENT.name} lacks"
    if (count := records.rows.filter(is_stray).height) > _MOST_STRAY * records.rows.height:
        raise records.error(
            "enrollment_id",
            is_stray,
            f"{problem}, as in {count:,} of its {records.rows.height:,} rows. Export all the "
            "files together, and do not save them from a spreadsheet.",
        )
    records.set_aside(is_stray, problem, field="enrollment_id")


def _span(
    export: Export,
    request: Request,
    enrollments: pl.DataFrame,
    exits: pl.DataFrame,
    services: pl.DataFrame,
) -> Span:
    exports = export.read(hud.EXPORT)
    if exports.height > 1:
        exports = exports.join(enrollments, on="export_id", how="semi")
    if exports.is_empty():
        raise PorchlightError("Export.csv has no row with the ExportID that is on the enrollments.")
    if (exports["directive"] == _CHANGES_ONLY).any():
        raise PorchlightError("This export holds only changes. Ask for a full refresh instead.")
    stated = Span.of(pl.concat([exports["from_on"], exports["through_on"]]))

    shelter = enrollments.filter(
        _TYPE.cast(pl.Int64).is_in([_ENTRY_EXIT, _NIGHT_BY_NIGHT, _SAFE_HAVEN])
    )
    nights = services.filter(pl.col("record_type") == _BED_NIGHT)
    nights = nights.join(shelter, on="enrollment_id", how="semi")
    began = pl.concat([shelter["entered_on"], nights["provided_on"]])
    began = began.filter(began <= today(request.timezone) + timedelta(days=1))
    if began.is_empty():
        raise PorchlightError(
            f"{request.path.name} has no stay in an emergency shelter or safe haven. "
            "Export those projects too."
        )
    through_on = min(Span.of(began).through_on, stated.through_on)
    # Before its first exit, an export holds only the people who stayed long enough to be in it.
    ended = exits.join(shelter, on="enrollment_id", how="semi")["exited_on"]
    from_on = max(stated.from_on, Span.of(ended if len(ended) else began).from_on)
    return Span(min(from_on, through_on), through_on)


SOURCE = Source(read, people="raw.hmis_clients", rivals=("hifis",))
