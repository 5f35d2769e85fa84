"""Write each audience's pages. Every page is one file that needs no network."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from scoring.console import working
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
    written = []
    for audience in sorted(audiences):
        if is_published(workspace, audience):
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
                (pages := staging / "report").mkdir()
                for name, page in _pages(workspace, warehouse, tasks):
                    (pages / name).write_text(page, encoding="utf-8")
                share(workspace, audience, pages)
                swap_folder(pages, report_folder(workspace, audience))
            written.append(report_folder(workspace, audience) / "index.html")
    return written


def page_name(kind: str, *names: str) -> str:
    """Such as list-chronic-chronic_now.html. Only pages of the kind `list` show people."""
    return re.sub(r"[^\w.-]", "_", "-".join([kind, *names])) + ".html"


def _pages(
    workspace: Workspace, warehouse: Warehouse, tasks: dict[str, PublishedTask]
) -> Iterator[tuple[str, str]]:
    def render(kind: str, **content: object) -> str:
        return _templates().get_template(f"{kind}.html").render(written_at=utc_now(), **content)

    forms = {name: form for name, each in tasks.items() if (form := short_form(each))}
    yield "index.html", render("index", tasks=tasks.values(), forms=forms)
    for name, form in forms.items():
        yield page_name("form", name), render("form", published=tasks[name], **form)
    for name, published in tasks.items():
        about = {"published": published, "feeds": task_feeds(warehouse, published.task.features)}
        for model in published.models:
            content = model_card(published, model) | {"retain_days": workspace.settings.retain_days}
            yield page_name("model", model["model_id"]), render("model", **about, **content)
        if published.run:
            content = overview(published, tasks)
            yield page_name("overview", name), render("overview", **about, **content)
            for mart in published.task.report.lists:
                listing = Listing.read(published, mart)
                data = list_data(published, listing)
                yield (
                    page_name("list", name, mart),
                    render("list", **about, listing=listing, data=data),
                )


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
