import pytest
from hypothesis import settings

from tests.helpers import Space

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def space(tmp_path):
    """An empty workspace."""
    return Space.new(tmp_path / "workspace")
