"""Follow docs/tutorial.md as it is written."""

import json
import re
import shlex
import shutil

import pytest
import yaml

from scoring.store.project import SHIPPED, project_files
from tests.helpers import SHAP_ONLY, Space

BLOCKS = re.findall(r"(?s)```(\w+)\n(.*?)```", (SHIPPED / "docs/tutorial.md").read_text())


def as_checkout(space, root):
    """The same data and settings, with the shipped project as the root project."""
    for path in [*project_files(SHIPPED), SHIPPED / "profiles.yml"]:
        (copy := root / path.relative_to(SHIPPED)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)
    shutil.copy(space.root / "scoring.yml", root)
    shutil.copytree(space.root / "warehouse", root / "warehouse")
    return Space(root)


def follow(space):
    """Returns the result of the page's last query."""
    for language, text in BLOCKS:
        name = text.split()[1]
        if language == "sh":
            for command in re.split(r"\n| && ", text.strip()):
                program, *arguments = shlex.split(command)
                {"dbt": space.dbt, "score": space.score}[program](*arguments)
        elif name == "scoring.yml":
            for task, settings in yaml.safe_load(text)["tasks"].items():
                space.set_task(task, **settings)
        elif name.startswith("models_sql/"):
            space.write(name, text)
        elif language == "sql":
            result = space.published(text)
    return result


@pytest.mark.parametrize("place", ["workspace", "checkout"])
def test_an_analyst_adds_a_feature_and_a_task(scored_shelter, exports, tmp_path, place):
    copy = as_checkout if place == "checkout" else Space.copy
    space = copy(scored_shelter, tmp_path / place)
    space.score("load", "alerts", exports["alerts"])
    space.use_plain_models()
    space.set_task("shelter_return", explain=SHAP_ONLY)

    assert follow(space)["rank"].to_list() == list(range(1, 21))

    mine = space.published(
        "select column_name from features.catalog "
        "where table_name = 'my_alerts' and feature_group = 'mine' and role = 'input'"
    )
    assert len(mine) == 3
    assert space.value("select count(*) from scored.drift where feature = 'misses_nearby'") > 0
    assert (space.root / "published/report/porchlight/overview-shelter_return.html").is_file()
    check_lookup(space)
    if place == "workspace":
        check_lineage_and_analyses(space)


def check_lookup(space):
    expected = space.frame(
        """
        select alerts.alert_id, (
            select outcome = 'found' from raw.alerts as searches
            where outcome in ('found', 'not_found') and searches.provider = alerts.provider
                and closed_at::date < alerts.opened_on
            order by closed_at::date desc, outcome = 'found' desc limit 1
        )
        from features.alerts order by alert_id
        """
    )
    built = space.frame("select alert_id, last_search_found from features.my_alerts order by 1")
    assert built.rows() == expected.rows()
    assert set(built["last_search_found"]) == {True, False, None}


def check_lineage_and_analyses(space):
    space.dbt("docs", "generate")
    parents = json.loads((space.root / "target/manifest.json").read_text())["parent_map"]

    def ancestors(node):
        return {node}.union(*map(ancestors, parents[node]))

    behind_lists = {
        each.split(".", 2)[2] for each in ancestors("exposure.porchlight.working_lists")
    }
    assert {"raw.alerts", "alerts", "scored.latest"} <= behind_lists
    queries = list((space.root / "target/compiled").rglob("analyses/*.sql"))
    assert len(queries) == len(list((SHIPPED / "dbt_project/analyses").glob("*.sql")))
    for query in queries:
        assert len(space.frame(query.read_text())), query.name
    # Making the docs must not stop that night's run.
    space.score("publish")
