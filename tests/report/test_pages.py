import re
from datetime import datetime, timedelta

import pytest

from scoring.report.words import NOTHING

AWKWARD = "</script><img src=x onerror=alert(1)> {{ 7*7 }} $x$ =1+1"


def pages(space, pattern="*"):
    return sorted((space.root / "published/report/porchlight").glob(f"{pattern}.html"))


def ids(page):
    return page.locator("#rows th").all_inner_texts()


@pytest.fixture
def at_risk(visit, scored_shelter):
    return visit(*pages(scored_shelter, "list-chronic-chronic_at_risk"))


@pytest.mark.parametrize("fixture", ["scored_city", "scored_shelter"])
def test_every_page_stands_alone_and_fits_a_phone(visit, request, fixture):
    written = pages(request.getfixturevalue(fixture))
    assert {each.stem.split("-")[0] for each in written} == {"index", "list", "model", "overview"}
    for path in written:
        page = visit(path, width=360)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path.name
        assert page.evaluate("[...document.images].every(each => each.alt && each.naturalWidth)")
        for link in page.eval_on_selector_all("a:not(.skip)", "all => all.map(a => a.href)"):
            assert link in {each.as_uri() for each in written}


def test_the_overview_gives_the_backtests_figures(visit, scored_city):
    page = visit(*pages(scored_city, "overview-alert_found"))
    in_use = "(select algorithm from scored.models where task = 'alert_found' and is_current)"
    figures = scored_city.published(
        "select value from scored.metrics where task = 'alert_found' and fold = 'all' "
        f"and slice = 'eligible' and metric = 'found_rate_top_20pct' and algorithm = {in_use}"
    )
    assert page.locator(".tiles dd").nth(2).inner_text() == f"{figures.item():.0%}"
    assert {"Do the scores mean what they say?", "Where do the two scores disagree?"} <= set(
        page.locator("figure h3").all_inner_texts()
    )
    density = page.locator("figure", has_text="two scores disagree").locator("td:last-child")
    assert min(map(int, density.all_text_contents())) >= 5


def test_pages_to_pass_on_name_nobody(scored_shelter):
    clients = set(scored_shelter.frame("select client_id from inputs.clients")["client_id"])
    years = {str(year) for year in range(2000, 2100)}
    for path in pages(scored_shelter):
        text = re.sub(r'(?s)src="data:.*?"|<style>.*?</style>', "", path.read_text())
        named = set(re.findall(r"(?<![\w.,])\d{4}(?![\w.])", text)) & clients - years
        assert bool(named) == path.name.startswith("list-"), path.name


def test_an_overview_gives_no_figure_that_is_about_a_few_people(visit, scored):
    scored.execute("delete from scored.fairness where metric = 'observed_rate'")
    scored.set_task("alert_found", history="not is_open")
    scored.score("publish")
    page = visit(*pages(scored, "overview-alert_found"))
    assert set(page.locator(".even td:last-child").all_inner_texts()) - {""} == {NOTHING}
    assert not page.get_by_text("The mean score is").count()
    assert visit(*pages(scored, "overview-alert_referral")).get_by_text("The mean score is").count()


def test_a_model_card_lists_what_is_read_and_what_is_left_out(visit, scored_shelter):
    model_id = scored_shelter.value("select model_id from scored.models where is_current")
    page = visit(*pages(scored_shelter, f"model-{model_id}"))
    read = page.locator("details.printed code").all_text_contents()
    assert "stay_days_183d" in read
    assert "gender" not in read
    assert "Gender" in page.get_by_role("region", name="Excluded attributes").inner_text()
    assert "Simple rule" in page.get_by_role("region", name="Results of the test").inner_text()


def test_a_list_is_searched_sorted_and_filtered(at_risk, scored_shelter):
    listed = scored_shelter.published("from marts.chronic_at_risk order by rank")
    assert ids(at_risk) == listed["client_id"].head(100).to_list()

    for descending in (False, True):
        at_risk.get_by_role("button", name="Nights in 6 months").click()
        ordered = listed.sort("stay_days_183d", descending=descending, maintain_order=True)
        assert ids(at_risk) == ordered["client_id"].head(100).to_list()

    at_risk.get_by_label("Flagged only").check()
    assert set(ids(at_risk)) == set(listed.filter("flagged")["client_id"])
    at_risk.get_by_label("Flagged only").uncheck()
    at_risk.get_by_label("Search").fill(listed["client_id"][-1])
    assert ids(at_risk)[0] == listed["client_id"][-1]
    at_risk.get_by_label("Search").fill("no such words")
    assert at_risk.locator("#shown").inner_text() == "Nothing matches."


