import shutil
from pathlib import Path

import pytest

from nplm_keyboard.assistant import open_upkeep


@pytest.fixture
def store(home):
    return home / "profile" / "profile.sqlite3"


@pytest.fixture
def upkeep(notices):
    return open_upkeep(notices.append)


@pytest.fixture
def version1(tmp_path):
    """What the first release wrote. Its folder `home` is the test's own home."""
    shutil.copytree(
        Path(__file__).parents[1] / "fixtures" / "version1", tmp_path, dirs_exist_ok=True
    )
    return tmp_path
