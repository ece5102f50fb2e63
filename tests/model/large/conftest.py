import pytest

from tests.model.large.tiny import Tiny


@pytest.fixture
def tiny(tmp_path_factory):
    return Tiny(tmp_path_factory)
