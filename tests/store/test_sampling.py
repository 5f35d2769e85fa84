import math

import polars as pl

from scoring.run.tasks import open_built
from scoring.settings.workspace import Workspace
from scoring.store.task_data import ENTITY


def history(space, *, whole=False, **settings):
    space.set_task("chronic", **settings)
    with open_built(Workspace.at(space.root)) as built:
        return built.task("chronic").history(["stay_days_0"], whole=whole)


def test_a_large_history_is_sampled_by_whole_clients(scored_shelter, tmp_path):
    shelter = scored_shelter.copy(tmp_path / "shelter")
    everyone = history(shelter, max_history_rows=1, whole=True)
    assert history(shelter, max_history_rows=len(everyone)).equals(everyone)
    assert history(shelter, max_history_rows=1)[ENTITY].n_unique() == 1

    other = history(shelter, max_history_rows=5000, seed=1)
    sample = history(shelter, seed=0)
    assert 4950 < len(sample) <= 5000
    assert sample.equals(everyone.join(sample, on=ENTITY, how="semi", maintain_order="left"))
    assert set(sample[ENTITY]) != set(other[ENTITY])

    share = len(sample) / len(everyone)
    assert f"a sample of {share:.1%}" in shelter.score("train", "--task", "chronic")
    assert shelter.value("select sample_share from scored.models where is_current") == share
    flagged = shelter.frame(
        "select sum(value) as people from scored.metrics where fold like '2%' "
        "and slice = 'eligible' and metric in ('true_positives', 'false_positives') "
        "group by algorithm, fold"
    )
    assert flagged.select(pl.col("people").max()).item() == math.ceil(8 * share) < 8
