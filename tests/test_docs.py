import re

import pytest

from docs.write_tables import PAGE, reference_of
from scoring.settings.workspace import Workspace
from scoring.store.project import SHIPPED

PAGES = [*SHIPPED.glob("*.md"), *SHIPPED.glob("docs/*.md")]


def test_the_table_reference_is_current(built_empty):
    expected = reference_of(Workspace.at(built_empty.root))
    assert PAGE.read_text() == expected, "run `dbt build && python docs/write_tables.py`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.is_file(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text().lower())
            assert anchor in {re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings}


def test_every_shipped_column_has_a_role_and_a_description(built_empty):
    bare = built_empty.frame(
        "from features.catalog where role is null or nullif(description, '') is null"
    )
    assert bare.is_empty(), bare
