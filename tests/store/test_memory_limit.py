import pytest

from scoring.errors import PorchlightError

LIMIT = "select parse_formatted_bytes(current_setting('memory_limit'))"


def test_duckdb_is_held_to_a_limit_that_the_environment_can_change(space, monkeypatch):
    assert space.value(LIMIT) <= 6e9
    monkeypatch.setenv("PORCHLIGHT_MEMORY_LIMIT", "64MiB")
    assert space.value(LIMIT) == 64 * 2**20
    with pytest.raises(PorchlightError, match="Raise PORCHLIGHT_MEMORY_LIMIT"):
        space.value("select len(list(range)) from range(100_000_000)")
    monkeypatch.setenv("PORCHLIGHT_MEMORY_LIMIT", "plenty")
    with pytest.raises(PorchlightError, match="such as 8GB"):
        space.value(LIMIT)
