"""Give each audience its copy, and the pages made from that copy."""

from collections.abc import Collection

from scoring.console import say
from scoring.report.pages import write_reports
from scoring.run.tasks import Built
from scoring.store.publish import publish


def publish_with_report(built: Built, audiences: Collection[str]) -> list[str]:
    """Returns those of the audiences that have data."""
    published = publish(built.workspace, built.warehouse, audiences)
    for page in write_reports(built.workspace, built.warehouse, published):
        say(f"Report: {page.relative_to(built.workspace.root)}")
    return published
