"""How a task's results are shown to people: in the report, and in exports."""

from pydantic import Field

from scoring.settings.yaml_file import Section

# The mart that lists every task's ranked rows.
RANKED_LISTS = "ranked_lists"


class WorkingList(Section):
    title: str = "Working list"
    show: dict[str, str] = Field(
        default={"score": "Score", "flagged": "Flagged"},
        description="The table's columns and their headings. The card has the rest",
    )
    as_percent: list[str] = ["score", "score_change"]
    private: list[str] = Field(default=[], description="Feature columns that --private adds")


class Report(Section):
    title: str | None = None
    noun: str = Field(default="rows", description="What is ranked, in the plural")
    outcome: str = Field(default="had the outcome", description="What a label of 1 says of them")
    lists: dict[str, WorkingList] = Field(
        default={RANKED_LISTS: WorkingList()},
        min_length=1,
        description="By mart. The first is the working list",
    )
    plot_against: str | None = Field(default=None, description="A task that scores the same rows")
    summary: str | None = Field(default=None, description="A mart of one row, safe to pass on")
    data_quality: str | None = Field(default=None, description="A mart with a `problem` column")
