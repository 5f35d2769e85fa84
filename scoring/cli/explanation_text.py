"""One person's or alert's score, reasons and rule, for the terminal."""

from typing import TYPE_CHECKING

from scoring.console import say, show_table, working
from scoring.explain.stored import Row, Stored

# A stored explanation is shown without importing the explainers.
if TYPE_CHECKING:
    from scoring.explain.anchors import Anchor
    from scoring.explain.on_request import Request

_HISTORY_DAYS = 10


def show_score(stored: Stored, description: str) -> None:
    now = stored.history[0]
    marks = {"demo data": now["is_demo"], "stale list": now["is_stale"]}
    marks["no longer on the list"] = not stored.is_on_current_list
    notes = "".join(f" ({mark})" for mark, holds in marks.items() if holds)
    say(f"{now['task']} {now['entity_id']}, as of {now['as_of']}{notes}")
    if description:
        say(description)
    place = f"Rank {_rank(now)}" if now["rank"] else "Not eligible, so not ranked"
    score = "none until labels exist" if now["score"] is None else _percent(now["score"])
    score = "none, because too few questions were answered" if is_incomplete(now) else score
    verdict = "Flagged" if now["flagged"] else "Not flagged"
    verdict += " whatever the score" if now["row_status"] == "always_flagged" else ""
    cutoff = "" if now["cutoff"] is None else f" The cut-off is {_percent(now['cutoff'])}."
    say(f"Score: {score}. {place}. {verdict}.{cutoff}\n")
    show_table(
        ["History", "Score", "Rank", ""],
        [
            (
                f"{day['as_of']}{' (replayed)' if day['status'] == 'replayed' else ''}",
                _percent(day["score"]),
                _rank(day),
                "flagged" if day["flagged"] else "",
            )
            for day in stored.history[:_HISTORY_DAYS]
        ],
    )


def is_incomplete(score: Row) -> bool:
    is_unscored = score["score"] is None and score["cutoff"] is not None
    return is_unscored or score["row_status"] == "incomplete"


def show_reasons(reasons: list[Row], units: str) -> None:
    for title, sign in (("Raises the score", 1), ("Lowers the score", -1)):
        rows = [
            (f"{row['weight']:+.3g}", row["wording"] or row["description"])
            for row in reasons
            if row["weight"] * sign > 0
        ]
        if rows:
            say(f"\n{title} (SHAP, in {units.replace('_', ' ')})")
            for weight, words in rows:
                say(f"{weight:>10}  {words}")


def show_rule(anchor: Row) -> None:
    say(f"\n{_verdict(anchor)}")


def _verdict(anchor: Row) -> str:
    decision = "reaches the cut-off" if anchor["flagged"] else "stays under the cut-off"
    if anchor["status"] != "met":
        return (
            f"No short rule explains why it {decision}. "
            f"A near miss covers {anchor['coverage']:.1%} of past rows, "
            f"and held for only {anchor['precision']:.1%} of samples."
        )
    if anchor["rule"] is None:
        return "Its rule is withheld, because it quotes a column that is now private."
    conditions = anchor["rule"].replace(" AND ", "\n  AND  ")
    return (
        f"Rule\n  IF   {conditions}\n  THEN the score {decision}, "
        f"in {anchor['precision']:.1%} of samples.\n"
        f"It covers {anchor['coverage']:.1%} of past rows. In SQL: {anchor['rule_sql']}"
    )


def show_reference(request: "Request") -> None:
    with working("Running lime"):
        both = request.lime("batch"), request.lime("package")
    ours, theirs = (
        {words: f"{weight:+.4g}" for words, weight in each.reasons["wording", "weight"].rows()}
        for each in both
    )
    say("")
    show_table(
        ["LIME", "Porchlight", "lime"],
        [
            *((words, ours.get(words), theirs.get(words)) for words in ours | theirs),
            ("Fit (R squared)", *(f"{each.fits['fit'].item():.3f}" for each in both)),
        ],
    )
    say("")
    anchors = {"Porchlight": request.anchor("batch"), "anchor-exp": request.anchor("package")}
    show_table(
        ["Anchor", "Status", "Precision", "Coverage", "Rule"],
        [_anchor_cells(name, anchor) for name, anchor in anchors.items()],
    )


def _anchor_cells(name: str, anchor: "Anchor") -> list[str]:
    rule = anchor.rule if anchor.is_met else f"(does not hold) {anchor.rule}"
    return [name, anchor.status, _percent(anchor.precision), _percent(anchor.coverage), rule]


def _rank(score: Row) -> str:
    return f"{score['rank']:,} of {score['ranked']:,}" if score["rank"] else ""


def _percent(share: float | None) -> str:
    return "" if share is None else f"{share:.1%}"
