import gc
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")  # tiny networks gain nothing from more

from nplm_keyboard import Assistant
from nplm_keyboard.model.format import read_model
from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.profile.locations import profile_folder
from nplm_keyboard.profile.profile import Profile
from tests.helpers import ENGLISH_MODEL, TINY_RECIPE, story

cached_model = cache(read_model)
settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("NPLM_KEYBOARD_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def thaw():
    """The command's `main` freezes all objects, and Hypothesis then warns that its own are lost."""
    gc.unfreeze()


@pytest.fixture(scope="session")
def english_model():
    return cached_model(ENGLISH_MODEL)


@pytest.fixture
def notices():
    return []


@pytest.fixture
def open_assistant(notices):
    """`Assistant.open`, less reading the model again. Each call is as after a restart."""

    def open_one(tell=notices.append):
        profile = Profile(profile_folder(), tell)
        return Assistant(profile, tell, load=lambda folder: Predictor(cached_model(folder)))

    return open_one


@pytest.fixture
def assistant(open_assistant):
    with open_assistant() as opened:
        yield opened


@pytest.fixture(scope="session")
def english():
    """For tests that learn nothing."""
    return Assistant.open(use_profile=False)


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory) -> Path:
    """A small model, made by the real command."""
    folder = tmp_path_factory.mktemp("tiny")
    (folder / "corpus.txt").write_text(story(2500, seed=1), encoding="utf-8")
    (folder / "recipe.toml").write_text(TINY_RECIPE, encoding="utf-8")
    arguments = ["train", "corpus.txt", "--recipe", "recipe.toml", "--out", "model"]
    subprocess.run([sys.executable, "-m", "nplm_keyboard", *arguments], cwd=folder, check=True)
    return folder / "model"