def test_a_card_opens_by_keyboard_with_reasons_rule_and_history(visit, shelter):
    shelter.execute("update scored.anchors set status = 'met', rule = 'one AND two'")
    shelter.score("publish")
    at_risk = visit(*pages(shelter, "list-chronic-chronic_at_risk"))
    [person] = shelter.published(
        "from marts.chronic_at_risk where score_change is not null and flagged limit 1"
    ).to_dicts()
    at_risk.get_by_label("Search").fill(person["client_id"])
    while at_risk.evaluate("document.activeElement.textContent") != person["client_id"]:
        at_risk.keyboard.press("Tab")
    at_risk.keyboard.press("Enter")

    assert at_risk.locator("#card-for li").first.inner_text() == person["reason_1"]
    assert " AND ".join(at_risk.locator("#card-rule li").all_inner_texts()) == person["rule"]
    assert str(person["previous_as_of"]) in at_risk.locator("#card-history").inner_text()
    at_risk.emulate_media(media="print")
    assert not at_risk.locator("#rows").is_visible()
    at_risk.emulate_media(media="screen")
    at_risk.keyboard.press("Escape")
    assert at_risk.evaluate("document.activeElement.textContent") == person["client_id"]


def test_a_page_says_so_once_it_is_old(at_risk):
    assert not at_risk.get_by_text("Out of date").is_visible()
    at_risk.clock.set_fixed_time(datetime.now() + timedelta(days=5))
    at_risk.reload()
    assert at_risk.get_by_text("Out of date").is_visible()


def test_users_text_stays_text_and_a_missed_rule_is_not_shown(visit, scored):
    scored.execute(
        f"update features.alerts set provider = '{AWKWARD}';"
        f"update scored.explanations set wording = '{AWKWARD}';"
        f"update scored.global_explanations set description = '{AWKWARD}';"
        "update scored.anchors set status = 'not_met', rule = 'a missed rule'"
    )
    scored.set_task(
        "alert_found",
        description=AWKWARD,
        report={"outcome": AWKWARD, "plot_against": "alert_referral"},
    )
    scored.score("publish")

    assert (
        AWKWARD in visit(*pages(scored, "overview-alert_found")).locator(".bars").first.inner_text()
    )
    [path] = pages(scored, "list-alert_found-*")
    assert "a missed rule" not in path.read_text()
    page = visit(path)
    page.locator("#rows button").first.click()
    assert page.locator("#card-for li").first.inner_text() == AWKWARD
    assert "No short rule" in page.locator("#card-rule").inner_text()


def test_a_row_flagged_whatever_its_score_is_not_explained_away(visit, scored):
    scored.execute(
        "update scored.latest set status = 'always_flagged' where flagged;"
        "update scored.anchors set status = 'met', flagged = false, rule = 'all is well'"
    )
    scored.score("publish")
    [path] = pages(scored, "list-alert_found-ranked_lists")
    assert "all is well" not in path.read_text()
    page = visit(path)
    page.locator("#rows button").first.click()
    assert "no reason to wait" in page.locator("#card .notice").inner_text()
    assert not page.locator("#card-rule").is_visible()


def test_a_mistake_in_the_settings_is_named_and_the_last_pages_stand(scored):
    before = {path: path.read_bytes() for path in pages(scored, "list-alert_found-*")}
    [others] = pages(scored, "overview-alert_referral")
    others.unlink()
    scored.set_task("alert_found", report={"lists": {"alert_queue": {"show": {"providr": "Team"}}}})
    assert "report.lists.alert_queue" in (printed := scored.score("report", code=1))
    assert "Did you mean 'provider'?" in printed
    assert {path: path.read_bytes() for path in before} == before
    assert others.is_file()


def test_there_is_no_report_before_a_run(space):
    assert "Nothing is published yet" in space.score("report", code=1)
