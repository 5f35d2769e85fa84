import polars as pl

from scoring.store import cohort

RUN = ("run", "--task", "alert_found")
EXPLAINED = """
    select *, entity_id in (
        select entity_id from scored.explanations where run_id = latest.run_id
    ) as is_explained
    from scored.latest where task = 'alert_found' order by rank
"""


def test_scoring_in_batches_changes_no_score_or_reason(scored, monkeypatch):
    def results():
        return [
            scored.frame(f"select * exclude (run_id) from scored.{table} order by all")
            for table in ("latest", "explanations", "anchors")
        ]

    whole = results()
    scored.execute("delete from meta.explained")
    monkeypatch.setattr(cohort, "BATCH_ROWS", 7)
    scored.score(*RUN)
    assert len(whole[0]) > 4 * cohort.BATCH_ROWS
    assert all(map(pl.DataFrame.equals, results(), whole))


def test_a_long_list_is_explained_from_the_top_and_the_rest_on_request(scored):
    last = scored.frame(EXPLAINED)["entity_id"][-1]
    stored = scored.score("explain", "alert_found", last)
    scored.set_task("alert_found", explain={"lime_samples": 1000, "max_unflagged": 3})
    assert "trained" not in scored.score(*RUN)

    listed = scored.frame(EXPLAINED)
    most = listed["flagged"].sum() + 3
    assert most < len(listed)
    assert listed.filter("is_explained")["rank"].to_list() == list(range(1, most + 1))
    assert len(scored.published("from scored.global_explanations where task = 'alert_found'"))
    assert scored.score("explain", "alert_found", last) == stored
