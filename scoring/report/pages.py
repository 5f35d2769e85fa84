"""Write each audience's pages. Every page is one file that needs no network."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from scoring.console import working
from scoring.errors import PorchlightError, suggest
from scoring.report import words
from scoring.report.feeds import task_feeds
from scoring.report.list_page import list_data
from scoring.report.model_card import model_card
from scoring.report.overview import overview
from scoring.report.published_task import PublishedTask
from scoring.report.short_form import short_form
from scoring.report.working_list import Listing
from scoring.settings.workspace import Workspace
from scoring.store.published import is_published, open_published, report_folder
from scoring.store.sharing import share
from scoring.store.swap import staging_folder, swap_folder
from scoring.store.warehouse import Warehouse, utc_now


def write_reports(
    workspace: Workspace, warehouse: Warehouse, audiences: Iterable[str]
) -> list[Path]:
    """Returns the first page of each audience that has a published copy."""
    published = [each for each in sorted(audiences) if is_published(workspace, each)]
    mistakes = [text for each in published for text in _write_report(workspace, warehouse, each)]
    if mistakes:
        raise PorchlightError("\n".join(mistakes))
    return [report_folder(workspace, each) / "index.html" for each in published]


def _write_report(workspace: Workspace, warehouse: Warehouse, audience: str) -> list[str]:
    """A task with a mistake in its settings keeps its last pages. Returns those mistakes."""
    folder, mistakes = report_folder(workspace, audience), []
    with (
        working(f"Writing the report for {audience}"),
        open_published(workspace, audience) as copy,
        staging_folder(workspace.published_path) as staging,
    ):
        tasks = {
            name: PublishedTask(copy, name, task)
            for name, task in workspace.settings.tasks.items()
            if task.audience == audience
        }
        forms = {name: form for name, each in tasks.items() if (form := short_form(each))}
        pages = {"index.html": _render("index", tasks=tasks.values(), forms=forms)}
        for name, form in forms.items():
            pages[page_name("form", name)] = _render("form", published=tasks[name], **form)
        for name, published in tasks.items():
            try:
                pages.update(_task_pages(workspace, warehouse, published, tasks))
            except PorchlightError as error:
                for path in [*folder.glob(f"overview-{name}.*"), *folder.glob(f"list-{name}-*")]:
                    pages.setdefault(path.name, path.read_text(encoding="utf-8"))
                # A failed run has already named its cause.
                if not published.last_attempt or published.last_attempt["status"] != "failed":
                    mistakes.append(f"{error} The pages of {name} stay as they were.")

        (new := staging / "report").mkdir()
        for name, page in pages.items():
            (new / name).write_text(page, encoding="utf-8")
        share(workspace, audience, new)
        swap_folder(new, folder)
    return mistakes


def page_name(kind: str, *names: str) -> str:
    """Such as list-chronic-chronic_now.html. Only pages of the kind `list` show people."""
    return re.sub(r"[^\w.-]", "_", "-".join([kind, *names])) + ".html"


def _task_pages(
    workspace: Workspace,
    warehouse: Warehouse,
    published: PublishedTask,
    tasks: dict[str, PublishedTask],
) -> dict[str, str]:
    known = workspace.settings.tasks
    if (other := published.task.report.plot_against) and other not in known:
        raise published.mistake("plot_against", f"'{other}' is no task. {suggest(other, known)}")
    about = {"published": published, "feeds": task_feeds(warehouse, published.task.features)}
    pages = {}
    for model in published.models:
        content = model_card(published, model) | {"retain_days": workspace.settings.retain_days}
        pages[page_name("model", model["model_id"])] = _render("model", **about, **content)
    if published.run:
        content = overview(published, tasks)
        pages[page_name("overview", published.name)] = _render("overview", **about, **content)
        for mart in published.task.report.lists:
            listing = Listing.read(published, mart)
            content = {"listing": listing, "data": list_data(published, listing)}
            pages[page_name("list", published.name, mart)] = _render("list", **about, **content)
    return pages


def _render(kind: str, **content: object) -> str:
    return _templates().get_template(f"{kind}.html").render(written_at=utc_now(), **content)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("scoring.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    for write in (words.label, words.percent, words.decimal, words.day, words.cell):
        templates.filters[write.__name__] = write
    templates.filters["how_many"] = words.count
    templates.globals["page_name"] = page_name
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return templates
